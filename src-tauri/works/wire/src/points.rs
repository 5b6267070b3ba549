//! Points (设计点): what chat, generation and speech cost.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::services::Ability;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum Period {
    Day,
    Week,
    Month,
    /// Allowances never start afresh.
    Total,
}

/// One user's points in this period. What is reserved for a call under way counts as used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Balance {
    pub period: Period,
    pub used: f64,
    /// `null` is no cap.
    pub allowance: Option<f64>,
    /// The less of what is left to the user and to their class. `null` is no cap.
    pub remaining: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct DayUsage {
    /// `YYYY-MM-DD`, by the server's time zone.
    pub date: String,
    pub ability: Ability,
    pub points: f64,
    pub calls: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct PersonUsage {
    pub user_id: String,
    pub name: String,
    pub points: f64,
    pub calls: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Usage {
    /// Every day that was asked for, oldest first.
    pub dates: Vec<String>,
    /// Only those with any use.
    pub days: Vec<DayUsage>,
    /// The 100 who used most.
    pub people: Vec<PersonUsage>,
}
