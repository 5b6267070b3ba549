//! Adapters for the paid services that Works Square calls. Each takes its HTTP client and the time
//! from the caller, and turns the vendor's failures into a [`Failure`].

mod chat;
mod failure;
pub mod media;
pub mod sms;
mod speech;

use std::time::Duration;

use reqwest::{RequestBuilder, Response};
use serde_json::Value;
use works_wire::catalog::Provider;

pub use failure::{Failure, Reason};
pub use speech::{Recording, Speech, wav};

type Result<T> = std::result::Result<T, Failure>;

/// A local server may load its model first.
pub const PATIENCE: Duration = Duration::from_secs(90);
/// Ten minutes of speech.
const LARGEST_REPLY: usize = 32 << 20;
const LARGEST_REFUSAL: usize = 1 << 20;

/// A reply may be endless.
async fn read_at_most(most: usize, mut response: Response) -> Result<Vec<u8>> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > most {
            return Err(Failure { reason: Reason::Failed, detail: format!("a reply of over {most} bytes") });
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// One account with a vendor of models.
pub struct Endpoint {
    pub http: reqwest::Client,
    pub provider: Provider,
    /// Of its OpenAI-shaped routes, with no slash at the end.
    pub base_url: String,
    pub key: Option<String>,
}

impl Endpoint {
    /// What a reply, or an error inside a stream, says went wrong.
    pub fn failure(&self, status: u16, body: &str) -> Failure {
        // Some vendors quote the key that they refuse.
        let body = self
            .key
            .iter()
            .filter(|key| key.len() >= 6)
            .fold(body.to_owned(), |body, key| body.replace(key, "***"));
        let failure = Failure::of_reply(status, &body);
        // OpenAI's code for no money is DashScope's for too many tokens in a minute.
        let is_throttled = self.provider == Provider::DashScope && status == 429;
        if is_throttled { Failure { reason: Reason::RateLimit, ..failure } } else { failure }
    }

    /// Of DashScope's own routes.
    fn dashscope_base(&self) -> String {
        self.base_url.replace("/compatible-mode/", "/api/")
    }

    fn post(&self, route: &str) -> RequestBuilder {
        self.http.post(format!("{}/{route}", self.base_url))
    }

    async fn send(&self, request: RequestBuilder) -> Result<Response> {
        let response = self.key.iter().fold(request, RequestBuilder::bearer_auth).send().await?;
        match response.status() {
            status if status.is_success() => Ok(response),
            status => Err(self.failure(
                status.as_u16(),
                &String::from_utf8_lossy(&read_at_most(LARGEST_REFUSAL, response).await?),
            )),
        }
    }

    async fn bytes(&self, request: RequestBuilder) -> Result<Vec<u8>> {
        read_at_most(LARGEST_REPLY, self.send(request.timeout(PATIENCE)).await?).await
    }

    async fn json(&self, request: RequestBuilder) -> Result<Value> {
        let body = self.bytes(request).await?;
        let reply: Value = serde_json::from_slice(&body).map_err(Failure::unexpected)?;
        // whisper.cpp, among others, fails with status 200.
        if reply["error"].is_null() { Ok(reply) } else { Err(self.failure(200, &reply.to_string())) }
    }
}
