//! What the interface sees of a conversation besides its nodes, and what it sends back.

use makelore_kernel::Id;
use makelore_kernel::agent::Confirmation;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::attachments::Attachment;
use crate::changes::ChangeSummary;
use crate::runtime::{Entry, Tokens};

#[derive(Clone, Debug, Default, PartialEq, Serialize, TS)]
pub struct ConversationState {
    pub run: RunPhase,
    /// The agent server has not confirmed the prompt for 10 s. Until it does, only an abort is taken.
    pub unconfirmed: bool,
    /// A dead agent server is being replaced.
    pub reconnecting: bool,
    pub request: Option<Request>,
    /// In the order of delivery.
    pub queue: Vec<QueuedMessage>,
    pub usage: Usage,
    /// What the latest turn did to the project's files.
    pub changes: Option<ChangeSummary>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum RunPhase {
    #[default]
    Idle,
    Starting,
    Running,
    Stopping,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Message {
    /// Made by the sender. Sending the same id again adds nothing.
    pub id: Id,
    pub text: String,
    #[serde(default)]
    pub attachments: Vec<Attachment>,
}

/// What becomes of a message that is sent during a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Delivery {
    /// It enters the answer under way, after the current tool calls.
    Steer,
    /// It starts a turn of its own, once this one has settled.
    FollowUp,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct QueuedMessage {
    #[serde(flatten)]
    pub message: Message,
    pub delivery: Delivery,
    /// After an abort, a failure or a restart, it waits until it is sent again.
    pub held: bool,
}

/// Something that the run waits for the user to answer.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Request {
    pub id: Id,
    #[serde(flatten)]
    pub question: Question,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Question {
    Approval {
        title: String,
        subject: String,
        preview: String,
        reason: Option<String>,
        can_remember: bool,
        remembers: Remembered,
    },
    /// The user may also write an answer of their own.
    Select {
        title: String,
        options: Vec<String>,
    },
    Confirm {
        title: String,
    },
    Input {
        title: String,
        initial: String,
    },
    Editor {
        title: String,
        initial: String,
    },
    Confirmation(Confirmation),
}

/// What "always allow" would hold for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Remembered {
    Command,
    Tool,
    Site,
}

/// `allow` and `deny` are also the yes and no of a `confirm`.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Answer {
    Allow,
    AllowAlways,
    Deny,
    Text { text: String },
    Cancel,
}

/// Tokens as the provider reported them. Stored in `conversations.json`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(rename = "TokenUsage")]
pub struct Usage {
    input_tokens: u64,
    output_tokens: u64,
    /// The size of the last request with its answer. `null` before one, and after a compaction.
    context_tokens: Option<u64>,
}

impl ConversationState {
    pub fn hold_queue(&mut self) {
        self.queue.iter_mut().for_each(|queued| queued.held = true);
    }
}

impl Question {
    pub fn title(&self) -> &str {
        let (Self::Approval { title, .. }
        | Self::Select { title, .. }
        | Self::Confirm { title }
        | Self::Input { title, .. }
        | Self::Editor { title, .. }
        | Self::Confirmation(Confirmation { title, .. })) = self;
        title
    }
}

impl Usage {
    pub fn count(&mut self, entry: &Entry) {
        let Some(tokens) = entry.tokens() else { return };
        self.add(tokens);
        if matches!(entry, Entry::Compaction { .. }) {
            self.context_tokens = None;
        } else if tokens.all_input() > 0 {
            self.context_tokens = Some(tokens.all_input() + u64::from(tokens.output));
        }
    }

    /// Also for requests outside the conversation's context: a sub-agent's, or a search.
    pub fn add(&mut self, tokens: Tokens) {
        self.input_tokens = self.input_tokens.saturating_add(tokens.all_input());
        self.output_tokens = self.output_tokens.saturating_add(tokens.output.into());
    }
}
