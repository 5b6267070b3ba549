//! The commands that make and change cards.

use makelore_memory::edit::{Change, NewCard, Provenance};
use makelore_memory::upkeep::Start;
use makelore_memory::upkeep::integration::Integration;
use makelore_memory::{Memory, Result};

use super::arguments::{Edit, Init, Place};
use super::{said_as_json, say, upkeep};

pub fn init(place: &Place, init: &Init) -> Result<u8> {
    let root = place.folder()?;
    if Memory::is_started(&root) {
        eprintln!(
            "“{}”里已经有项目记忆了，没有改动它。可以运行 makelore-memory recall 查看。",
            root.display()
        );
        return Ok(1);
    }
    if let Some(above) = root.parent().and_then(makelore_memory::find_root) {
        eprintln!(
            "注意：上层的“{}”已经有一份记忆。在这个文件夹里，以后用的是新建的这一份。",
            above.display()
        );
    }
    let ask = |given: &Option<String>, question: &str| {
        given.clone().or_else(|| {
            init.guided.then(|| eprint!("{question} "))?;
            std::io::stdin().lines().next()?.ok()
        })
    };
    let start = Start {
        name: init.name.clone(),
        description: ask(&init.description, "这个项目是做什么的？"),
        stage: ask(&init.stage, "现在到了哪个阶段？"),
        next: ask(&init.next, "下一步做什么？"),
        is_guided: init.guided,
    };
    let mut memory = place.create(&root, &start)?;
    let proposed = memory.propose_from_folders()?;
    say(format_args!(
        "已在 {} 建立项目记忆。它还不完整：",
        memory.root().join(makelore_memory::FOLDER).display()
    ));
    if proposed > 0 {
        say(format_args!(
            "- .pmem/candidates 里有 {proposed} 张候选卡片。补充之后，用 makelore-memory accept <id> 采纳。"
        ));
    }
    say("- 用 makelore-memory new decision \"标题\" --body \"理由\" 记下决定。");
    if let Some(database) = place.lore_database(&root) {
        say(format_args!("- 用 makelore-memory import-lore \"{}\" 导入 Lore 的内容。", database.display()));
    }
    upkeep::install(&mut memory, Integration::Agents).map(|()| 0)
}

/// A file that was typed from a subfolder.
fn from_here(typed: String) -> String {
    dunce::canonicalize(&typed).map_or(typed, |path| path.display().to_string())
}

pub fn run(memory: &mut Memory, edit: Edit) -> Result<()> {
    match edit {
        Edit::New { kind, title, body, source_file, related } => {
            let content = Change {
                title: Some(title),
                body,
                source_files: Some(source_file.into_iter().map(from_here).collect()),
                add_links: related.into_iter().map(|id| ("related_to".into(), id)).collect(),
                provenance: Some(Provenance { source: "manual".into(), ..Provenance::default() }),
                ..Change::default()
            };
            say(memory.write(|batch| batch.add(NewCard { kind, content, ..NewCard::default() }))?);
        }
        Edit::Accept { mut ids } => {
            ids.sort();
            ids.dedup();
            memory.write(|batch| ids.iter().try_for_each(|id| batch.accept(&batch.memory.get(id)?)))?;
            say(format_args!("已采纳 {} 张卡片。", ids.len()));
        }
        Edit::Forget { id, reason } => {
            memory
                .write(|batch| batch.retire(&batch.memory.get(&id)?, "archived", reason.as_deref(), None))?;
            say(format_args!("已归档 {id}。"));
        }
        Edit::Rename { old, new } => {
            let (id, rewritten) = memory.rename(&old, &new)?;
            say(format_args!("已改名为 {id}，并改写了 {rewritten} 张卡片里的链接。"));
        }
        Edit::ImportLore { path, output } => {
            let report = memory.import_lore(&Memory::lore_database_at(&path)?)?;
            if !said_as_json(&output, &report) {
                let (nodes, edges, calls, present) =
                    (report.nodes, report.edges, report.calls, report.present);
                say(format_args!(
                    "导入了 {nodes} 个节点、{edges} 条关系和 {calls} 条调用记录；{present} 个节点已经有卡片。数据库没有被改动。"
                ));
                report.notes.iter().for_each(say);
            }
        }
    }
    Ok(())
}
