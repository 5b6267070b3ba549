//! The union of pmem's and Lore's types, statuses and relations.

/// Each with its folder.
pub const KINDS: [(&str, &str); 20] = [
    ("project", "projects"),
    ("module", "modules"),
    ("feature", "features"),
    ("task", "tasks"),
    ("decision", "decisions"),
    ("trace", "traces"),
    ("risk", "risks"),
    ("assumption", "assumptions"),
    ("resource", "resources"),
    ("integration", "integration-cards"),
    ("constraint", "constraints"),
    ("person", "people"),
    ("file", "files"),
    ("doc", "docs"),
    ("capability", "capabilities"),
    ("flow", "flows"),
    ("event", "events"),
    ("rule", "rules"),
    ("form", "forms"),
    ("entity", "entities"),
];

/// No card is looked for in these. `integrations` is why that type's folder has another name.
pub const NO_CARDS: [&str; 5] = ["skills", "integrations", "summaries", "indexes", "backups"];
pub const CANDIDATES: &str = "candidates";

/// What is kept only as history.
pub const RETIRED: [&str; 3] = ["archived", "deprecated", "superseded"];

/// Each is a list in a card's front matter. `related_to` is written `related`.
pub const RELATIONS: [&str; 14] = [
    "depends_on",
    "related_to",
    "part_of",
    "implements",
    "triggers",
    "validates",
    "enforces",
    "supersedes",
    "conflicts_with",
    "references",
    "blocks",
    "constrains",
    "decided_by",
    "derived_from",
];

/// Keys that name a card without making an edge.
pub const POINTERS: [&str; 2] = ["replaced_by", "superseded_by"];

pub const SOURCES: [&str; 8] = [
    "code_change",
    "incident",
    "inferred_from_code",
    "inferred_from_conversation",
    "manual",
    "scan",
    "user_confirmed",
    "user_stated",
];
pub const CONFIDENCES: [&str; 3] = ["high", "low", "medium"];

pub fn is_known_kind(kind: &str) -> bool {
    KINDS.iter().any(|(known, _)| *known == kind)
}

pub fn folder_of(kind: &str) -> String {
    match KINDS.iter().find(|(known, _)| *known == kind) {
        Some((_, folder)) => (*folder).to_owned(),
        // Unlike a plural, this is never a folder with another meaning.
        None => format!("{kind}-cards"),
    }
}

/// The relation that a front-matter key lists.
pub fn relation_of(key: &str) -> Option<&'static str> {
    let key = if key == "related" { "related_to" } else { key };
    RELATIONS.into_iter().find(|relation| *relation == key)
}

/// Refuses a `value` that is not one of `allowed`.
pub fn one_of(label: &str, value: &str, allowed: &[&str]) -> crate::Result<()> {
    match allowed.contains(&value) {
        true => Ok(()),
        false => {
            Err(crate::Error::invalid(format!("{label} 不能是“{value}”。可选：{}。", allowed.join("、"))))
        }
    }
}
