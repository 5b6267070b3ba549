use std::fmt::{self, Display};
use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use works_wire::Flaw;

use crate::secret::redact;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for code to branch on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ErrorCode {
    InvalidInput,
    NotFound,
    Conflict,
    SignedOut,
    WrongCredentials,
    Forbidden,
    Throttled,
    Unreachable,
    Unavailable,
    Storage,
    Damaged,
    NewerVersion,
    VaultLocked,
    ProjectMissing,
    ModelNotSet,
    ModelKey,
    ModelBalance,
    ModelAddress,
    ModelUnknown,
    ModelBusy,
    ModelFailed,
    OutOfPoints,
    OverQuota,
    /// The server, or its vendor, cannot serve this.
    Service,
    ContextFull,
    AgentServer,
    Stuck,
    /// No Chrome, Edge or Chromium is installed.
    NoBrowser,
    /// No Wi-Fi adapter that we can drive.
    NoWifi,
    Cancelled,
    Internal,
}

/// `message` says in Chinese what happened and what to do next. `detail` is technical, and holds no secret.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "HostError")]
pub struct Error {
    pub code: ErrorCode,
    pub message: String,
    pub detail: Option<String>,
}

/// A provider may answer with a whole web page.
const DETAIL_CHARS: usize = 2000;

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), detail: None }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::InvalidInput, message)
    }

    /// A fault of ours, which the user cannot mend.
    pub fn internal(detail: impl Display) -> Self {
        Self::new(ErrorCode::Internal, "出了点意外，请重试。如果反复出现，请重新打开 Makelore。")
            .detail(detail)
    }

    pub fn cancelled() -> Self {
        Self::new(ErrorCode::Cancelled, "操作已取消。")
    }

    pub fn signed_out() -> Self {
        Self::new(ErrorCode::SignedOut, "还没有登录，或登录已经过期。请重新登录。")
    }

    /// `action` is a Chinese verb such as 读取.
    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        Self::new(ErrorCode::Storage, makelore_files::explain(action, path, cause)).detail(cause)
    }

    /// `what` was written by a later release, and is left as it is.
    pub fn newer_version(what: impl Display, found: u32, supported: u32) -> Self {
        let message = format!(
            "“{what}”来自更新版本的 Makelore（格式版本 {found}，当前支持到 {supported}）。请升级 Makelore 后再打开；文件没有被改动。"
        );
        Self::new(ErrorCode::NewerVersion, message)
    }

    #[must_use]
    pub fn detail(mut self, detail: impl Display) -> Self {
        self.detail = Some(redact(&detail.to_string()).chars().take(DETAIL_CHARS).collect());
        self
    }

    /// Takes the whole chain of causes as the detail: the useful one is often the last.
    #[must_use]
    pub fn caused_by(self, cause: &dyn std::error::Error) -> Self {
        let causes = std::iter::successors(Some(cause), |cause| cause.source());
        self.detail(causes.map(ToString::to_string).collect::<Vec<_>>().join(": "))
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.detail {
            Some(detail) => write!(out, "{}\n详情：{detail}", self.message),
            None => out.write_str(&self.message),
        }
    }
}

impl std::error::Error for Error {}

impl From<Flaw> for Error {
    fn from(Flaw(message): Flaw) -> Self {
        Self::invalid(message)
    }
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::{DatabaseCorrupt, NotADatabase};
        let error = match cause.sqlite_error_code() {
            Some(DatabaseCorrupt | NotADatabase) => Self::new(
                ErrorCode::Damaged,
                "本机的账号数据已损坏，Makelore 没有改动它。请从备份恢复，或把详情发给管理员。",
            ),
            _ => Self::new(ErrorCode::Storage, "无法读写本机的账号数据。请确认磁盘还有空间，然后重试。"),
        };
        error.detail(cause)
    }
}
