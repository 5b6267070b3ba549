//! Saves what the card editor holds. It blocks.

use makelore_memory::card::Origin;
use makelore_memory::edit::{Change, NewCard, Provenance};
use makelore_memory::{Error, Memory, Result};
use serde::Deserialize;
use ts_rs::TS;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MemoryDraft {
    target: MemoryDraftTarget,
    title: String,
    body: String,
    status: String,
    tags: Vec<String>,
    aliases: Vec<String>,
    source_files: Vec<String>,
    links: Vec<MemoryDraftLink>,
}

#[derive(Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
enum MemoryDraftTarget {
    /// The same `seed` again is the same card.
    New {
        seed: String,
        kind: String,
    },
    Existing {
        id: String,
        revision: String,
    },
}

#[derive(Deserialize, TS)]
struct MemoryDraftLink {
    relation: String,
    id: String,
}

/// Gives the card's id.
pub fn save(memory: &mut Memory, draft: MemoryDraft) -> Result<String> {
    let wanted: Vec<_> = draft.links.into_iter().map(|link| (link.relation, link.id)).collect();
    let change = Change {
        title: Some(draft.title),
        body: Some(draft.body),
        status: Some(draft.status),
        tags: Some(draft.tags),
        aliases: Some(draft.aliases),
        source_files: Some(draft.source_files),
        ..Change::default()
    };
    memory.write(|batch| match draft.target {
        MemoryDraftTarget::New { seed, kind } => {
            let provenance = Some(Provenance { source: "manual".into(), ..Provenance::default() });
            batch.add(NewCard {
                kind,
                is_candidate: false,
                seed: Some(seed),
                content: Change { add_links: wanted, provenance, ..change },
            })
        }
        MemoryDraftTarget::Existing { id, revision } => {
            let card = batch.memory.get(&id)?;
            if batch.memory.revision_of(&card)? != revision {
                return Err(Error::conflict(
                    "这张卡片在你编辑的时候被改动了，还没有保存。请看过最新的内容再保存。",
                ));
            }
            // Only what the editor was shown can have been removed in it.
            let shown =
                batch.memory.links_of(&card)?.into_iter().filter(|(link, _)| link.origin == Origin::Listed);
            let shown: Vec<_> = shown
                .map(|(link, target)| (link.relation, target.map_or(link.target, |card| card.id)))
                .collect();
            let only_in = |these: &[(String, String)], others: &[_]| {
                these.iter().filter(|link| !others.contains(*link)).cloned().collect()
            };
            let source_files = change
                .source_files
                .filter(|files| batch.memory.card(&card).is_ok_and(|card| card.sources() != *files));
            let change = Change {
                add_links: only_in(&wanted, &shown),
                remove_links: only_in(&shown, &wanted),
                source_files,
                ..change
            };
            batch.change(&card, &change).map(|()| card.id)
        }
    })
}
