use std::fmt::{self, Display};

use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use works_wire::{Problem, ProblemCode};

#[derive(Debug)]
pub struct Error(pub Problem);

impl Error {
    pub(crate) fn new(code: ProblemCode, message: impl Into<String>) -> Self {
        Self(Problem { code, message: message.into() })
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ProblemCode::InvalidInput, message)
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

impl From<sqlx::Error> for Error {
    fn from(cause: sqlx::Error) -> Self {
        Self::internal(cause)
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status = match self.0.code {
            ProblemCode::InvalidInput => StatusCode::BAD_REQUEST,
            ProblemCode::WrongCredentials | ProblemCode::Unauthenticated => StatusCode::UNAUTHORIZED,
            ProblemCode::NotFound => StatusCode::NOT_FOUND,
            ProblemCode::Conflict => StatusCode::CONFLICT,
            ProblemCode::Throttled => StatusCode::TOO_MANY_REQUESTS,
            ProblemCode::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, axum::Json(self.0)).into_response()
    }
}

/// A JSON request body. Unlike axum's own, it refuses with a [`Problem`].
pub(crate) struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self, Error> {
        match axum::Json::from_request(request, state).await {
            Ok(axum::Json(body)) => Ok(Self(body)),
            Err(_) => Err(Error::invalid("请求的内容不是所需的 JSON。请对照 /api/openapi.json 检查后重试。")),
        }
    }
}
