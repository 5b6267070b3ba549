//! A file, read and made ready for the index. This is the part of indexing that needs no database.

use sha2::{Digest as _, Sha256};

use super::Name;
use crate::card::{self, Card, Flaw, Link, Reading};
use crate::store::Store;
use crate::words;

pub struct Digest {
    pub id: Option<String>,
    pub lore_id: Option<String>,
    pub id_line: usize,
    pub is_secret: bool,
    /// As JSON.
    pub flaws: Option<String>,
    /// A secret card's too, so that a rename finds them.
    pub links: Vec<Link>,
    pub shown: Option<Shown>,
}

pub struct Shown {
    pub kind: String,
    pub title: String,
    pub status: String,
    pub priority: String,
    pub summary: String,
    pub updated: String,
    pub gist: i64,
    pub names: Vec<(Name, String)>,
    pub head_terms: String,
    pub body_terms: String,
}

pub fn hash(bytes: &[u8]) -> i64 {
    i64::from_le_bytes(Sha256::digest(bytes).first_chunk().copied().unwrap_or_default())
}

/// The file's hash, and a digest unless that is `known`.
pub fn digest(store: &Store, path: &str, known: Option<i64>) -> (i64, Option<Digest>) {
    let content = match store.read(path) {
        Ok(Some(bytes)) => Ok(bytes),
        Ok(None) => Err(Flaw::new(1, "打不开这个文件，它的名称可能不是 UTF-8", "给它改一个名字")),
        Err(error) => Err(Flaw::new(1, "读不了这个文件", error.message.trim_end_matches('。'))),
    };
    let hash = hash(content.as_ref().map_or_else(|flaw| flaw.fix.as_bytes(), Vec::as_slice));
    let read = || content.map_or_else(Reading::from, |bytes| card::read(path, &bytes)).into();
    (hash, (known != Some(hash)).then(read))
}

impl From<Reading> for Digest {
    fn from(Reading { mut card, id, lore_id, id_line, is_secret, flaws }: Reading) -> Self {
        Self {
            flaws: (!flaws.is_empty()).then(|| serde_json::json!(flaws).to_string()),
            links: card.as_mut().map(|card| std::mem::take(&mut card.links)).unwrap_or_default(),
            shown: card.filter(|_| !is_secret).map(shown),
            id,
            lore_id,
            id_line,
            is_secret,
        }
    }
}

fn shown(card: Card) -> Shown {
    let (aliases, tags, field) =
        (card.list("aliases"), card.list("tags"), |key| card.field(key).unwrap_or_default());
    let lore_id = card.field("lore_id");
    let ids = [&card.id].into_iter().chain(&lore_id).map(|id| (Name::Id, id));
    let others =
        aliases.iter().map(|alias| (Name::Alias, alias)).chain(tags.iter().map(|tag| (Name::Tag, tag)));
    let names =
        ids.chain([(Name::Title, &card.title)]).chain(others).map(|(kind, name)| (kind, words::fold(name)));
    let (sources, name) = (card.sources(), card.id.split_once('.').map_or(&*card.id, |(_, name)| name));
    Shown {
        head_terms: words::for_index(&[&*card.title, &aliases.join(" "), &tags.join(" ")].join(" ")),
        body_terms: words::for_index(&[&*card.body, &field("summary"), name, &sources.join(" ")].join(" ")),
        names: names.chain(sources.into_iter().map(|path| (Name::Source, path))).collect(),
        status: card.field("status").unwrap_or_else(|| "active".into()),
        priority: field("priority"),
        summary: card.summary(),
        updated: card.field("updated").unwrap_or_else(|| field("created")),
        gist: hash([&*card.title, &card.body, &field("last_verified")].join("\n").as_bytes()),
        kind: card.kind,
        title: card.title,
    }
}
