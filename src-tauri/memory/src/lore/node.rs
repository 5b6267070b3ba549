//! A card as a node, and a node's fields as a card's.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{EXPLAINED, THIN_BODY};
use crate::card::{Card, Document, source_path};
use crate::vocabulary::{CONFIDENCES, SOURCES, one_of};
use crate::{Brief, Memory, Result, clock, sheet};

pub type Metadata = Map<String, Value>;

/// Metadata that has a line of its own where it is text, with that line's key. The rest is one line of JSON.
const OWN_LINES: [(&str, &str); 9] = [
    ("source", "source"),
    ("confidence", "confidence"),
    ("source_ref", "source_ref"),
    ("source_context", "source_context"),
    ("last_verified_at", "last_verified"),
    ("deprecated_at", "deprecated_at"),
    ("deprecated_reason", "deprecated_reason"),
    ("replaced_by", "replaced_by"),
    ("sensitivity", "sensitivity"),
];
const REST: &str = "metadata";

#[derive(Deserialize)]
pub struct NewNode {
    pub id: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub title: String,
    pub body: Option<String>,
    pub status: Option<String>,
    pub metadata: Option<Metadata>,
}

impl NewNode {
    pub fn document(&self, id: &str, created: &str, updated: &str) -> Document {
        let mut document = Document::new(id, &self.kind, &self.title);
        for (key, value) in [
            ("lore_id", &*self.id),
            ("status", self.status.as_deref().unwrap_or("active")),
            ("created", created),
            ("updated", updated),
        ] {
            document.front.set(key, value);
        }
        document.append(self.body.as_deref().unwrap_or_default(), true);
        set_metadata(&mut document, self.metadata.clone().unwrap_or_default());
        document
    }

    /// Each as `code: text`.
    pub fn warnings(&self) -> Vec<String> {
        let lacks =
            |key| self.metadata.as_ref().and_then(|metadata| metadata.get(key)).is_none_or(Value::is_null);
        let is_thin = EXPLAINED.contains(&&*self.kind)
            && self.body.as_ref().map_or(0, |body| body.chars().count()) < THIN_BODY;
        let warnings = [
            (is_thin, "body_thin: 正文不到 80 个字符，请把它讲清楚。"),
            (lacks("source"), "missing_source: 请用 metadata.source 写明是怎么知道的。"),
            (lacks("confidence"), "missing_confidence: 请用 metadata.confidence 写明有多大把握。"),
            (
                lacks("source_ref"),
                "missing_source_ref: 请用 metadata.source_ref 指出代码的位置（路径:行号）。",
            ),
            (["rule", "decision"].contains(&&*self.kind), "orphan: 它还没有和别的节点相连，请加上关系。"),
        ];
        warnings.into_iter().filter(|(applies, _)| *applies).map(|(_, warning)| warning.into()).collect()
    }
}

pub fn check_metadata(metadata: &Metadata) -> Result<()> {
    for (key, allowed) in [("source", &SOURCES[..]), ("confidence", &CONFIDENCES)] {
        if let Some(value) = metadata.get(key).filter(|value| !value.is_null()) {
            one_of(
                &format!("metadata.{key}"),
                &sheet::text(value).unwrap_or_else(|| value.to_string()),
                allowed,
            )?;
        }
    }
    Ok(())
}

pub fn metadata(document: &Document) -> Metadata {
    let mut metadata = Metadata::new();
    for (name, key) in OWN_LINES {
        metadata.extend(Some((name.into(), document.front.get(key))).filter(|(_, value)| !value.is_null()));
    }
    if let Some(first) = document.list("source_files").into_iter().next() {
        metadata.entry("source_ref").or_insert(first.into());
    }
    if !document.front.get("tags").is_null() {
        metadata.insert("tags".into(), document.list("tags").into());
    }
    metadata.extend(document.front.get(REST).as_object().cloned().unwrap_or_default());
    metadata
}

/// Only the lines of what differs change.
pub fn set_metadata(document: &mut Document, mut wanted: Metadata) {
    let before = metadata(document);
    let is_text = |value: &Value| value.as_str().is_some_and(|text| !text.is_empty() && text == text.trim());
    let is_tags = |value: &Value| value.as_array().is_some_and(|tags| tags.iter().all(is_text));
    let rest_before = document.front.get(REST);
    for (name, key) in OWN_LINES.into_iter().chain([("tags", "tags")]) {
        let fits = wanted
            .get(name)
            .is_some_and(|value| if name == "tags" { is_tags(value) } else { is_text(value) });
        if wanted.get(name) == before.get(name) && rest_before.get(name).is_none() {
            wanted.shift_remove(name);
            continue;
        }
        let value = fits.then(|| wanted.shift_remove(name)).flatten();
        if name == "source_ref" {
            // pmem knows only the list, and without lines.
            let [old, new] = [before.get(name), value.as_ref()]
                .map(|reference| reference.and_then(Value::as_str).map(source_path));
            let mut files = document.list("source_files");
            files.retain(|file| old == new || Some(source_path(file)) != old);
            let is_missing =
                |new: &String| !new.is_empty() && files.iter().all(|file| source_path(file) != *new);
            let files = new.filter(is_missing).into_iter().chain(files).collect::<Vec<_>>();
            document.front.set_list("source_files", &files);
        }
        match value {
            Some(value) => document.front.set(key, value),
            None => document.front.remove(key),
        }
    }
    if wanted.is_empty() { document.front.remove(REST) } else { document.front.set(REST, wanted) }
}

/// Lore has fewer.
pub fn status(written: &str) -> &str {
    match written {
        "designing" => "draft",
        _ if super::STATUSES.contains(&written) => written,
        _ => "active",
    }
}

fn time(document: &Document, keys: [&str; 2]) -> Option<String> {
    keys.into_iter().find_map(|key| clock::parse(&document.field(key)?)).map(clock::written)
}

/// `otherwise` stands for a time that the card does not give.
pub fn node(document: &Document, otherwise: impl Fn() -> String) -> Value {
    json!({
        "id": document.field("lore_id").or_else(|| document.field("id")),
        "type": document.field("type"),
        "title": document.title(),
        "body": Some(document.text()).filter(|body| !body.is_empty()),
        "status": status(&document.field("status").unwrap_or_default()),
        "created_at": time(document, ["created", "updated"]).unwrap_or_else(&otherwise),
        "updated_at": time(document, ["updated", "created"]).unwrap_or_else(&otherwise),
        "metadata": metadata(document),
    })
}

pub fn summary(card: &Brief) -> Value {
    json!({ "id": card.lore_name(), "type": card.kind, "title": card.title, "status": status(&card.status) })
}

/// Links from `document` to the card `target`. A note is kept only for what the card does not say already.
pub fn link(document: &mut Document, relation: &str, target: &str, created: &str, metadata: Metadata) {
    document.add_link(relation, target);
    let mut note = Metadata::new();
    note.extend(
        (document.field("created").as_deref() != Some(created))
            .then(|| ("created_at".into(), created.into())),
    );
    note.extend((!metadata.is_empty()).then(|| ("metadata".into(), metadata.into())));
    if !note.is_empty() {
        document.edit_notes(|notes| drop(notes.insert(format!("{relation} {target}"), note.into())));
    }
}

impl Memory {
    pub(super) fn modified(&self, card: &Brief) -> String {
        let modified = self.store.folder.join(&card.path).metadata().and_then(|found| found.modified());
        clock::written(modified.map(clock::of_file).unwrap_or_default())
    }

    pub(super) fn node(&self, brief: &Brief) -> Result<Value> {
        let mut node = node(&self.card(brief)?.document, || self.modified(brief));
        node["type"] = brief.kind.clone().into();
        Ok(node)
    }

    /// `card` is what `from`'s file says.
    pub(super) fn edge(&self, from: &Brief, card: &Card, relation: &str, to: &Brief) -> Value {
        let notes = card.document.notes();
        let note = to
            .names()
            .into_iter()
            .find_map(|name| notes.get(&format!("{relation} {name}")))
            .unwrap_or(&Value::Null);
        let created =
            sheet::text(&note["created_at"]).or_else(|| time(&card.document, ["created", "updated"]));
        json!({
            "from_id": from.lore_name(),
            "to_id": to.lore_name(),
            "relation": relation,
            "created_at": created.unwrap_or_else(|| self.modified(from)),
            "metadata": note["metadata"].as_object().cloned().unwrap_or_default(),
        })
    }
}
