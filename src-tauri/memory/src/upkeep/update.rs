//! From noticing changes, through suggesting what to do, to writing a trace.

use makelore_files::text::shortened;
use serde::Serialize;

use crate::card::markdown;
use crate::edit::{Change, NewCard, Provenance};
use crate::journal::Flag;
use crate::sheet::lines_of;
use crate::stale::DIRTY_FILE;
use crate::{Error, Memory, Result, clock, index, words};

const NEXT: &str = "Recommended Next Step";
const MOST_FILES: usize = 20;

#[derive(Serialize)]
pub struct Suggestions {
    pub dirty_flags: Vec<Flag>,
    /// `fresh`, `stale` or `missing`.
    pub state_freshness: &'static str,
    pub suggestions: Vec<Suggestion>,
}

#[derive(Serialize)]
pub struct Suggestion {
    /// The same for as long as the suggestion stands, so that applying one does not renumber the rest.
    pub id: String,
    pub action: &'static str,
    pub target: String,
    pub reason: String,
    pub priority: &'static str,
}

/// Only the step itself is replaced.
fn with_next_step(text: &str, newline: &str, step: &str) -> String {
    let Some(place) = markdown::section(text, NEXT) else {
        let start = if text.trim().is_empty() { "# 下一步" } else { text.trim_end() };
        return format!("{start}{newline}{newline}## {NEXT}{newline}{step}{newline}");
    };
    let is_step = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with("<!--");
    let lines: Vec<_> = lines_of(&text[place.clone()]).collect();
    let start = lines.iter().position(is_step).unwrap_or(0);
    let end = start + lines[start..].iter().take_while(|line| is_step(line)).count();
    let before = [&text[..place.start], &lines[..start].concat()].concat();
    let ending = if before.ends_with(['\n', '\r']) { "" } else { newline };
    format!("{before}{ending}{step}{newline}{}{}", lines[end..].concat(), &text[place.end..])
}

impl Memory {
    /// The changed files that no trace has told of since.
    fn untraced(&self, mut paths: Vec<String>) -> Result<Vec<String>> {
        let latest = self
            .all()?
            .into_iter()
            .filter(|card| card.kind == "trace")
            .max_by(|one, other| (&one.updated, one.n).cmp(&(&other.updated, other.n)));
        if let Some(trace) = latest {
            let (knows, listed) = (self.knows_of(&trace)?, self.card(&trace)?.sources());
            paths.retain(
                |path| if self.root.join(path).exists() { !knows(path) } else { !listed.contains(path) },
            );
        }
        Ok(paths)
    }

    pub fn suggestions(&self) -> Result<Suggestions> {
        let (status, dirty_flags, mut suggestions) =
            (self.status(None)?, self.flags()?, Vec::<Suggestion>::new());
        let mut suggest = |action, target: &str, reason: String, priority| {
            let id =
                format!("suggest-{:06x}", index::hash(format!("{action} {target}").as_bytes()) & 0xff_ffff);
            if suggestions.iter().all(|known| known.id != id) {
                suggestions.push(Suggestion { id, action, target: target.into(), reason, priority });
            }
        };
        let untraced = self.untraced(status.paths())?;
        for flag in dirty_flags.iter().filter(|flag| flag.scope == "card") {
            suggest("update_card", &flag.target, flag.reason.clone(), "high");
        }
        for change in status.changes.iter().filter(|change| untraced.contains(&change.path)) {
            for card in change.related_cards.iter().filter(|card| card.match_type == "exact") {
                if !self.knows_of(&self.get(&card.card_id)?)?(&change.path) {
                    suggest("update_card", &card.card_id, format!("{} 有改动", change.path), "high");
                }
            }
        }
        let marked = dirty_flags.iter().find(|flag| flag.scope != "card").map(|flag| flag.reason.clone());
        let untold = marked
            .or((!untraced.is_empty()).then(|| format!("有 {} 个文件的改动还没有记录", untraced.len())));
        let state = self.store.folder.join("state.md").metadata().and_then(|found| found.modified()).ok();
        let state_freshness = state.map_or("missing", |at| {
            if clock::days_since(clock::of_file(at)) < 1 { "fresh" } else { "stale" }
        });
        if let Some(reason) = untold {
            suggest("create_trace", ".pmem/traces", reason, "medium");
        }
        let next = self.store.text("next.md")?;
        if markdown::section(&next, NEXT)
            .is_none_or(|place| markdown::plain_lines(&next[place]).next().is_none())
            && !status.changes.is_empty()
        {
            suggest("update_next", ".pmem/next.md", "还没有写下一步".into(), "low");
        }
        Ok(Suggestions { dirty_flags, state_freshness, suggestions })
    }

    /// Gives what was done.
    pub fn apply_suggestion(
        &mut self,
        id: &str,
        summary: Option<&str>,
        next: Option<&str>,
    ) -> Result<String> {
        let unknown = || Error::invalid(format!("现在没有“{id}”这条建议。请先运行 update --suggest 查看。"));
        let suggestion =
            self.suggestions()?.suggestions.into_iter().find(|known| known.id == id).ok_or_else(unknown)?;
        match (suggestion.action, next) {
            ("update_card", _) => {
                self.confirm(&suggestion.target).map(|card| format!("已把 {} 记为核对过。", card.id))
            }
            ("update_next", None) => Err(Error::invalid("请用 --next 写出下一步。")),
            ("update_next", Some(next)) => {
                self.write(|batch| {
                    batch.edit_text("next.md", |text, newline| {
                        with_next_step(text, newline, &words::one_line(next))
                    })
                })?;
                Ok("已更新 .pmem/next.md。".into())
            }
            _ => Ok(format!(
                "已写入 {}。",
                self.record_update(summary, next, true)?.map(|trace| trace.file()).unwrap_or_default()
            )),
        }
    }

    /// Writes a trace, linked to the cards that the changes touch, and lifts every dirty flag.
    /// With no summary and nothing changed, only `force` writes one.
    pub fn record_update(
        &mut self,
        summary: Option<&str>,
        next: Option<&str>,
        force: bool,
    ) -> Result<Option<crate::Brief>> {
        let (status, flags) = (self.status(None)?, self.flags()?);
        let (files, [summary, next]) = (
            self.untraced(status.paths())?,
            [summary, next].map(|text| text.map(str::trim).filter(|text| !text.is_empty())),
        );
        let touched = status
            .changes
            .iter()
            .filter(|change| files.contains(&change.path))
            .flat_map(|change| &change.related_cards);
        let touched = touched.filter(|card| card.match_type == "exact").map(|card| &card.card_id);
        let cards = touched.chain(flags.iter().filter(|flag| flag.scope == "card").map(|flag| &flag.target));
        let detected =
            (!files.is_empty()).then(|| format!("改动了 {}", files[..files.len().min(5)].join("、")));
        let marked = flags
            .iter()
            .find(|flag| flag.scope != "card" && !flag.reason.is_empty())
            .map(|flag| flag.reason.clone());
        let summary =
            summary.map(Into::into).or(marked).or(detected).or(force.then(|| "确认了记忆仍然正确".into()));
        let trace = summary.as_ref().map(|summary| Change {
            title: Some(format!("Trace: {}", shortened(&words::one_line(summary), 80))),
            body: Some(
                format!("## What Changed\n{summary}")
                    + &next.map(|next| format!("\n\n## Next\n{next}")).unwrap_or_default(),
            ),
            source_files: Some(files[..files.len().min(MOST_FILES)].to_vec()),
            add_links: cards.map(|id| ("related_to".into(), id.clone())).collect(),
            provenance: Some(Provenance { source: "code_change".into(), ..Provenance::default() }),
            ..Change::default()
        });
        let id = self.write(|batch| {
            next.into_iter().try_for_each(|next| {
                batch.edit_text("next.md", |text, newline| {
                    with_next_step(text, newline, &words::one_line(next))
                })
            })?;
            batch.put(DIRTY_FILE, None);
            if batch.manifest.get("memory_status", "dirty") == true {
                batch.manifest.0.set_in("memory_status", "dirty", false);
                ["dirty_since", "dirty_reason"]
                    .into_iter()
                    .for_each(|key| batch.manifest.0.set_in("memory_status", key, ()));
            }
            trace
                .map(|content| batch.add(NewCard { kind: "trace".into(), content, ..NewCard::default() }))
                .transpose()
        })?;
        self.journal()?.resolve(None)?;
        self.journal()?.updated("confirm_update", summary.as_deref(), id.as_deref())?;
        id.map(|id| self.read(|memory| memory.get(&id))).transpose()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_the_next_step_changes() {
        let check = |before, after| assert_eq!(super::with_next_step(before, "\n", "新"), after);
        check("", "# 下一步\n\n## Recommended Next Step\n新\n");
        check("## Recommended Next Step", "## Recommended Next Step\n新\n");
        check(
            "## Recommended Next Step\n\n旧\n也旧\n\n备注\n## Why\n因\n",
            "## Recommended Next Step\n\n新\n\n备注\n## Why\n因\n",
        );
    }
}
