//! What to know before starting: where the project stands, and the cards that bind the most.

use std::cmp::Reverse;
use std::collections::HashMap;

use makelore_files::text::shortened;
use serde_json::json;

use super::{Format, Item, Reply, drop_last, halve, note_of_omitted};
use crate::card::markdown;
use crate::journal::Update;
use crate::sheet::lines_of;
use crate::{Brief, Memory, Result, store};

const MOST_CARDS: usize = 200;
const MOST_MODULES: usize = 20;

pub struct Overview {
    project: String,
    stage: Option<String>,
    focus: String,
    state: Vec<String>,
    next: String,
    must_read: Vec<String>,
    dirty_flags_count: usize,
    recent_updates: Vec<Update>,
    active_modules: Vec<String>,
    is_incomplete: bool,
    cards: Vec<Item>,
    omitted: usize,
}

/// A type's n-th card comes at n times this, so that a small budget still has some of each.
fn stride(kind: &str) -> usize {
    match kind {
        "project" => 0,
        "decision" => 2,
        "rule" | "constraint" => 3,
        "module" => 4,
        "task" | "risk" => 6,
        _ => 10,
    }
}

/// The first line of text after the one that has `label`.
fn line_after(text: &str, label: &str) -> String {
    let mut lines = lines_of(text).map(str::trim).skip_while(|line| !line.contains(label)).skip(1);
    let line = lines
        .find(|line| !line.is_empty() && !line.starts_with("<!--"))
        .filter(|line| !line.starts_with('#'));
    shortened(line.unwrap_or_default(), 300)
}

/// As in `Name: x` or `- **Name:** x`.
fn labelled(text: &str, label: &str) -> Option<String> {
    let value = |line: &str| {
        let rest = line
            .trim_start_matches(['-', '*', ' '])
            .strip_prefix(label)?
            .trim_start_matches('*')
            .strip_prefix([':', '：'])?;
        Some(shortened(rest.trim_start_matches('*').trim(), 100)).filter(|value| !value.is_empty())
    };
    lines_of(text).find_map(value)
}

impl Memory {
    pub fn overview(&self, format: Format) -> Result<Overview> {
        let mut cards = self.all()?;
        let is_sketchy = cards.is_empty() || cards.iter().any(|card| card.is_candidate);
        let is_over = |card: &Brief| card.is_retired() || card.kind == "task" && card.status == "completed";
        cards.retain(|card| !card.is_candidate && !is_over(card));
        let urgency = |card: &Brief| {
            (card.priority != "high", card.priority == "low", Reverse(card.updated.clone()), card.id.clone())
        };
        cards.sort_by_cached_key(urgency);
        let active_modules: Vec<_> =
            cards.iter().filter(|card| card.kind == "module").take(MOST_MODULES).map(Brief::file).collect();
        let mut counts = HashMap::new();
        let mut place = |card: &Brief| {
            *counts.entry(card.kind.clone()).and_modify(|count| *count += 1).or_insert(1) * stride(&card.kind)
        };
        let mut placed: Vec<_> = cards.iter().map(|card| (place(card), card)).collect();
        placed.sort_by_key(|(place, _)| *place);

        let (stale, index, state) =
            (self.stale(), self.store.text("index.md")?, self.store.text("state.md")?);
        let body = |card| {
            (format == Format::Pack)
                .then(|| self.card(card).ok())
                .flatten()
                .map(|card| card.body)
                .unwrap_or_default()
        };
        let sections = markdown::sections(&state).into_iter().filter(|(name, _)| *name != "Overall Status");
        let bullets = sections
            .flat_map(|(_, place)| lines_of(&state[place]))
            .filter_map(|line| line.trim().strip_prefix(['-', '*'])?.strip_prefix(' '));
        let overviews =
            ["state.md", "next.md"].into_iter().filter(|file| self.store.has(file)).map(store::shown);
        let mut recent_updates = self
            .existing_journal()
            .ok()
            .flatten()
            .and_then(|journal| journal.updates(None).ok())
            .unwrap_or_default();
        // An update says what its trace does, and so goes when that is deleted or made secret.
        recent_updates.retain(|update| {
            update.trace.as_ref().is_none_or(|id| self.find(id).is_ok_and(|found| found.is_some()))
        });
        Ok(Overview {
            project: labelled(&index, "Name").unwrap_or(self.config()?.app_name),
            stage: labelled(&index, "Stage"),
            focus: line_after(&index, "Current Focus"),
            state: bullets.take(30).map(|bullet| shortened(bullet.trim(), 200)).collect(),
            next: line_after(&self.store.text("next.md")?, "Recommended Next Step"),
            must_read: overviews.chain(active_modules.iter().take(5).cloned()).collect(),
            dirty_flags_count: self.flags().map_or(0, |flags| flags.len()),
            recent_updates,
            is_incomplete: is_sketchy
                && self.manifest()?.get("memory_status", "completeness") == "incomplete",
            cards: placed
                .iter()
                .take(MOST_CARDS)
                .map(|(_, card)| Item::new(card, stale.get(&card.id), &body(card)))
                .collect(),
            omitted: cards.len().saturating_sub(MOST_CARDS),
            active_modules,
        })
    }
}

impl Reply for Overview {
    fn render(&self, format: Format) -> String {
        match format {
            Format::Json => {
                let mut reply = json!({
                    "project": self.project, "stage": self.stage, "focus": self.focus, "state": self.state,
                    "next": self.next, "mustRead": self.must_read, "dirty_flags_count": self.dirty_flags_count,
                    "recent_updates": self.recent_updates, "active_modules": self.active_modules,
                    "cards": self.cards, "omitted": self.omitted,
                });
                reply
                    .as_object_mut()
                    .into_iter()
                    .for_each(|fields| fields.retain(|_, value| !value.is_null()));
                reply.to_string()
            }
            Format::Paths => {
                let others =
                    self.cards.iter().map(|card| &card.file).filter(|file| !self.must_read.contains(file));
                self.must_read.iter().chain(others).cloned().collect::<Vec<_>>().join("\n")
            }
            Format::Compact | Format::Pack => {
                let updates: Vec<_> =
                    self.recent_updates.iter().filter_map(|update| update.summary.clone()).collect();
                let facts = [
                    ("项目", self.project.clone()),
                    ("阶段", self.stage.clone().unwrap_or_default()),
                    ("当前重点", self.focus.clone()),
                    ("现状", self.state.join("；")),
                    ("下一步", self.next.clone()),
                    ("最近的更新", updates.join("；")),
                ];
                let facts = facts
                    .into_iter()
                    .filter(|(_, fact)| !fact.is_empty())
                    .map(|(label, fact)| format!("{label}：{fact}"));
                let behind = (self.dirty_flags_count > 0)
                    .then(|| format!("有 {} 处记忆可能落后于代码。", self.dirty_flags_count));
                let incomplete = self.is_incomplete.then(|| "这份记忆还不完整。".into());
                let cards = self
                    .cards
                    .iter()
                    .map(|card| card.as_text(format, None))
                    .chain(note_of_omitted(self.omitted));
                facts.chain(behind).chain(incomplete).chain(cards).collect::<Vec<_>>().join("\n")
            }
        }
    }

    fn shrink(&mut self, format: Format, excess: usize) -> bool {
        // The cards that bind the most outlast the news.
        let kept = if self.state.len() + self.recent_updates.len() > 6 { 8 } else { 0 };
        if self.cards.len() > kept {
            self.omitted += drop_last(&mut self.cards, kept, format, excess);
            return true;
        }
        let has_lists = matches!(format, Format::Json | Format::Paths) && kept == 0;
        self.recent_updates.pop().is_some()
            || has_lists && self.active_modules.pop().is_some()
            || self.state.pop().is_some()
            || self.must_read.pop().is_some()
            || [&mut self.focus, &mut self.next, &mut self.project]
                .into_iter()
                .chain(&mut self.stage)
                .fold(false, |shrunk, text| halve(text, 4) | shrunk)
    }
}
