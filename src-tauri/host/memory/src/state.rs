//! What the page follows: the switch, the counts and the scan.

use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use makelore_kernel::agent::OpenProject;
use makelore_kernel::bridge::Events;
use makelore_kernel::lease::Kind;
use makelore_kernel::{Error, Module, Result, blocking};
use makelore_memory::{Memory, lore};
use serde::Serialize;
use ts_rs::TS;

use crate::scan::MemoryScan;
use crate::{Memories, with_memory};

/// A batch, or a change of branch, writes many files.
const SETTLE: Duration = Duration::from_millis(100);

#[derive(Clone, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct MemoryState {
    enabled: bool,
    exists: bool,
    /// A Lore database that has not been imported.
    has_lore: bool,
    cards: usize,
    candidates: usize,
    stale: usize,
    problems: usize,
    /// Changes whenever what the other commands give may have.
    revision: String,
    exploration_model: Option<String>,
    scan: Option<MemoryScan>,
    failure: Option<Error>,
}

fn count(memory: &Memory) -> makelore_memory::Result<MemoryState> {
    let (all, issues, stale) = (memory.all()?, memory.issues()?, memory.stale().len());
    let candidates = all.iter().filter(|card| card.is_candidate).count();
    Ok(MemoryState {
        has_lore: lore::database_in(memory.root())
            .is_some_and(|database| !memory.has_imported(&database).unwrap_or(true)),
        cards: all.len() - candidates,
        candidates,
        stale,
        problems: issues.len(),
        revision: format!("{:x}-{stale}-{}", memory.revision()?, issues.len()),
        exploration_model: memory.config()?.models.exploration,
        ..MemoryState::default()
    })
}

impl Memories {
    async fn state(&self, project: &OpenProject) -> Result<MemoryState> {
        // First, so that a scan is never shown as done without what it proposed.
        let scan = self.scans.lock().get(&project.id).map(|scan| scan.shown.clone());
        let root = project.root.clone();
        let (exists, has_lore) =
            blocking(move || (makelore_memory::exists(&root), lore::database_in(&root).is_some())).await;
        let counted = match exists {
            true => with_memory(&project.root, |memory| memory.read(count)).await,
            false => Ok(MemoryState { has_lore, ..MemoryState::default() }),
        };
        let counted =
            counted.unwrap_or_else(|error| MemoryState { failure: Some(error), ..MemoryState::default() });
        Ok(MemoryState { enabled: self.is_on(project).await?, exists, scan, ..counted })
    }

    pub(crate) fn follow(self: Arc<Self>, project: OpenProject) -> Events<MemoryState> {
        let lease = self.setup.leases.acquire(Module::Code, Kind::Service, "留意项目记忆的变化");
        let (memories, closed, mut changes) =
            (self.clone(), project.closed.clone(), self.changes.subscribe());
        changes.mark_changed();
        let states = stream::unfold(
            (memories, project, changes, None, lease),
            |(memories, project, mut changes, watcher, lease)| async move {
                changes.changed().await.ok()?;
                if watcher.is_some() {
                    tokio::time::sleep(SETTLE).await;
                    changes.mark_unchanged();
                }
                // Each time, since the folder may have just been made, or made again.
                let (root, signal) = (project.root.clone(), memories.changes.clone());
                let watcher =
                    blocking(move || makelore_memory::watch(&root, move || signal.send_replace(()))).await;
                Some((memories.state(&project).await, (memories, project, changes, watcher, lease)))
            },
        );
        let mut last = None;
        let is_new = move |state: &Result<MemoryState>| {
            std::future::ready(last.replace(state.clone()).as_ref() != Some(state))
        };
        self.scope.while_open(
            Module::Code,
            states.filter(is_new).take_until(closed.cancelled_owned()).boxed(),
            &self.closed,
        )
    }
}
