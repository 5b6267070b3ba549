//! Just enough of a chat vendor to test the ledger and the relay. Its wording of failures and its
//! stricter checks are tested against the double in `tests/doubles`.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::http::StatusCode;
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::sync::{Mutex, mpsc, oneshot};

pub struct Vendor {
    pub base_url: String,
    calls: Arc<Mutex<mpsc::UnboundedReceiver<Call>>>,
}

/// A request that waits for the test to answer it.
pub struct Call {
    pub request: Value,
    status: Option<oneshot::Sender<StatusCode>>,
    pub body: mpsc::UnboundedSender<String>,
}

impl Vendor {
    pub async fn start() -> Self {
        let (sender, calls) = mpsc::unbounded_channel();
        let take = async move |Json(request): Json<Value>| {
            let ((status, decided), (body, mut chunks)) = (oneshot::channel(), mpsc::unbounded_channel());
            sender.send(Call { request, status: Some(status), body }).ok().unwrap();
            let chunks = futures::stream::poll_fn(move |context| {
                chunks.poll_recv(context).map(|chunk| chunk.map(Ok::<_, Infallible>))
            });
            (decided.await.unwrap_or(StatusCode::BAD_GATEWAY), Body::from_stream(chunks))
        };
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let base_url = format!("http://{}/v1", listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, Router::new().fallback(take)).into_future());
        Self { base_url, calls: Arc::new(Mutex::new(calls)) }
    }

    pub async fn next(&self) -> Call {
        self.calls.lock().await.recv().await.unwrap()
    }
}

impl Call {
    pub fn write(&mut self, status: u16, text: &str) {
        if let Some(decide) = self.status.take() {
            decide.send(StatusCode::from_u16(status).unwrap()).unwrap();
        }
        self.body.send(text.into()).unwrap();
    }

    pub fn say(&mut self, text: &str) {
        self.write(200, &format!("data: {}\n\n", json!({ "choices": [{ "delta": { "content": text } }] })));
    }

    pub fn finish(mut self, input: u32, output: u32) {
        let usage =
            json!({ "choices": [], "usage": { "prompt_tokens": input, "completion_tokens": output } });
        self.write(200, &format!("data: {usage}\n\ndata: [DONE]\n\n"));
    }
}
