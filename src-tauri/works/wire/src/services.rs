//! The vendors that a tenant pays, the models picked from them, and what that lets users do.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::catalog::{Provider, ThinkingLevel};

/// Set in the `type` of the gateway's own errors, whose message is for the user.
pub const GATEWAY_ERROR: &str = "works_square";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum Ability {
    Chat,
    Image,
    Video,
    Transcription,
    Speech,
}

impl Ability {
    pub const ALL: [Self; 5] = [Self::Chat, Self::Image, Self::Video, Self::Transcription, Self::Speech];

    pub fn title(self) -> &'static str {
        match self {
            Self::Chat => "对话",
            Self::Image => "图片生成",
            Self::Video => "视频生成",
            Self::Transcription => "语音识别",
            Self::Speech => "语音合成",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum KeyState {
    None,
    Saved,
    /// A key was saved but cannot be unsealed, and must be typed again.
    Lost,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Vendor {
    pub id: String,
    pub provider: Provider,
    pub name: String,
    pub base_url: String,
    pub key: KeyState,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct VendorDraft {
    pub provider: Provider,
    /// Empty for the preset's.
    #[serde(default)]
    pub name: String,
    /// Empty for the preset's.
    #[serde(default)]
    pub base_url: String,
    /// `null` keeps the saved key, and `""` is none.
    pub api_key: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct VendorPreset {
    pub provider: Provider,
    pub name: String,
    /// Empty when it must be typed.
    pub base_url: String,
    pub needs_key: bool,
    pub key_url: Option<String>,
    /// What it can be picked for.
    pub abilities: Vec<Ability>,
    /// The empty slots that adding it fills.
    pub fills: Vec<Ability>,
}

/// A model in a slot. A `null` field is worked out from the model and the slot.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct PickedModel {
    pub vendor_id: String,
    pub model: String,
    /// Points for the slot's unit.
    pub price: Option<f64>,
    /// Chat: points for 1,000 tokens of input.
    pub input_price: Option<f64>,
    pub images: Option<bool>,
    pub context_window: Option<u32>,
    pub web_search: Option<bool>,
    /// Speech.
    pub voice: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct SlotModel {
    pub picked: PickedModel,
    /// When a call last changed what is known of it, in seconds. `null` if it has never been called.
    pub checked_at: Option<i64>,
    /// Why it did not work then.
    pub problem: Option<String>,
    /// For chat.
    pub capabilities: Option<ModelCapabilities>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Slot {
    pub status: AbilityStatus,
    /// Users choose among the chat models. Of another slot's, the first is used.
    pub models: Vec<SlotModel>,
    /// What a price is for, in Chinese.
    pub unit: String,
    pub default_price: f64,
    pub default_input_price: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Services {
    pub vendors: Vec<Vendor>,
    /// One for each ability.
    pub slots: Vec<Slot>,
    pub presets: Vec<VendorPreset>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelTest {
    pub ability: Ability,
    pub model: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum AbilityState {
    Ready,
    Missing,
    /// Its last call failed for a reason that waiting does not cure.
    Failing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct AbilityStatus {
    pub ability: Ability,
    pub state: AbilityState,
    /// Unless it is ready: what is missing, and which key adds it.
    pub advice: Option<String>,
}

/// In the gateway's spelling, which is OpenAI's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct ModelCapabilities {
    pub images: bool,
    pub thinking_levels: Vec<ThinkingLevel>,
    pub web_search: bool,
    pub context_window: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct GatewayModel {
    pub id: String,
    /// The gateway passes this vendor's own request fields through.
    pub owned_by: Provider,
    pub model_capabilities: ModelCapabilities,
}

/// What the server can do for a user now.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, TS)]
pub struct Offer {
    pub abilities: Vec<AbilityStatus>,
    pub models: Vec<GatewayModel>,
}

/// It opens the gateway and nothing else, and ends with the session that it came from.
#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct GatewayToken {
    pub token: String,
    pub expires_in: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Transcript {
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Utterance {
    pub text: String,
    /// `null` for the slot's.
    pub voice: Option<String>,
}
