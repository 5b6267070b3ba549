//! The files that one write will change. None is touched until all of them are known to be good.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use crate::card::{self, Document};
use crate::manifest::{self, Manifest};
use crate::store::undo::Change;
use crate::store::{self, LARGEST_CARD, shown};
use crate::{Brief, Error, Memory, Result, index};

/// Lines that two branches add to these are all kept. `graph.json` is then made again.
const MERGE_RULES: [&str; 3] =
    ["next.md merge=union", "state.md merge=union", "indexes/graph.json merge=union"];
const IGNORED: [&str; 4] = [".dirty", ".lock", "pmem.db*", "backups/"];

pub struct Batch<'a> {
    pub memory: &'a Memory,
    pub manifest: Manifest,
    manifest_before: String,
    cards: BTreeMap<String, Document>,
    /// `None` removes one.
    files: BTreeMap<String, Option<Vec<u8>>>,
    new_ids: HashSet<String>,
    /// Each with its folder.
    new_kinds: BTreeMap<String, String>,
    removed: BTreeSet<String>,
    /// Of each card as it was read. An editor takes no lock.
    hashes: BTreeMap<String, i64>,
}

impl<'a> Batch<'a> {
    pub(crate) fn new(memory: &'a Memory) -> Result<Self> {
        let manifest = memory.manifest()?;
        let (cards, files, new_ids, new_kinds, removed, hashes) = Default::default();
        Ok(Self {
            memory,
            manifest_before: manifest.0.render(),
            manifest,
            cards,
            files,
            new_ids,
            new_kinds,
            removed,
            hashes,
        })
    }

    pub fn edit(&mut self, card: &Brief) -> Result<&mut Document> {
        self.check_unique(card)?;
        self.edit_file(&card.path)
    }

    fn check_unique(&self, card: &Brief) -> Result<()> {
        for name in card.names() {
            if let [one, other, ..] = &self.memory.index.holders(name)?[..] {
                return Err(Error::conflict(format!(
                    "{} 和 {} 的 id 相同，不知道该改哪一张。请先给其中一张换一个 id。",
                    shown(one),
                    shown(other)
                )));
            }
        }
        Ok(())
    }

    pub(crate) fn edit_file(&mut self, path: &str) -> Result<&mut Document> {
        match self.cards.entry(path.into()) {
            Entry::Occupied(entry) => Ok(entry.into_mut()),
            Entry::Vacant(entry) => {
                let bytes = self.memory.store.read(path)?.unwrap_or_default();
                let card = card::read(path, &bytes).card.ok_or_else(|| changed_meanwhile(path))?;
                self.hashes.insert(path.into(), index::hash(&bytes));
                if card.is_exact {
                    Ok(entry.insert(card.document))
                } else {
                    Err(store::unfaithful(&shown(path)))
                }
            }
        }
    }

    pub fn is_taken(&self, id: &str) -> Result<bool> {
        Ok(self.new_ids.contains(id) || !self.memory.index.holders(id)?.is_empty())
    }

    /// Gives its path. Without a `folder`, it goes in its type's.
    pub(crate) fn create(&mut self, document: Document, folder: Option<&str>) -> String {
        let (id, kind) =
            (document.field("id").unwrap_or_default(), document.field("type").unwrap_or_default());
        let usual =
            self.new_kinds.entry(kind.clone()).or_insert_with(|| self.manifest.folder_of(&kind)).clone();
        let path =
            self.free_path(folder.unwrap_or(&usual), id.strip_prefix(&format!("{kind}.")).unwrap_or(&id));
        self.new_ids.extend([id].into_iter().chain(document.field("lore_id")));
        self.cards.insert(path.clone(), document);
        path
    }

    fn free_path(&self, folder: &str, name: &str) -> String {
        let name = name.replace(|sign: char| !sign.is_alphanumeric() && sign != '-', "_").to_lowercase();
        let name = &name[..name.floor_char_boundary(120)];
        // Windows takes a few short names, such as `aux` and `com1`, for devices.
        let is_device = ["con", "prn", "aux", "nul", "com", "lpt"]
            .contains(&name.trim_end_matches(|sign: char| sign.is_ascii_digit()));
        let (mut path, mut number) = (format!("{folder}/{name}{}.md", if is_device { "_" } else { "" }), 1);
        while self.cards.contains_key(&path) || self.memory.store.has(&path) {
            number += 1;
            path = format!("{folder}/{name}-{number}.md");
        }
        path
    }

    pub(crate) fn remove(&mut self, card: &Brief) -> Result<()> {
        self.removed.insert(card.path.clone());
        self.check_unique(card)
    }

    pub(crate) fn put(&mut self, path: &str, bytes: Option<Vec<u8>>) {
        self.files.insert(path.into(), bytes);
    }

    /// A file that is no card, or none yet. `edit` also gets its line ending.
    pub(crate) fn edit_text(
        &mut self,
        path: &str,
        edit: impl FnOnce(&str, &'static str) -> String,
    ) -> Result<()> {
        let bytes = self.memory.store.edited(path, |text, newline| Ok(edit(text, newline)))?;
        self.put(path, Some(bytes));
        Ok(())
    }

    pub(crate) fn into_changes(mut self) -> Result<Vec<Change>> {
        for (path, document) in std::mem::take(&mut self.cards) {
            let bytes = document.bytes().map_err(|sign| store::unencodable(&shown(&path), sign))?;
            if bytes.len() as u64 > LARGEST_CARD || card::read(&path, &bytes).card.is_none() {
                return Err(Error::invalid(
                    "这些内容超过了 4 MB，或者不是文本，没有写入。请缩短它，或拆成几张卡片。",
                ));
            }
            self.files.insert(path, Some(bytes));
        }
        self.files.extend(std::mem::take(&mut self.removed).into_iter().map(|path| (path, None)));
        if !self.manifest.0.lines().is_empty() {
            self.new_kinds.keys().for_each(|kind| self.manifest.register(kind));
        }
        let manifest = self.manifest.0.render();
        if manifest != self.manifest_before {
            self.edit_text(manifest::FILE, |_, _| manifest)?;
        }
        // Only where there is none, so that whoever removes a rule is not overruled.
        for (path, lines) in [(".gitattributes", &MERGE_RULES[..]), (".gitignore", &IGNORED)] {
            if !self.files.is_empty() && !self.memory.store.has(path) {
                self.put(path, Some((lines.join("\n") + "\n").into()));
            }
        }
        let mut changes = Vec::new();
        for (path, after) in self.files {
            let before = self.memory.store.read(&path)?;
            if self.hashes.get(&path).is_some_and(|hash| before.as_deref().map(index::hash) != Some(*hash)) {
                return Err(changed_meanwhile(&path));
            }
            changes.extend((before != after).then_some(Change { path, before, after }));
        }
        Ok(changes)
    }
}

fn changed_meanwhile(path: &str) -> Error {
    Error::conflict(format!("“{}”刚刚被别的程序改动了，这次没有写入。请重试。", shown(path)))
}
