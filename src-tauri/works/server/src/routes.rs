//! Puts the features' routes together, with the few that describe the server itself.

use std::time::Duration;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::Response;
use axum::routing::get;
use axum::{Json, Router, middleware};
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::{Problem, ProblemCode, ServerInfo};

use crate::{
    Error, Result, Server, admin, auth, canvas, console, data, database, gateway, learning, metrics, museum,
    plugins, points, profile, robot, roster, saved_projects, services, updates, works,
};

/// A load balancer must hear soon.
const HEALTH_PATIENCE: Duration = Duration::from_secs(3);

#[derive(OpenApi)]
#[openapi(info(title = "Works Square"), components(schemas(works_wire::auth::Module)))]
struct Document;

pub fn router(server: Server) -> Router {
    let (router, mut document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(health))
        .routes(routes!(info))
        .merge(auth::routes())
        .merge(profile::routes())
        .merge(admin::routes())
        .merge(roster::routes())
        .merge(services::routes())
        .merge(gateway::routes())
        .merge(points::routes())
        .merge(saved_projects::routes())
        .merge(canvas::routes())
        .merge(museum::routes())
        .merge(robot::routes())
        .merge(learning::routes())
        .merge(plugins::routes())
        .merge(data::routes())
        .merge(works::routes())
        .merge(updates::routes())
        .routes(routes!(metrics::read_metrics))
        .split_for_parts();
    for name in ["accessToken", "gatewayToken", "metricsToken"] {
        let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
        document.components.get_or_insert_default().add_security_scheme(name, bearer);
    }
    let unknown =
        || Error::new(ProblemCode::NotFound, "没有这个接口。请检查地址，或确认服务器已升级到最新版本。");
    router
        .route("/api/openapi.json", get(async move || Json(document.clone())))
        .merge(console::routes())
        .merge(robot::routes_for_robots())
        .fallback(async move || unknown())
        .method_not_allowed_fallback(async move || (StatusCode::METHOD_NOT_ALLOWED, Json(unknown().0)))
        .layer(middleware::map_response(async |response: Response| {
            ([(header::X_CONTENT_TYPE_OPTIONS, "nosniff")], response)
        }))
        .layer(middleware::from_fn_with_state(server.clone(), metrics::count))
        .with_state(server)
}

/// Whether this node can reach its database.
#[utoipa::path(get, path = "/healthz", responses((status = OK, body = String), (status = 503, body = Problem)))]
async fn health(State(server): State<Server>) -> Result<&'static str> {
    let answer = tokio::time::timeout(HEALTH_PATIENCE, database::server_id(&server.pool)).await;
    answer.unwrap_or(Err(sqlx::Error::PoolTimedOut))?;
    Ok("ok")
}

/// Which server this is.
#[utoipa::path(get, path = "/api/server", responses((status = OK, body = ServerInfo)))]
async fn info(State(server): State<Server>) -> Result<Json<ServerInfo>> {
    Ok(Json(ServerInfo {
        id: database::server_id(&server.pool).await?,
        version: env!("CARGO_PKG_VERSION").to_owned(),
        has_administrator: server.has_administrator().await?,
        sms: server.config.settings.sms.is_some(),
        learning_upload_mb: server.config.settings.limits.learning_upload_mb,
    }))
}
