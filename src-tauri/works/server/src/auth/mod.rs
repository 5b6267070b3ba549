//! Signing in and out, and knowing who is calling.

mod callers;
mod passes;
mod passwords;
mod rates;
mod sessions;
mod sms;
mod throttle;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::{Login, Logout, Me, Refresh, Tokens};
use works_wire::{Problem, ProblemCode};

use crate::extract::Body;
use crate::{Error, Result, Server, bodies, services};
pub use callers::{Admin, Caller, GatewayCaller, Staff, bearer};
pub use passes::Pass;
pub use passwords::{forgive_guesses, new_recovery_code};
pub use rates::Rates;
pub use throttle::{Address, Attempt, Limit};

/// Anyone can send one, and its text is normalised before it can be judged.
const LARGEST_REQUEST: usize = 16 << 10;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(login))
        .routes(routes!(refresh))
        .routes(routes!(logout))
        .routes(routes!(me))
        .merge(passes::routes())
        .merge(passwords::routes())
        .merge(sms::routes())
        .layer(bodies::at_most(LARGEST_REQUEST))
}

fn unauthenticated() -> Error {
    Error::new(ProblemCode::Unauthenticated, "登录已经过期。请重新登录。")
}

/// Starts a session. Repeated failures are throttled.
#[utoipa::path(post, path = "/api/auth/login", request_body = Login, responses(
    (status = OK, body = Tokens), (status = 400, body = Problem), (status = 401, body = Problem), (status = 429, body = Problem),
))]
async fn login(
    State(server): State<Server>,
    Address(address): Address,
    Body(login): Body<Login>,
) -> Result<Json<Tokens>> {
    let user = passwords::check(&server, login, address, "用户名或密码不对。请检查后重试。").await?;
    Ok(Json(sessions::start(&server, &user, None).await?))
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

/// Who is signed in, and what the server can do for them.
#[utoipa::path(get, path = "/api/auth/me", security(("accessToken" = [])), responses(
    (status = OK, body = Me), (status = 401, body = Problem),
))]
async fn me(State(server): State<Server>, caller: Caller) -> Result<Json<Me>> {
    Ok(Json(Me { offer: services::offer(&server, &caller.me.tenant_id).await?, ..caller.me }))
}
