//! `makelore-cli serve`: the bridge over loopback HTTP, so that the interface runs in a browser.
//!
//! The bridge can run commands, and any web page can reach loopback. So each request must name this
//! server as its host, come from no other origin, and carry this run's token.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use clap::Args;
use makelore_app::{Host, Paths, Startup};
use makelore_kernel::bridge::{Bridge, LARGEST_UPLOAD, Subscriptions};
use makelore_kernel::{Error, ErrorCode, Id, Result};
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};
use tokio::net::TcpListener;
use tokio::runtime::Handle;
use tokio::sync::mpsc;
use tower_http::services::ServeDir;

/// The window's policy, from `tauri.conf.json`, with HTTP in place of Tauri's own channel.
const CONTENT_POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; \
     style-src 'self' 'unsafe-inline'; img-src 'self' blob: data: https:; media-src blob:; \
     font-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-src 'none'; frame-ancestors 'none'";

#[derive(Args)]
pub struct Arguments {
    #[arg(
        long,
        value_name = "ADDR",
        default_value = "127.0.0.1:0",
        help = "监听地址，只能是本机；默认任选一个端口"
    )]
    listen: SocketAddr,
    #[arg(long, value_name = "DIR", help = "构建好的界面所在的文件夹，默认使用随程序附带的")]
    ui: Option<PathBuf>,
}

struct Served {
    bridge: Arc<Bridge>,
    address: SocketAddr,
    token: Id,
}

pub async fn serve(Arguments { listen, ui }: Arguments) -> Result<()> {
    if !listen.ip().is_loopback() {
        return Err(Error::invalid("为了安全，只能监听本机地址。请改用 127.0.0.1。"));
    }
    let taken = |cause| {
        Error::new(ErrorCode::Unavailable, format!("无法监听 {listen}。请换一个端口。")).detail(cause)
    };
    let listener = TcpListener::bind(listen).await.map_err(taken)?;
    let paths = Paths::discover()?;
    let host = Host::start(&paths, Handle::current(), Startup::of_browser(&paths.data), None)?;
    let served = Arc::new(Served {
        bridge: host.bridge.clone(),
        address: listener.local_addr().map_err(taken)?,
        token: Id::random(),
    });
    host.guard_port(served.address.port());
    let router = Router::new()
        .route("/bridge/call/{name}", post(call))
        .route("/bridge/upload/{name}", post(upload))
        .route("/bridge/download/{name}", post(download))
        .route("/bridge/streams", get(streams))
        .fallback_service(ServeDir::new(ui.unwrap_or_else(|| paths.interface())))
        .layer(DefaultBodyLimit::max(2 * LARGEST_UPLOAD))
        .layer(middleware::from_fn_with_state(served.clone(), guard))
        .with_state(served.clone());

    let stop = crate::asked_to_stop()?;
    println!("http://{}/?token={}", served.address, served.token);
    let outcome = tokio::select! {
        outcome = axum::serve(axum::serve::ListenerExt::tap_io(listener, |stream| drop(stream.set_nodelay(true))), router) => outcome,
        () = stop => Ok(()),
    };
    host.shut_down().await;
    outcome.map_err(Error::internal)
}

async fn guard(State(served): State<Arc<Served>>, request: Request, next: Next) -> Response {
    if !served.admits(request.headers(), request.uri().path().starts_with("/bridge/")) {
        let refusal = Error::new(
            ErrorCode::Forbidden,
            "这个地址已经失效。请使用 makelore-cli serve 最近一次给出的完整地址。",
        );
        return (StatusCode::FORBIDDEN, Json(refusal)).into_response();
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(CONTENT_POLICY));
    response.headers_mut().insert(header::REFERRER_POLICY, HeaderValue::from_static("no-referrer"));
    response
}

impl Served {
    fn admits(&self, headers: &HeaderMap, needs_token: bool) -> bool {
        let value = |name: HeaderName| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let host = value(header::HOST).unwrap_or_default();
        // A WebSocket cannot send a header of its own, so there the token is a subprotocol.
        let offered = value(header::AUTHORIZATION).or(value(header::SEC_WEBSOCKET_PROTOCOL));
        let token = offered.and_then(|offered| offered.rsplit([' ', ',']).next()).unwrap_or_default();
        (host == self.address.to_string() || host == format!("localhost:{}", self.address.port()))
            && value(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
            // Comparing hashes leaks nothing through timing.
            && (!needs_token || Sha256::digest(token) == Sha256::digest(self.token.as_str()))
    }
}

async fn call(
    State(served): State<Arc<Served>>,
    Path(name): Path<String>,
    Json(params): Json<Value>,
) -> Response {
    reply("application/json", served.bridge.call(&name, params).await)
}

async fn upload(
    State(served): State<Arc<Served>>,
    Path(name): Path<String>,
    headers: HeaderMap,
    bytes: Bytes,
) -> Response {
    let params = headers.get("x-params").map_or(&[][..], HeaderValue::as_bytes);
    reply("application/json", served.bridge.upload(&name, params, bytes.into()).await)
}

async fn download(
    State(served): State<Arc<Served>>,
    Path(name): Path<String>,
    Json(params): Json<Value>,
) -> Response {
    reply("application/octet-stream", served.bridge.download(&name, params).await)
}

fn reply(content_type: &'static str, outcome: Result<impl IntoResponse>) -> Response {
    match outcome {
        Ok(body) => ([(header::CONTENT_TYPE, content_type)], body).into_response(),
        Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, Json(error)).into_response(),
    }
}

#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "camelCase")]
enum StreamRequest {
    Subscribe { id: u32, name: String, params: Value },
    Unsubscribe { id: u32 },
}

async fn streams(State(served): State<Arc<Served>>, upgrade: WebSocketUpgrade) -> Response {
    upgrade
        .protocols(["makelore"])
        .on_upgrade(move |socket| carry_streams(socket, Subscriptions::new(served.bridge.clone())))
}

async fn carry_streams(mut socket: WebSocket, subscriptions: Subscriptions) {
    // Bounded, so that a slow page makes its streams send fewer and larger batches.
    let (sender, mut frames) = mpsc::channel::<String>(16);
    loop {
        tokio::select! {
            Some(frame) = frames.recv() => {
                if socket.send(frame.into()).await.is_err() {
                    return;
                }
            }
            message = socket.recv() => match message {
                Some(Ok(Message::Text(text))) => match serde_json::from_str(&text) {
                    Ok(StreamRequest::Subscribe { id, name, params }) => {
                        let sender = sender.clone();
                        subscriptions.subscribe(id, &name, params, move |frame| {
                            let sender = sender.clone();
                            async move { drop(sender.send(format!(r#"{{"id":{id},"frame":{frame}}}"#)).await) }
                        });
                    }
                    Ok(StreamRequest::Unsubscribe { id }) => subscriptions.unsubscribe(id),
                    Err(_) => return,
                },
                Some(Ok(_)) => {}
                Some(Err(_)) | None => return,
            },
        }
    }
}
