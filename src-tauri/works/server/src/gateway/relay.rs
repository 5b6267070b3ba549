//! One call through the gateway. It is a task of its own, so that it is settled however the client leaves.

use std::convert::Infallible;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde_json::{Map, Value, json};
use tokio::sync::{mpsc, oneshot};
use works_providers::{Endpoint, Failure, Reason};

use works_wire::services::Ability;
use works_wire::{Problem, ProblemCode};

use super::in_both_shapes;
use super::meter::Meter;
use super::reply::{Fault, Reply, Taken};
use crate::auth::Caller;
use crate::bodies::Room;
use crate::points::{self, Wish};
use crate::services::{self, Service};
use crate::{Error, Result, Server};

const LONGEST_CALL: Duration = Duration::from_secs(30 * 60);
/// Thinking may take minutes before its first word.
const LONGEST_SILENCE: Duration = Duration::from_secs(5 * 60);
const USUAL_ANSWER: i64 = 8192;
const LONGEST_ANSWER: i64 = 128_000;
/// Even with no allowance to protect, an endless answer must end.
const LONGEST_THOUGHT: i64 = 64_000;
/// With room for less, an answer is cut before it has said anything.
const SHORTEST_ANSWER: i64 = 256;
const LIMIT_FIELDS: [&str; 2] = ["max_tokens", "max_completion_tokens"];

pub async fn start(
    server: Server,
    caller: Caller,
    request: Map<String, Value>,
    room: Room,
) -> Result<Response> {
    let model = request
        .get("model")
        .and_then(Value::as_str)
        .filter(|_| request.get("messages").is_some_and(Value::is_array));
    let model = model
        .ok_or_else(|| Error::invalid("请求里缺少 model 或 messages。请对照 OpenAI 的接口说明补上。"))?;
    let service = services::find(&server, &caller.me.tenant_id, Ability::Chat, Some(model)).await?;
    let (endpoint, meter) = (service.endpoint(&server).await?, Meter::of(&request));
    let is_stream = request.get("stream") == Some(&Value::Bool(true));
    // Bounded, so that a slow client slows the vendor instead of filling our memory.
    let ((head, began), (body, mut chunks)) = (oneshot::channel(), mpsc::channel(16));
    let call = Call {
        server: server.clone(),
        service,
        endpoint,
        reply: Reply::new(meter, is_stream),
        is_stream,
        head: Some(head),
        body,
    };
    server.tasks.spawn(call.run(caller, request, room));

    began.await.map_err(Error::internal)??;
    let content_type = if is_stream { "text/event-stream" } else { "application/json" };
    // The last keeps nginx from holding events back.
    let headers = [
        (header::CONTENT_TYPE.as_str(), content_type),
        (header::CACHE_CONTROL.as_str(), "no-store"),
        ("x-accel-buffering", "no"),
    ];
    let chunks = futures::stream::poll_fn(move |context| {
        chunks.poll_recv(context).map(|chunk| chunk.map(Ok::<Bytes, Infallible>))
    });
    Ok((headers, Body::from_stream(chunks)).into_response())
}

struct Call {
    server: Server,
    service: Service,
    endpoint: Endpoint,
    reply: Reply,
    is_stream: bool,
    /// Until the first bytes go out, a failure can still have its own status.
    head: Option<oneshot::Sender<Result<()>>>,
    body: mpsc::Sender<Bytes>,
}

enum Ending {
    /// With the last bytes, which wait for the ledger: whoever has them finds their balance right.
    Complete(Vec<u8>),
    ClientLeft,
    Failed(Failure),
    Stopping,
}

impl Call {
    async fn run(mut self, caller: Caller, mut request: Map<String, Value>, room: Room) {
        let (server, client) = (self.server.clone(), self.body.clone());
        let _open = server.metrics.stream_opened();
        let asked = LIMIT_FIELDS
            .iter()
            .find_map(|field| request.get(*field)?.as_i64())
            .unwrap_or(USUAL_ANSWER)
            .clamp(1, LONGEST_ANSWER);
        let input = self.service.input_cost(self.reply.meter.estimated_input);
        let [least, most] =
            [asked.min(SHORTEST_ANSWER), asked].map(|tokens| input.saturating_add(self.service.cost(tokens)));

        let wish = Wish { ability: Ability::Chat, model: &self.service.picked.model, least, most };
        let reservation = match points::reserve(&server, &caller, wish).await {
            Ok(reservation) => reservation,
            Err(error) => return self.fail(error).await,
        };
        let affordable = if reservation.amount < most {
            (i128::from(asked) * i128::from(reservation.amount - input) / i128::from(most - input)) as i64
        } else {
            asked
        };
        self.restrict(&mut request, affordable.max(1));

        // Some models think on past any limit. Twice, since the estimate errs high.
        let most_output = if reservation.is_capped {
            affordable.max(SHORTEST_ANSWER) * 2
        } else {
            asked * 2 + LONGEST_THOUGHT
        };

        let ending = tokio::select! {
            biased;
            () = client.closed() => Ending::ClientLeft,
            () = server.stopping.cancelled() => Ending::Stopping,
            carried = tokio::time::timeout(LONGEST_CALL, reservation.during(&server, self.carry(request.into(), room, most_output))) => {
                carried.unwrap_or_else(|_| Err(timed_out())).map_or_else(Ending::Failed, Ending::Complete)
            }
        };
        // The vendor charges for the input of a call that its client leaves, and not of one that it fails.
        if self.reply.meter.has_output() || matches!(ending, Ending::Complete(_) | Ending::ClientLeft) {
            let (input, output) = self.reply.meter.tokens();
            reservation
                .settle(&server, self.service.input_cost(input).saturating_add(self.service.cost(output)))
                .await;
        } else {
            reservation.refund(&server).await;
        }
        match ending {
            Ending::Complete(last) => {
                self.service.observe(&server, None).await;
                self.finish(last).await;
            }
            Ending::Failed(failure) => {
                self.service.observe(&server, Some(&failure)).await;
                // By the vendor's words a client knows that it must shorten its history, or add a field.
                let error = services::explain(&failure);
                self.fail(if failure.reason == Reason::Invalid {
                    error.detail(failure.detail)
                } else {
                    error
                })
                .await;
            }
            Ending::Stopping => {
                self.fail(Error::new(ProblemCode::Unavailable, "服务器正在重启。请稍后重试。")).await
            }
            Ending::ClientLeft => {}
        }
    }

    /// Leaves nothing in the request that costs more than was reserved for.
    fn restrict(&self, request: &mut Map<String, Value>, answer_tokens: i64) {
        // OpenRouter takes other models from `models`.
        for field in ["n", "best_of", "models", "stream_options"].iter().chain(&LIMIT_FIELDS) {
            request.remove(*field);
        }
        request.insert(self.endpoint.limit_field().into(), answer_tokens.into());
        request.insert("stream".into(), self.is_stream.into());
        if self.is_stream {
            request.insert("stream_options".into(), json!({ "include_usage": true }));
        }
        if !self.service.capabilities().is_some_and(|can| can.web_search) {
            request.retain(|field, _| {
                !["enable_search", "search_options", "web_search_options", "plugins"]
                    .contains(&field.as_str())
            });
            if let Some(Value::Array(tools)) = request.get_mut("tools") {
                tools.retain(|tool| tool["type"] == "function");
            }
        }
    }

    /// Passes the reply on as it comes, by whole lines, and returns what it has held back.
    async fn carry(&mut self, request: Value, room: Room, most_output: i64) -> Result<Vec<u8>, Failure> {
        let patience = if self.is_stream { LONGEST_SILENCE } else { LONGEST_CALL };
        let mut reply = tokio::time::timeout(patience, self.endpoint.chat(request, room))
            .await
            .map_err(|_| timed_out())??;
        let refused = |endpoint: &Endpoint, fault| match fault {
            Fault::Said(error) => endpoint.failure(200, &error),
            Fault::Endless => Failure { reason: Reason::Failed, detail: "an endless line".into() },
        };
        while let Some(chunk) =
            tokio::time::timeout(patience, reply.chunk()).await.map_err(|_| timed_out())??
        {
            let out = match self.reply.take(&chunk).map_err(|fault| refused(&self.endpoint, fault))? {
                Taken::Last(out) => return Ok(out),
                Taken::Events(out) => out,
            };
            if !self.reply.has_finished && self.reply.meter.tokens().1 > most_output {
                let cut = json!({ "choices": [{ "index": 0, "delta": {}, "finish_reason": "length" }] });
                return Ok([out, format!("data: {cut}\n\ndata: [DONE]\n\n").into()].concat());
            }
            if !out.is_empty() {
                self.send(out).await;
            }
        }
        let pending = self.reply.end().map_err(|fault| refused(&self.endpoint, fault))?;
        match (self.is_stream, self.reply.has_finished) {
            (false, true) => Ok(pending),
            (true, true) if self.head.is_none() => Ok([&pending[..], b"\n\ndata: [DONE]\n\n"].concat()),
            _ if self.head.is_none() => {
                Err(Failure { reason: Reason::Failed, detail: "the stream was cut".into() })
            }
            _ => Err(Failure { reason: Reason::Setup, detail: "not a model's reply".into() }),
        }
    }

    async fn send(&mut self, bytes: Vec<u8>) {
        if let Some(head) = self.head.take() {
            let _ = head.send(Ok(()));
        }
        // If the client has gone, `run` hears of it.
        let _ = self.body.send(bytes.into()).await;
    }

    /// A client that has stopped reading is not waited for.
    async fn finish(&mut self, last: Vec<u8>) {
        let _ = tokio::time::timeout(Duration::from_secs(30), self.send(last)).await;
    }

    async fn fail(&mut self, error: Error) {
        match self.head.take() {
            Some(head) => drop(head.send(Err(error))),
            None => {
                // A client shows only this message, and by the status in it decides whether to try again.
                let message = format!("{} {}", error.status().as_u16(), error.0.message);
                let event = in_both_shapes(Error(Problem { message, ..error.0 }));
                self.finish(format!("data: {event}\n\n").into_bytes()).await;
            }
        }
    }
}

fn timed_out() -> Failure {
    Failure { reason: Reason::Unreachable, detail: "timed out".into() }
}
