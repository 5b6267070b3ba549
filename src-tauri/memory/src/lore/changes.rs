//! Lore's tools that write. They refuse what a file may hold with only a warning.

use serde::Deserialize;
use serde_json::{Value, json};

use super::node::{self, Metadata, NewNode};
use super::{STATUSES, TYPES, check_pair, is_valid_id};
use crate::card::Origin;
use crate::edit::check_title;
use crate::vocabulary::one_of;
use crate::{Batch, Error, Result, clock};

#[derive(Deserialize)]
pub struct NodeChange {
    id: String,
    title: Option<String>,
    body: Option<String>,
    status: Option<String>,
    metadata: Option<Metadata>,
    metadata_patch: Option<Metadata>,
}

#[derive(Deserialize)]
pub struct EdgeSpec {
    from_id: String,
    to_id: String,
    relation: String,
    metadata: Option<Metadata>,
}

impl Batch<'_> {
    pub(super) fn add_node(&mut self, new: &NewNode, is_full: bool) -> Result<Value> {
        if !is_valid_id(&new.id) {
            return Err(Error::invalid(format!(
                "id 不能是“{}”。请只用小写字母和数字，中间用单个连字符，比如 pay-by-qr。",
                new.id
            )));
        }
        one_of("type", &new.kind, &TYPES)?;
        new.status.iter().try_for_each(|status| one_of("status", status, &STATUSES))?;
        new.metadata.iter().try_for_each(node::check_metadata)?;
        check_title(&new.title)?;
        let (id, now) = (format!("{}.{}", new.kind, new.id), clock::now());
        if self.is_taken(&new.id)? || self.is_taken(&id)? {
            return Err(Error::conflict(format!(
                "已经有“{}”了。请用 lore_update_node 修改它，或换一个 id。",
                new.id
            )));
        }
        let document = new.document(&id, &now, &now);
        let mut result = match is_full {
            true => node::node(&document, clock::now),
            false => json!({ "id": new.id, "type": new.kind, "status": document.field("status") }),
        };
        result["warnings"] = new.warnings().into();
        self.create(document, None);
        Ok(result)
    }

    pub(super) fn update_node(&mut self, change: NodeChange) -> Result<Value> {
        if change.metadata.is_some() && change.metadata_patch.is_some() {
            return Err(Error::invalid("metadata 和 metadata_patch 不能同时给。请只留一个。"));
        }
        change.metadata.iter().chain(&change.metadata_patch).try_for_each(node::check_metadata)?;
        change.title.as_deref().into_iter().try_for_each(check_title)?;
        change.status.iter().try_for_each(|status| one_of("status", status, &STATUSES))?;
        let (memory, card) = (self.memory, self.memory.get(&change.id)?);
        let document = self.edit(&card)?;
        let before = document.render();
        change.title.iter().for_each(|title| document.set_title(title));
        change.body.iter().for_each(|body| document.set_text(body));
        // To a Lore client, pmem's `blocked` already is `active`.
        change
            .status
            .filter(|status| status != node::status(&card.status))
            .into_iter()
            .for_each(|status| document.front.set("status", status));
        let patched = change.metadata_patch.map(|patch| {
            let mut metadata = node::metadata(document);
            for (key, value) in patch {
                if value.is_null() {
                    metadata.shift_remove(&key)
                } else {
                    metadata.insert(key, value)
                };
            }
            metadata
        });
        change.metadata.or(patched).into_iter().for_each(|metadata| node::set_metadata(document, metadata));
        if document.render() != before {
            document.touch();
        }
        Ok(node::node(document, || memory.modified(&card)))
    }

    pub(super) fn delete_node(&mut self, id: &str) -> Result<Value> {
        let Some(card) = self.memory.find(id)? else {
            return Ok(json!({ "deleted": false, "edges_lost": 0 }));
        };
        let is_an_edge = |by: &&crate::Neighbour| {
            by.origin != Origin::Inferred && !(by.is_incoming && by.card.id == card.id)
        };
        let lost = self.memory.neighbours(&card)?.iter().filter(is_an_edge).count();
        self.delete(&card)?;
        let mut result = json!({ "deleted": true, "edges_lost": lost });
        if lost > 0 {
            result["warning"] =
                format!("同时删掉了 {lost} 条关系。想留下历史，可以改为把 status 设成 archived。").into();
        }
        Ok(result)
    }

    pub(super) fn add_edge(
        &mut self,
        EdgeSpec { from_id, to_id, relation, metadata }: EdgeSpec,
    ) -> Result<Value> {
        let (from, to, now) = (self.memory.get(&from_id)?, self.memory.get(&to_id)?, clock::now());
        check_pair(&relation, &from.kind, &to.kind)?;
        let (document, metadata) = (self.edit(&from)?, metadata.unwrap_or_default());
        if document.has_link(&relation, &to.names()) {
            return Err(Error::conflict(format!(
                "{from_id} {relation} {to_id} 这条关系已经有了，不用再加。"
            )));
        }
        node::link(document, &relation, &to.id, &now, metadata.clone());
        Ok(
            json!({ "from_id": from.lore_name(), "to_id": to.lore_name(), "relation": relation, "metadata": metadata, "created_at": now }),
        )
    }

    /// The target need not exist, so that a dangling edge can go.
    pub(super) fn remove_edge(
        &mut self,
        EdgeSpec { from_id, to_id, relation, .. }: EdgeSpec,
    ) -> Result<Value> {
        let (to, is_hidden) = (self.memory.find(&to_id)?, self.memory.index.is_secret(&to_id)?);
        let (names, mut removed) = (to.as_ref().map_or([&*to_id; 2], crate::Brief::names), false);
        if let Some(from) = self
            .memory
            .find(&from_id)?
            .filter(|_| !is_hidden && crate::vocabulary::RELATIONS.contains(&&*relation))
        {
            let document = self.edit(&from)?;
            removed = document.has_link(&relation, &names);
            document.remove_link(&relation, &names);
        }
        Ok(json!({ "removed": removed }))
    }
}
