//! Lore's tools that read, with its shapes and its order.

use std::collections::HashSet;
use std::slice;

use serde_json::{Value, json};

use super::node;
use crate::card::Origin;
use crate::{Brief, Error, Memory, Result, graph, words};

const FULL_TEXT_HITS: usize = 20;
/// No more nodes than this can fit a budget that a client would accept.
const MOST_WITHIN_A_BUDGET: usize = 400;

fn sort(cards: &mut [Brief]) {
    cards.sort_by(|one, other| (&one.kind, one.lore_name()).cmp(&(&other.kind, other.lore_name())));
}

impl Memory {
    fn edges_from(&self, from: &Brief, wanted: impl Fn(&str, &Brief) -> bool) -> Result<Vec<Value>> {
        let mut near = self.outgoing(from)?;
        near.retain(|by| wanted(&by.relation, &by.card));
        let card = (!near.is_empty()).then(|| self.card(from)).transpose()?;
        Ok(card
            .iter()
            .flat_map(|card| near.iter().map(move |by| self.edge(from, card, &by.relation, &by.card)))
            .collect())
    }

    pub fn get_node(&self, id: &str, with_edges: bool) -> Result<Value> {
        let Some(card) = self.find(id)? else { return Ok(json!({ "error": Error::no_card(id).message })) };
        let mut result = json!({ "node": self.node(&card)? });
        if with_edges {
            let edge =
                |by: crate::Neighbour| Ok(self.edge(&by.card, &self.card(&by.card)?, &by.relation, &card));
            result["outgoing"] = self.edges_from(&card, |_, _| true)?.into();
            result["incoming"] = self.incoming(&card)?.into_iter().map(edge).collect::<Result<_>>()?;
        }
        Ok(result)
    }

    /// Lore stops after ids, titles and tags, and so never finds a word in a body.
    fn first_hits(&self, text: &str) -> Result<Vec<Brief>> {
        let mut hits: Vec<_> = self.find(text)?.into_iter().collect();
        if hits.is_empty() {
            hits = self.index.titled(&words::fold(text))?;
        }
        if hits.is_empty() {
            hits = self.index.tagged(&words::fold(text))?;
        }
        if hits.is_empty() {
            hits = self
                .search(text, FULL_TEXT_HITS, |card| !card.is_candidate)?
                .into_iter()
                .map(|hit| hit.card)
                .collect();
        }
        Ok(hits)
    }

    /// The nodes of as many of `cards` as fit, which are left in `cards`, and whether any did not.
    fn nodes_within(&self, cards: &mut Vec<Brief>, budget: Option<usize>) -> Result<(Vec<Value>, bool)> {
        let (mut nodes, mut spent) = (Vec::new(), 0);
        for card in cards.iter() {
            let node = self.node(card)?;
            // As much again is allowed for edges.
            spent += budget.map_or(0, |_| 2 * words::tokens(&node.to_string()));
            if budget.is_some_and(|budget| spent > budget) && !nodes.is_empty() {
                break;
            }
            nodes.push(node);
        }
        let is_cut = nodes.len() < cards.len();
        cards.truncate(nodes.len());
        nodes.sort_by_cached_key(|node| ["type", "id"].map(|key| node[key].as_str().map(str::to_owned)));
        Ok((nodes, is_cut))
    }

    pub fn query(&self, text: &str, depth: usize, budget: Option<usize>) -> Result<Value> {
        let (mut cards, most) = (self.first_hits(text)?, budget.map_or(usize::MAX, |_| MOST_WITHIN_A_BUDGET));
        let stated = |card: &Brief| {
            Ok(self.neighbours(card)?.into_iter().filter(|by| by.origin != Origin::Inferred).collect())
        };
        let near = graph::walk(&cards, depth, most.saturating_sub(cards.len()), stated)?;
        cards.extend(near.into_iter().map(|step| step.by.card));
        let (nodes, is_cut) = self.nodes_within(&mut cards, budget)?;
        let (among, mut edges) = (cards.iter().map(|card| card.n).collect::<HashSet<_>>(), Vec::new());
        for card in &cards {
            edges.extend(self.edges_from(card, |_, to| among.contains(&to.n))?);
        }
        edges.sort_by_cached_key(|edge| {
            ["relation", "from_id", "to_id"].map(|key| edge[key].as_str().map(str::to_owned))
        });
        Ok(subgraph(nodes, edges, is_cut))
    }

    pub(super) fn traverse(
        &self,
        id: &str,
        relations: &[String],
        depth: usize,
        budget: usize,
    ) -> Result<Value> {
        let Some(start) = self.find(id)? else { return Ok(subgraph(Vec::new(), Vec::new(), false)) };
        let follows =
            |relation: &str| relations.is_empty() || relations.iter().any(|wanted| wanted == relation);
        let next =
            |card: &Brief| Ok(self.outgoing(card)?.into_iter().filter(|by| follows(&by.relation)).collect());
        let steps = graph::walk(slice::from_ref(&start), depth, MOST_WITHIN_A_BUDGET, next)?.into_iter();
        let mut steps: Vec<_> =
            [(0, start)].into_iter().chain(steps.map(|step| (step.distance, step.by.card))).collect();
        steps.sort_by(|one, other| (one.0, one.1.lore_name()).cmp(&(other.0, other.1.lore_name())));
        let (distances, mut cards): (Vec<_>, Vec<_>) = steps.into_iter().unzip();
        let (nodes, is_cut) = self.nodes_within(&mut cards, Some(budget))?;
        let (among, mut edges) = (cards.iter().map(|card| card.n).collect::<HashSet<_>>(), Vec::new());
        for (card, _) in cards.iter().zip(distances).filter(|(_, distance)| *distance < depth) {
            edges.extend(self.edges_from(card, |relation, to| follows(relation) && among.contains(&to.n))?);
        }
        Ok(subgraph(nodes, edges, is_cut))
    }

    /// What implements a capability.
    pub fn variants(&self, id: &str) -> Result<Vec<Value>> {
        let mut near = self.find(id)?.map(|card| self.incoming(&card)).transpose()?.unwrap_or_default();
        near.sort_by(|one, other| one.card.lore_name().cmp(other.card.lore_name()));
        near.iter().filter(|by| by.relation == "implements").map(|by| self.node(&by.card)).collect()
    }

    pub fn list(
        &self,
        kind: Option<&str>,
        status: Option<&str>,
        tag: Option<&str>,
        is_full: bool,
    ) -> Result<Vec<Value>> {
        let mut cards = tag.map_or_else(|| self.all(), |tag| self.index.tagged(&words::fold(tag)))?;
        let has_status = |card: &Brief| {
            status.is_none_or(|status| [&*card.status, node::status(&card.status)].contains(&status))
        };
        cards.retain(|card| {
            !card.is_candidate && kind.is_none_or(|kind| card.kind == kind) && has_status(card)
        });
        sort(&mut cards);
        cards.iter().map(|card| if is_full { self.node(card) } else { Ok(node::summary(card)) }).collect()
    }

    /// Of a deleted card too.
    pub fn history(&self, id: &str, limit: i64) -> Result<Vec<Value>> {
        if self.index.is_secret(id)? {
            return Ok(Vec::new());
        }
        let card = self.find(id)?;
        self.journal()?.history(card.as_ref().map_or([id; 2], Brief::names), limit)
    }
}

fn subgraph(nodes: Vec<Value>, edges: Vec<Value>, is_cut: bool) -> Value {
    let mut result = json!({ "nodes": nodes, "edges": edges });
    if is_cut {
        result["_truncated"] = true.into();
    }
    result
}
