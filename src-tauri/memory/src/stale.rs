//! Which cards may have fallen behind the code. It is kept in the journal, so that no card changes for it.

use std::collections::{BTreeMap, HashMap};

use crate::journal::{Flag, Journal};
use crate::sheet::{self, Sheet};
use crate::{Brief, Memory, Result, clock};

/// pmem's mark that the whole project's memory is behind.
pub const DIRTY_FILE: &str = ".dirty";

/// Whether `source`, a file or a folder, is or holds `file`.
pub fn covers(source: &str, file: &str) -> bool {
    file.strip_prefix(source).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Memory {
    /// A search should not be what creates the journal.
    pub(crate) fn existing_journal(&self) -> Result<Option<&Journal>> {
        (Journal::is_on_disk(&self.store) || self.store.has("pmem.db")).then(|| self.journal()).transpose()
    }

    fn journal_flags(&self) -> Result<Vec<Flag>> {
        let mut flags = Vec::new();
        for flag in self.existing_journal()?.map(Journal::flags).transpose()?.unwrap_or_default() {
            let is_unchanged = |card: Brief| flag.gist.is_none_or(|gist| gist == card.gist);
            flags.extend(
                (flag.scope != "card" || self.find(&flag.target)?.is_some_and(is_unchanged)).then_some(flag),
            );
        }
        Ok(flags)
    }

    /// Those that still hold, with pmem's own marks.
    pub fn flags(&self) -> Result<Vec<Flag>> {
        let (mut flags, marked, manifest) =
            (self.journal_flags()?, Sheet::new(&self.store.text(DIRTY_FILE)?, "\n"), self.manifest()?);
        if flags.iter().all(|flag| flag.scope == "card")
            && (self.store.has(DIRTY_FILE) || manifest.get("memory_status", "dirty") == true)
        {
            let field = |key, in_manifest| {
                sheet::text(&marked.get(key))
                    .or(manifest.text("memory_status", in_manifest))
                    .unwrap_or_default()
            };
            let (reason, created_at) = (field("reason", "dirty_reason"), field("since", "dirty_since"));
            flags.push(Flag {
                scope: "project".into(),
                target: crate::FOLDER.into(),
                reason,
                created_at,
                gist: None,
            });
        }
        Ok(flags)
    }

    /// Why, by the card's id. A journal that cannot be read costs only these marks, and `verify` reports it.
    pub fn stale(&self) -> HashMap<String, String> {
        let flags = self.journal_flags().unwrap_or_default().into_iter();
        flags.filter(|flag| flag.scope == "card").map(|flag| (flag.target, flag.reason)).collect()
    }

    pub fn mark_dirty(&mut self, reason: &str) -> Result<()> {
        let reason = crate::words::one_line(reason);
        self.write(|batch| {
            batch.put(DIRTY_FILE, Some(format!("reason: {reason}\nsince: {}\n", clock::now()).into()));
            batch.memory.journal()?.flag("project", crate::FOLDER, &reason, None)
        })
    }

    /// Marks the cards whose sources are among `files`, and gives them. A card that is newer than the change is left.
    pub fn mark_stale(&mut self, files: &[String]) -> Result<Vec<Brief>> {
        self.check_writable()?;
        self.refresh()?;
        let mut touched = BTreeMap::<i64, Vec<&str>>::new();
        for (n, source) in self.index.sources()? {
            touched
                .entry(n)
                .or_default()
                .extend(files.iter().filter(|file| covers(&source, file)).map(String::as_str));
        }
        let mut marked = Vec::new();
        for (n, mut files) in touched.into_iter().filter(|(_, files)| !files.is_empty()) {
            let Some(card) =
                self.index.numbered(n)?.filter(|card| card.kind != "trace" && !card.is_retired())
            else {
                continue;
            };
            let knows = self.knows_of(&card)?;
            files.retain(|file| !knows(file));
            if let [first, others @ ..] = &files[..] {
                let reason = format!(
                    "{first} {}有改动",
                    if others.is_empty() { String::new() } else { format!("等 {} 个文件", files.len()) }
                );
                self.journal()?.flag("card", &card.id, &reason, Some(card.gist))?;
                marked.push(card);
            }
        }
        Ok(marked)
    }

    /// Tells whether `card` was brought up to date after a file last changed.
    pub(crate) fn knows_of<'a>(&'a self, card: &Brief) -> Result<impl Fn(&str) -> bool + use<'a>> {
        let modified = |path: &str| self.root.join(path).metadata().and_then(|found| found.modified()).ok();
        let (said, written) = (self.card(card)?, modified(&card.file()));
        // Adding a link also writes the file, so the card must say so too.
        let checked =
            ["updated", "last_verified"].into_iter().filter_map(|key| clock::parse(&said.field(key)?)).max();
        let is_earlier = move |changed| {
            written > Some(changed)
                && checked.map(|at| at.as_second()) >= Some(clock::of_file(changed).as_second())
        };
        Ok(move |file: &str| modified(file).is_some_and(is_earlier))
    }
}
