//! Accepts connections. Unlike `axum::serve`, it lets go of a client that has fallen silent.

use std::time::Duration;

use axum::Router;
use axum::extract::{ConnectInfo, Request};
use axum::serve::Listener;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower_http::timeout::TimeoutBody;

/// Also ends an idle connection, so it is longer than clients and proxies keep theirs.
const HEAD_PATIENCE: Duration = Duration::from_secs(100);
const BODY_SILENCE: Duration = Duration::from_secs(60);
/// For each direction of a connection, and so the largest head.
const BUFFER_BYTES: usize = 128 << 10;

/// Until `closing`, and then until the requests under way have their answers.
pub async fn serve(mut listener: TcpListener, router: Router, closing: CancellationToken) {
    let connections = TaskTracker::new();
    while let Some((stream, peer)) = closing.run_until_cancelled(Listener::accept(&mut listener)).await {
        // Else each small event of a stream waits for the one before to be acknowledged.
        let _ = stream.set_nodelay(true);
        let (routes, closing) = (TowerToHyperService::new(router.clone()), closing.clone());
        let answer = service_fn(move |mut request: Request<Incoming>| {
            request.extensions_mut().insert(ConnectInfo(peer));
            routes.call(request.map(|body| TimeoutBody::new(BODY_SILENCE, body)))
        });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(HEAD_PATIENCE).max_buf_size(BUFFER_BYTES);
        let connection = http.serve_connection(TokioIo::new(stream), answer).with_upgrades();
        connections.spawn(async move {
            // A connection fails when its client goes, which is no news.
            let mut connection = std::pin::pin!(connection);
            if closing.run_until_cancelled(connection.as_mut()).await.is_none() {
                connection.as_mut().graceful_shutdown();
                let _ = connection.await;
            }
        });
    }
    drop(listener);
    connections.close();
    connections.wait().await;
}
