//! Cards as the page shows them. All of it blocks.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use makelore_memory::card::Origin;
use makelore_memory::{Brief, Memory, Result, graph};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// More than this cannot be read at a glance.
const MOST_IN_A_GRAPH: usize = 40;
const MOST_LISTED: usize = 500;
const IMPACT_DEPTH: usize = 3;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MemoryHit {
    id: String,
    kind: String,
    title: String,
    status: String,
    summary: String,
    updated: String,
    is_stale: bool,
    is_candidate: bool,
    /// Why it matched.
    reason: Option<String>,
}

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum MemoryShelf {
    All,
    Candidates,
    Stale,
    Retired,
}

#[derive(Serialize, TS)]
pub struct MemoryList {
    total: usize,
    cards: Vec<MemoryHit>,
    kinds: Vec<MemoryKindCount>,
}

#[derive(Serialize, TS)]
struct MemoryKindCount {
    kind: String,
    count: usize,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MemoryCard {
    #[serde(flatten)]
    hit: MemoryHit,
    file: String,
    revision: String,
    body: String,
    tags: Vec<String>,
    aliases: Vec<String>,
    source_files: Vec<String>,
    missing_files: Vec<String>,
    stale_reason: Option<String>,
    source: Option<String>,
    confidence: Option<String>,
    recorded_by: Option<String>,
    conversation_id: Option<String>,
    links: Vec<MemoryLink>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct MemoryLink {
    relation: String,
    is_incoming: bool,
    is_editable: bool,
    id: String,
    /// `null` when there is no such card.
    title: Option<String>,
    kind: Option<String>,
}

#[derive(Serialize, TS)]
pub struct MemoryGraph {
    cards: Vec<MemoryHit>,
    edges: Vec<MemoryEdge>,
    total: usize,
}

#[derive(Serialize, TS)]
struct MemoryEdge {
    from: String,
    to: String,
    relation: String,
}

#[derive(Serialize, TS)]
pub struct MemoryImpact {
    card: MemoryHit,
    distance: usize,
    /// The card that it points at.
    via: String,
    relation: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MemoryProblem {
    is_error: bool,
    code: String,
    message: String,
    fix: String,
    file: Option<String>,
    line: Option<usize>,
    card_id: Option<String>,
}

fn hit(card: Brief, stale: &HashMap<String, String>) -> MemoryHit {
    let Brief { id, kind, title, status, summary, updated, is_candidate, .. } = card;
    MemoryHit {
        is_stale: stale.contains_key(&id),
        id,
        kind,
        title,
        status,
        summary,
        updated,
        is_candidate,
        reason: None,
    }
}

pub fn list(
    memory: &Memory,
    query: &str,
    shelf: MemoryShelf,
    kind: Option<&str>,
    limit: usize,
) -> Result<MemoryList> {
    let stale = memory.stale();
    let is_on_shelf = |card: &Brief| match shelf {
        MemoryShelf::All => !card.is_candidate,
        MemoryShelf::Candidates => card.is_candidate,
        MemoryShelf::Stale => stale.contains_key(&card.id),
        MemoryShelf::Retired => card.is_retired() && !card.is_candidate,
    };
    let is_wanted = |card: &Brief| is_on_shelf(card) && kind.is_none_or(|kind| card.kind == kind);
    let (mut all, mut kinds) = (memory.all()?, BTreeMap::<_, usize>::new());
    all.iter()
        .filter(|card| is_on_shelf(card))
        .for_each(|card| *kinds.entry(card.kind.clone()).or_default() += 1);
    let mut cards: Vec<_> = if query.trim().is_empty() {
        all.retain(is_wanted);
        all.sort_by_cached_key(|card| (card.is_retired(), Reverse(card.updated.clone()), card.id.clone()));
        all.into_iter().map(|card| hit(card, &stale)).collect()
    } else {
        // One more than is shown tells that there are more.
        let found = memory.search(query, limit.min(MOST_LISTED) + 1, is_wanted)?.into_iter();
        found
            .map(|found| MemoryHit {
                summary: found.excerpt,
                reason: Some(found.reason),
                ..hit(found.card, &stale)
            })
            .collect()
    };
    let total = cards.len();
    cards.truncate(limit);
    Ok(MemoryList {
        total,
        cards,
        kinds: kinds.into_iter().map(|(kind, count)| MemoryKindCount { kind, count }).collect(),
    })
}

pub fn card(memory: &Memory, id: &str) -> Result<MemoryCard> {
    let (brief, stale) = (memory.get(id)?, memory.stale());
    // Before the content, so that a change in between is a conflict and not lost.
    let (revision, card) = (memory.revision_of(&brief)?, memory.card(&brief)?);
    let link = |relation, id, target: Option<Brief>, is_incoming, is_editable| {
        let (title, kind) = target.as_ref().map(|card| (card.title.clone(), card.kind.clone())).unzip();
        MemoryLink { relation, is_incoming, is_editable, id: target.map_or(id, |card| card.id), title, kind }
    };
    let own = memory
        .links_of(&brief)?
        .into_iter()
        .filter(|(own, target)| own.origin == Origin::Listed || target.is_some());
    let own =
        own.map(|(own, target)| link(own.relation, own.target, target, false, own.origin == Origin::Listed));
    let incoming = memory
        .incoming(&brief)?
        .into_iter()
        .take(MOST_LISTED)
        .map(|by| link(by.relation, String::new(), Some(by.card), true, false));
    Ok(MemoryCard {
        file: brief.file(),
        revision,
        tags: card.list("tags"),
        aliases: card.list("aliases"),
        source_files: card.sources(),
        missing_files: card.sources().into_iter().filter(|path| memory.is_missing(path)).collect(),
        stale_reason: stale.get(&brief.id).cloned(),
        source: card.field("source"),
        confidence: card.field("confidence"),
        recorded_by: card.field("recorded_by"),
        conversation_id: card.field("conversation"),
        links: own.chain(incoming).collect(),
        body: card.body,
        hit: hit(brief, &stale),
    })
}

/// The cards around one, or else the best connected.
pub fn graph(memory: &Memory, around: Option<&str>) -> Result<MemoryGraph> {
    let (mut web, stale) = (memory.web()?, memory.stale());
    web.edges.retain(|(_, link, _)| link.origin != Origin::Inferred);
    let chosen = match around.map(|id| memory.get(id)).transpose()? {
        Some(centre) => {
            let near = graph::walk(std::slice::from_ref(&centre), 2, MOST_IN_A_GRAPH - 1, |card| {
                memory.neighbours(card)
            })?;
            [centre].into_iter().chain(near.into_iter().map(|step| step.by.card)).collect::<Vec<_>>()
        }
        None => {
            let mut degrees: Vec<_> = web.cards.iter().map(|card| (0, card)).collect();
            web.edges.iter().flat_map(|(from, _, to)| [*from, *to]).for_each(|at| degrees[at].0 += 1);
            degrees.sort_by_key(|(degree, card)| (card.kind == "trace", Reverse(*degree)));
            degrees.into_iter().take(MOST_IN_A_GRAPH).map(|(_, card)| card.clone()).collect()
        }
    };
    let shown: HashSet<_> = chosen.iter().map(|card| card.id.clone()).collect();
    let edges = web.edges.into_iter().map(|(from, link, to)| MemoryEdge {
        from: web.cards[from].id.clone(),
        to: web.cards[to].id.clone(),
        relation: link.relation,
    });
    let edges = edges.filter(|edge| shown.contains(&edge.from) && shown.contains(&edge.to)).collect();
    Ok(MemoryGraph {
        cards: chosen.into_iter().map(|card| hit(card, &stale)).collect(),
        edges,
        total: web.cards.len(),
    })
}

pub fn impact(memory: &Memory, id: &str) -> Result<Vec<MemoryImpact>> {
    let (steps, stale) =
        (memory.impact(&memory.get(id)?, IMPACT_DEPTH)?.into_iter().take(MOST_LISTED), memory.stale());
    Ok(steps
        .map(|step| MemoryImpact {
            card: hit(step.by.card, &stale),
            distance: step.distance,
            via: step.via,
            relation: step.by.relation,
        })
        .collect())
}

pub fn problems(memory: &Memory) -> Result<Vec<MemoryProblem>> {
    let show = |issue: makelore_memory::upkeep::Issue| MemoryProblem {
        is_error: issue.is_error(),
        code: issue.code,
        message: issue.message,
        fix: issue.fix,
        file: issue.file,
        line: issue.line,
        card_id: issue.card_id,
    };
    Ok(memory.issues()?.into_iter().take(MOST_LISTED).map(show).collect())
}
