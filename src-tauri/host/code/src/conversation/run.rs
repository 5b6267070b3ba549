//! A run: one message and then the queue behind it, each carried from the prompt until Pi settles.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::FuturesOrdered;
use makelore_kernel::{Error, ErrorCode, Id, Result, now_ms};
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::Conversation;
use super::session::Parked;
use crate::project::{ProjectFolder, catalog};
use crate::runtime::{Channel, Command, Entry, Event, StoredMessage, UserInput};
use crate::timeline::{Message, NodeStatus, Projection, RunPhase, history};

/// A session that has not settled this long after an abort is given up.
const ABORT_GRACE: Duration = Duration::from_secs(10);

/// What the rest of the conversation knows of the run.
pub struct Run {
    /// The message that it is delivering.
    pub message: Id,
    /// Who waits to hear whether that message reached the history.
    pub receipts: Vec<oneshot::Sender<Result<()>>>,
    /// The queued messages that may follow by themselves: those sent during this run, and not
    /// before an abort. Any other waits until the user sends it again.
    pub followers: HashSet<Id>,
    pub abort: CancellationToken,
}

impl Run {
    pub fn of(message: Id) -> Self {
        Self { message, receipts: Vec::new(), followers: HashSet::new(), abort: CancellationToken::new() }
    }
}

struct Turn<'a> {
    conversation: &'a Arc<Conversation>,
    message: Message,
    is_stored: bool,
    projection: Projection,
    abort: CancellationToken,
}

impl Conversation {
    pub(super) async fn run(self: Arc<Self>, first: Message, abort: CancellationToken) {
        let mut parked = self.parked.lock().await;
        let mut next = Some((first, abort));
        while let Some((message, abort)) = next {
            let projection = Projection::new(Id::random().as_str()[..8].to_owned());
            let mut turn = Turn { conversation: &self, message, is_stored: false, projection, abort };
            let outcome = turn.take(&mut parked).await;
            let refusal = outcome.clone().err().unwrap_or_else(Error::cancelled);
            let may_go_on = turn.conclude(outcome).await;
            next = self.advance(may_go_on, &refusal);
        }
    }

    /// Moves on to the next follower, or to being idle. Whoever still waits for a receipt gets `refusal`.
    fn advance(&self, may_go_on: bool, refusal: &Error) -> Option<(Message, CancellationToken)> {
        let mut live = self.live.lock();
        let Run { receipts, followers, .. } = live.run.take()?;
        let queue = &live.timeline.state().queue;
        let next = queue.iter().find(|queued| may_go_on && followers.contains(&queued.id)).cloned();
        live.run = next.as_ref().map(|message| Run { followers, ..Run::of(message.id.clone()) });
        live.answer = None;
        let phase = if next.is_some() { RunPhase::Starting } else { RunPhase::Idle };
        self.edit_state(&mut live, |state| (state.run, state.request) = (phase, None));
        // Only now, so that a sender who tries again at once starts a run instead of joining a queue.
        receipts.into_iter().for_each(|receipt| drop(receipt.send(Err(refusal.clone()))));
        next.zip(live.run.as_ref().map(|run| run.abort.clone()))
    }
}

impl Turn<'_> {
    async fn take(&mut self, parked: &mut Option<Parked>) -> Result<()> {
        let conversation = self.conversation;
        let id = conversation.id.clone();
        let _only_writer = conversation.project.on_disk(move |folder| folder.lock_history(&id)).await?;
        if conversation.history_bytes().await != conversation.live.lock().history_bytes {
            conversation.reload().await?;
        }
        let opening = self.abort.run_until_cancelled(conversation.session(parked.take()));
        let mut session = opening.await.ok_or_else(Error::cancelled)??;

        let Message { id, text } = self.message.clone();
        session.channel.send(Command::Prompt { message: UserInput { id, text, attachments: Vec::new() } });
        let outcome = self.follow(&mut session.channel).await;
        if outcome.is_ok() {
            *parked = Some(conversation.park(session).await);
        } else if !self.is_stored {
            self.look_for_message_on_disk().await;
        }
        let history_bytes = conversation.history_bytes().await;
        conversation.live.lock().history_bytes = history_bytes;
        outcome
    }

    async fn follow(&mut self, channel: &mut Channel) -> Result<()> {
        let mut calls = FuturesOrdered::new();
        let mut give_up_at = None;
        loop {
            tokio::select! {
                biased;
                () = self.abort.cancelled(), if give_up_at.is_none() => {
                    // Dropping a call kills its command and withdraws its question.
                    calls = FuturesOrdered::new();
                    channel.send(Command::Abort);
                    give_up_at = Some(Instant::now() + ABORT_GRACE);
                }
                () = sleep_until(give_up_at.unwrap_or_else(Instant::now)), if give_up_at.is_some() => return Err(Error::cancelled()),
                Some(result) = calls.next() => channel.send(result),
                event = channel.next() => match event? {
                    Event::Settled { error: None } => return Ok(()),
                    Event::Settled { error: Some(detail) } => {
                        self.conversation.project.on_disk(ProjectFolder::check_present).await?;
                        let message = "智能体没能完成这一步。请确认项目文件夹可以写入、磁盘还有空间，然后重试。";
                        return Err(Error::new(ErrorCode::AgentServer, message).detail(detail));
                    }
                    Event::ToolCall { call_id, name, arguments } if give_up_at.is_none() => {
                        let node = self.projection.tool_node(&call_id).unwrap_or_default();
                        calls.push_back(self.conversation.call_tool(call_id, node, name, arguments));
                    }
                    event => self.show(event).await,
                },
            }
        }
    }

    async fn show(&mut self, event: Event) {
        let is_from_user = matches!(
            &event,
            Event::Entry { entry: Entry::Message { message: StoredMessage::User { .. }, .. } }
        );
        {
            let (timeline, projection, now) =
                (&mut self.conversation.live.lock().timeline, &mut self.projection, now_ms());
            match event {
                Event::Delta { index, kind, text, name } => {
                    projection.delta(timeline, index, kind, text, &name.unwrap_or_default(), now)
                }
                Event::Entry { entry } => projection.entry(timeline, entry),
                Event::Retry { attempt, max_attempts, delay_ms } => {
                    projection.retrying(timeline, attempt, max_attempts, delay_ms, now)
                }
                Event::Compacting => projection.compacting(timeline, now),
                Event::Compacted { error } => {
                    projection.end_interlude(
                        timeline,
                        if error.is_some() { NodeStatus::Failed } else { NodeStatus::Stopped },
                        now,
                    );
                }
                Event::Opened
                | Event::Failed { .. }
                | Event::Accepted
                | Event::Settled { .. }
                | Event::ToolCall { .. } => {}
            }
        }
        if is_from_user && !self.is_stored {
            self.stored().await;
        }
    }

    /// The server may have died between writing the message and saying so. It is never sent twice.
    async fn look_for_message_on_disk(&mut self) {
        let page = self.conversation.page(None).await.unwrap_or_default();
        if let Some(node) = page.nodes.into_iter().find(|node| node.id == self.message.id.as_str()) {
            self.conversation.live.lock().timeline.put(node);
            self.stored().await;
        }
    }

    async fn stored(&mut self) {
        let conversation = self.conversation;
        self.is_stored = true;
        conversation.edit_state(&mut conversation.live.lock(), |state| {
            if state.run == RunPhase::Starting {
                state.run = RunPhase::Running;
            }
        });
        conversation.unqueue(&self.message.id).await;
        let title = catalog::title_from(&self.message.text);
        let listed = conversation.project.update_listing(conversation.id.clone(), |listing| {
            listing.updated_at = now_ms();
            if listing.title.is_empty() {
                listing.title = title;
            }
        });
        if let Err(error) = listed.await {
            tracing::warn!(%error, "cannot update the list of conversations");
        }
        if let Some(run) = &mut conversation.live.lock().run {
            run.receipts.drain(..).for_each(|receipt| drop(receipt.send(Ok(()))));
        }
    }

    /// Shows how the turn ended, and returns whether followers may start.
    async fn conclude(mut self, outcome: Result<()>) -> bool {
        // A sender who waits is told instead, and still has the text.
        if self.conversation.live.lock().run.as_ref().is_some_and(|run| !run.receipts.is_empty()) {
            return self.abort.is_cancelled();
        }
        let (failed, is_long) = {
            let (timeline, now) = (&mut self.conversation.live.lock().timeline, now_ms());
            let error = outcome.err().filter(|error| error.code != ErrorCode::Cancelled);
            // An abort that comes after the last word stopped nothing.
            let was_stopped = self.abort.is_cancelled() && self.projection.awaits_answer();
            let failed = self.projection.end_turn(timeline, error, now);
            if was_stopped && !failed {
                self.projection.stopped(timeline, now);
            }
            (failed, timeline.nodes().len() > 3 * history::LATEST_NODES)
        };
        if is_long
            && !failed
            && let Ok(page) = self.conversation.page(None).await
        {
            self.conversation.live.lock().timeline.shorten(page);
        }
        self.is_stored && !failed || self.abort.is_cancelled()
    }
}
