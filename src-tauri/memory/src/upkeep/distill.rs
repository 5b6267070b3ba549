//! Folds traces into the cards that they are about, and finds cards that have grown too large.

use std::collections::BTreeMap;

use makelore_files::text::shortened;
use serde::Serialize;

use crate::card::{Card, markdown};
use crate::{Brief, Error, Memory, Result, words};

const HEADING: &str = "Distilled from Traces";

#[derive(Default, Serialize)]
pub struct Distillation {
    pub suggestions: Vec<Fold>,
    /// Traces that are linked to no card, and so stay as they are.
    pub unlinked: Vec<String>,
}

#[derive(Serialize)]
pub struct Fold {
    /// The card's.
    pub id: String,
    pub traces: Vec<String>,
    pub lines: Vec<String>,
}

#[derive(Serialize)]
pub struct Split {
    pub card_id: String,
    pub file: String,
    pub tokens: usize,
    pub max_tokens: Option<u64>,
    /// Each could be a card.
    pub sections: Vec<String>,
}

/// `limits` are the most tokens and the most sections.
pub(super) fn split_of(
    brief: &Brief,
    card: &Card,
    (max_tokens, max_sections): (Option<u64>, Option<u64>),
) -> Option<Split> {
    let sections: Vec<String> =
        markdown::sections(&card.body).into_iter().map(|(name, _)| name.into()).collect();
    let tokens = words::tokens(&card.title) + words::tokens(&card.body);
    let is_over = |count: usize, most: Option<u64>| most.is_some_and(|most| count as u64 > most);
    (is_over(tokens, max_tokens) || is_over(sections.len(), max_sections)).then(|| Split {
        card_id: brief.id.clone(),
        file: brief.file(),
        tokens,
        max_tokens,
        sections,
    })
}

impl Memory {
    pub fn distillation(&self) -> Result<Distillation> {
        let (mut cards, mut folds, mut unlinked) = (self.all()?, BTreeMap::new(), Vec::new());
        cards.retain(|card| !card.is_candidate);
        cards.sort_by(|one, other| (&one.updated, &one.id).cmp(&(&other.updated, &other.id)));
        let project = cards.iter().find(|card| card.kind == "project" && !card.is_retired());
        for brief in cards.iter().filter(|card| card.kind == "trace") {
            let trace = self.card(brief)?;
            if *trace.value("distilled") == true {
                continue;
            }
            let near = self
                .neighbours(brief)?
                .into_iter()
                .map(|by| by.card)
                .filter(|card| card.kind != "trace" && !card.is_retired());
            let mut targets: Vec<_> = near.map(|card| card.id).collect();
            targets.sort();
            targets.dedup();
            if targets.is_empty() {
                targets.extend(project.map(|card| card.id.clone()));
            }
            unlinked.extend(targets.is_empty().then(|| trace.id.clone()));
            let changed = markdown::section(&trace.body, "What Changed")
                .map_or(&*trace.body, |place| &trace.body[place]);
            let said = Some(markdown::plain_lines(changed).collect::<Vec<_>>().join(" "))
                .filter(|said| !said.is_empty());
            let (day, said) = (
                brief.updated.get(..10).map(|day| format!("{day} ")),
                shortened(&said.unwrap_or(trace.title), 300),
            );
            for id in targets {
                let fold = folds.entry(id.clone()).or_insert_with(|| Fold {
                    id,
                    traces: Vec::new(),
                    lines: Vec::new(),
                });
                fold.traces.push(trace.id.clone());
                fold.lines.push(format!(
                    "- {}{said}（[[{}]]）",
                    day.as_deref().unwrap_or_default(),
                    trace.id
                ));
            }
        }
        Ok(Distillation { suggestions: folds.into_values().collect(), unlinked })
    }

    /// Into every card, or `only` one. Gives what was folded.
    pub fn distill(&mut self, only: Option<&str>) -> Result<Distillation> {
        let stale = self.stale();
        let done = self.write(|batch| {
            let Distillation { suggestions, unlinked } = batch.memory.distillation()?;
            let only = only.map(|id| batch.memory.get(id)).transpose()?;
            let (chosen, left): (Vec<_>, Vec<_>) =
                suggestions.into_iter().partition(|fold| only.as_ref().is_none_or(|card| card.id == fold.id));
            if let Some(card) = only.filter(|_| chosen.is_empty()) {
                return Err(Error::invalid(format!(
                    "没有可以并入 {} 的记录。请先运行 distill --suggest 查看。",
                    card.id
                )));
            }
            let is_in = |text: &str, trace: &str| text.contains(&format!("[[{trace}]]"));
            for fold in &chosen {
                let card = batch.memory.get(&fold.id)?;
                let document = batch.edit(&card)?;
                let text = document.text();
                let lines: Vec<_> = fold
                    .traces
                    .iter()
                    .zip(&fold.lines)
                    .filter(|(trace, _)| !is_in(&text, trace))
                    .map(|(_, line)| &**line)
                    .collect();
                if !lines.is_empty() {
                    if markdown::sections(&text).last().is_none_or(|(name, _)| *name != HEADING) {
                        document.append(&format!("## {HEADING}"), true);
                    }
                    document.append(&lines.join("\n"), false);
                    document.touch();
                }
                for trace in &fold.traces {
                    let awaits = |other: &Fold| {
                        other.traces.contains(trace)
                            && batch
                                .memory
                                .get(&other.id)
                                .and_then(|card| batch.memory.card(&card))
                                .is_ok_and(|card| !is_in(&card.body, trace))
                    };
                    if !left.iter().any(awaits) {
                        let trace = batch.memory.get(trace)?;
                        batch.edit(&trace)?.front.set("distilled", true);
                    }
                }
            }
            Ok(Distillation { suggestions: chosen, unlinked })
        })?;
        self.keep_stale(stale)?;
        if !done.suggestions.is_empty() {
            self.journal()?.updated("distill", None, None)?;
        }
        Ok(done)
    }

    pub fn splits(&self) -> Result<Vec<Split>> {
        let (limits, mut splits) = (self.manifest()?.limits(), Vec::new());
        for brief in self.all()?.iter().filter(|card| card.kind != "trace") {
            splits.extend(split_of(brief, &self.card(brief)?, limits(&brief.kind)));
        }
        splits.sort_by_key(|split| std::cmp::Reverse(split.tokens));
        Ok(splits)
    }
}
