//! A run: one message, and then whatever is queued behind it, a turn each.

use std::sync::Arc;
use std::time::Duration;

use makelore_kernel::{Error, Id, Result};
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::Conversation;
use super::turn::{Ending, Turn};
use crate::observation;
use crate::timeline::{ConversationState, Message, RunPhase};

/// A prompt with no confirmation after this long is shown as such. It is still waited for.
const CONFIRMATION: Duration = Duration::from_secs(10);

/// What the rest of the conversation knows of the run.
pub struct Run {
    /// The message that it is delivering.
    pub message: Id,
    /// Who waits to hear whether that message reached the history.
    pub receipts: Vec<oneshot::Sender<Result<()>>>,
    pub abort: CancellationToken,
    /// Whether the agent server has taken the prompt.
    pub is_confirmed: bool,
}

impl Run {
    pub fn of(message: Id) -> Self {
        Self { message, receipts: Vec::new(), abort: CancellationToken::new(), is_confirmed: false }
    }
}

impl Conversation {
    pub(super) async fn run(self: Arc<Self>, first: Message, abort: CancellationToken) {
        let mut parked = None;
        let mut next = Some((first, abort));
        while let Some((message, abort)) = next {
            let turn = async {
                let parked = match &mut parked {
                    Some(parked) => parked,
                    not_yet => not_yet.insert(self.parked.lock().await),
                };
                Turn::new(&self, message, abort).take(parked).await
            };
            let ending = tokio::select! {
                ending = turn => ending,
                never = self.report_if_unconfirmed() => never,
            };
            if !matches!(ending, Ending::NotDelivered(_)) {
                // Before it is seen to be idle, so that no crash can leave a finished turn unrecorded.
                observation::record(&self.project, &self.id).await;
            }
            if matches!(ending, Ending::Failed(_)) {
                self.project.owner.turn_failed().await;
            }
            next = self.advance(&ending);
            match ending {
                Ending::Answered if next.is_none() => self.call_for_attention("做完了，回来看看吧。").await,
                Ending::Failed(error) => self.call_for_attention(&error.message).await,
                Ending::Answered | Ending::Aborted | Ending::NotDelivered(_) => {}
            }
        }
    }

    async fn report_if_unconfirmed<Never>(&self) -> Never {
        tokio::time::sleep(CONFIRMATION).await;
        {
            let mut live = self.live.lock();
            let is_unconfirmed = live.run.as_ref().is_some_and(|run| !run.is_confirmed);
            live.timeline.edit_state(|state| state.unconfirmed = is_unconfirmed);
        }
        std::future::pending().await
    }

    pub(super) fn confirm(&self) {
        let mut live = self.live.lock();
        live.run.iter_mut().for_each(|run| run.is_confirmed = true);
        live.timeline.edit_state(|state| state.unconfirmed = false);
    }

    /// Moves on to the next queued message, or to being idle.
    fn advance(&self, ending: &Ending) -> Option<(Message, CancellationToken)> {
        let mut live = self.live.lock();
        let Run { receipts, abort, .. } = live.run.take()?;
        // An abort has held what was queued by then. What came after it is the user's next wish.
        let may_go_on =
            (matches!(ending, Ending::Answered) || abort.is_cancelled()) && !self.closed.is_cancelled();
        let next = self.edit_state(&mut live, |state| {
            if !may_go_on {
                state.hold_queue();
            }
            let next = state.queue.iter().find(|queued| !queued.held).map(|queued| queued.message.clone());
            let run = if next.is_some() { RunPhase::Starting } else { RunPhase::Idle };
            *state = ConversationState {
                run,
                request: None,
                unconfirmed: false,
                reconnecting: false,
                ..state.clone()
            };
            next
        });
        live.run = next.as_ref().map(|message| Run::of(message.id.clone()));
        live.answer = None;
        // Only now, so that a sender who tries again at once starts a run instead of joining a queue.
        let refusal =
            if let Ending::NotDelivered(error) = ending { error.clone() } else { Error::cancelled() };
        receipts.into_iter().for_each(|receipt| drop(receipt.send(Err(refusal.clone()))));
        next.zip(live.run.as_ref().map(|run| run.abort.clone()))
    }

    /// Marks the conversation unread and notifies the user, unless they are looking at it.
    pub(super) async fn call_for_attention(&self, news: &str) {
        if self.project.owner.is_viewing(&self.id) || self.closed.is_cancelled() {
            return;
        }
        let marked = self.project.update_listing(self.id.clone(), |listing| listing.unread = true).await;
        if let Some(desktop) = &self.project.engine.kernel.desktop {
            desktop.notify(marked.as_ref().map_or("Makelore Code", |listing| &listing.title), news);
        }
    }
}
