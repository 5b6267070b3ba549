//! A turn: one message, carried from the prompt until Pi settles.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::future::{AbortHandle, abortable};
use futures::stream::{FuturesOrdered, FuturesUnordered};
use makelore_kernel::{Error, ErrorCode, Id, Result, now_ms};
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::Conversation;
use super::session::Parked;
use super::tool_call::Tools;
use crate::project::{ProjectFolder, catalog};
use crate::runtime::{Channel, Command, Entry, Event, StoredMessage};
use crate::timeline::{Message, NodeStatus, Projection, RunPhase, history};

/// A session that has not settled this long after an abort is given up.
pub const ABORT_GRACE: Duration = Duration::from_secs(10);

pub enum Ending {
    Answered,
    Aborted,
    /// The timeline shows the error.
    Failed(Error),
    /// The message is not in the history. Its sender gets the error, and still has the text.
    NotDelivered(Error),
}

pub struct Turn<'a> {
    conversation: &'a Arc<Conversation>,
    message: Message,
    abort: CancellationToken,
    projection: Projection,
    /// Such as why a tool is missing. They wait until the user's message is shown.
    notices: Vec<String>,
    is_stored: bool,
}

impl<'a> Turn<'a> {
    pub fn new(conversation: &'a Arc<Conversation>, message: Message, abort: CancellationToken) -> Self {
        Self {
            conversation,
            message,
            abort,
            projection: Projection::new(Id::random().as_str()[..8].to_owned()),
            notices: Vec::new(),
            is_stored: false,
        }
    }

    pub async fn take(mut self, parked: &mut Option<Parked>) -> Ending {
        let outcome = self.deliver(parked).await;
        self.conclude(outcome).await
    }

    async fn deliver(&mut self, parked: &mut Option<Parked>) -> Result<()> {
        let conversation = self.conversation;
        let id = conversation.id.clone();
        let _only_writer = conversation.project.on_disk(move |folder| folder.lock_history(&id)).await?;
        if conversation.history_bytes().await != conversation.live.lock().history_bytes {
            conversation.reload().await?;
        }
        let opening = self.abort.run_until_cancelled(conversation.session(parked.take()));
        let (mut session, mut kit) = opening.await.ok_or_else(Error::cancelled)??;
        self.notices = kit.problems.drain(..).map(|problem| problem.message).collect();
        let tools = Tools::new(conversation.clone(), &self.message, kit);

        session.channel.send(Command::Prompt { message: &self.message });
        let outcome = self.follow(&mut session.channel, &tools).await;
        conversation.live.lock().has_lost_server = !session.channel.is_alive();
        if outcome.is_ok() {
            *parked = Some(conversation.park(session).await);
        } else {
            drop(session);
            self.look_for_messages_on_disk().await;
        }
        tools.finish().await;
        let history_bytes = conversation.history_bytes().await;
        conversation.live.lock().history_bytes = history_bytes;
        outcome
    }

    async fn follow(&mut self, channel: &mut Channel, tools: &Tools) -> Result<()> {
        let conversation = self.conversation;
        let (mut calls, mut keys) = (FuturesOrdered::new(), FuturesOrdered::new());
        let (mut dialogs, mut open_dialogs) = (FuturesUnordered::new(), HashMap::new());
        let (mut aborted_at, mut last_call) = (None, None::<String>);
        conversation.queue_signal.notify_one();
        loop {
            tokio::select! {
                biased;
                () = self.abort.cancelled(), if aborted_at.is_none() => {
                    // Dropping a call kills its command.
                    (calls, dialogs) = (FuturesOrdered::new(), FuturesUnordered::new());
                    let team = last_call.take().and_then(|id| Some((self.projection.tool_node(&id)?, id)));
                    if let Some(result) = team.and_then(|(node, id)| tools.stopped_team(id, &node)) {
                        channel.send(result);
                    }
                    channel.send(Command::Abort);
                    aborted_at = Some(Instant::now());
                }
                () = sleep_until(aborted_at.unwrap_or_else(Instant::now) + ABORT_GRACE), if aborted_at.is_some() => {
                    channel.end_server_if_silent();
                    return Err(Error::cancelled());
                }
                () = conversation.queue_signal.notified(), if aborted_at.is_none() => {
                    channel.send(Command::Steer { messages: conversation.steering() });
                }
                Some(result) = calls.next() => channel.send(result),
                Some(key) = keys.next() => channel.send(Command::Key { key: Result::<_>::from(key)? }),
                Some(answered) = dialogs.next() => std::result::Result::into_iter(answered).for_each(|result| channel.send(result)),
                event = channel.next() => match event? {
                    Event::Accepted => conversation.confirm(),
                    Event::NeedKey => keys.push_back(conversation.project.owner.gateway_token()),
                    Event::Settled { error } => return self.settled(error).await,
                    Event::ToolCall { call_id, name, arguments } if aborted_at.is_none() => {
                        let node = self.projection.tool_node(&call_id).unwrap_or_default();
                        last_call = Some(call_id.clone());
                        calls.push_back(tools.clone().call(call_id, node, name, arguments));
                    }
                    Event::ExtensionCall(call) if aborted_at.is_none() => {
                        let node = self.projection.tool_node(&call.call_id).unwrap_or_default();
                        calls.push_back(tools.clone().permit(call, node));
                    }
                    Event::Dialog(dialog) if aborted_at.is_none() => {
                        let (id, (answer, handle)) = (dialog.dialog_id.clone(), abortable(tools.clone().dialog(dialog)));
                        dialogs.push(answer);
                        open_dialogs.insert(id, handle);
                    }
                    Event::DialogClosed { dialog_id } => open_dialogs.remove(&dialog_id).iter().for_each(AbortHandle::abort),
                    Event::Notice { extension, text } => self.notify(tools.signed(&extension, &text)),
                    Event::Entry { entry } => {
                        if matches!(entry, Entry::Message { message: StoredMessage::ToolResult { .. }, .. }) {
                            tools.extension_has_finished().await;
                        }
                        self.entry(entry).await
                    }
                    event => self.show(event),
                },
            }
        }
    }

    fn notify(&mut self, text: String) {
        if self.is_stored {
            self.projection.notice(&mut self.conversation.live.lock().timeline, &text, now_ms());
        } else {
            self.notices.push(text);
        }
    }

    async fn settled(&self, error: Option<String>) -> Result<()> {
        let Some(detail) = error else { return Ok(()) };
        self.conversation.project.on_disk(ProjectFolder::check_present).await?;
        let message = "智能体没能完成这一步。请确认项目文件夹可以写入、磁盘还有空间，然后重试。";
        Err(Error::new(ErrorCode::AgentServer, message).detail(detail))
    }

    fn show(&mut self, event: Event) {
        let (timeline, projection, now) =
            (&mut self.conversation.live.lock().timeline, &mut self.projection, now_ms());
        match event {
            Event::Delta { index, kind, text, name } => {
                projection.delta(timeline, index, kind, text, &name.unwrap_or_default(), now)
            }
            Event::Retry { attempt, max_attempts, delay_ms } => {
                projection.retrying(timeline, attempt, max_attempts, delay_ms, now)
            }
            Event::Compacting => projection.compacting(timeline, now),
            // One that worked has been ended by its entry.
            Event::Compacted { error: Some(_) } => {
                projection.end_interlude(timeline, NodeStatus::Failed, now)
            }
            Event::Compacted { error: None } => projection.end_interlude(timeline, NodeStatus::Stopped, now),
            Event::Opened { .. }
            | Event::ExtensionCall(_)
            | Event::Dialog(_)
            | Event::DialogClosed { .. }
            | Event::Notice { .. }
            | Event::Failed { .. }
            | Event::Accepted
            | Event::NeedKey
            | Event::Settled { .. }
            | Event::ToolCall { .. }
            | Event::Entry { .. } => {}
        }
    }

    async fn entry(&mut self, entry: Entry) {
        let conversation = self.conversation;
        let from_user = match &entry {
            Entry::Message { message: StoredMessage::User { makelore: Some(tag), .. }, .. } => {
                Some(tag.id.clone())
            }
            _ => None,
        };
        {
            let timeline = &mut conversation.live.lock().timeline;
            timeline.edit_state(|state| state.usage.count(&entry));
            self.projection.entry(timeline, entry);
        }
        if self.projection.is_stuck() && !self.abort.is_cancelled() {
            conversation.stop_run();
        }
        if let Some(id) = from_user {
            self.stored(&id).await;
        }
    }

    /// The server may have died between writing a message and saying so. None is ever sent twice.
    async fn look_for_messages_on_disk(&mut self) {
        let conversation = self.conversation;
        let uncertain = conversation.steering().into_iter().map(|message| message.id);
        let uncertain: Vec<_> = uncertain.chain((!self.is_stored).then(|| self.message.id.clone())).collect();
        if uncertain.is_empty() {
            return;
        }
        let nodes = conversation.page(None).await.unwrap_or_default().nodes.into_iter();
        for node in nodes.filter(|node| uncertain.iter().any(|id| id.as_str() == node.id)) {
            let id = node.id.clone();
            conversation.live.lock().timeline.put(node);
            self.stored(&id).await;
        }
    }

    /// A user's message is in the history: the turn's own, or one that steers it.
    async fn stored(&mut self, message: &str) {
        let conversation = self.conversation;
        conversation.unqueue(message).await;
        if std::mem::replace(&mut self.is_stored, true) {
            return;
        }
        conversation.edit_state(&mut conversation.live.lock(), |state| {
            state.changes = None;
            if state.run == RunPhase::Starting {
                state.run = RunPhase::Running;
            }
        });
        let news = std::mem::take(&mut conversation.live.lock().news).into_iter().map(|news| news.message);
        news.chain(std::mem::take(&mut self.notices)).for_each(|notice| self.notify(notice));
        let title = catalog::title_of(&self.message);
        self.update_listing(|listing| {
            (listing.updated_at, listing.archived) = (now_ms(), false);
            if listing.title.is_empty() {
                listing.title = title;
            }
        })
        .await;
        if let Some(run) = &mut conversation.live.lock().run {
            run.receipts.drain(..).for_each(|receipt| drop(receipt.send(Ok(()))));
        }
    }

    /// The history is what counts, so the turn goes on without its listing.
    async fn update_listing(&self, change: impl FnOnce(&mut catalog::Listing) + Send + 'static) {
        if let Err(error) =
            self.conversation.project.update_listing(self.conversation.id.clone(), change).await
        {
            tracing::warn!(%error, "cannot update the list of conversations");
        }
    }

    async fn conclude(mut self, outcome: Result<()>) -> Ending {
        let conversation = self.conversation;
        if !self.is_stored
            && conversation.live.lock().run.as_ref().is_some_and(|run| !run.receipts.is_empty())
        {
            return Ending::NotDelivered(outcome.err().unwrap_or_else(Error::cancelled));
        }
        let error = outcome.err().filter(|error| error.code != ErrorCode::Cancelled);

        let (failure, usage, is_long) = {
            let (timeline, now) = (&mut conversation.live.lock().timeline, now_ms());
            // An abort that comes after the last word stopped nothing.
            let was_stopped = self.abort.is_cancelled() && self.projection.awaits_answer();
            let failure = self.projection.end_turn(timeline, error, now);
            if was_stopped && failure.is_none() {
                self.projection.stopped(timeline, now);
            }
            (failure, timeline.state().usage, timeline.nodes().len() > 3 * history::LATEST_NODES)
        };
        self.update_listing(move |listing| listing.usage = usage).await;
        match failure {
            Some(error) => Ending::Failed(error),
            None if self.abort.is_cancelled() || !self.is_stored => Ending::Aborted,
            None => {
                if is_long && let Ok(page) = conversation.page(None).await {
                    conversation.live.lock().timeline.shorten(page);
                }
                Ending::Answered
            }
        }
    }
}
