//! Accepts connections. Unlike `axum::serve`, it lets go of a client that has fallen silent.

use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::{ConnectInfo, Request};
use axum::serve::Listener;
use futures::StreamExt;
use hyper::body::{Frame, Incoming};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower_http::timeout::TimeoutBody;

/// Also ends an idle connection, so it is longer than clients and proxies keep theirs.
const HEAD_PATIENCE: Duration = Duration::from_secs(100);
const BODY_SILENCE: Duration = Duration::from_secs(60);
const DRAINING: Duration = Duration::from_secs(20);
/// At closing, for the first request of a connection that has just been made.
const LAST_CALL: Duration = Duration::from_secs(1);
/// For each direction of a connection, and so the largest head.
const BUFFER_BYTES: usize = 128 << 10;

/// Until `closing`, and then until the requests under way have their answers.
pub async fn serve(mut listener: TcpListener, router: Router, closing: CancellationToken) {
    let connections = TaskTracker::new();
    while let Some((stream, peer)) = closing.run_until_cancelled(Listener::accept(&mut listener)).await {
        connections.spawn(converse(stream, peer, router.clone(), closing.clone()));
    }
    // A proxy sends no POST a second time, so whoever has connected already gets an answer.
    if let Ok(listener) = listener.into_std() {
        while let Ok((stream, peer)) = listener.accept() {
            if let Ok(stream) = stream.set_nonblocking(true).and_then(|()| TcpStream::from_std(stream)) {
                connections.spawn(converse(stream, peer, router.clone(), closing.clone()));
            }
        }
    }
    connections.close();
    connections.wait().await;
}

async fn converse(stream: TcpStream, peer: SocketAddr, router: Router, closing: CancellationToken) {
    // Else each small event of a stream waits for the one before to be acknowledged.
    let _ = stream.set_nodelay(true);
    let (routes, has_asked) = (TowerToHyperService::new(router), CancellationToken::new());
    let answer = service_fn(|mut request: Request<Incoming>| {
        has_asked.cancel();
        request.extensions_mut().insert(ConnectInfo(peer));
        routes.call(request.map(Draining::around))
    });
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEAD_PATIENCE).max_buf_size(BUFFER_BYTES);
    let mut connection = std::pin::pin!(http.serve_connection(TokioIo::new(stream), answer).with_upgrades());
    let may_close = async {
        closing.cancelled().await;
        let _ = tokio::time::timeout(LAST_CALL, has_asked.cancelled()).await;
    };
    // A connection fails when its client goes, which is no news.
    tokio::select! {
        _ = connection.as_mut() => {}
        () = may_close => {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }
}

/// A body whose rest is thrown away if a route refuses it unread. A client that is cut off while it still
/// sends shows a network error, and not the refusal. `None` once it has ended.
struct Draining(Option<Body>);

impl Draining {
    fn around(body: Incoming) -> Self {
        Self((!body.is_end_stream()).then(|| Body::new(TimeoutBody::new(BODY_SILENCE, body))))
    }
}

impl HttpBody for Draining {
    type Data = Bytes;
    type Error = axum::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, axum::Error>>> {
        let Some(body) = &mut self.0 else { return Poll::Ready(None) };
        let frame = ready!(Pin::new(body).poll_frame(context));
        self.0.take_if(|_| !matches!(frame, Some(Ok(_))));
        Poll::Ready(frame)
    }
}

impl Drop for Draining {
    fn drop(&mut self) {
        if let Some((body, runtime)) = self.0.take().zip(tokio::runtime::Handle::try_current().ok()) {
            let mut chunks = body.into_data_stream();
            let discard = async move { while matches!(chunks.next().await, Some(Ok(_))) {} };
            runtime.spawn(async { tokio::time::timeout(DRAINING, discard).await });
        }
    }
}
