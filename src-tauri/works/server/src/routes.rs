//! Puts the features' routes together, with the few that describe the server itself.

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::get;
use axum::{Json, Router};
use utoipa::OpenApi;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::{Problem, ProblemCode, ServerInfo};

use crate::{Error, Result, Server, auth, database, profile};

#[derive(OpenApi)]
#[openapi(info(title = "Works Square"))]
struct Document;

pub fn router(server: Server) -> Router {
    let (router, mut document) = OpenApiRouter::with_openapi(Document::openapi())
        .routes(routes!(health))
        .routes(routes!(info))
        .merge(auth::routes())
        .merge(profile::routes())
        .split_for_parts();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("accessToken", bearer);
    let unknown =
        || Error::new(ProblemCode::NotFound, "没有这个接口。请检查地址，或确认服务器已升级到最新版本。");
    router
        .route("/api/openapi.json", get(async move || Json(document.clone())))
        .fallback(async move || unknown())
        .method_not_allowed_fallback(async move || (StatusCode::METHOD_NOT_ALLOWED, Json(unknown().0)))
        .with_state(server)
}

/// Whether this node can reach its database.
#[utoipa::path(get, path = "/healthz", responses((status = OK, body = String), (status = 500, body = Problem)))]
async fn health(State(server): State<Server>) -> Result<&'static str> {
    database::server_id(&server.pool).await?;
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
    }))
}
