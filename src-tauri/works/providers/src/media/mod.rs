//! Images and video. No vendor takes an idempotency key, so a failed order says whether it may have
//! been taken all the same. Each order is for exactly one work: Ark has no `n`, and Wan bills four by default.

mod ark;
mod dashscope;
mod openai;

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::RequestBuilder;
use serde_json::Value;
use works_wire::canvas::Medium;
use works_wire::catalog::Provider;

use crate::{Endpoint, Failure, Reason, Result};

/// A school's own GPU may take minutes over one picture.
const DRAWING: Duration = Duration::from_secs(15 * 60);
/// A reply may hold the picture, in base 64.
const LARGEST_DRAWING: usize = 64 << 20;

pub struct Order<'a> {
    pub medium: Medium,
    pub model: &'a str,
    pub prompt: &'a str,
    /// Such as `(16, 9)`.
    pub aspect: (u32, u32),
    pub seconds: u32,
    /// A JPEG: an image's reference, or a video's first frame.
    pub picture: Option<&'a [u8]>,
}

#[derive(Debug, PartialEq)]
pub enum Progress {
    /// With the vendor's id for the task.
    Queued(String),
    Running(String),
    /// It lasts a day.
    At(String),
    Bytes(Vec<u8>),
    Cancelled,
}

pub struct OrderFailure {
    pub failure: Failure,
    /// If so, sending it again may be billed twice.
    pub may_be_taken: bool,
    /// It was turned away at the door, and can be sent again.
    pub is_throttled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    DashScope,
    Ark,
    OpenAi,
}

impl Shape {
    pub fn of(provider: Provider, medium: Medium, model: &str) -> Option<Self> {
        match (provider, medium) {
            (Provider::DashScope, _) => Some(Self::DashScope),
            (Provider::Ark, _) => Some(Self::Ark),
            (Provider::Custom, _) if model.starts_with("doubao-") => Some(Self::Ark),
            (_, Medium::Image) => Some(Self::OpenAi),
            (_, Medium::Video) => None,
        }
    }

    pub fn suits(self, model: &str, has_picture: bool) -> bool {
        self != Self::DashScope || dashscope::suits(model, has_picture)
    }

    /// The length nearest to `wanted` that the model makes.
    pub fn video_seconds(self, model: &str, wanted: u32) -> u32 {
        match self {
            Self::Ark => wanted.max(4),
            Self::DashScope => dashscope::video_seconds(model, wanted),
            Self::OpenAi => wanted,
        }
    }

    pub fn format(self, medium: Medium) -> &'static str {
        match (medium, self) {
            (Medium::Video, _) => "MP4",
            (Medium::Image, Self::Ark) => "JPEG",
            (Medium::Image, Self::DashScope | Self::OpenAi) => "PNG",
        }
    }
}

impl Order<'_> {
    /// About as many pixels as a square of `side`, in multiples of `step`.
    fn size(&self, side: u32, step: u32) -> (u32, u32) {
        let stretch = (f64::from(self.aspect.0) / f64::from(self.aspect.1)).sqrt();
        let rounded = |length: f64| (length / f64::from(step)).round() as u32 * step;
        (rounded(f64::from(side) * stretch), rounded(f64::from(side) / stretch))
    }

    fn ratio(&self) -> String {
        format!("{}:{}", self.aspect.0, self.aspect.1)
    }

    fn picture_url(&self) -> Option<String> {
        self.picture.map(|jpeg| format!("data:image/jpeg;base64,{}", BASE64_STANDARD.encode(jpeg)))
    }
}

impl Endpoint {
    pub async fn order(
        &self,
        shape: Shape,
        order: &Order<'_>,
    ) -> std::result::Result<Progress, OrderFailure> {
        let certain = |failure| OrderFailure { failure, may_be_taken: false, is_throttled: false };
        let request = match shape {
            Shape::DashScope => dashscope::request(self, order),
            Shape::Ark => ark::request(self, order),
            Shape::OpenAi => openai::request(self, order).map_err(certain)?,
        };
        let reply = self.send_once(request).await?;
        let progress = match shape {
            Shape::DashScope => dashscope::progress(self, &reply),
            Shape::Ark if order.medium == Medium::Video => ark::progress(self, &reply),
            Shape::Ark | Shape::OpenAi => openai::image(self, &reply),
        };
        progress.map_err(certain)
    }

    async fn send_once(&self, request: RequestBuilder) -> std::result::Result<Value, OrderFailure> {
        let broken = |cause: reqwest::Error| OrderFailure {
            may_be_taken: !cause.is_connect() && !cause.is_builder(),
            is_throttled: false,
            failure: cause.into(),
        };
        let response = self
            .key
            .iter()
            .fold(request, RequestBuilder::bearer_auth)
            .timeout(DRAWING)
            .send()
            .await
            .map_err(broken)?;
        let cut = |failure| OrderFailure { failure, may_be_taken: true, is_throttled: false };
        let (status, body) =
            (response.status(), crate::read_at_most(LARGEST_DRAWING, response).await.map_err(cut)?);
        match serde_json::from_slice::<Value>(&body) {
            Ok(reply) if status.is_success() && reply["error"].is_null() => Ok(reply),
            Err(cause) if status.is_success() => Err(OrderFailure {
                failure: no_result(&cause.to_string().into()),
                may_be_taken: true,
                is_throttled: false,
            }),
            // A gateway that gave up waiting does not know what became of it.
            _ => {
                let failure = self.failure(status.as_u16(), &String::from_utf8_lossy(&body));
                let is_throttled = status == 429 && failure.reason == Reason::RateLimit;
                Err(OrderFailure {
                    failure,
                    may_be_taken: matches!(status.as_u16(), 502 | 504..),
                    is_throttled,
                })
            }
        }
    }

    /// The outer failure is of the asking, which may be repeated. The inner one is the task's own, and final.
    pub async fn follow(&self, shape: Shape, task: &str) -> Result<Result<Progress>> {
        let url =
            if shape == Shape::Ark { ark::task_url(self, task) } else { dashscope::task_url(self, task) };
        // Not `json`: Ark reports a failed task in `error`.
        let body = self.bytes(self.http.get(url)).await?;
        let reply: Value = serde_json::from_slice(&body).map_err(Failure::unexpected)?;
        if !reply["status"].is_string() && !reply["output"]["task_status"].is_string() {
            return Err(no_result(&reply));
        }
        Ok(if shape == Shape::Ark { ark::progress(self, &reply) } else { dashscope::progress(self, &reply) })
    }

    /// Only for a task that was just seen queued: of a finished one, Ark would delete the result.
    pub async fn withdraw(&self, shape: Shape, task: &str) -> Result<()> {
        let request = match shape {
            Shape::Ark => self.http.delete(ark::task_url(self, task)),
            Shape::DashScope | Shape::OpenAi => {
                self.http.post(format!("{}/cancel", dashscope::task_url(self, task)))
            }
        };
        self.send(request.timeout(crate::PATIENCE)).await.map(drop)
    }

    /// Of a task that ended with nothing. The request was well-formed, so little is the asker's fault.
    fn task_failure(&self, said: &Value) -> Failure {
        self.failure(200, &said.to_string())
    }
}

fn no_result(reply: &Value) -> Failure {
    Failure {
        reason: Reason::Failed,
        detail: format!("no result: {}", reply.to_string().chars().take(500).collect::<String>()),
    }
}

#[cfg(test)]
mod tests;
