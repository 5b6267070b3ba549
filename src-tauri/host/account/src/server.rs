//! The server as this crate sees it, and its failures as the user should.

use futures::future::BoxFuture;
use makelore_kernel::{Error, ErrorCode, Result};
use url::Url;
use works_wire::auth::Login;
use works_wire::{ClientError, Problem, ProblemCode};

/// The Works Square that runs inside the app. Apart from its first account, all goes over HTTP.
pub trait LocalServer: Send + Sync {
    /// Starts it if it is not running.
    fn url(&self) -> BoxFuture<'_, Result<Url>>;

    fn create_first_administrator(&self, login: Login) -> BoxFuture<'_, Result<()>>;
}

pub fn refusal(problem: Problem) -> Error {
    let code = match problem.code {
        ProblemCode::InvalidInput => ErrorCode::InvalidInput,
        ProblemCode::WrongCredentials => ErrorCode::WrongCredentials,
        ProblemCode::Unauthenticated => ErrorCode::SignedOut,
        ProblemCode::NotFound => ErrorCode::NotFound,
        ProblemCode::Conflict => ErrorCode::Conflict,
        ProblemCode::Throttled => ErrorCode::Throttled,
        ProblemCode::Internal => ErrorCode::Unavailable,
    };
    Error::new(code, problem.message)
}

pub(crate) fn explain(failure: ClientError) -> Error {
    match failure {
        ClientError::Refused(problem) => refusal(problem),
        ClientError::Transport(cause) => Error::new(
            ErrorCode::Unreachable,
            "连不上 Works Square。请稍后重试；如果一直如此，请重新打开 Makelore。",
        )
        .caused_by(&cause),
    }
}
