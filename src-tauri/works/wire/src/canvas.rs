//! Canvas: workspaces, their living form, quotes, tasks and works. `docs/canvas.md` has the rules.
//! Nothing here holds a provider's prompt, a model, a unit price or where a file is stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DesignField")]
pub enum Field {
    Medium,
    Purpose,
    Subject,
    Style,
    Composition,
    Palette,
    Light,
    /// Words that appear in the picture.
    Lettering,
    Avoid,
    Motion,
    Camera,
    Aspect,
    Count,
    Duration,
    /// The id of a picture of this workspace: an image's reference, or a video's first frame.
    Reference,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum Medium {
    #[default]
    Image,
    Video,
}

/// A list is replaced whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(untagged)]
#[ts(rename = "DesignValue")]
pub enum FieldValue {
    Number(u32),
    Text(String),
    List(Vec<String>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DesignSource")]
pub enum Source {
    #[default]
    Default,
    /// The user said it, and the agent filled it in.
    Chat,
    Agent,
    User,
    /// From the form that made a work.
    Work,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DesignDecision")]
pub enum Decision {
    #[default]
    Open,
    Confirmed,
    Locked,
}

/// A value that waits to be accepted or rejected, and is in no quote until it is accepted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[ts(rename = "DesignSuggestion")]
pub struct Suggestion {
    /// `null` would empty the field.
    pub value: Option<FieldValue>,
    /// `user` for an edit that came too late.
    pub source: Source,
    pub reason: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DesignFieldState")]
pub struct FieldState {
    pub value: Option<FieldValue>,
    pub source: Source,
    pub decision: Decision,
    pub suggestion: Option<Suggestion>,
    /// The versions in which its value, and its suggestion, last changed.
    pub changed_in: u64,
    pub suggested_in: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[ts(rename = "DesignForm")]
pub struct Form {
    /// Grows by one with each change.
    pub version: u64,
    pub fields: BTreeMap<Field, FieldState>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
#[ts(rename = "DesignEdit")]
pub enum Edit {
    Set {
        field: Field,
        value: Option<FieldValue>,
    },
    Accept {
        field: Field,
    },
    Reject {
        field: Field,
    },
    Lock {
        field: Field,
    },
    Unlock {
        field: Field,
    },
    /// Brings back the form that made this work.
    #[serde(rename_all = "camelCase")]
    Restore {
        asset_id: String,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DesignEdits")]
pub struct Edits {
    pub operation_id: String,
    /// The version that the user was looking at.
    pub base_version: u64,
    pub edits: Vec<Edit>,
}

/// What became of each field that a change named.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[ts(rename = "DesignEffects")]
pub struct Effects {
    pub changed: Vec<Field>,
    pub suggested: Vec<Field>,
    /// It had changed meanwhile. A value that was meant for it is now its suggestion.
    pub stale: Vec<Field>,
    pub locked: Vec<Field>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[ts(rename = "DesignEditResult")]
pub struct EditResult {
    pub form: Form,
    pub effects: Effects,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct WorkspaceSummary {
    pub id: String,
    pub name: String,
    pub updated_at: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, TS)]
pub struct WorkspaceName {
    pub name: String,
}

/// The lists are oldest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct Workspace {
    #[serde(flatten)]
    pub summary: WorkspaceSummary,
    /// Events after this one are not in here yet.
    pub cursor: i64,
    pub form: Form,
    pub runs: Vec<Run>,
    pub tasks: Vec<Task>,
    pub assets: Vec<Asset>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Saying {
    /// Becomes the run's id.
    pub operation_id: String,
    pub text: String,
}

/// What the user said, and the design agent's answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DesignRun")]
pub struct Run {
    pub id: String,
    pub at: i64,
    pub status: RunStatus,
    pub said: String,
    /// Grows while it runs.
    pub reply: String,
    pub question: Option<Question>,
    pub effects: Effects,
    pub problem: Option<Problem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DesignRunStatus")]
pub enum RunStatus {
    Running,
    Done,
    Failed,
    Cancelled,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[ts(rename = "DesignQuestion")]
pub struct Question {
    pub text: String,
    #[serde(default)]
    pub choices: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct QuoteRequest {
    /// Becomes the quote's id.
    pub operation_id: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Quote {
    pub id: String,
    pub form_version: u64,
    pub medium: Medium,
    /// Such as `16:9`.
    pub aspect: String,
    pub count: u32,
    /// Such as `PNG`.
    pub format: String,
    pub duration_seconds: Option<u32>,
    pub warnings: Vec<String>,
    /// If all of it arrives.
    pub points: f64,
    pub expires_at: i64,
}

impl Quote {
    pub const VALID_SECONDS: i64 = 10 * 60;
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Confirmation {
    pub quote_id: String,
}

/// It has its quote's id, so a quote makes one task however often it is confirmed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "GenerationTask")]
pub struct Task {
    pub id: String,
    pub at: i64,
    pub quote: Quote,
    pub status: TaskStatus,
    /// The works that have arrived.
    pub asset_ids: Vec<String>,
    /// For those.
    pub points: f64,
    /// Why some did not; or, while it is open, what it waits for someone to mend.
    pub problem: Option<Problem>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "GenerationStatus")]
pub enum TaskStatus {
    Queued,
    Generating,
    Saving,
    /// What the provider has begun still arrives.
    Cancelling,
    Done,
    /// Some works arrived, and some failed.
    Partial,
    Failed,
    /// Nothing arrived, and the provider may or may not have taken the order. It is not sent again.
    Unknown,
    Cancelled,
}

impl TaskStatus {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Queued | Self::Generating | Self::Saving | Self::Cancelling)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Asset {
    pub id: String,
    pub at: i64,
    pub name: String,
    pub medium: Medium,
    pub mime: String,
    pub bytes: u64,
    /// `null` for a video.
    pub width: Option<u32>,
    pub height: Option<u32>,
    pub has_thumbnail: bool,
    /// `null` for an upload.
    pub task_id: Option<String>,
    /// Why it cannot begin a video, if it cannot.
    pub first_frame_problem: Option<String>,
}

impl Asset {
    pub const LARGEST_UPLOAD: usize = 20 << 20;
}

/// Each is sent with its cursor as the event's id.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum WorkspaceEvent {
    /// Read the workspace again. It also stands in for events that are no longer kept.
    Changed,
    /// All of a running answer so far.
    #[serde(rename_all = "camelCase")]
    Reply {
        run_id: String,
        text: String,
    },
    Deleted,
}
