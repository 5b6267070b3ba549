//! This node's figures, for Prometheus.

use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::header;
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use works_providers::Reason;
use works_wire::services::Ability;
use works_wire::{Problem, ProblemCode};

use crate::database::to_name;
use crate::{Error, Result, Server, auth, digest, points};

type Labels = Vec<(&'static str, String)>;

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels, Counter>,
    durations: Family<Labels, Histogram>,
    streams: Gauge,
    spent: Family<Labels, Counter<f64, std::sync::atomic::AtomicU64>>,
    vendor_failures: Family<Labels, Counter>,
}

impl Default for Metrics {
    fn default() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("works"),
            requests: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(exponential_buckets(0.001, 3.0, 11))),
            streams: Gauge::default(),
            spent: Family::default(),
            vendor_failures: Family::default(),
        };
        let registry = &mut metrics.registry;
        registry.register("requests", "Requests by route and status", metrics.requests.clone());
        registry.register(
            "request_seconds",
            "Time until a reply begins, by route",
            metrics.durations.clone(),
        );
        registry.register("gateway_calls_open", "Gateway calls under way", metrics.streams.clone());
        registry.register("points", "Points settled, by ability", metrics.spent.clone());
        registry.register("vendor_failures", "Vendors' failures, by reason", metrics.vendor_failures.clone());
        metrics
    }
}

/// Counts as open until it is dropped.
pub struct OpenStream(Gauge);

impl Drop for OpenStream {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Metrics {
    pub fn stream_opened(&self) -> OpenStream {
        self.streams.inc();
        OpenStream(self.streams.clone())
    }

    pub fn spent(&self, ability: Ability, amount: i64) {
        self.spent.get_or_create(&vec![("ability", to_name(ability))]).inc_by(points::to_points(amount));
    }

    pub fn vendor_failed(&self, reason: Reason) {
        self.vendor_failures.get_or_create(&vec![("reason", format!("{reason:?}"))]).inc();
    }
}

/// By the route's pattern and not its path, so that no client can add labels.
pub async fn count(State(server): State<Server>, request: Request, next: Next) -> Response {
    let route =
        ("route", request.extensions().get::<MatchedPath>().map_or("other", MatchedPath::as_str).to_owned());
    let started = Instant::now();
    let response = next.run(request).await;
    server.metrics.durations.get_or_create(&vec![route.clone()]).observe(started.elapsed().as_secs_f64());
    server
        .metrics
        .requests
        .get_or_create(&vec![route, ("status", response.status().as_str().to_owned())])
        .inc();
    response
}

/// In OpenMetrics text. Off until `metrics_token` is set.
#[utoipa::path(get, path = "/metrics", security(("metricsToken" = [])), responses(
    (status = OK, body = String), (status = "4XX", body = Problem),
))]
pub async fn read_metrics(State(server): State<Server>, request: Parts) -> Result<impl IntoResponse> {
    // Comparing hashes leaks nothing through timing.
    let offered = auth::bearer(&request).ok().map(digest);
    if offered.is_none() || offered != server.config.settings.metrics_token.as_ref().map(digest) {
        return Err(Error::new(
            ProblemCode::Unauthenticated,
            "读取指标需要令牌。请在配置文件里设置 metrics_token，并作为 Bearer 令牌传入。",
        ));
    }
    let mut text = String::new();
    prometheus_client::encoding::text::encode(&mut text, &server.metrics.registry)
        .map_err(Error::internal)?;
    Ok(([(header::CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text))
}
