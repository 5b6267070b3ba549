//! Works Square as a feature reaches it: as the signed-in user, without ever holding a token.

use std::sync::Arc;

use futures::future::BoxFuture;
use works_wire::{Client, ClientError, Problem, ProblemCode};

use crate::{Error, ErrorCode, Result};

pub const PROXY_WANTS_LOGIN: &str = "代理需要登录。请在设置的“网络”里填写代理的用户名和密码。";

/// Whoever keeps the session.
pub trait Authority: Send + Sync {
    /// A client with a live access token, and not the one that `refused` has.
    fn client<'a>(&'a self, refused: Option<&'a Client>) -> BoxFuture<'a, Result<Client>>;

    /// Where the server is. `None` for the embedded one.
    fn address(&self) -> Option<&url::Url>;

    /// Hears after each call how it failed, or that it did not.
    fn report(&self, failure: Option<&Error>);

    /// Has the server asked again who the user is and what it offers them.
    fn doubt(&self);
}

#[derive(Clone)]
pub struct Works(pub Arc<dyn Authority>);

impl Works {
    /// `request` runs a second time only if the server refused its token, and so did nothing.
    pub async fn call<T, Reply: Future<Output = Result<T, ClientError>>>(
        &self,
        request: impl Fn(Client) -> Reply,
    ) -> Result<T> {
        let outcome = async {
            let client = self.0.client(None).await?;
            match request(client.clone()).await.map_err(explain) {
                Err(error) if error.code == ErrorCode::SignedOut => {
                    request(self.0.client(Some(&client)).await?).await.map_err(explain)
                }
                outcome => outcome,
            }
        };
        let outcome = outcome.await;
        self.0.report(outcome.as_ref().err());
        outcome
    }
}

pub fn refusal(problem: Problem) -> Error {
    let code = match problem.code {
        ProblemCode::InvalidInput => ErrorCode::InvalidInput,
        ProblemCode::WrongCredentials => ErrorCode::WrongCredentials,
        ProblemCode::Unauthenticated => ErrorCode::SignedOut,
        ProblemCode::Forbidden => ErrorCode::Forbidden,
        ProblemCode::NotFound => ErrorCode::NotFound,
        ProblemCode::Conflict => ErrorCode::Conflict,
        ProblemCode::Throttled => ErrorCode::Throttled,
        ProblemCode::OutOfPoints => ErrorCode::OutOfPoints,
        ProblemCode::OverQuota => ErrorCode::OverQuota,
        ProblemCode::VendorRefused => ErrorCode::Service,
        ProblemCode::Unavailable | ProblemCode::Internal => ErrorCode::Unavailable,
    };
    problem.detail.into_iter().fold(Error::new(code, problem.message), Error::detail)
}

pub fn explain(failure: ClientError) -> Error {
    match failure {
        ClientError::Refused(problem) => refusal(problem),
        ClientError::Transport(cause) => {
            // These two come from a proxy on the way.
            let (code, message) = match cause.status().map(|status| status.as_u16()) {
                Some(413) => (
                    ErrorCode::InvalidInput,
                    "内容太大，服务器前面的代理不接收。请让管理员调高它的上传限制。",
                ),
                Some(407) => (ErrorCode::Unreachable, PROXY_WANTS_LOGIN),
                _ => (ErrorCode::Unreachable, "连不上服务器。请检查网络和代理设置，或稍后重试。"),
            };
            Error::new(code, message).caused_by(&cause)
        }
    }
}
