//! Lore's checks: of the graph's structure, and of its references to the code.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use super::{is_valid_id, node};
use crate::card::{Origin, source_path};
use crate::graph::Web;
use crate::{Brief, Memory, Result, clock};

pub const FINDINGS: [&str; 8] = [
    "orphans",
    "dangling_edges",
    "invalid_ids",
    "generic_ids",
    "unknown_types",
    "cycles_supersedes",
    "cycles_depends_on",
    "cycles_triggers",
];
/// Ids that say nothing of what they stand for.
const GENERIC: [&str; 11] =
    ["create", "default", "delete", "detail", "form", "index", "list", "main", "overview", "show", "update"];

fn counted<'a>(names: impl Iterator<Item = &'a str>) -> BTreeMap<&'a str, usize> {
    let mut counts = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    counts
}

/// Each as a path that ends where it began. It keeps its own stack, since a chain may be long.
fn cycles<'a>(web: &'a Web, relation: &str) -> Vec<Vec<&'a str>> {
    let mut to_follow = vec![Vec::new(); web.cards.len()];
    web.edges
        .iter()
        .rev()
        .filter(|(_, link, _)| link.relation == relation)
        .for_each(|(from, _, to)| to_follow[*from].push(*to));
    let (mut found, mut place_on_path) = (Vec::new(), vec![None; web.cards.len()]);
    for start in 0..web.cards.len() {
        let mut path = vec![start];
        while let Some(&at) = path.last() {
            place_on_path[at] = Some(path.len() - 1);
            match to_follow[at].pop().map(|next| (next, place_on_path[next])) {
                Some((next, Some(place))) => found
                    .push(path[place..].iter().chain([&next]).map(|at| web.cards[*at].lore_name()).collect()),
                Some((next, None)) => path.push(next),
                None => place_on_path[path.remove(path.len() - 1)] = None,
            }
        }
    }
    found
}

impl Memory {
    pub fn audit(&self) -> Result<Value> {
        let (mut web, kinds) = (self.web()?, self.manifest()?.kinds());
        web.edges.retain(|(_, link, _)| link.origin != Origin::Inferred);
        let linked: HashSet<_> =
            web.edges.iter().flat_map(|(from, _, to)| [&web.cards[*from].id, &web.cards[*to].id]).collect();
        let those = |wanted: &dyn Fn(&Brief) -> bool| {
            counted(web.cards.iter().filter(|card| wanted(card)).map(Brief::lore_name))
                .into_keys()
                .collect::<Vec<_>>()
        };
        let dangling = web.dangling.iter().map(|(from, link)| json!({ "from_id": web.cards[*from].lore_name(), "to_id": link.target, "relation": link.relation }));
        let unknown = web
            .cards
            .iter()
            .filter(|card| !kinds.contains(&card.kind))
            .map(|card| json!({ "id": card.lore_name(), "type": card.kind }));
        let is_pmem_id =
            |card: &Brief| card.lore_id.is_none() && card.id.starts_with(&format!("{}.", card.kind));
        Ok(json!({
            "orphans": those(&|card| !linked.contains(&card.id)),
            "dangling_edges": dangling.collect::<Value>(),
            "invalid_ids": those(&|card| !is_valid_id(card.lore_name()) && !is_pmem_id(card)),
            "generic_ids": those(&|card| GENERIC.contains(&card.lore_name())),
            "unknown_types": unknown.collect::<Value>(),
            "cycles_supersedes": cycles(&web, "supersedes"),
            "cycles_depends_on": cycles(&web, "depends_on"),
            "cycles_triggers": cycles(&web, "triggers"),
            "nodes_total": web.cards.len(),
            "edges_total": web.edges.len(),
            "nodes_by_type": counted(web.cards.iter().map(|card| &*card.kind)),
            "nodes_by_status": counted(web.cards.iter().map(|card| node::status(&card.status))),
            "edges_by_relation": counted(web.edges.iter().map(|(_, link, _)| &*link.relation)),
            "last_mutation_at": web.cards.iter().filter_map(|card| clock::parse(&card.updated)).max().map(clock::written),
        }))
    }

    /// Which nodes point at code that is gone, or were checked too long ago. `since` is a Git revision.
    pub fn reconcile(&self, since: Option<&str>, stale_days: i64) -> Result<Value> {
        let changed = since.map(|since| self.status(Some(since))).transpose()?;
        let (mut lists, mut scanned) = (
            BTreeMap::from(
                ["dead_refs", "stale", "never_verified", "planned"].map(|name| (name, Vec::new())),
            ),
            0,
        );
        for node in self.list(None, None, None, true)? {
            let (id, metadata) = (&node["id"], &node["metadata"]);
            let path = metadata["source_ref"].as_str().map(source_path).unwrap_or_default();
            if path.is_empty()
                || changed
                    .as_ref()
                    .is_some_and(|status| status.changes.iter().all(|change| change.path != path))
            {
                continue;
            }
            scanned += 1;
            let (reference, verified) = (&metadata["source_ref"], &metadata["last_verified_at"]);
            let (list, finding) = match (
                !self.is_missing(&path),
                verified.as_str().and_then(clock::parse).map(clock::days_since),
            ) {
                (false, _) if node["status"] == "draft" => {
                    ("planned", json!({ "id": id, "source_ref": reference }))
                }
                (false, _) => {
                    ("dead_refs", json!({ "id": id, "source_ref": reference, "reason": "file_missing" }))
                }
                (true, None) => ("never_verified", json!({ "id": id, "source_ref": reference })),
                (true, Some(days)) if days >= stale_days => {
                    ("stale", json!({ "id": id, "last_verified_at": verified, "days_since": days }))
                }
                (true, Some(_)) => continue,
            };
            lists.entry(list).or_default().push(finding);
        }
        let mut report = json!(lists);
        report["scanned_nodes"] = scanned.into();
        report["scope"] = since.map_or("full".into(), |since| format!("since:{since}")).into();
        report["stale_threshold_days"] = stale_days.into();
        report["warnings"] = json!([]);
        Ok(report)
    }
}
