//! Chat, in OpenAI's shape.

use bytes::Bytes;
use reqwest::header::CONTENT_TYPE;
use reqwest::{Body, Response};
use serde_json::{Value, json};
use works_wire::catalog::Provider;

use crate::{Endpoint, Failure, Result};

/// The client keeps a plain body until the reply, to send it again on a connection that was closing.
const KEPT_FOR_RETRIES: usize = 64 << 10;

struct Sending<Held> {
    json: Vec<u8>,
    _held: Held,
}

impl<Held> AsRef<[u8]> for Sending<Held> {
    fn as_ref(&self) -> &[u8] {
        &self.json
    }
}

impl Endpoint {
    /// Returns once the reply begins. Dropping that cancels the call.
    /// A large request is freed as soon as it is sent, and `held` with it, since the reply may be long in coming.
    pub async fn chat(&self, request: Value, held: impl Send + 'static) -> Result<Response> {
        let json = serde_json::to_vec(&request).map_err(Failure::unexpected)?;
        drop(request);
        let is_large = json.len() > KEPT_FOR_RETRIES;
        let body = Body::from(Bytes::from_owner(Sending { json, _held: held }));
        let body = if is_large { Body::wrap(body) } else { body };
        self.send(self.post("chat/completions").header(CONTENT_TYPE, "application/json").body(body)).await
    }

    /// The field that limits an answer's length.
    pub fn limit_field(&self) -> &'static str {
        if self.provider == Provider::OpenAi { "max_completion_tokens" } else { "max_tokens" }
    }

    /// One tiny request, streamed like a real one: some thinking models refuse anything else.
    pub async fn test_chat(&self, model: &str) -> Result<()> {
        let request = json!({ "model": model, "messages": [{ "role": "user", "content": "你好" }], self.limit_field(): 16, "stream": true });
        let body = self.bytes(self.post("chat/completions").json(&request)).await?;
        let body = String::from_utf8_lossy(&body);
        let events =
            body.lines().filter_map(|line| serde_json::from_str::<Value>(line.strip_prefix("data:")?).ok());
        match events.reduce(
            |kept, next| if kept["error"].is_null() && !next["error"].is_null() { next } else { kept },
        ) {
            Some(event) if event["error"].is_null() => Ok(()),
            Some(event) => Err(self.failure(200, &event.to_string())),
            None => Err(Failure::unexpected("no stream of events")),
        }
    }

    /// Free of charge, and so also the test of a key whose models are dear.
    pub async fn models(&self) -> Result<Vec<String>> {
        let reply = self.json(self.http.get(format!("{}/models", self.base_url))).await?;
        let listed = reply["data"].as_array().ok_or_else(|| Failure::unexpected("no list of models"))?;
        let mut models: Vec<_> =
            listed.iter().filter_map(|model| model["id"].as_str().map(str::to_owned)).collect();
        models.sort();
        models.dedup();
        Ok(models)
    }
}
