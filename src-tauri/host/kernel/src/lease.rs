//! Everything in the background holds a lease, which says whose it is, why it runs and when it ends.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use ts_rs::TS;

use crate::{Module, now_ms};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "LeaseKind")]
pub enum Kind {
    /// Kept only for speed. Cancelled when the user leaves its module or hides the window.
    Idle,
    /// Something the user asked for. Holds until it is done, keeps the computer awake, and makes
    /// quitting ask first.
    Work,
    /// Holds until its owner ends it.
    Service,
}

/// Where the user is.
#[derive(Clone, Copy, Debug, Default, Deserialize, TS)]
pub struct Presence {
    pub module: Option<Module>,
    pub visible: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Purpose {
    /// `None` for what belongs to the app as a whole.
    pub module: Option<Module>,
    pub kind: Kind,
    /// In Chinese, since users see it.
    pub reason: &'static str,
}

impl Purpose {
    fn survives(self, presence: Presence) -> bool {
        self.kind != Kind::Idle
            || presence.visible && (self.module.is_none() || self.module == presence.module)
    }
}

#[derive(Default)]
struct Table {
    presence: Presence,
    last_id: u64,
    held: BTreeMap<u64, Entry>,
}

struct Entry {
    purpose: Purpose,
    since: u64,
    token: CancellationToken,
}

/// The leases that are held for one purpose.
#[derive(Debug, Serialize, TS)]
#[ts(rename = "HeldLeases")]
pub struct Held {
    #[serde(flatten)]
    pub purpose: Purpose,
    pub count: u32,
    /// When the oldest was taken, in milliseconds.
    pub since: u64,
}

#[derive(Clone)]
pub struct Leases {
    table: Arc<Mutex<Table>>,
    working: watch::Sender<usize>,
    shutdown: CancellationToken,
    tasks: TaskTracker,
    runtime: Handle,
}

impl Leases {
    pub fn new(runtime: Handle) -> Self {
        Self {
            table: Arc::default(),
            working: watch::Sender::new(0),
            shutdown: CancellationToken::new(),
            tasks: TaskTracker::new(),
            runtime,
        }
    }

    /// An idle lease for a module that the user is not looking at is cancelled from the start.
    pub fn acquire(&self, module: impl Into<Option<Module>>, kind: Kind, reason: &'static str) -> Lease {
        let purpose = Purpose { module: module.into(), kind, reason };
        let token = self.shutdown.child_token();
        let mut table = self.table.lock();
        if !purpose.survives(table.presence) {
            token.cancel();
        }
        table.last_id += 1;
        let id = table.last_id;
        table.held.insert(id, Entry { purpose, since: now_ms(), token: token.clone() });
        if kind == Kind::Work {
            self.working.send_modify(|count| *count += 1);
        }
        Lease { id, token, leases: self.clone() }
    }

    pub fn set_presence(&self, presence: Presence) {
        let mut table = self.table.lock();
        table.presence = presence;
        for Entry { purpose, token, .. } in table.held.values() {
            if !purpose.survives(presence) {
                token.cancel();
            }
        }
    }

    /// What runs in the background now, oldest first.
    pub fn held(&self) -> Vec<Held> {
        let mut groups: Vec<Held> = Vec::new();
        for entry in self.table.lock().held.values().filter(|entry| !entry.token.is_cancelled()) {
            match groups.iter_mut().find(|group| group.purpose == entry.purpose) {
                Some(group) => group.count += 1,
                None => groups.push(Held { purpose: entry.purpose, count: 1, since: entry.since }),
            }
        }
        groups
    }

    /// The reasons of the work under way.
    pub fn work(&self) -> Vec<&'static str> {
        self.held()
            .iter()
            .filter(|held| held.purpose.kind == Kind::Work)
            .map(|held| held.purpose.reason)
            .collect()
    }

    /// How many work leases are held.
    pub fn working(&self) -> watch::Receiver<usize> {
        self.working.subscribe()
    }

    /// Cancels every lease, and gives the tasks a moment to drop what they own.
    pub async fn shut_down(&self) {
        tracing::info!(held = ?self.held(), "shutting down");
        self.shutdown.cancel();
        self.tasks.close();
        if tokio::time::timeout(Duration::from_secs(3), self.tasks.wait()).await.is_err() {
            tracing::warn!(tasks = self.tasks.len(), "tasks did not stop in time");
        }
    }
}

/// Cancels its tasks when dropped.
#[must_use]
pub struct Lease {
    id: u64,
    token: CancellationToken,
    leases: Leases,
}

impl Lease {
    /// Runs `task` until it ends, or until this lease is dropped or cancelled.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.leases.tasks.spawn_on(self.token.clone().run_until_cancelled_owned(task), &self.leases.runtime);
    }

    /// Hands the lease to `task`, which holds it until it ends.
    pub fn run(self, task: impl Future<Output = ()> + Send + 'static) {
        let leases = self.leases.clone();
        leases.tasks.spawn_on(async move { self.token.run_until_cancelled(task).await }, &leases.runtime);
    }

    pub async fn cancelled(&self) {
        self.token.cancelled().await;
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.token.cancel();
        let entry = self.leases.table.lock().held.remove(&self.id);
        if entry.is_some_and(|entry| entry.purpose.kind == Kind::Work) {
            self.leases.working.send_modify(|count| *count -= 1);
        }
    }
}

/// Runs short work that blocks, such as file access, off the async threads.
#[expect(clippy::disallowed_methods, reason = "the caller awaits it, under its own lease")]
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(value) => value,
        Err(failure) => match failure.try_into_panic() {
            Ok(panic) => std::panic::resume_unwind(panic),
            // The runtime is going away, and takes the caller with it.
            Err(_) => std::future::pending().await,
        },
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::oneshot;

    use super::*;

    const IN_CODE: Presence = Presence { module: Some(Module::Code), visible: true };

    async fn check(presence: Presence, expected: &[&str]) {
        let leases = Leases::new(Handle::current());
        leases.set_presence(IN_CODE);
        let _held = [
            leases.acquire(Module::Code, Kind::Idle, "idle"),
            leases.acquire(Module::Code, Kind::Work, "work"),
            leases.acquire(Module::Code, Kind::Service, "service"),
        ];
        leases.set_presence(presence);
        let _late = leases.acquire(Module::Code, Kind::Idle, "late");
        let mut reasons: Vec<_> = leases.held().iter().map(|held| held.purpose.reason).collect();
        reasons.sort_unstable();
        assert_eq!(reasons, expected);
        assert_eq!((leases.work(), *leases.working().borrow()), (vec!["work"], 1));
    }

    #[tokio::test]
    async fn only_idle_leases_follow_the_user() {
        check(IN_CODE, &["idle", "late", "service", "work"]).await;
        check(Presence { visible: false, ..IN_CODE }, &["service", "work"]).await;
        check(Presence { module: Some(Module::Canvas), ..IN_CODE }, &["service", "work"]).await;
        check(Presence { module: None, ..IN_CODE }, &["service", "work"]).await;
    }

    async fn hold(_until_dropped: oneshot::Sender<()>) {
        std::future::pending().await
    }

    #[tokio::test]
    async fn tasks_end_with_their_lease_or_the_host() {
        let leases = Leases::new(Handle::current());
        let (first, first_ended) = oneshot::channel();
        let (second, mut second_ended) = oneshot::channel();
        let lease = leases.acquire(None, Kind::Service, "dropped");
        lease.spawn(hold(first));
        leases.acquire(None, Kind::Work, "handed over").run(hold(second));

        drop(lease);
        assert!(first_ended.await.is_err());
        assert_eq!(second_ended.try_recv(), Err(oneshot::error::TryRecvError::Empty));
        leases.shut_down().await;
        assert_eq!(second_ended.try_recv(), Err(oneshot::error::TryRecvError::Closed));
    }
}
