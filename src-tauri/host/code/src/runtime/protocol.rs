//! The host's side of `resources/agent-server/src/protocol.ts`, which documents each message.

use std::collections::BTreeMap;
use std::path::PathBuf;

use makelore_kernel::Id;
use makelore_kernel::agent::Extension;
use makelore_kernel::secret::Secret;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use works_wire::catalog::Search;

use super::Entry;
use crate::models::{Provider, ThinkingLevel};
use crate::timeline::{Details, Message};
use crate::tools::ask::Ask;

#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ModelSpec {
    pub provider: Provider,
    pub api: &'static str,
    pub base_url: String,
    #[serde(serialize_with = "expose")]
    pub api_key: Option<Secret>,
    pub key_from_host: bool,
    pub id: String,
    pub vision: bool,
    pub reasoning: bool,
    pub context_window: u32,
    pub max_tokens: u32,
    pub thinking_level: ThinkingLevel,
    pub thinking_level_map: BTreeMap<ThinkingLevel, &'static str>,
    pub compat: Value,
    /// The host searches by itself, so the agent server is not told.
    #[serde(skip)]
    pub search: Option<Search>,
}

fn expose<S: Serializer>(key: &Option<Secret>, serializer: S) -> Result<S::Ok, S::Error> {
    key.as_ref().map(Secret::expose).serialize(serializer)
}

/// Everything that a channel is opened with. When any of it changes, the channel is opened anew.
#[derive(Clone, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SessionSpec {
    pub cwd: PathBuf,
    pub history_file: PathBuf,
    pub attachments_dir: PathBuf,
    pub system_prompt: String,
    pub tools: Vec<Value>,
    pub extensions: Vec<Extension>,
    pub model: ModelSpec,
    #[serde(serialize_with = "expose")]
    pub proxy: Option<Secret>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command<'a> {
    Open(&'a SessionSpec),
    Prompt {
        message: &'a Message,
    },
    Steer {
        messages: Vec<Message>,
    },
    Abort,
    Key {
        #[serde(serialize_with = "expose")]
        key: Option<Secret>,
    },
    ToolResult {
        call_id: String,
        text: String,
        is_error: bool,
        details: Box<Details>,
    },
    DialogResult {
        dialog_id: String,
        value: Value,
    },
    Close,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum DeltaKind {
    Text,
    Thinking,
    Tool,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Event {
    Opened {
        #[serde(default)]
        broken: Vec<Broken>,
    },
    Failed {
        message: String,
    },
    Accepted,
    Settled {
        error: Option<String>,
    },
    Delta {
        index: usize,
        kind: DeltaKind,
        text: String,
        name: Option<String>,
    },
    Entry {
        entry: Entry,
    },
    ToolCall {
        call_id: String,
        name: String,
        arguments: Value,
    },
    Retry {
        attempt: u32,
        max_attempts: u32,
        delay_ms: u64,
    },
    NeedKey,
    Compacting,
    Compacted {
        error: Option<String>,
    },
    ExtensionCall(ExtensionCall),
    Dialog(Dialog),
    DialogClosed {
        dialog_id: String,
    },
    Notice {
        extension: Id,
        text: String,
    },
}

#[derive(Debug, Deserialize)]
pub struct Broken {
    pub extension: Id,
    pub message: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ExtensionCall {
    pub call_id: String,
    pub extension: Id,
    pub name: String,
    pub label: String,
    pub arguments: Value,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Dialog {
    pub dialog_id: String,
    pub extension: Id,
    #[serde(flatten)]
    pub ask: Ask,
}

#[derive(Serialize, Deserialize)]
pub struct Envelope<T> {
    pub channel: Id,
    #[serde(flatten)]
    pub body: T,
}
