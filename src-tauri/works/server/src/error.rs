use std::fmt::{self, Display};

use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Path, Query, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use serde::de::DeserializeOwned;
use works_wire::{Flaw, Problem, ProblemCode};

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
        Self::internal(cause)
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

/// A JSON request body. Unlike axum's own, it refuses with a [`Problem`].
pub(crate) struct Body<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequest<S> for Body<T> {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self, Error> {
        match axum::Json::from_request(request, state).await {
            Ok(axum::Json(body)) => Ok(Self(body)),
            Err(refusal) if refusal.status() == StatusCode::PAYLOAD_TOO_LARGE => Err(too_large()),
            Err(_) => Err(Error::invalid("请求的内容不是所需的 JSON。请对照 /api/openapi.json 检查后重试。")),
        }
    }
}

/// A file as a request's body, within its route's limit.
pub(crate) struct Upload(pub Bytes);

impl<S: Send + Sync> FromRequest<S> for Upload {
    type Rejection = Error;

    async fn from_request(request: Request, state: &S) -> Result<Self, Error> {
        Bytes::from_request(request, state).await.map(Self).map_err(|_| too_large())
    }
}

fn too_large() -> Error {
    Error::invalid("请求的内容太大了。请减少内容后重试。")
}

/// Parameters in the path. Like [`Body`], it refuses with a [`Problem`].
pub(crate) struct InPath<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for InPath<T> {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, state: &S) -> Result<Self, Error> {
        let parsed = Path::from_request_parts(request, state).await.map(|Path(value)| value);
        from_address(request, parsed.ok()).map(Self)
    }
}

/// Parameters in the query.
pub(crate) struct InQuery<T>(pub T);

impl<T: DeserializeOwned, S: Send + Sync> FromRequestParts<S> for InQuery<T> {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Error> {
        from_address(request, Query::try_from_uri(&request.uri).ok().map(|Query(value)| value)).map(Self)
    }
}

fn from_address<T>(request: &Parts, parsed: Option<T>) -> Result<T, Error> {
    // PostgreSQL refuses a NUL in text.
    let parsed = parsed.filter(|_| !request.uri.to_string().contains("%00"));
    parsed.ok_or_else(|| Error::invalid("地址里的参数不对。请对照 /api/openapi.json 检查后重试。"))
}
