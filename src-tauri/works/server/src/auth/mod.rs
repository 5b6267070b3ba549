//! Signing in and out, and knowing who is calling.

mod sessions;
mod throttle;

use std::net::SocketAddr;

use axum::Json;
use axum::extract::{ConnectInfo, FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use sha2::{Digest, Sha256};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::{Login, Logout, Me, Refresh, Tokens};
use works_wire::{Problem, ProblemCode};

use crate::error::Body;
use crate::{Error, Result, Server, users};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(login))
        .routes(routes!(refresh))
        .routes(routes!(logout))
        .routes(routes!(me))
}

/// The user whose access token came with the request. Taking this is how a route demands one.
pub struct Caller(pub Me);

impl FromRequestParts<Server> for Caller {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, server: &Server) -> Result<Self> {
        let header = request.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
        let (_, token) = header
            .and_then(|value| value.split_once(' '))
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .ok_or_else(unauthenticated)?;
        let user_id = sessions::user_id(server, token).await?.ok_or_else(unauthenticated)?;
        users::by_id(&server.pool, &user_id).await?.map(Self).ok_or_else(unauthenticated)
    }
}

fn unauthenticated() -> Error {
    Error::new(ProblemCode::Unauthenticated, "登录已经过期。请重新登录。")
}

fn digest(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

/// Starts a session. Repeated failures are throttled.
#[utoipa::path(post, path = "/api/auth/login", request_body = Login, responses(
    (status = OK, body = Tokens), (status = 400, body = Problem), (status = 401, body = Problem), (status = 429, body = Problem),
))]
async fn login(
    State(server): State<Server>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Body(login): Body<Login>,
) -> Result<Json<Tokens>> {
    let attempt = throttle::Attempt::begin(&server, &users::name_key(&login.username), peer.ip()).await?;
    let (user, stored_hash) = users::by_name(&server.pool, &login.username).await?.unzip();
    let matches = server.passwords.verify(login.password, stored_hash).await?;
    let wrong = || Error::new(ProblemCode::WrongCredentials, "用户名或密码不对。请检查后重试。");
    let user = user.filter(|_| matches).ok_or_else(wrong)?;
    attempt.succeeded(&server).await?;
    Ok(Json(sessions::start(&server, &user).await?))
}

/// Exchanges a refresh token for new tokens. The old ones stop working.
#[utoipa::path(post, path = "/api/auth/refresh", request_body = Refresh, responses(
    (status = OK, body = Tokens), (status = 400, body = Problem), (status = 401, body = Problem),
))]
async fn refresh(State(server): State<Server>, Body(refresh): Body<Refresh>) -> Result<Json<Tokens>> {
    if refresh.operation_id.is_empty() {
        return Err(Error::invalid("operationId 不能为空。请为每次刷新生成一个随机值。"));
    }
    sessions::rotate(&server, &refresh).await?.map(Json).ok_or_else(unauthenticated)
}

/// Ends a session. Succeeds too when it has ended already.
#[utoipa::path(post, path = "/api/auth/logout", request_body = Logout, responses(
    (status = NO_CONTENT), (status = 400, body = Problem),
))]
async fn logout(State(server): State<Server>, Body(logout): Body<Logout>) -> Result<StatusCode> {
    sessions::end(&server, &logout.refresh_token).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Who is signed in.
#[utoipa::path(get, path = "/api/auth/me", security(("accessToken" = [])), responses(
    (status = OK, body = Me), (status = 401, body = Problem),
))]
async fn me(Caller(user): Caller) -> Json<Me> {
    Json(user)
}
