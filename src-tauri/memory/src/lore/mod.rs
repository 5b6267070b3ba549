//! The cards as Lore's graph: its rules, its tools and its database.

mod audit;
mod changes;
mod export;
mod import;
mod node;
mod queries;
mod tools;

use std::path::{Path, PathBuf};

pub use audit::FINDINGS;
pub use import::Imported;
pub use tools::{Effect, effect_of, logged};

use crate::{Error, Result};

const TYPES: [&str; 8] = ["capability", "decision", "entity", "event", "flow", "form", "module", "rule"];
const STATUSES: [&str; 5] = ["active", "archived", "deprecated", "draft", "superseded"];
const RELATIONS: [&str; 9] = [
    "conflicts_with",
    "depends_on",
    "enforces",
    "implements",
    "part_of",
    "references",
    "supersedes",
    "triggers",
    "validates",
];
/// The types whose body should have at least so many characters.
const EXPLAINED: [&str; 2] = ["capability", "flow"];
const THIN_BODY: usize = 80;

/// Lore's, or that of DomainTome, its later name.
pub fn database_in(root: &Path) -> Option<PathBuf> {
    [".lore/lore.db", ".dt/graph.db"]
        .into_iter()
        .filter_map(|file| crate::store::inside(root, file).ok())
        .find(|path| path.is_file())
}

pub(crate) fn is_valid_id(id: &str) -> bool {
    id.split('-')
        .all(|word| !word.is_empty() && word.chars().all(|sign| sign.is_lowercase() || sign.is_ascii_digit()))
}

fn allows(relation: &str, from: &str, to: &str) -> bool {
    match relation {
        "part_of" => matches!((from, to), ("flow" | "capability" | "form" | "event" | "module", "module")),
        "implements" => (from, to) == ("flow", "capability"),
        "depends_on" => matches!((from, to), ("module" | "flow", "module" | "flow")),
        "triggers" => matches!((from, to), ("flow" | "event", "flow" | "event")),
        "validates" => (from, to) == ("form", "rule"),
        "enforces" => (from, to) == ("rule", "entity"),
        "supersedes" | "conflicts_with" => from == to && matches!(from, "flow" | "rule"),
        "references" => from != "decision" && to == "decision",
        _ => false,
    }
}

fn check_pair(relation: &str, from: &str, to: &str) -> Result<()> {
    crate::vocabulary::one_of("relation", relation, &RELATIONS)?;
    let allowed: Vec<_> = RELATIONS.into_iter().filter(|relation| allows(relation, from, to)).collect();
    match &allowed[..] {
        _ if allowed.contains(&relation) => Ok(()),
        [] => Err(Error::invalid(format!("{from} 不能指向 {to}。请试试反过来，或查看 lore_schema。"))),
        _ => Err(Error::invalid(format!("{from} 到 {to} 不能用 {relation}。可选：{}。", allowed.join("、")))),
    }
}

/// Whether Lore's tools would refuse this link between two of its nodes. Elsewhere it is only a warning.
pub(crate) fn breaks_pair_rule(relation: &str, from: &crate::Brief, to: &crate::Brief) -> bool {
    from.lore_id.is_some()
        && to.lore_id.is_some()
        && RELATIONS.contains(&relation)
        && !allows(relation, &from.kind, &to.kind)
}
