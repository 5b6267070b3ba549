//! What a turn did to the project's files. It needs no Git and never touches `.git`. All of it blocks.
//!
//! A write is recorded as it happens. A command is recorded by looking at the project before and
//! after it, so what the user edits between two commands is not blamed on the agent.

mod diff;
mod scan;
pub mod store;

use std::collections::BTreeMap;
use std::sync::Arc;

use makelore_kernel::{Id, Result, now_ms};
use serde::Serialize;
use ts_rs::TS;

use crate::project::ProjectFolder;
use crate::tools::{Location, Zone};
pub use diff::FileDiff;
pub use scan::Scanner;
use scan::{Content, Scan};
use store::{StoredFile, StoredTurn};

/// More than anyone reads. A turn beyond it is marked incomplete.
const MOST_FILES: usize = 500;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ChangeSummary {
    /// The id of the user's message.
    turn_id: Id,
    /// When a file last changed. It moves even if the counts do not.
    pub at: u64,
    files: usize,
    added: usize,
    removed: usize,
}

pub struct Tracker {
    folder: ProjectFolder,
    conversation: Id,
    turn: StoredTurn,
    /// Each touched file as it was before the turn first touched it.
    originals: BTreeMap<String, Content>,
    scanner: Arc<Scanner>,
    /// This turn's last look at the project.
    scan: Arc<Scan>,
    /// Shared with each running command: sub-agents run theirs side by side, and may die at any time.
    commands: Arc<()>,
    /// Whether a command has run since `scan`.
    is_behind: bool,
}

impl Tracker {
    pub fn new(
        folder: ProjectFolder,
        scanner: Arc<Scanner>,
        conversation: Id,
        turn_id: Id,
        title: String,
    ) -> Self {
        let turn = StoredTurn { turn_id, title, at: now_ms(), incomplete: false, files: Vec::new() };
        Self {
            folder,
            conversation,
            turn,
            originals: BTreeMap::new(),
            scanner,
            scan: Arc::default(),
            commands: Arc::default(),
            is_behind: false,
        }
    }

    /// `None` while nothing has changed.
    pub fn summary(&self) -> Option<ChangeSummary> {
        self.turn.summary()
    }

    pub fn paths(&self) -> Vec<String> {
        self.turn.files.iter().map(|file| file.path.clone()).collect()
    }

    pub fn around_write<T>(&mut self, file: &Location, write: impl FnOnce() -> T) -> T {
        // A running command may have changed this file already, and its first content must not be lost.
        self.catch_up();
        let before = Content::read(&file.path);
        let result = write();
        if file.zone == Zone::Project {
            self.record(vec![(file.shown.clone(), before, Content::read(&file.path))]);
        }
        result
    }

    /// The command counts as running until the result is dropped.
    pub fn before_command(&mut self) -> Arc<()> {
        if !std::mem::replace(&mut self.is_behind, true) {
            self.scan = self.scanner.scan(self.folder.root());
        }
        self.commands.clone()
    }

    /// Records what commands have changed so far. Also for the end of a turn, after an abort.
    pub fn catch_up(&mut self) {
        if std::mem::replace(&mut self.is_behind, Arc::strong_count(&self.commands) > 1) {
            let after = self.scanner.scan(self.folder.root());
            let differences = self.scan.differences(&after, self.folder.root());
            self.turn.incomplete |= self.scan.is_partial || after.is_partial;
            self.scan = after;
            self.record(differences);
        }
    }

    /// The turn goes on whether or not its changes can be recorded.
    fn record(&mut self, differences: Vec<(String, Content, Content)>) {
        if !differences.is_empty()
            && let Err(error) = self.try_record(differences)
        {
            tracing::warn!(%error, "cannot record changes");
        }
    }

    fn try_record(&mut self, differences: Vec<(String, Content, Content)>) -> Result<()> {
        let (folder, conversation) = (&self.folder, &self.conversation);
        for (path, before, after) in differences {
            if self.originals.len() == MOST_FILES && !self.originals.contains_key(&path) {
                self.turn.incomplete = true;
                continue;
            }
            let original = self.originals.entry(path.clone()).or_insert(before);
            self.turn.files.retain(|file| file.path != path);
            if *original != after {
                let (added, removed) = diff::count(original, &after);
                let (before, after) = (
                    store::keep(folder, conversation, original)?,
                    store::keep(folder, conversation, &after)?,
                );
                self.turn.files.push(StoredFile { path, added, removed, before, after });
            }
        }
        self.turn.at = now_ms().max(self.turn.at + 1);
        self.turn.files.sort_by(|one, other| one.path.cmp(&other.path));
        store::save(folder, conversation, &self.turn)
    }
}

#[cfg(test)]
mod tests;
