use std::fmt::{self, Display};
use std::io;
use std::path::Path;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    Invalid,
    NotFound,
    Conflict,
    Storage,
    Damaged,
    NewerVersion,
}

/// `message` says in Chinese what happened and what to do next.
#[derive(Clone, Debug)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    pub detail: Option<String>,
}

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), detail: None }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Conflict, message)
    }

    /// Also for a secret card, so that asking tells nothing.
    pub fn no_card(id: &str) -> Self {
        Self::new(ErrorKind::NotFound, format!("找不到卡片“{id}”。请先搜索，确认它的 id。"))
    }

    pub fn io(action: &str, path: &Path, cause: &io::Error) -> Self {
        Self::new(ErrorKind::Storage, makelore_files::explain(action, path, cause)).detail(cause)
    }

    #[must_use]
    pub fn detail(self, detail: impl Display) -> Self {
        Self { detail: Some(detail.to_string()), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.message)?;
        self.detail.iter().try_for_each(|detail| write!(out, "\n详情：{detail}"))
    }
}

impl std::error::Error for Error {}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        use rusqlite::ErrorCode::{CannotOpen, DatabaseBusy, DiskFull, ReadOnly, SystemIoFailure};
        let error = match cause.sqlite_error_code() {
            Some(CannotOpen | DatabaseBusy | DiskFull | ReadOnly | SystemIoFailure) => Self::new(
                ErrorKind::Storage,
                "无法读写 .pmem/.local 里的索引或日志。请确认磁盘还有空间、文件夹可以写入，然后重试。",
            ),
            _ => Self::new(
                ErrorKind::Damaged,
                "记忆的索引已损坏，卡片不受影响。请重建索引（makelore-memory rebuild --full）。",
            ),
        };
        error.detail(cause)
    }
}
