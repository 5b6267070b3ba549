//! Signing in. What holds a password or a token has no `Debug`, so that it cannot reach a log.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;

use crate::profile::Profile;
use crate::services::Offer;

/// A session ends when its user has touched nothing for this long.
pub const IDLE_SECONDS: u32 = 7 * 24 * 60 * 60;

/// Names are not told apart by case or width.
pub fn name_key(username: &str) -> String {
    username.nfkc().collect::<String>().trim().to_lowercase()
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
pub struct Login {
    pub username: String,
    pub password: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Tokens {
    /// Sent as `Authorization: Bearer`.
    pub access_token: String,
    /// Seconds until the access token expires.
    pub expires_in: u32,
    /// Works once. A second use ends the session, since one of the two users is a thief.
    pub refresh_token: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Refresh {
    pub refresh_token: String,
    /// Random. Repeat it when a reply was lost, and the repeat does not count as a second use.
    pub operation_id: String,
    /// How long ago the user last touched the app. The session slides from then, not from now.
    #[serde(default)]
    pub idle_seconds: u32,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Logout {
    pub refresh_token: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
pub struct CodeRequest {
    pub phone: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct CodeSent {
    /// Seconds until another code may be asked for.
    pub resend_in: u32,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
pub struct CodeLogin {
    pub phone: String,
    pub code: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
pub struct PasswordChange {
    pub current: String,
    pub password: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
pub struct Password {
    pub password: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Recover {
    pub recovery_code: String,
    pub password: String,
}

#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
pub struct Ticket {
    pub ticket: String,
}

/// A code that sets an administrator's password, once. It is never shown again.
#[derive(Clone, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Recovery {
    pub username: String,
    pub recovery_code: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum Role {
    Admin,
    Teacher,
    Student,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub struct Me {
    pub id: String,
    pub username: String,
    pub tenant_id: String,
    #[serde(default)]
    pub department_id: Option<String>,
    pub role: Role,
    /// `server.manage`, `tenant.manage` and `class.manage`.
    #[serde(default)]
    pub permissions: Vec<String>,
    #[serde(default)]
    pub modules: Modules,
    #[serde(default)]
    pub profile: Profile,
    #[serde(default)]
    pub offer: Offer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema, TS)]
#[serde(rename_all = "camelCase")]
pub enum Module {
    Code,
    Canvas,
    Robot,
    Learning,
}

impl Module {
    pub const ALL: [Self; 4] = [Self::Code, Self::Canvas, Self::Robot, Self::Learning];

    /// What users call it.
    pub fn title(self) -> &'static str {
        match self {
            Self::Code => "AI 编程",
            Self::Canvas => "AI 绘画",
            Self::Robot => "AI 机器",
            Self::Learning => "AI 学习",
        }
    }

    pub fn closed_message(self) -> String {
        format!("管理员没有为你开通 {}。如有需要，请联系管理员。", self.title())
    }
}

/// Which modules a user may open. One that a server does not mention is open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, TS)]
#[serde(default)]
pub struct Modules {
    pub code: bool,
    pub canvas: bool,
    pub robot: bool,
    pub learning: bool,
}

impl Modules {
    pub fn from_fn(is_open: impl Fn(Module) -> bool) -> Self {
        let [code, canvas, robot, learning] = Module::ALL.map(is_open);
        Self { code, canvas, robot, learning }
    }

    pub fn is_open(self, module: Module) -> bool {
        match module {
            Module::Code => self.code,
            Module::Canvas => self.canvas,
            Module::Robot => self.robot,
            Module::Learning => self.learning,
        }
    }
}

impl Default for Modules {
    fn default() -> Self {
        Self { code: true, canvas: true, robot: true, learning: true }
    }
}
