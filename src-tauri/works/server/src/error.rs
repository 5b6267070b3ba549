use std::fmt::{self, Display};

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use works_wire::{Flaw, Problem, ProblemCode};

use crate::database;

#[derive(Debug)]
pub struct Error(pub Problem);

impl Error {
    pub(crate) fn new(code: ProblemCode, message: impl Into<String>) -> Self {
        Self(Problem { code, message: message.into(), detail: None })
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ProblemCode::InvalidInput, message)
    }

    pub(crate) fn conflict(message: impl Into<String>) -> Self {
        Self::new(ProblemCode::Conflict, message)
    }

    /// Also for what is not the caller's to see.
    pub(crate) fn not_found(what: &str) -> Self {
        Self::new(ProblemCode::NotFound, format!("找不到这个{what}，它可能已被删除。请刷新后重试。"))
    }

    pub(crate) fn detail(self, detail: String) -> Self {
        Self(Problem { detail: Some(detail), ..self.0 })
    }

    pub(crate) fn forbidden(message: impl Into<String>) -> Self {
        Self::new(ProblemCode::Forbidden, message)
    }

    /// A conflict if the database refused a second of something unique.
    pub(crate) fn if_duplicate(cause: sqlx::Error, message: impl Into<String>) -> Self {
        match cause.as_database_error() {
            Some(refusal) if refusal.is_unique_violation() => Self::new(ProblemCode::Conflict, message),
            _ => cause.into(),
        }
    }

    /// Whether the fault is the server's own, and the same request may yet succeed.
    pub(crate) fn may_pass(&self) -> bool {
        matches!(self.0.code, ProblemCode::Internal | ProblemCode::Unavailable)
    }

    /// The cause goes to the log, not to the client.
    pub(crate) fn internal(cause: impl Display) -> Self {
        tracing::error!(%cause, "request failed");
        Self::new(ProblemCode::Internal, "服务器出了问题，请稍后重试。如果一直如此，请联系管理员查看日志。")
    }
}

impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for Error {}

impl From<Flaw> for Error {
    fn from(Flaw(message): Flaw) -> Self {
        Self::invalid(message)
    }
}

impl From<sqlx::Error> for Error {
    fn from(cause: sqlx::Error) -> Self {
        let away = "服务器暂时连不上数据库。请稍后重试；如果一直如此，请联系管理员。";
        let message = match database::Trouble::of(&cause) {
            None => return Self::internal(cause),
            Some(database::Trouble::Unstorable) => {
                return Self::invalid("内容里有不能保存的字符，或者某一项太长、太大。请修改后重试。");
            }
            Some(database::Trouble::Away) => away,
            Some(database::Trouble::Busy) => "服务器现在太忙了。请稍后重试。",
            Some(database::Trouble::Unwritable) => {
                "服务器的磁盘满了或者不能写入，这次没有保存。请联系管理员腾出空间，然后重试。"
            }
        };
        tracing::error!(%cause, "the database failed");
        Self::new(ProblemCode::Unavailable, message)
    }
}

impl Error {
    pub(crate) fn status(&self) -> StatusCode {
        match self.0.code {
            ProblemCode::InvalidInput => StatusCode::BAD_REQUEST,
            ProblemCode::WrongCredentials | ProblemCode::Unauthenticated => StatusCode::UNAUTHORIZED,
            ProblemCode::Forbidden => StatusCode::FORBIDDEN,
            ProblemCode::NotFound => StatusCode::NOT_FOUND,
            ProblemCode::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
            ProblemCode::Conflict => StatusCode::CONFLICT,
            ProblemCode::OutOfPoints => StatusCode::PAYMENT_REQUIRED,
            ProblemCode::OverQuota => StatusCode::PAYLOAD_TOO_LARGE,
            ProblemCode::VendorRefused => StatusCode::FAILED_DEPENDENCY,
            ProblemCode::Throttled => StatusCode::TOO_MANY_REQUESTS,
            ProblemCode::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        (self.status(), axum::Json(self.0)).into_response()
    }
}
