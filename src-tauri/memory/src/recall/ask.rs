//! A question: exact names first, then full text by BM25, then a step along the links.

use std::collections::HashMap;

use makelore_files::text::shortened;
use serde::Serialize;

use super::{Format, Item, Reply, drop_last, halve, note_of_omitted};
use crate::card::markdown;
use crate::index::Name;
use crate::{Brief, Error, Memory, Result, graph, words};

/// Of the best score. Below it, a card shares only a stray word with the question.
const WEAKEST: f64 = 0.2;
const SEEDS: usize = 3;
const NEIGHBOURS_OF_EACH: usize = 3;
const MOST_FILES: usize = 8;

pub struct Hit {
    pub card: Brief,
    /// In Chinese.
    pub reason: String,
    pub excerpt: String,
    match_type: &'static str,
    confidence: f64,
    body: String,
}

#[derive(Serialize)]
struct Match {
    #[serde(flatten)]
    item: Item,
    match_type: &'static str,
    reason: String,
    confidence: f64,
    graph_distance: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    edge_type: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    from_card: Option<String>,
}

#[derive(Serialize)]
pub struct Answer {
    query: String,
    matched: Vec<Match>,
    omitted: usize,
}

#[derive(Serialize)]
struct AnswerInJson<'a> {
    #[serde(flatten)]
    answer: &'a Answer,
    recommended_files: Vec<&'a str>,
    evidence_paths: Vec<&'a str>,
}

impl Memory {
    /// Each file that matches, with its exact name if it has one and its share of the best score, best first.
    fn ranked(&self, question: &str) -> Result<Vec<(i64, Option<Name>, f64)>> {
        let mut scores = HashMap::new();
        for query in [false, true].map(|unfinished| words::for_query(question, unfinished)) {
            if scores.is_empty() && !query.is_empty() {
                scores.extend(self.index.matching(&query)?);
            }
        }
        let best = scores.values().copied().fold(f64::MIN_POSITIVE, f64::max);
        let named = self.index.named(&words::fold(question))?.into_iter();
        let mut ranked: Vec<_> =
            named.map(|(n, name)| (n, Some(name), scores.remove(&n).unwrap_or(0.0) / best)).collect();
        // A card's id is asked for to get that card, not those that share a part of it.
        if !question.contains('.') || ranked.iter().all(|(_, name, _)| *name != Some(Name::Id)) {
            ranked.extend(
                scores
                    .into_iter()
                    .map(|(n, score)| (n, None, score / best))
                    .filter(|(.., share)| *share >= WEAKEST),
            );
        }
        ranked.sort_unstable_by(|one, other| {
            rank(one.1).cmp(&rank(other.1)).then(other.2.total_cmp(&one.2)).then(one.0.cmp(&other.0))
        });
        Ok(ranked)
    }

    /// The best `limit` of the cards that are `wanted`.
    pub fn search(&self, question: &str, limit: usize, wanted: impl Fn(&Brief) -> bool) -> Result<Vec<Hit>> {
        let (mut found, mut current) = (Vec::new(), 0);
        for (n, name, share) in self.ranked(question)? {
            // A retired card may yet lose its place to a later one.
            if current >= limit || found.len() >= limit.saturating_mul(2) {
                break;
            }
            let card = self.index.numbered(n)?.filter(&wanted);
            current += usize::from(card.as_ref().is_some_and(|card| !card.is_retired()));
            found.extend(card.map(|card| (name, if card.is_retired() { share / 2.0 } else { share }, card)));
        }
        found.sort_by(|one, other| {
            rank(one.0).cmp(&rank(other.0)).then(other.1.total_cmp(&one.1)).then(one.2.id.cmp(&other.2.id))
        });
        // One whose file has just gone is left out.
        Ok(found
            .into_iter()
            .take(limit)
            .filter_map(|(name, share, card)| self.explain(question, name, share, card).ok())
            .collect())
    }

    fn explain(&self, question: &str, name: Option<Name>, share: f64, brief: Brief) -> Result<Hit> {
        let card = self.card(&brief)?;
        let others = [
            card.list("tags"),
            card.list("aliases"),
            card.sources(),
            card.list("summary"),
            vec![card.id.clone()],
        ]
        .concat();
        let in_body = words::shared(question, &card.body);
        let by_text = || {
            let places = [
                ("标题", &words::shared(question, &card.title)),
                ("正文", &in_body),
                ("标签、别名或文件名", &words::shared(question, &others.join(" "))),
            ];
            let found = places.iter().filter(|(_, pieces)| !pieces.is_empty());
            let said: Vec<_> = found
                .take(2)
                .map(|(place, pieces)| format!("{place}里有“{}”", pieces[..pieces.len().min(3)].join("”“")))
                .collect();
            if said.is_empty() {
                "有同一个词的其他形式".into()
            } else {
                shortened(&said.join("，"), 80)
            }
        };
        let (match_type, confidence, reason) = match name {
            Some(Name::Id) => ("exact_id", 1.0, "id 完全一致".into()),
            Some(Name::Title) => ("exact_title", 0.95, "标题完全一致".into()),
            Some(Name::Alias) => ("alias", 0.9, format!("别名是“{}”", question.trim())),
            Some(Name::Tag) => ("tag", 0.8, format!("有标签“{}”", question.trim())),
            Some(Name::Source) | None => ("keyword_fallback", (share * 70.0).round() / 100.0, by_text()),
        };
        let excerpt = excerpt(&in_body, &card.body).unwrap_or_else(|| brief.summary.clone());
        Ok(Hit { card: brief, reason, excerpt, match_type, confidence, body: card.body })
    }

    pub fn ask(&self, question: &str, limit: usize) -> Result<Answer> {
        if question.trim().is_empty() {
            return Err(Error::invalid("还没有说要查什么。请给出一个词、一句话或卡片的 id。"));
        }
        let (hits, stale) =
            (self.search(question, limit.clamp(1, 50), |card| !card.is_candidate)?, self.stale());
        let found: Vec<_> = hits.iter().map(|hit| hit.card.clone()).collect();
        let near = graph::walk(&found, 1, SEEDS * NEIGHBOURS_OF_EACH, |card| {
            if found.iter().take(SEEDS).all(|seed| seed.n != card.n) {
                return Ok(Vec::new());
            }
            let mut near = self.index.outgoing(card)?;
            near.extend(self.index.incoming(card, Some(12))?);
            near.retain(|by| !by.card.is_retired() && found.iter().all(|hit| hit.n != by.card.n));
            near.sort_by_key(|by| by.card.kind != "decision");
            near.truncate(NEIGHBOURS_OF_EACH);
            Ok(near)
        })?;
        let mut matched = Vec::new();
        for Hit { card, reason, excerpt, match_type, confidence, body } in hits {
            let item = Item { excerpt, ..Item::new(&card, stale.get(&card.id), &body) };
            matched.push(Match {
                item,
                match_type,
                reason,
                confidence,
                graph_distance: 0,
                edge_type: None,
                from_card: None,
            });
        }
        for graph::Reached { by, via, distance } in near {
            matched.push(Match {
                item: Item::new(&by.card, stale.get(&by.card.id), &by.card.summary),
                match_type: "graph_expansion",
                reason: if by.is_incoming {
                    format!("它 {} {via}", by.relation)
                } else {
                    format!("{via} {} 它", by.relation)
                },
                confidence: 0.3,
                graph_distance: distance,
                edge_type: Some(by.relation),
                from_card: Some(via),
            });
        }
        Ok(Answer { query: shortened(question, 200), matched, omitted: 0 })
    }
}

fn rank(name: Option<Name>) -> Name {
    name.unwrap_or(Name::Source)
}

/// The sentence that has most of `pieces`.
fn excerpt(pieces: &[String], body: &str) -> Option<String> {
    let sentences = markdown::plain_lines(body).flat_map(|line| {
        line.split_inclusive(['。', '！', '？']).flat_map(|part| part.split_inclusive(". "))
    });
    let weight = |sentence: &str| {
        let folded = words::fold(sentence);
        pieces.iter().filter(|piece| folded.contains(&**piece)).map(String::len).sum::<usize>()
    };
    let weighed =
        sentences.take(if pieces.is_empty() { 0 } else { 500 }).map(|sentence| (weight(sentence), sentence));
    let (weight, sentence) = weighed.min_by_key(|(weight, _)| std::cmp::Reverse(*weight))?;
    (weight > 0).then(|| shortened(sentence.trim(), 160))
}

impl Answer {
    fn files(&self, wanted: impl Fn(&Item) -> bool) -> Vec<&str> {
        self.matched
            .iter()
            .filter(|found| wanted(&found.item))
            .map(|found| &*found.item.file)
            .take(MOST_FILES)
            .collect()
    }
}

impl Reply for Answer {
    fn render(&self, format: Format) -> String {
        match format {
            Format::Json => {
                let (recommended_files, evidence_paths) =
                    (self.files(|_| true), self.files(|item| ["decision", "trace"].contains(&&*item.kind)));
                serde_json::to_string(&AnswerInJson { answer: self, recommended_files, evidence_paths })
                    .unwrap_or_default()
            }
            Format::Paths => self.files(|_| true).join("\n"),
            _ if self.matched.is_empty() && self.omitted == 0 => {
                format!("记忆里没有和“{}”有关的卡片。可以换一个说法再查。", self.query)
            }
            Format::Compact | Format::Pack => {
                let items = self.matched.iter().map(|found| found.item.as_text(format, Some(&found.reason)));
                items.chain(note_of_omitted(self.omitted)).collect::<Vec<_>>().join("\n").trim_start().into()
            }
        }
    }

    fn shrink(&mut self, format: Format, excess: usize) -> bool {
        if self.matched.len() > 1 {
            self.omitted += drop_last(&mut self.matched, 1, format, excess);
            return true;
        }
        if self.matched.iter_mut().any(|found| found.item.shrink()) | halve(&mut self.query, 10) {
            return true;
        }
        self.matched.pop().inspect(|_| self.omitted += 1).is_some()
    }
}
