//! Sending, and the messages that wait for their turn. They are the user's words, so they outlive a restart.

use std::sync::Arc;

use makelore_kernel::lease::Kind;
use makelore_kernel::{Error, ErrorCode, Id, Module, Result, fs};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::run::Run;
use super::{Conversation, Live};
use crate::attachments::MOST_PER_MESSAGE;
use crate::project::{ProjectFolder, versioned};
use crate::timeline::{Delivery, Message, QueuedMessage, RunPhase};

const LONGEST_MESSAGE: usize = 200_000;

#[derive(Default, Serialize, Deserialize)]
struct Stored {
    messages: Vec<Message>,
}

fn file_name(conversation: &Id) -> String {
    format!("sessions/{conversation}.queue.json")
}

/// All held: they may be old, or a classmate's. Blocks.
pub fn load(folder: &ProjectFolder, conversation: &Id) -> Vec<QueuedMessage> {
    let Stored { messages } = versioned::read(folder, &file_name(conversation)).unwrap_or_default();
    messages
        .into_iter()
        .map(|message| QueuedMessage { message, delivery: Delivery::FollowUp, held: true })
        .collect()
}

fn save(folder: &ProjectFolder, conversation: &Id, messages: Vec<Message>) -> Result<()> {
    let name = file_name(conversation);
    // What cannot be read is not overwritten.
    versioned::read::<Stored>(folder, &name)?;
    if messages.is_empty() {
        fs::remove(&folder.data_path(&name)?)
    } else {
        versioned::write(folder, &name, &Stored { messages })
    }
}

fn check(message: &Message) -> Result<()> {
    if message.text.trim().is_empty() && message.attachments.is_empty() {
        Err(Error::invalid("消息是空的。请先写点什么。"))
    } else if message.text.chars().count() > LONGEST_MESSAGE {
        Err(Error::invalid("消息超过了 20 万字。请把长内容存成项目里的文件，再让智能体去读。"))
    } else if message.attachments.len() > MOST_PER_MESSAGE {
        Err(Error::invalid(format!("一条消息最多带 {MOST_PER_MESSAGE} 张图片。请分几次发送。")))
    } else {
        Ok(())
    }
}

impl Conversation {
    /// Returns once `message` is in the history or the queue. After an error it is in neither, unless it was queued before.
    pub async fn send(self: &Arc<Self>, message: Message, delivery: Delivery) -> Result<()> {
        check(&message)?;
        let waits = self.admit(&mut self.live.lock(), message, delivery)?;
        match waits {
            Some(stored) => stored.await.unwrap_or_else(|_| Err(Error::cancelled())),
            None => {
                self.queue_changed().await;
                Ok(())
            }
        }
    }

    /// Starts a run or joins the queue. Returns the receipt to wait for, if the message goes out now.
    fn admit(
        self: &Arc<Self>,
        live: &mut Live,
        message: Message,
        delivery: Delivery,
    ) -> Result<Option<oneshot::Receiver<Result<()>>>> {
        if live.is_closing || self.closed.is_cancelled() {
            return Err(Error::cancelled());
        }
        if live.timeline.node(message.id.as_str()).is_some() {
            return Ok(None);
        }
        let (receipt, stored) = oneshot::channel();
        match &mut live.run {
            Some(run) if run.message == message.id => run.receipts.push(receipt),
            Some(_) => {
                live.check_confirmed()?;
                self.edit_state(live, |state| {
                    let queued = QueuedMessage { message, delivery, held: false };
                    match state.queue.iter_mut().find(|earlier| earlier.message.id == queued.message.id) {
                        Some(earlier) => *earlier = queued,
                        None => state.queue.push(queued),
                    }
                    state.queue.sort_by_key(|queued| (queued.held, queued.delivery));
                });
                return Ok(None);
            }
            None => {
                let run = live.run.insert(Run { receipts: vec![receipt], ..Run::of(message.id.clone()) });
                let task = self.clone().run(message, run.abort.clone());
                self.edit_state(live, |state| state.run = RunPhase::Starting);
                self.leases().acquire(Module::Code, Kind::Work, "智能体正在工作").run(task);
            }
        }
        Ok(Some(stored))
    }

    pub async fn withdraw(&self, message: &Id) -> Result<()> {
        if self.live.lock().has_taken(message) {
            return Err(Error::new(
                ErrorCode::Conflict,
                "这条消息已经发出，不能撤回了。可以点“中止”停下来。",
            ));
        }
        self.unqueue(message.as_str()).await;
        Ok(())
    }

    pub(super) async fn unqueue(&self, message: &str) {
        let was_queued = self.edit_state(&mut self.live.lock(), |state| {
            state.queue.extract_if(.., |queued| queued.message.id.as_str() == message).count() > 0
        });
        if was_queued {
            self.queue_changed().await;
        }
    }

    /// The messages that Pi should take into the answer under way.
    pub(super) fn steering(&self) -> Vec<Message> {
        self.with_timeline(|timeline| {
            let waiting = timeline
                .state()
                .queue
                .iter()
                .filter(|queued| !queued.held && queued.delivery == Delivery::Steer);
            waiting.map(|queued| queued.message.clone()).collect()
        })
    }

    /// A queued message runs even if it cannot be saved, so its sender is not told of a failure.
    async fn queue_changed(&self) {
        self.queue_signal.notify_one();
        let _in_order = self.saving_queue.lock().await;
        let messages = self.with_timeline(|timeline| {
            timeline.state().queue.iter().map(|queued| queued.message.clone()).collect()
        });
        let id = self.id.clone();
        if let Err(error) = self.project.on_disk(move |folder| save(folder, &id, messages)).await {
            tracing::warn!(%error, "cannot save the queue");
        }
    }
}
