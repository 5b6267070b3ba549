//! Robot: agents, their devices and what was said. `docs/robot.md` has the rules.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::{IntoParams, ToSchema};

use crate::Problem;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "RobotLanguage")]
pub enum Language {
    #[default]
    Zh,
    En,
    Ja,
    Ko,
    /// Whichever is spoken to it.
    Auto,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(default, rename_all = "camelCase")]
pub struct RobotSettings {
    pub name: String,
    pub persona: String,
    /// `null` for the chat slot's first.
    pub model: Option<String>,
    /// `null` for the speech slot's own.
    pub voice: Option<String>,
    /// In percent.
    pub speed: u32,
    pub language: Language,
    /// The silence that ends what someone says.
    pub pause_ms: u32,
    pub remembers: bool,
}

impl Default for RobotSettings {
    fn default() -> Self {
        Self {
            name: String::new(),
            persona: String::new(),
            model: None,
            voice: None,
            speed: 100,
            language: Language::Zh,
            pause_ms: 900,
            remembers: true,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct RobotAgent {
    pub id: String,
    pub settings: RobotSettings,
    pub memory: String,
    pub memory_revision: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct RobotDevice {
    pub id: String,
    /// Which of the caller's agents it is listed under.
    pub agent_id: String,
    pub alias: String,
    pub mac: String,
    pub board: String,
    pub firmware: String,
    pub last_seen_at: i64,
    /// Only during a conversation: an idle robot holds no connection.
    pub is_connected: bool,
    /// From 0 to 100. `null` if it has none, or has not said.
    pub volume: Option<u8>,
    pub brightness: Option<u8>,
    /// Whether one of those still has to reach it.
    pub is_pending: bool,
    pub lent_to: Option<Loan>,
    /// The owner's name, when it is not the caller.
    pub lent_by: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Loan {
    pub user_name: String,
    pub agent_name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct RobotOverview {
    pub agents: Vec<RobotAgent>,
    pub devices: Vec<RobotDevice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[ts(rename = "RobotVoice")]
pub struct Voice {
    pub id: String,
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct Persona {
    pub name: String,
    pub summary: String,
    pub persona: String,
    #[serde(default)]
    pub language: Language,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct RobotOptions {
    /// Those that the speech model is known to have. It may have others.
    pub voices: Vec<Voice>,
    pub default_voice: String,
    pub personas: Vec<Persona>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, TS)]
pub struct VoicePreview {
    pub voice: Option<String>,
    pub speed: u32,
    pub language: Language,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct MemoryChange {
    pub text: String,
    /// The one that the user saw.
    pub revision: i64,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Binding {
    pub agent_id: String,
    /// What the robot shows and speaks.
    pub code: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum DeviceChange {
    Rename {
        alias: String,
    },
    /// To another agent of its owner's.
    #[serde(rename_all = "camelCase")]
    Move {
        agent_id: String,
    },
    /// To a student's agent.
    #[serde(rename_all = "camelCase")]
    Lend {
        agent_id: String,
    },
    /// By the lender or the borrower.
    Return,
    Volume {
        level: u8,
    },
    Brightness {
        level: u8,
    },
}

/// A student's agent, which a robot can be lent to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Borrower {
    pub agent_id: String,
    pub agent_name: String,
    pub user_name: String,
    pub class_name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct RobotDay {
    /// Empty for trial chats.
    pub device_id: String,
    pub device_name: String,
    /// Such as `2026-12-25`, in the server's time zone.
    pub day: String,
    pub turns: i64,
}

/// One device's turns of one day.
#[derive(Clone, Debug, Serialize, Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
pub struct TurnQuery {
    #[serde(default)]
    pub device_id: String,
    pub day: String,
    /// Only this one.
    pub turn_id: Option<String>,
}

/// In milliseconds. `null` for a step that was not reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "TurnTimings")]
pub struct Timings {
    pub recognition_ms: Option<u32>,
    /// To its first sentence, with any tool calls before that.
    pub model_ms: Option<u32>,
    /// Of that sentence.
    pub speech_ms: Option<u32>,
    /// From the decision that the user had finished.
    pub first_audio_ms: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct RobotTurn {
    pub id: String,
    pub at: i64,
    pub heard: String,
    /// The sentences that were begun.
    pub reply: String,
    pub emotion: Option<String>,
    /// What each did, in Chinese.
    pub tools: Vec<String>,
    pub interrupted: bool,
    pub problem: Option<Problem>,
    pub timings: Timings,
}

/// Part of a trial chat's turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum TrialCue {
    Heard {
        text: String,
    },
    Emotion {
        emotion: String,
    },
    /// `wav` is in base 64, and `null` with no speech model.
    Sentence {
        text: String,
        wav: Option<String>,
    },
    /// The last. `null` when nothing was heard.
    Done {
        turn: Option<RobotTurn>,
    },
}
