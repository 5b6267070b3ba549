//! The parts of Pi's history format (JSONL, version 3) that the host reads. Only Pi writes it.

use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::attachments::Attachment;

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Entry {
    Message {
        #[serde(deserialize_with = "milliseconds")]
        timestamp: u64,
        message: StoredMessage,
    },
    Compaction {
        #[serde(deserialize_with = "milliseconds")]
        timestamp: u64,
        summary: String,
        #[serde(default)]
        usage: Tokens,
    },
    /// The file's first line.
    Session { version: Option<u32> },
    #[serde(other)]
    Other,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "role", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum StoredMessage {
    User {
        content: Content,
        makelore: Option<UserTag>,
    },
    Assistant {
        content: Vec<Block>,
        stop_reason: StopReason,
        error_message: Option<String>,
        #[serde(default)]
        usage: Tokens,
    },
    ToolResult {
        tool_call_id: String,
        content: Content,
        is_error: bool,
        #[serde(default)]
        details: Value,
    },
    #[serde(other)]
    Other,
}

/// What the agent server adds to a user message.
#[derive(Debug, Deserialize)]
pub struct UserTag {
    pub id: String,
    #[serde(default)]
    pub attachments: Vec<Attachment>,
    /// Whether it entered an answer under way.
    #[serde(default)]
    pub steers: bool,
    /// Whether it ran an extension's command, which no model answers.
    #[serde(default)]
    pub command: bool,
}

/// As the provider counted them. `input` leaves out what was cached.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Tokens {
    pub input: u32,
    pub output: u32,
    pub cache_read: u32,
    pub cache_write: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum StopReason {
    Length,
    ToolUse,
    Error,
    Aborted,
    #[serde(other)]
    Stop,
}

#[derive(Debug, Deserialize)]
#[serde(untagged)]
pub enum Content {
    Text(String),
    Blocks(Vec<Block>),
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Block {
    Text {
        text: String,
    },
    Thinking {
        thinking: String,
    },
    ToolCall {
        id: String,
        name: String,
        #[serde(default)]
        arguments: Value,
    },
    #[serde(other)]
    Other,
}

impl Entry {
    /// What the request behind it used.
    pub fn tokens(&self) -> Option<Tokens> {
        match self {
            Self::Message { message: StoredMessage::Assistant { usage, .. }, .. }
            | Self::Compaction { usage, .. } => Some(*usage),
            Self::Message { .. } | Self::Session { .. } | Self::Other => None,
        }
    }
}

impl Tokens {
    pub fn all_input(self) -> u64 {
        [self.input, self.cache_read, self.cache_write].map(u64::from).iter().sum()
    }
}

impl StoredMessage {
    /// What the user or the agent said. A failed answer is usually retried, and then not shown.
    pub fn into_said(self) -> Option<String> {
        match self {
            Self::User { content, .. } => Some(content.into_text()),
            Self::Assistant { stop_reason: StopReason::Error, .. }
            | Self::ToolResult { .. }
            | Self::Other => None,
            Self::Assistant { content, .. } => Some(Content::Blocks(content).into_text()),
        }
    }
}

impl Content {
    pub fn into_text(self) -> String {
        let text_of = |block| if let Block::Text { text } = block { Some(text) } else { None };
        match self {
            Self::Text(text) => text,
            Self::Blocks(blocks) => blocks.into_iter().filter_map(text_of).collect::<Vec<_>>().join("\n"),
        }
    }
}

fn milliseconds<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u64, D::Error> {
    let time = String::deserialize(deserializer)?.parse::<jiff::Timestamp>();
    Ok(time.map_or(0, |time| time.as_millisecond().max(0).cast_unsigned()))
}
