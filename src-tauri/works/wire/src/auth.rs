//! Signing in. What holds a password or a token has no `Debug`, so that it cannot reach a log.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

#[derive(Clone, Serialize, Deserialize, ToSchema)]
pub struct Login {
    pub username: String,
    pub password: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tokens {
    /// Sent as `Authorization: Bearer`.
    pub access_token: String,
    /// Seconds until the access token expires.
    pub expires_in: u32,
    /// Works once. A second use ends the session, since one of the two users is a thief.
    pub refresh_token: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Refresh {
    pub refresh_token: String,
    /// Random. Repeat it when a reply was lost, and the repeat does not count as a second use.
    pub operation_id: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Logout {
    pub refresh_token: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Admin,
    Teacher,
    Student,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Me {
    pub id: String,
    pub username: String,
    pub tenant_id: String,
    pub role: Role,
    #[serde(default)]
    pub modules: Modules,
}

/// Which modules a user may open. One that a server does not mention is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default)]
pub struct Modules {
    pub code: bool,
    pub canvas: bool,
    pub robot: bool,
    pub learning: bool,
}

impl Default for Modules {
    fn default() -> Self {
        Self { code: true, canvas: true, robot: true, learning: true }
    }
}
