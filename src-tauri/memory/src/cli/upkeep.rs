//! pmem's commands for keeping memory true. `signal` is the exit code that pmem 0.5 gave where later ones give 0.

use makelore_memory::recall::Format;
use makelore_memory::upkeep::integration::{Integration, PLUGIN_FOLDER, Piece};
use makelore_memory::upkeep::{Issue, Split, Status, Suggestion};
use makelore_memory::{Brief, Error, Memory, Result};
use serde_json::json;

use super::arguments::{Distill, Integrate, Output, Session, Update, Upkeep};
use super::{FAILED, said_as_json, say, say_all};

pub fn run(memory: &mut Memory, command: Upkeep, signal: u8) -> Result<u8> {
    if !matches!(command, Upkeep::Rebuild { .. } | Upkeep::Verify { .. } | Upkeep::Migrate { .. }) {
        memory.refresh()?;
    }
    let has_news = match command {
        Upkeep::Verify { id: None, fix, output } => return verify(memory, fix, &output, signal),
        Upkeep::Integration(command) => return integrate(memory, command),
        Upkeep::Status { since, output } => {
            let status = memory.status(since.as_deref())?;
            show_status(memory, &status, &output)?;
            status.changes.is_empty()
        }
        Upkeep::Update(command) => update(memory, &command)?,
        Upkeep::Distill(command) => distill(memory, &command)?,
        command => tend(memory, command).map(|()| false)?,
    };
    Ok(if has_news { signal } else { 0 })
}

/// The commands that signal nothing.
fn tend(memory: &mut Memory, command: Upkeep) -> Result<()> {
    match command {
        Upkeep::Rebuild { full, card, .. } => {
            let synced = memory.rebuild(full)?;
            memory.problems()?.iter().for_each(|problem| eprintln!("{problem}"));
            card.iter().try_for_each(|id| memory.get(id).map(drop))?;
            say(format_args!(
                "索引已更新：读了 {} 个文件，去掉 {} 个，{} 个没有变。",
                synced.indexed, synced.removed, synced.unchanged
            ));
        }
        Upkeep::Verify { id: Some(id), .. } => {
            say(format_args!("已把 {} 记为核对过。", memory.confirm(&id)?.id))
        }
        Upkeep::MarkDirty { auto: true, .. } => {
            let marked = memory.mark_stale(&memory.status(None)?.paths())?;
            say_all(
                marked.iter().map(|card| format!("可能过时：{} [{}]", card.title, card.id)),
                "没有卡片的源文件改过。",
            );
        }
        Upkeep::MarkDirty { reason, .. } => {
            memory.mark_dirty(&reason).map(|()| say(format_args!("已把记忆标为需要更新：{reason}")))?
        }
        Upkeep::Session(command) => session(memory, command)?,
        Upkeep::Migrate { to, dry_run, no_backup, .. } => {
            let migration = memory.migrate(&to, dry_run, !no_backup)?;
            match (migration.files.is_empty(), dry_run) {
                (true, _) => say(format_args!("已经是 {to} 了，不用迁移。")),
                (false, true) => {
                    say(format_args!("从 {} 迁移到 {to} 会改动这些文件，现在还没有改：", migration.from))
                }
                (false, false) => say(format_args!("已从 {} 迁移到 {to}，改动了：", migration.from)),
            }
            migration.files.iter().for_each(|file| say(format_args!("  {file}")));
            migration.backup.iter().for_each(|folder| say(format_args!("原来的内容备份在 {folder}。")));
        }
        Upkeep::Verify { .. }
        | Upkeep::Integration(_)
        | Upkeep::Status { .. }
        | Upkeep::Update(_)
        | Upkeep::Distill(_) => {}
    }
    Ok(())
}

fn verify(memory: &mut Memory, fix: bool, output: &Output, signal: u8) -> Result<u8> {
    let verdict = memory.verify(fix)?;
    if !said_as_json(output, &verdict) {
        let line = |issue: &Issue| {
            let place = issue
                .file
                .as_ref()
                .map(|file| issue.line.map_or(format!("{file}："), |line| format!("{file}:{line}：")));
            format!(
                "{} [{}] {}{}{}",
                if issue.is_error() { "错误" } else { "警告" },
                issue.code,
                place.unwrap_or_default(),
                issue.message,
                issue.fix
            )
        };
        say_all(verdict.issues.iter().map(line), "没有发现问题。");
        say(format_args!("得分：{}/100", verdict.score));
    }
    Ok(if !verdict.passed {
        FAILED
    } else if verdict.issues.is_empty() {
        0
    } else {
        signal
    })
}

fn show_status(memory: &Memory, status: &Status, output: &Output) -> Result<()> {
    let cards =
        status.affected_cards.iter().map(|card| memory.get(&card.card_id)).collect::<Result<Vec<_>>>()?;
    if output.format() == Format::Paths {
        say_all(cards.iter().map(Brief::file), "");
    } else if !said_as_json(output, status) {
        say_all(
            status.changes.iter().map(|change| format!("{:>2} {}", change.status, change.path)),
            "没有文件改过。",
        );
        for (card, how) in cards.iter().zip(&status.affected_cards) {
            let why = how.matched_file.as_ref().map(|file| format!("讲的是 {file}"));
            let why = why
                .or(how.matched_dir.as_ref().map(|folder| format!("也讲 {folder} 里的文件")))
                .or(how.via_card.as_ref().map(|via| format!("和 {via} 相连")));
            say(format_args!("涉及 {} [{}]：{}", card.title, card.id, why.unwrap_or_default()));
        }
        status.suggested_action.iter().for_each(|action| say(format_args!("下一步：{action}")));
    }
    Ok(())
}

/// True if there are suggestions.
fn update(memory: &mut Memory, command: &Update) -> Result<bool> {
    let (summary, next, output) = (command.summary.as_deref(), command.next.as_deref(), &command.output);
    if let Some(id) = &command.apply_suggestion {
        say(memory.apply_suggestion(id, summary, next)?);
    } else if command.confirm || command.force {
        let trace = memory.record_update(summary, next, command.force)?;
        if !said_as_json(
            output,
            &json!({ "trace": trace.as_ref().map(|trace| &trace.id), "file": trace.as_ref().map(Brief::file) }),
        ) {
            say(trace.map_or(
                "没有发现改动，所以没有写记录。要写的话，请加上 --summary。".into(),
                |trace| format!("已写入 {} [{}]。", trace.file(), trace.id),
            ));
        }
    } else if summary.or(next).is_some() {
        return Err(Error::invalid("--summary 和 --next 要和 --confirm 一起用，现在什么都没有写。"));
    } else {
        let found = memory.suggestions()?;
        if !said_as_json(output, &found) {
            if command.auto {
                show_status(memory, &Status { suggested_action: None, ..memory.status(None)? }, output)?;
            }
            found
                .dirty_flags
                .iter()
                .for_each(|flag| say(format_args!("需要更新：{}（{}）", flag.target, flag.reason)));
            let line = |Suggestion { id, action, target, reason, .. }: &Suggestion| {
                format!("{id}  {action} {target}：{reason}")
            };
            say_all(found.suggestions.iter().map(line), "记忆是最新的。");
            if !found.suggestions.is_empty() {
                say("核对卡片之后，运行 makelore-memory update --confirm -s \"改了什么\" -n \"下一步\"。");
            }
        }
        return Ok(command.suggest && !found.suggestions.is_empty());
    }
    Ok(false)
}

/// True if there are suggestions.
fn distill(memory: &mut Memory, command: &Distill) -> Result<bool> {
    if command.suggest_splits {
        let splits = memory.splits()?;
        let line = |split: &Split| {
            format!(
                "{}（{}）约 {} 个 token，可以按这些小节拆开：{}",
                split.card_id,
                split.file,
                split.tokens,
                split.sections.join("、")
            )
        };
        if !said_as_json(&command.output, &json!({ "splits": splits })) {
            say_all(splits.iter().map(line), "没有太长的卡片。");
        }
        return Ok(false);
    }
    let writes = command.confirm || command.apply_suggestion.is_some();
    let found =
        if writes { memory.distill(command.apply_suggestion.as_deref())? } else { memory.distillation()? };
    if !said_as_json(&command.output, &found) {
        let verb = if writes { "已并入" } else { "加上 --confirm，会并入" };
        say_all(
            found.suggestions.iter().map(|fold| format!("{verb} {}：\n{}", fold.id, fold.lines.join("\n"))),
            "没有可以并入的记录。",
        );
        found.unlinked.iter().for_each(|trace| {
            say(format_args!("{trace} 没有和任何卡片相连。给它加上 related 之后才能并入。"))
        });
    }
    Ok(command.suggest && !found.suggestions.is_empty())
}

fn session(memory: &Memory, command: Session) -> Result<()> {
    memory.check_writable()?;
    let (journal, open) = (memory.journal()?, memory.journal()?.session()?);
    match (command, open) {
        (Session::Start { agent }, open) => {
            open.iter().for_each(|open| say(format_args!("{} 没有正常结束，现在结束它。", open.id)));
            say(format_args!("已开始 {}。", journal.start_session(agent.as_deref())?));
        }
        (Session::End { .. }, None) => {
            say("现在没有进行中的工作。可以先运行 makelore-memory session start。")
        }
        (Session::End { summary }, Some(open)) => {
            let (updates, flags) = (journal.updates(Some(&open.id))?.len(), memory.flags()?.len());
            journal.end_session(summary.as_deref())?;
            let who = open.agent_name.map(|name| format!("{name}，")).unwrap_or_default();
            say(format_args!(
                "已结束 {}（{who}开始于 {}）：更新了 {updates} 次，还有 {flags} 处需要更新。",
                open.id, open.started_at
            ));
        }
    }
    Ok(())
}

fn pieces(memory: &Memory, integration: Integration) -> Result<Vec<Piece>> {
    let unknown = || Error::invalid("找不到这个程序或你的主文件夹的位置。请确认设置了 HOME。");
    let folders = directories::BaseDirs::new().ok_or_else(unknown)?;
    memory.pieces(integration, &std::env::current_exe().map_err(|_| unknown())?, folders.config_dir())
}

pub fn install(memory: &mut Memory, integration: Integration) -> Result<()> {
    let changed = memory.install(integration, &pieces(memory, integration)?)?;
    say_all(changed.iter().map(|path| format!("已写入 {}", path.display())), "已经接入过了，没有改动。");
    match integration {
        Integration::ClaudePlugin => say(format_args!(
            "在 Claude Code 里运行：\n  /plugin marketplace add ./{PLUGIN_FOLDER}\n  /plugin install memory@makelore"
        )),
        Integration::ClaudeCode | Integration::ClaudeDesktop | Integration::Cursor => {
            say("重新打开它之后生效。")
        }
        Integration::Agents => {}
    }
    Ok(())
}

fn integrate(memory: &mut Memory, command: Integrate) -> Result<u8> {
    if let Integrate::Install { name } = command {
        return install(memory, name).map(|()| 0);
    }
    let (active, mut code) = (memory.manifest()?.list("integrations", "active"), 0);
    for integration in Integration::ALL {
        let (name, pieces) = (integration.name(), pieces(memory, integration)?);
        let missing: Vec<_> = pieces
            .iter()
            .filter(|piece| !piece.is_in_place())
            .map(|piece| piece.path().display().to_string())
            .collect();
        match (missing.is_empty(), active.contains(&name)) {
            (true, _) => say(format_args!("{name:<16}已接入")),
            (false, false) => say(format_args!("{name:<16}未接入")),
            (false, true) => {
                say(format_args!(
                    "{name:<16}缺少 {}。请运行 makelore-memory integration install {name}。",
                    missing.join("、")
                ));
                code = FAILED;
            }
        }
    }
    Ok(if matches!(command, Integrate::Verify) { code } else { 0 })
}
