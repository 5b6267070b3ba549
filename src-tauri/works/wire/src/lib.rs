//! The HTTP contract of Works Square, and its typed client. The server and the host both build on
//! these types, so they cannot disagree. Fields are only ever added, with a default.

pub mod auth;
pub mod canvas;
pub mod catalog;
mod client;
pub mod learning;
pub mod museum;
pub mod people;
pub mod plugins;
pub mod points;
pub mod profile;
pub mod robot;
pub mod saved;
pub mod services;
pub mod updates;
pub mod works;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

pub use client::{Client, ClientError, within};

/// The body of every failed request.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS, thiserror::Error)]
#[error("{message}")]
pub struct Problem {
    pub code: ProblemCode,
    /// In Chinese: what happened, and what to do next.
    pub message: String,
    /// Technical, where the caller can use it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub detail: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum ProblemCode {
    InvalidInput,
    WrongCredentials,
    /// The token is missing, unknown or expired.
    Unauthenticated,
    /// The caller is known, and may not do this.
    Forbidden,
    NotFound,
    Conflict,
    Throttled,
    OutOfPoints,
    OverQuota,
    /// The server's vendor will not serve it until an administrator acts.
    VendorRefused,
    /// A service that the server needs is not set up, or has failed.
    Unavailable,
    /// Also what a client makes of a code that is newer than itself.
    #[serde(other)]
    Internal,
}

/// In Chinese: what is wrong with a plugin's or a work's files, and what to do next. The server and the host
/// find the same ones, and each makes an invalid input of it.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Flaw(pub String);

/// What anyone may know about a server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct ServerInfo {
    /// Random, and the same wherever the server moves.
    pub id: String,
    pub version: String,
    pub has_administrator: bool,
    /// Whether it can send login codes.
    #[serde(default)]
    pub sms: bool,
    /// The largest ZIP that Learning takes.
    #[serde(default)]
    pub learning_upload_mb: u64,
}

/// Part of a list.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The `cursor` that gives the next part, if there is one.
    pub next: Option<String>,
}
