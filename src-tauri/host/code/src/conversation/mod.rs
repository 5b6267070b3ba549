//! One conversation: its timeline, its queue, and at most one run at a time. Conversations share
//! no lock, so any number run at once.

mod prompt;
mod queue;
mod run;
mod session;
mod tool_call;

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use makelore_kernel::bridge::Events;
use makelore_kernel::lease::{Kind, Leases};
use makelore_kernel::{Error, ErrorCode, Id, Module, Result};
use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::oneshot;

use ts_rs::TS;

use crate::project::{Project, ProjectFolder, catalog};
use crate::timeline::{
    Answer, ConversationEvent, ConversationState, HistoryPage, Message, RunPhase, Timeline, history,
};
use run::Run;
use session::Parked;

const LONGEST_MESSAGE: usize = 200_000;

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
}

#[derive(Default)]
struct Live {
    timeline: Timeline,
    /// The size of the history that the timeline shows.
    history_bytes: u64,
    run: Option<Run>,
    /// Where the answer to the open request goes.
    answer: Option<oneshot::Sender<Answer>>,
}

impl Live {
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
            catalog::find(folder, &wanted)
                .or_else(|error| catalog::from_history(folder, &wanted).ok_or(error))?;
            Ok(queue::load(folder, &wanted).unwrap_or_default())
        };
        let mut queue = project.on_disk(read).await?;
        let conversation =
            Self { id, project, live: Mutex::default(), parked: None.into(), saving_queue: ().into() };
        conversation.reload().await?;
        // A crash may have come between storing a message and taking it off the queue.
        conversation
            .with_timeline(|timeline| queue.retain(|message| timeline.node(message.id.as_str()).is_none()));
        conversation.live.lock().timeline.edit_state(|state| state.queue = queue);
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
        let (events, closed) =
            (self.live.lock().timeline.listen(), self.project.closed.clone().cancelled_owned());
        events
            .map(move |event| {
                let _watched = &self;
                Ok(event)
            })
            .take_until(closed)
            .boxed()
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
        let session = self.session(parked.take()).await?;
        *parked = Some(self.park(session).await);
        Ok(())
    }

    /// Returns once `message` is in the history or the queue. After an error it is in neither, unless it was queued before.
    pub async fn send(self: &Arc<Self>, message: Message) -> Result<()> {
        if message.text.trim().is_empty() {
            return Err(Error::invalid("消息是空的。请先写点什么。"));
        }
        if message.text.chars().count() > LONGEST_MESSAGE {
            return Err(Error::invalid("消息超过了 20 万字。请把长内容存成项目里的文件，再让智能体去读。"));
        }
        let (id, (receipt, stored)) = (message.id.clone(), oneshot::channel());
        let is_queued = {
            let mut live = self.live.lock();
            if self.project.closed.is_cancelled() {
                return Err(Error::cancelled());
            }
            if live.timeline.node(id.as_str()).is_some() {
                return Ok(());
            }
            match &mut live.run {
                Some(run) if run.message == id => {
                    run.receipts.push(receipt);
                    false
                }
                Some(run) => {
                    run.followers.insert(id.clone());
                    self.edit_state(&mut live, |state| {
                        if state.queue.iter().all(|queued| queued.id != id) {
                            state.queue.push(message);
                        }
                    });
                    true
                }
                None => {
                    let run = live.run.insert(Run { receipts: vec![receipt], ..Run::of(id) });
                    let task = self.clone().run(message, run.abort.clone());
                    self.edit_state(&mut live, |state| state.run = RunPhase::Starting);
                    self.leases().acquire(Module::Code, Kind::Work, "run").run(task);
                    false
                }
            }
        };
        if is_queued {
            // It will run even if it cannot be saved, so the sender must not think that it failed.
            self.save_queue().await;
            return Ok(());
        }
        stored.await.unwrap_or_else(|_| Err(Error::cancelled()))
    }

    pub async fn withdraw(&self, message: &Id) -> Result<()> {
        if self.live.lock().has_taken(message) {
            return Err(Error::new(
                ErrorCode::Conflict,
                "这条消息已经发出，不能撤回了。可以点“中止”停下来。",
            ));
        }
        self.unqueue(message).await;
        Ok(())
    }

    async fn unqueue(&self, message: &Id) {
        let was_queued = self.edit_state(&mut self.live.lock(), |state| {
            state.queue.extract_if(.., |queued| queued.id == *message).count() > 0
        });
        if was_queued {
            self.save_queue().await;
        }
    }

    async fn save_queue(&self) {
        let _in_order = self.saving_queue.lock().await;
        let (id, messages) = (self.id.clone(), self.with_timeline(|timeline| timeline.state().queue.clone()));
        if let Err(error) = self.project.on_disk(move |folder| queue::save(folder, &id, messages)).await {
            tracing::warn!(%error, "cannot save the queue");
        }
    }

    /// Stops the run, and whatever this conversation's commands left running.
    pub fn abort(&self) {
        let mut live = self.live.lock();
        if let Some(run) = &mut live.run {
            run.abort.cancel();
            run.followers.clear();
            self.edit_state(&mut live, |state| (state.run, state.request) = (RunPhase::Stopping, None));
        }
        self.project.background_jobs.lock().remove(&self.id);
    }

    pub fn answer(&self, request: &Id, answer: Answer) -> Result<()> {
        let mut live = self.live.lock();
        let is_open = live.timeline.state().request.as_ref().is_some_and(|open| open.id == *request);
        let expired = || Error::new(ErrorCode::Conflict, "这个请求已经失效了，不需要再回答。");
        live.answer.take_if(|_| is_open).and_then(|waiting| waiting.send(answer).ok()).ok_or_else(expired)?;
        self.edit_state(&mut live, |state| state.request = None);
        Ok(())
    }

    /// Aborts, and gives the run a moment to store what has been said.
    pub async fn close(&self) {
        self.abort();
        if let Ok(mut parked) = tokio::time::timeout(Duration::from_secs(2), self.parked.lock()).await {
            *parked = None;
        }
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
