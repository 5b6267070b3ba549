//! One conversation: its timeline, its queue, and at most one run at a time. Conversations share
//! no lock, so any number run at once.

mod consent;
mod errand;
pub mod export;
mod extensions;
mod kit;
mod prompt;
mod queue;
mod run;
mod session;
mod subagent;
mod tool_call;
mod turn;

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use makelore_kernel::bridge::Events;
use makelore_kernel::lease::Leases;
use makelore_kernel::{Error, ErrorCode, Id, Result};
use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::{Notify, oneshot};
use tokio_util::sync::CancellationToken;

use ts_rs::TS;

use crate::changes;
use crate::project::{Project, ProjectFolder, catalog};
use crate::timeline::{
    Answer, ConversationEvent, ConversationState, HistoryPage, RunPhase, Timeline, history,
};
use run::Run;
use session::Parked;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Activity {
    Idle,
    Running,
    Asking,
}

pub struct Conversation {
    id: Id,
    project: Arc<Project>,
    live: Mutex<Live>,
    /// Locked for the whole of a run.
    parked: tokio::sync::Mutex<Option<Parked>>,
    /// Keeps writes of the queue in order.
    saving_queue: tokio::sync::Mutex<()>,
    /// Tells the turn that the messages which steer it may have changed.
    queue_signal: Notify,
    /// Cancelled when it is deleted or its project closes. Its streams then end, and no run starts.
    pub closed: CancellationToken,
}

#[derive(Default)]
struct Live {
    timeline: Timeline,
    /// The size of the history that the timeline shows.
    history_bytes: u64,
    run: Option<Run>,
    /// Whether the last session ended with its server.
    has_lost_server: bool,
    /// What other features have said once, until a turn shows it.
    news: Vec<Error>,
    /// Stops the session that `prepare` is opening, which a run may be waiting for.
    preparing: CancellationToken,
    /// While it is being closed or deleted, nothing new starts.
    is_closing: bool,
    /// Where the answer to the open request goes.
    answer: Option<oneshot::Sender<Answer>>,
}

impl Live {
    fn check_confirmed(&self) -> Result<()> {
        if self.timeline.state().unconfirmed {
            return Err(Error::new(
                ErrorCode::Conflict,
                "上一条消息还没有得到确认。请再等一等，或者先中止。",
            ));
        }
        Ok(())
    }

    /// Whether the message is in the history, or on its way there.
    fn has_taken(&self, message: &Id) -> bool {
        self.timeline.node(message.as_str()).is_some()
            || self.run.as_ref().is_some_and(|run| run.message == *message)
    }
}

impl Conversation {
    /// Reads it from disk. Node is not needed until something is sent.
    pub async fn load(project: Arc<Project>, id: Id) -> Result<Arc<Self>> {
        let wanted = id.clone();
        let read = move |folder: &ProjectFolder| {
            let listing = catalog::find(folder, &wanted)
                .or_else(|error| catalog::from_history(folder, &wanted).ok_or(error))?;
            // A listing is updated as a turn begins, so earlier changes are an earlier turn's.
            let changes =
                changes::store::latest(folder, &wanted).filter(|changes| changes.at >= listing.updated_at);
            Ok((listing.usage, queue::load(folder, &wanted), changes))
        };
        let (usage, mut queue, changes) = project.on_disk(read).await?;
        let conversation = Self {
            id,
            closed: project.closed.child_token(),
            project,
            live: Mutex::default(),
            parked: None.into(),
            saving_queue: ().into(),
            queue_signal: Notify::new(),
        };
        conversation.reload().await?;
        let mut live = conversation.live.lock();
        // A crash may have come between storing a message and taking it off the queue.
        queue.retain(|queued| !live.has_taken(&queued.message.id));
        live.timeline.edit_state(|state| (state.usage, state.queue, state.changes) = (usage, queue, changes));
        drop(live);
        Ok(Arc::new(conversation))
    }

    async fn reload(&self) -> Result<()> {
        let (history_bytes, page) = (self.history_bytes().await, self.page(None).await?);
        let mut live = self.live.lock();
        live.history_bytes = history_bytes;
        live.timeline.reset(page);
        Ok(())
    }

    pub async fn page(&self, before: Option<u64>) -> Result<HistoryPage> {
        let id = self.id.clone();
        self.project.on_disk(move |folder| history::read_page(&folder.history_path(&id)?, before)).await
    }

    /// The stream keeps the conversation in memory.
    pub fn watch(self: Arc<Self>) -> Events<ConversationEvent> {
        let events = self.live.lock().timeline.listen().map(Ok).boxed();
        let closed = self.closed.clone().cancelled_owned();
        let ending = futures::stream::once(async move {
            (!self.project.closed.is_cancelled()).then(|| Err(catalog::not_found()))
        });
        events.take_until(closed).chain(ending.filter_map(std::future::ready)).boxed()
    }

    pub fn check_confirmed(&self) -> Result<()> {
        self.live.lock().check_confirmed()
    }

    pub fn activity(&self) -> Activity {
        activity_of(self.live.lock().timeline.state())
    }

    pub fn with_timeline<T>(&self, read: impl FnOnce(&Timeline) -> T) -> T {
        read(&self.live.lock().timeline)
    }

    /// Opens the session ahead of a message. A failure will show when that is sent.
    pub async fn prepare(self: &Arc<Self>) -> Result<()> {
        let Ok(mut parked) = self.parked.try_lock() else { return Ok(()) };
        let preparing = {
            let mut live = self.live.lock();
            if live.is_closing {
                return Ok(());
            }
            live.preparing = CancellationToken::new();
            live.preparing.clone()
        };
        let Some(session) = preparing.run_until_cancelled(self.session(parked.take())).await else {
            return Ok(());
        };
        let (session, _) = session?;
        *parked = Some(self.park(session).await);
        Ok(())
    }

    /// Stops the run, and whatever this conversation's commands left running.
    pub fn abort(&self) {
        self.stop_run();
        self.project.background_jobs.lock().remove(&self.id);
    }

    fn stop_run(&self) {
        let mut live = self.live.lock();
        live.preparing.cancel();
        if let Some(run) = &live.run {
            run.abort.cancel();
            self.edit_state(&mut live, |state| {
                (state.run, state.request) = (RunPhase::Stopping, None);
                state.hold_queue();
            });
        }
    }

    pub fn answer(&self, request: &Id, answer: Answer) -> Result<()> {
        let mut live = self.live.lock();
        let is_open = live.timeline.state().request.as_ref().is_some_and(|open| open.id == *request);
        let expired = || Error::new(ErrorCode::Conflict, "这个请求已经失效了，不需要再回答。");
        live.answer.take_if(|_| is_open).and_then(|waiting| waiting.send(answer).ok()).ok_or_else(expired)?;
        self.edit_state(&mut live, |state| state.request = None);
        Ok(())
    }

    /// Aborts, and gives the run up to `patience` to store what has been said.
    pub async fn close(&self, patience: Duration) {
        self.live.lock().is_closing = true;
        self.abort();
        if let Ok(mut parked) = tokio::time::timeout(patience, self.parked.lock()).await {
            *parked = None;
        }
    }

    /// Closes it for good if `delete` succeeds.
    pub async fn close_to_delete(&self, delete: impl Future<Output = Result<()>>) -> Result<()> {
        self.close(turn::ABORT_GRACE * 2).await;
        delete.await.inspect(|()| self.closed.cancel()).inspect_err(|_| self.live.lock().is_closing = false)
    }

    fn edit_state<T>(&self, live: &mut Live, edit: impl FnOnce(&mut ConversationState) -> T) -> T {
        let before = activity_of(live.timeline.state());
        let result = live.timeline.edit_state(edit);
        if activity_of(live.timeline.state()) != before {
            self.project.changes.send_replace(());
        }
        result
    }

    fn leases(&self) -> &Leases {
        &self.project.engine.kernel.leases
    }
}

fn activity_of(state: &ConversationState) -> Activity {
    match (state.run, &state.request) {
        (RunPhase::Idle, _) => Activity::Idle,
        (_, Some(_)) => Activity::Asking,
        (RunPhase::Starting | RunPhase::Running | RunPhase::Stopping, None) => Activity::Running,
    }
}
