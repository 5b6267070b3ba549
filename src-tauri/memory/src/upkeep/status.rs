//! Which files have changed, and which cards speak of them.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::git;
use crate::stale::covers;
use crate::{Brief, Memory, Result, clock, graph, manifest};

const MOST_NEIGHBOURS: usize = 20;
/// What is never anyone's source.
const NOT_CODE: [&str; 5] = [".pmem", ".lore", ".dt", ".makelore", "node_modules"];

#[derive(Serialize)]
pub struct Status {
    pub checked_at: String,
    /// `git` or `mtime`.
    pub source: &'static str,
    pub changes: Vec<FileChange>,
    pub affected_cards: Vec<Affected>,
    pub suggested_action: Option<&'static str>,
}

#[derive(Serialize)]
pub struct FileChange {
    pub path: String,
    pub status: String,
    pub related_cards: Vec<Affected>,
}

#[derive(Clone, Default, Serialize)]
pub struct Affected {
    pub card_id: String,
    pub match_type: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matched_file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matched_dir: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via_card: Option<String>,
}

impl Status {
    pub fn paths(&self) -> Vec<String> {
        self.changes.iter().map(|change| change.path.clone()).collect()
    }
}

fn folder_of(path: &str) -> Option<&str> {
    path.rsplit_once('/').map(|(folder, _)| folder)
}

impl Memory {
    /// The project's files, without what Git would ignore.
    pub(super) fn project_files(&self) -> impl Iterator<Item = (String, ignore::DirEntry)> {
        let walk = ignore::WalkBuilder::new(&self.root)
            .require_git(false)
            .filter_entry(|entry| !NOT_CODE.iter().any(|name| entry.file_name() == *name))
            .build();
        let files = walk.flatten().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
        files.filter_map(|entry| {
            Some((entry.path().strip_prefix(&self.root).ok()?.to_str()?.replace('\\', "/"), entry))
        })
    }

    /// Without Git, what is newer than `since`, or else than the last update.
    fn changes_by_time(&self, since: Option<&str>) -> Result<BTreeMap<String, String>> {
        let modified = |path: &std::path::Path| {
            path.metadata().and_then(|found| found.modified()).ok().map(clock::of_file)
        };
        let updates =
            self.existing_journal()?.map(|journal| journal.updates(None)).transpose()?.unwrap_or_default();
        // The log has whole seconds, and a trace's file the rest.
        let traced = self
            .all()?
            .iter()
            .filter(|card| card.kind == "trace")
            .filter_map(|card| modified(&self.root.join(card.file())))
            .max();
        let last = updates
            .iter()
            .find(|update| update.action == "confirm_update")
            .and_then(|update| clock::parse(&update.created_at));
        let since = since
            .map(clock::required)
            .transpose()?
            .or(last.max(traced))
            .or_else(|| modified(&self.store.folder.join(manifest::FILE)));
        Ok(self
            .project_files()
            .filter(|(_, entry)| modified(entry.path()) > since)
            .map(|(path, _)| (path, "M".into()))
            .collect())
    }

    pub fn status(&self, since: Option<&str>) -> Result<Status> {
        let (source, mut files) = match git::changes(&self.root, since)? {
            Some(files) => ("git", files),
            None => ("mtime", self.changes_by_time(since)?),
        };
        files.retain(|path, _| !path.split('/').any(|part| NOT_CODE.contains(&part)));
        let (sources, mut changes, mut affected_cards) = (self.sources()?, Vec::new(), Vec::new());
        for (path, status) in files {
            let mut matches = BTreeMap::new();
            for (n, source) in sources.iter().filter(|(_, source)| {
                covers(source, &path) || folder_of(source).is_some() && folder_of(source) == folder_of(&path)
            }) {
                *matches.entry(*n).or_default() |= covers(source, &path);
            }
            let mut related_cards = Vec::new();
            for (n, is_exact) in matches {
                let Some(card) =
                    self.index.numbered(n)?.filter(|card| card.kind != "trace" && !card.is_retired())
                else {
                    continue;
                };
                let related = Affected {
                    card_id: card.id,
                    match_type: if is_exact { "exact" } else { "directory" },
                    ..Affected::default()
                };
                let (matched_file, matched_dir) =
                    (is_exact.then(|| path.clone()), folder_of(&path).filter(|_| !is_exact).map(Into::into));
                affected_cards.push(Affected { matched_file, matched_dir, ..related.clone() });
                related_cards.push(related);
            }
            changes.push(FileChange { path, status, related_cards });
        }
        affected_cards.sort_by_key(|card| card.match_type != "exact");
        let exact = affected_cards
            .iter()
            .filter(|card| card.match_type == "exact")
            .map(|card| self.get(&card.card_id))
            .collect::<Result<Vec<Brief>>>()?;
        let current = |card: &Brief| {
            Ok(self
                .neighbours(card)?
                .into_iter()
                .filter(|by| by.card.kind != "trace" && !by.card.is_retired())
                .collect())
        };
        for step in graph::walk(&exact, 1, MOST_NEIGHBOURS, current)? {
            affected_cards.push(Affected {
                card_id: step.by.card.id,
                match_type: "graph_neighbor",
                via_card: Some(step.via),
                ..Affected::default()
            });
        }
        let mut seen = HashSet::new();
        affected_cards.retain(|card| seen.insert(card.card_id.clone()));
        let suggested_action = (!changes.is_empty()).then_some("makelore-memory mark-dirty --auto");
        Ok(Status { checked_at: clock::now(), source, changes, affected_cards, suggested_action })
    }
}
