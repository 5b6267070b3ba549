//! Making, changing, renaming and removing cards.

use crate::card::{Document, Link, Origin, markdown, source_path};
use crate::vocabulary::{CANDIDATES, CONFIDENCES, RELATIONS, SOURCES, one_of};
use crate::{Batch, Brief, Error, ErrorKind, Memory, Result, clock, index, lore, words};

/// What is `None` stays as it is.
#[derive(Clone, Default)]
pub struct Change {
    pub title: Option<String>,
    pub body: Option<String>,
    pub status: Option<String>,
    pub tags: Option<Vec<String>>,
    pub aliases: Option<Vec<String>>,
    pub source_files: Option<Vec<String>>,
    /// Each a relation and a card, which must exist.
    pub add_links: Vec<(String, String)>,
    pub remove_links: Vec<(String, String)>,
    pub provenance: Option<Provenance>,
}

/// How it is known.
#[derive(Clone, Default)]
pub struct Provenance {
    pub source: String,
    pub confidence: Option<String>,
    pub recorded_by: Option<String>,
    pub conversation: Option<String>,
}

#[derive(Clone, Default)]
pub struct NewCard {
    pub kind: String,
    pub is_candidate: bool,
    /// Ends the id in place of a random part, so that a repeated request makes one card.
    pub seed: Option<String>,
    pub content: Change,
}

/// Ids have no counter, which two branches would advance alike. These 40 bits tell them apart.
pub(crate) fn random_suffix() -> Result<String> {
    getrandom::u64()
        .map(suffix)
        .map_err(|cause| Error::new(ErrorKind::Storage, "系统没能给出随机数。请重试。").detail(cause))
}

fn suffix(bits: u64) -> String {
    (0..8)
        .map(|place| char::from(b"0123456789abcdefghjkmnpqrstvwxyz"[(bits >> (5 * place)) as usize % 32]))
        .collect()
}

pub(crate) fn check_title(title: &str) -> Result<()> {
    if title.trim().is_empty() {
        Err(Error::invalid("标题不能为空。请写一个标题。"))
    } else {
        Ok(())
    }
}

/// It becomes part of a folder's name.
pub(crate) fn is_valid_kind(kind: &str) -> bool {
    kind.starts_with(|first: char| first.is_ascii_lowercase())
        && kind.len() <= 32
        && kind.chars().all(|sign| matches!(sign, 'a'..='z' | '0'..='9' | '_'))
}

fn cleaned(items: &[String]) -> Vec<String> {
    let mut kept = Vec::new();
    items
        .iter()
        .map(|item| words::one_line(item))
        .filter(|item| !item.is_empty())
        .for_each(|item| crate::manifest::add(&mut kept, &item));
    kept
}

impl Batch<'_> {
    /// Gives its id.
    pub fn add(&mut self, NewCard { kind, is_candidate, seed, content }: NewCard) -> Result<String> {
        if !is_valid_kind(&kind) {
            return Err(Error::invalid(format!(
                "类型不能是“{kind}”。请用小写的英文单词，比如 decision、module 或 rule。"
            )));
        }
        let title = content.title.clone().unwrap_or_default();
        check_title(&title)?;
        let ending = seed
            .as_ref()
            .map_or_else(random_suffix, |seed| Ok(suffix(index::hash(seed.as_bytes()).cast_unsigned())))?;
        if seed.is_some()
            && let Some(made) = self.memory.all()?.into_iter().find(|card| card.id.ends_with(&ending))
        {
            return self.change(&made, &content).map(|()| made.id);
        }
        let name = Some(words::slug(&title))
            .filter(|slug| !slug.is_empty() && kind != "trace")
            .unwrap_or_else(clock::today);
        let id = format!("{kind}.{name}-{ending}");
        let mut document = Document::new(&id, &kind, &title);
        document.front.set("status", "active");
        document.front.set("created", clock::now());
        let path = self.create(document, is_candidate.then_some(CANDIDATES));
        self.apply(&path, &content).map(|()| id)
    }

    pub fn change(&mut self, card: &Brief, change: &Change) -> Result<()> {
        self.edit(card)?;
        self.apply(&card.path, change)
    }

    fn apply(&mut self, path: &str, change: &Change) -> Result<()> {
        let memory = self.memory;
        let document = self.edit_file(path)?;
        let before = document.render();
        if let Some(title) = &change.title {
            check_title(title)?;
            document.set_title(title);
        }
        change.body.iter().for_each(|body| document.set_text(body));
        if let Some(status) = change
            .status
            .as_ref()
            .filter(|status| **status != document.field("status").unwrap_or_else(|| "active".into()))
        {
            document.front.set("status", words::one_line(status));
        }
        for (key, items) in [("tags", &change.tags), ("aliases", &change.aliases)] {
            items.iter().for_each(|items| document.front.set_list(key, &cleaned(items)));
        }
        change.source_files.iter().for_each(|files| set_sources(document, memory, files));
        for (relation, target) in &change.remove_links {
            let card = memory.find(target)?;
            document.remove_link(relation, &card.as_ref().map_or([&**target; 2], Brief::names));
        }
        for (relation, target) in &change.add_links {
            one_of("关系", relation, &RELATIONS)?;
            let target = memory.get(target)?;
            if !document.has_link(relation, &target.names())
                && document.field("id").as_ref() != Some(&target.id)
            {
                document.add_link(relation, &target.id);
            }
        }
        if let Some(Provenance { source, confidence, recorded_by, conversation }) = &change.provenance {
            one_of("source", source, &SOURCES)?;
            confidence.iter().try_for_each(|confidence| one_of("confidence", confidence, &CONFIDENCES))?;
            document.front.set("source", &**source);
            for (key, value) in
                [("confidence", confidence), ("recorded_by", recorded_by), ("conversation", conversation)]
            {
                value.iter().for_each(|value| document.front.set(key, &**value));
            }
        }
        if document.render() != before {
            document.touch();
        }
        Ok(())
    }

    /// Soft deletion: the card stays, as history.
    pub fn retire(
        &mut self,
        card: &Brief,
        status: &str,
        reason: Option<&str>,
        successor: Option<&str>,
    ) -> Result<()> {
        let document = self.edit(card)?;
        document.front.set("status", status);
        document.front.set("deprecated_at", clock::today());
        for (key, value) in [("deprecated_reason", reason), ("replaced_by", successor)] {
            value.into_iter().for_each(|value| document.front.set(key, value));
        }
        document.touch();
        Ok(())
    }

    /// Removes the card and the links to it. Mentions in other cards' text stay.
    pub fn delete(&mut self, card: &Brief) -> Result<()> {
        for path in self.memory.index.referrers(card)?.iter().filter(|path| **path != card.path) {
            let document = self.edit_file(path)?;
            RELATIONS.iter().for_each(|relation| document.remove_link(relation, &card.names()));
        }
        self.remove(card)
    }

    /// A candidate moves to its type's folder.
    pub fn accept(&mut self, card: &Brief) -> Result<()> {
        if card.is_candidate {
            let document = self.edit(card)?.clone();
            self.remove(card)?;
            self.create(document, (!is_valid_kind(&card.kind)).then_some("docs"));
            self.becomes_usable();
        }
        Ok(())
    }

    pub(crate) fn becomes_usable(&mut self) {
        if self.manifest.get("memory_status", "completeness") == "incomplete" {
            self.manifest.0.set_in("memory_status", "completeness", "usable");
        }
    }

    /// Gives how many other cards linked to it.
    fn rename(&mut self, card: &Brief, id: &str, lore_id: Option<&str>) -> Result<usize> {
        for wanted in [id].into_iter().chain(lore_id).filter(|wanted| !card.names().contains(wanted)) {
            if self.is_taken(wanted)? {
                return Err(Error::conflict(format!("已经有一张卡片叫“{wanted}”了。请换一个 id。")));
            }
        }
        let document = self.edit(card)?;
        document.front.set("id", id);
        lore_id.into_iter().for_each(|lore_id| document.front.set("lore_id", lore_id));
        let referrers = self.memory.index.referrers(card)?;
        for path in &referrers {
            let document = self.edit_file(path)?;
            document.retarget(&card.id, id);
            card.lore_id.iter().zip(lore_id).for_each(|(old, new)| document.retarget(old, new));
        }
        for path in ["index.md", "state.md", "next.md"] {
            if self.memory.store.text(path)?.contains(&card.id) {
                self.edit_text(path, |text, _| markdown::retargeted(text, &card.id, id))?;
            }
        }
        Ok(referrers.iter().filter(|path| **path != card.path).count())
    }
}

/// What is listed already keeps its spelling, and Lore's `source_ref` its line.
fn set_sources(document: &mut Document, memory: &Memory, typed: &[String]) {
    let (listed, reference) = (
        document.list("source_files"),
        document.field("source_ref").map(|reference| source_path(&reference)),
    );
    let relative = |file: String| {
        std::path::Path::new(&file)
            .strip_prefix(&memory.root)
            .map_or(file.clone(), |inside| inside.display().to_string())
    };
    let spelled = |file: String| {
        let known: Vec<_> = listed.iter().filter(|known| source_path(known) == file).cloned().collect();
        if known.is_empty() { vec![file.replace('\\', "/")] } else { known }
    };
    let mut files: Vec<_> = cleaned(typed).into_iter().map(relative).flat_map(spelled).collect();
    // Addresses are not among the sources that anyone was shown.
    listed
        .iter()
        .filter(|known| source_path(known).is_empty())
        .for_each(|known| crate::manifest::add(&mut files, known));
    if reference.is_some_and(|path| !path.is_empty() && files.iter().all(|file| source_path(file) != path)) {
        document.front.remove("source_ref");
    }
    document.front.set_list("source_files", &files);
}

impl Memory {
    /// Changes with every byte of the card's file.
    pub fn revision_of(&self, card: &Brief) -> Result<String> {
        Ok(format!("{:x}", index::hash(&self.store.read(&card.path)?.unwrap_or_default())))
    }

    /// Says that the card is still right, which also lifts its stale mark.
    pub fn confirm(&mut self, id: &str) -> Result<Brief> {
        let card = self.write(|batch| {
            let card = batch.memory.get(id)?;
            batch.edit(&card)?.front.set("last_verified", clock::now());
            Ok(card)
        })?;
        self.journal()?.resolve(Some(&card.id)).map(|()| card)
    }

    /// The links in a card's front matter and text, but for those to secret cards.
    pub fn links_of(&self, card: &Brief) -> Result<Vec<(Link, Option<Brief>)>> {
        let mut links = Vec::new();
        for link in self.card(card)?.links {
            if matches!(link.origin, Origin::Listed | Origin::Mentioned)
                && !self.index.is_secret(&link.target)?
            {
                let target = self.find(&link.target)?;
                links.push((link, target));
            }
        }
        Ok(links)
    }

    /// Gives the new id, and how many other cards were rewritten. `new` may be a whole id, or a name without its type.
    pub fn rename(&mut self, old: &str, new: &str) -> Result<(String, usize)> {
        let mut stale = self.read(|memory| Ok(memory.stale()))?;
        let (card, id, lore_id, rewritten) = self.write(|batch| {
            let card = batch.memory.get(old)?;
            let id = if new.contains('.') { new.to_owned() } else { format!("{}.{new}", card.kind) };
            let is_name = |name: &str| {
                !name.is_empty()
                    && name
                        .chars()
                        .all(|sign| sign.is_lowercase() || sign.is_ascii_digit() || "._-".contains(sign))
            };
            if !id.strip_prefix(&format!("{}.", card.kind)).is_some_and(is_name) {
                return Err(Error::invalid(format!(
                    "id 不能是“{new}”。请写成 {}.名称，名称只用小写字母、数字和 . _ -。",
                    card.kind
                )));
            }
            let lore_id = card
                .lore_id
                .clone()
                .map(|earlier| if lore::is_valid_id(new) { new.to_owned() } else { earlier });
            batch.rename(&card, &id, lore_id.as_deref()).map(|rewritten| (card, id, lore_id, rewritten))
        })?;
        self.journal()?.renamed(&card.id, &id)?;
        card.lore_id.iter().zip(&lore_id).try_for_each(|(old, new)| self.journal()?.renamed(old, new))?;
        let own = stale.remove(&card.id);
        stale.extend(own.map(|reason| (id.clone(), reason)));
        self.keep_stale(stale).map(|()| (id, rewritten))
    }
}
