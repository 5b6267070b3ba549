//! Walks along the links between cards.

use std::collections::{HashMap, HashSet};
use std::slice;

use serde_json::{Value, json};

use crate::card::{Link, Origin};
use crate::vocabulary::is_known_kind;
use crate::{Brief, Memory, Neighbour, Result, clock, manifest};

const GRAPH_JSON: &str = "indexes/graph.json";

/// A card that a walk came to.
pub struct Reached {
    pub by: Neighbour,
    /// The id of the card before it.
    pub via: String,
    pub distance: usize,
}

/// Every accepted card and link, for what must see them all.
pub struct Web {
    /// By id.
    pub cards: Vec<Brief>,
    /// Each with the places in `cards` of its two ends.
    pub edges: Vec<(usize, Link, usize)>,
    /// Links to what no file claims to be.
    pub dangling: Vec<(usize, Link)>,
}

/// Nearest first, and each card once.
pub fn walk(
    starts: &[Brief],
    depth: usize,
    most: usize,
    next: impl Fn(&Brief) -> Result<Vec<Neighbour>>,
) -> Result<Vec<Reached>> {
    let mut seen: HashSet<_> = starts.iter().map(|card| card.n).collect();
    let (mut reached, mut frontier) = (Vec::<Reached>::new(), starts.to_vec());
    for distance in 1..=depth {
        let before = reached.len();
        for card in &frontier {
            let new = next(card)?.into_iter().filter(|by| seen.insert(by.card.n));
            reached.extend(new.map(|by| Reached { by, via: card.id.clone(), distance }));
            if reached.len() >= most {
                reached.truncate(most);
                return Ok(reached);
            }
        }
        frontier = reached[before..].iter().map(|step| step.by.card.clone()).collect();
        if frontier.is_empty() {
            break;
        }
    }
    Ok(reached)
}

impl Memory {
    /// Outgoing ones first.
    pub fn neighbours(&self, card: &Brief) -> Result<Vec<Neighbour>> {
        let mut found = self.index.outgoing(card)?;
        found.extend(self.index.incoming(card, None)?);
        Ok(found)
    }

    /// Those that a card itself states.
    pub fn incoming(&self, card: &Brief) -> Result<Vec<Neighbour>> {
        Ok(self.index.incoming(card, None)?.into_iter().filter(|by| by.origin != Origin::Inferred).collect())
    }

    pub fn outgoing(&self, card: &Brief) -> Result<Vec<Neighbour>> {
        Ok(self.index.outgoing(card)?.into_iter().filter(|by| by.origin != Origin::Inferred).collect())
    }

    /// What points at `card`, and what points at that: all that a change to it may affect.
    pub fn impact(&self, card: &Brief, depth: usize) -> Result<Vec<Reached>> {
        walk(slice::from_ref(card), depth, usize::MAX, |card| self.incoming(card))
    }

    /// The decisions and traces behind `card`, and those behind these decisions.
    pub fn evidence(&self, card: &Brief) -> Result<Vec<Reached>> {
        let mut found = walk(slice::from_ref(card), 3, usize::MAX, |from| {
            let mut found =
                if from.n == card.n || from.kind == "decision" { self.neighbours(from)? } else { Vec::new() };
            found.retain(|by| ["decision", "trace"].contains(&&*by.card.kind));
            Ok(found)
        })?;
        found.sort_by(|one, other| {
            (&one.by.card.kind, &other.by.card.updated).cmp(&(&other.by.card.kind, &one.by.card.updated))
        });
        Ok(found)
    }

    pub fn web(&self) -> Result<Web> {
        let mut cards = self.all()?;
        cards.retain(|card| !card.is_candidate);
        cards.sort_by(|one, other| one.id.cmp(&other.id));
        let numbered: HashMap<_, _> = cards.iter().enumerate().map(|(at, card)| (card.n, at)).collect();
        let named: HashMap<_, _> =
            cards.iter().enumerate().flat_map(|(at, card)| card.names().map(|name| (name, at))).collect();
        let (mut edges, mut dangling, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for (n, link) in self.index.links()? {
            let Some(&from) = numbered.get(&n) else { continue };
            // Double brackets may be anything, unless they hold what looks like an id.
            let is_meant = link.origin == Origin::Listed
                || link.origin == Origin::Mentioned
                    && link.target.split_once('.').is_some_and(|(kind, _)| is_known_kind(kind));
            match named.get(&*link.target) {
                Some(&to) if seen.insert((from, link.relation.clone(), to)) => edges.push((from, link, to)),
                None if is_meant && self.index.holders(&link.target)?.is_empty() => {
                    dangling.push((from, link))
                }
                _ => {}
            }
        }
        edges.sort_by_key(|(from, ..)| *from);
        dangling.sort_by_key(|(from, _)| *from);
        Ok(Web { cards, edges, dangling })
    }

    /// pmem's first index, which scripts may read. Where there is one it is kept current, and none is made.
    pub(crate) fn update_graph_json(&self) -> Result<()> {
        let Some(bytes) = self.store.read(GRAPH_JSON)? else { return Ok(()) };
        let Web { cards, edges, .. } = self.web()?;
        let mut nodes = Vec::new();
        for brief in &cards {
            let Ok(card) = self.card(brief) else { continue };
            nodes.push(json!({
                "id": card.id, "type": card.kind, "title": card.title, "status": brief.status, "file": brief.file(),
                "tags": card.list("tags"), "aliases": card.list("aliases"),
            }));
        }
        let edge = |(from, link, to): &(usize, Link, usize)| {
            let is_derived = link.origin == Origin::Inferred;
            json!({ "from": cards[*from].id, "to": cards[*to].id, "type": link.relation, "derived": is_derived })
        };
        let (nodes, edges) = (Value::from(nodes), edges.iter().map(edge).collect::<Value>());
        let earlier = serde_json::from_slice(&bytes).ok().filter(Value::is_object);
        let mut graph = earlier
            .unwrap_or_else(|| json!({ "kind": "pmem.graph_index", "pmem_version": manifest::SCHEMA }));
        if graph["nodes"] == nodes && graph["edges"] == edges {
            return Ok(());
        }
        graph["generated_at"] = clock::now().into();
        for (count, key, items) in [("node_count", "nodes", nodes), ("edge_count", "edges", edges)] {
            graph[count] = items.as_array().map(Vec::len).into();
            graph[key] = items;
        }
        self.store.put(GRAPH_JSON, Some(format!("{graph:#}\n").as_bytes()))
    }
}
