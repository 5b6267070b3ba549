//! What a user says about themselves, and the questions and answers that their app reports.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

/// The most that one profile PUT may weigh.
pub const LARGEST_UPDATE: usize = 8 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum Gender {
    Male,
    Female,
    #[serde(other)]
    Other,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[ts(rename = "ProfileDetails")]
pub struct Details {
    pub name: String,
    pub age: Option<u32>,
    pub gender: Option<Gender>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
pub struct Profile {
    #[serde(flatten)]
    pub details: Details,
    /// A hash of the picture at `/api/profile/avatar`.
    pub avatar: Option<String>,
    /// Whether the user has saved the details, rather than only been given a name.
    pub confirmed: bool,
}

/// What is left out stays as it is, so reporting a conversation cannot undo an edit made elsewhere.
#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema, TS)]
#[serde(default)]
pub struct ProfileUpdate {
    pub details: Option<Details>,
    pub observations: Vec<Observation>,
}

/// All the questions and answers of one conversation so far. It replaces the one before.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Observation {
    pub conversation_id: String,
    pub project_name: String,
    pub title: String,
    pub messages: Vec<ObservedMessage>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct ObservedMessage {
    pub from_user: bool,
    /// Natural language only.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct ObservationSummary {
    pub user_id: String,
    #[serde(default)]
    pub user_name: String,
    pub conversation_id: String,
    pub project_name: String,
    pub title: String,
    pub questions: u32,
    /// Seconds since the Unix epoch.
    pub updated_at: i64,
}
