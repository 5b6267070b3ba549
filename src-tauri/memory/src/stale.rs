//! Which cards may have fallen behind the code. It is kept in the journal, so that no card changes for it.

use std::collections::{BTreeMap, HashMap};

use crate::journal::{Flag, Journal};
use crate::sheet::{self, Sheet};
use crate::{Brief, Memory, Result, clock};

/// pmem's mark that the whole project's memory is behind.
pub const DIRTY_FILE: &str = ".dirty";

/// Whether `source`, a file, a folder or a pattern with `*` and `**`, is or holds `file`.
pub fn covers(source: &str, file: &str) -> bool {
    let (mut wanted, mut parts) = (source.split('/'), file.split('/'));
    while let Some(pattern) = wanted.next() {
        if pattern == "**" {
            let (rest, parts) =
                (wanted.filter(|part| *part != "**").collect::<Vec<_>>(), parts.collect::<Vec<_>>());
            return rest.is_empty()
                || parts
                    .windows(rest.len())
                    .any(|run| rest.iter().zip(run).all(|(pattern, name)| fits(pattern, name)));
        }
        if !parts.next().is_some_and(|name| fits(pattern, name)) {
            return false;
        }
    }
    true
}

fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        // Windows and macOS ignore case.
        return pattern == name || !cfg!(target_os = "linux") && pattern.eq_ignore_ascii_case(name);
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    between
        .and_then(|between| {
            middle.split('*').try_fold(between, |left, piece| Some(left.split_once(piece)?.1))
        })
        .is_some()
}

impl Memory {
    /// One that was written in full is taken from the root.
    fn relative(&self, source: String) -> String {
        let root = crate::card::source_path(&self.root.display().to_string()) + "/";
        source.strip_prefix(&root).map(Into::into).unwrap_or(source)
    }

    /// Each source of each card.
    pub(crate) fn sources(&self) -> Result<Vec<(i64, String)>> {
        Ok(self.index.sources()?.into_iter().map(|(n, source)| (n, self.relative(source))).collect())
    }

    /// A pattern never is.
    pub fn is_missing(&self, source: &str) -> bool {
        !source.contains('*') && !self.root.join(self.relative(source.into())).exists()
    }

    /// Marks again those of `marks` that a rewrite has lifted, though nobody checked them.
    pub(crate) fn keep_stale(&self, marks: HashMap<String, String>) -> Result<()> {
        let holding = self.stale();
        for (id, reason) in marks.iter().filter(|(id, _)| !holding.contains_key(*id)) {
            self.find(id)?
                .into_iter()
                .try_for_each(|card| self.journal()?.flag("card", id, reason, Some(card.gist)))?;
        }
        Ok(())
    }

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
        for (n, source) in self.sources()? {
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_source_covers_its_files() {
        let sources = [
            "src",
            "sr",
            "src/ui/a.js",
            "src/*.js",
            "src/*/*.js",
            "src/**",
            "**/*.js",
            "src/**/*.css",
            "*.js",
            "src/ui/*a*",
        ];
        let covering: Vec<_> =
            sources.into_iter().filter(|source| super::covers(source, "src/ui/a.js")).collect();
        assert_eq!(covering, ["src", "src/ui/a.js", "src/*/*.js", "src/**", "**/*.js", "src/ui/*a*"]);
    }
}
