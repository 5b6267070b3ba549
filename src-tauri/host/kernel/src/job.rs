//! Long work that the user watches, and cancels by ceasing to.

use futures::{StreamExt, stream};
use serde::Serialize;
use tokio::sync::watch;
use ts_rs::TS;

use crate::bridge::{Events, latest};
use crate::lease::Lease;
use crate::{Error, Result};

#[derive(Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum JobEvent {
    /// In bytes. It may begin again, for the next stage.
    Progress { done: u64, total: u64 },
    /// `notes` say what was skipped or moved.
    Done { notes: Vec<String> },
}

/// How a job tells of its progress, and learns that nobody wants it any more.
#[derive(Clone)]
pub struct Progress(watch::Sender<Result<JobEvent>>);

impl Progress {
    pub fn begin(&self, total: u64) {
        self.0.send_modify(|event| *event = Ok(JobEvent::Progress { done: 0, total }));
    }

    /// Fails once the job is cancelled.
    pub fn advance(&self, bytes: u64) -> Result<()> {
        self.0.send_if_modified(|event| {
            let Ok(JobEvent::Progress { done, total }) = event else { return false };
            let percent = |done: u64| done.saturating_mul(100) / (*total).max(1);
            let before = percent(*done);
            *done = done.saturating_add(bytes).min(*total);
            percent(*done) != before
        });
        if self.0.is_closed() { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// For a step that waits on the network, and can be dropped at any point.
    pub async fn unless_cancelled<T>(&self, step: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            outcome = step => outcome,
            () = self.0.closed() => Err(Error::cancelled()),
        }
    }
}

/// The job holds `lease` until it has ended and cleaned up. It returns notes for the user.
pub fn run<Job: Future<Output = Result<Vec<String>>> + Send + 'static>(
    lease: Lease,
    job: impl FnOnce(Progress) -> Job,
) -> Events<JobEvent> {
    let (sender, events) = watch::channel(Ok(JobEvent::Progress { done: 0, total: 0 }));
    let job = job(Progress(sender.clone()));
    lease.run(async move {
        let outcome = job.await;
        sender.send_modify(|event| *event = outcome.map(|notes| JobEvent::Done { notes }));
    });
    // `Done` is the last event, whoever still holds a sender.
    stream::unfold(Some(latest(events)), async |events| {
        let mut events = events?;
        let event = events.next().await?;
        let goes_on = matches!(event, Ok(JobEvent::Progress { .. }));
        Some((event, goes_on.then_some(events)))
    })
    .boxed()
}
