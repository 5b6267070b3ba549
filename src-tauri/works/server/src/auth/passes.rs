//! What a session hands to programs that must not have its own tokens. A pass ends with its session.

use axum::Json;
use axum::extract::State;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::{Module, Ticket, Tokens};
use works_wire::services::GatewayToken;
use works_wire::{Problem, ProblemCode};

use super::{Caller, Staff, sessions};
use crate::extract::Body;
use crate::{Error, Result, Server, digest, random_hex};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(issue_ticket))
        .routes(routes!(redeem_ticket))
        .routes(routes!(issue_gateway_token))
}

#[derive(Clone, Copy)]
pub enum Pass<'a> {
    /// For the browser: it opens the console, once.
    Console,
    /// For the agent server.
    Gateway,
    /// For a redirect: it opens the one file that it names.
    Download(&'a str),
}

impl Pass<'_> {
    /// It is part of what is hashed, so no pass can be taken for the other kind.
    fn prefix(self) -> &'static str {
        match self {
            Self::Console => "wst_",
            Self::Gateway => "wsg_",
            Self::Download(_) => "wsd_",
        }
    }

    fn seconds(self) -> u32 {
        match self {
            Self::Console => 60,
            Self::Gateway => 15 * 60,
            Self::Download(_) => 5 * 60,
        }
    }

    pub fn is_kind_of(self, token: &str) -> bool {
        token.starts_with(self.prefix())
    }

    fn hash(self, token: &str) -> String {
        match self {
            Self::Console | Self::Gateway => digest(token),
            Self::Download(file) => digest(format!("{token} {file}")),
        }
    }

    pub async fn issue(self, server: &Server, caller: &Caller) -> Result<String> {
        let (token, now) = (format!("{}{}", self.prefix(), random_hex::<32>()), server.now());
        let expired = sqlx::query("DELETE FROM passes WHERE session_id = $1 AND expires_at <= $2")
            .bind(&caller.session_id)
            .bind(now);
        expired.execute(&server.pool).await?;
        let insert = sqlx::query("INSERT INTO passes (hash, session_id, expires_at) VALUES ($1, $2, $3)")
            .bind(self.hash(&token));
        insert.bind(&caller.session_id).bind(now + i64::from(self.seconds())).execute(&server.pool).await?;
        Ok(token)
    }

    pub async fn holder(self, server: &Server, token: &str) -> Result<Option<Caller>> {
        let Some(session) = self.find(server, token).await? else { return Ok(None) };
        Caller::of_session(server, Some(session)).await.map(Some)
    }

    /// By a session that has not been ended, whether or not it has expired.
    pub async fn was_issued(self, server: &Server, token: &str) -> Result<bool> {
        let select = sqlx::query("SELECT hash FROM passes WHERE hash = $1").bind(self.hash(token));
        Ok(select.fetch_optional(&server.pool).await?.is_some())
    }

    /// The ids of its session and user.
    pub async fn find(self, server: &Server, token: &str) -> Result<Option<(String, String)>> {
        let select = "SELECT sessions.id, user_id FROM passes JOIN sessions ON sessions.id = session_id WHERE hash = $1 AND passes.expires_at > $2";
        let found = sqlx::query_as(select)
            .bind(self.hash(token))
            .bind(server.now())
            .fetch_optional(&server.pool)
            .await?;
        Ok(found.filter(|_| self.is_kind_of(token)))
    }
}

/// A ticket for `/console/#ticket=…`, good once and for a minute.
#[utoipa::path(post, path = "/api/auth/ticket", security(("accessToken" = [])), responses(
    (status = OK, body = Ticket), (status = "4XX", body = Problem),
))]
async fn issue_ticket(State(server): State<Server>, Staff(caller): Staff) -> Result<Json<Ticket>> {
    Ok(Json(Ticket { ticket: Pass::Console.issue(&server, &caller).await? }))
}

/// Starts a session with a ticket. It ends with the session that the ticket came from.
#[utoipa::path(post, path = "/api/auth/ticket/login", request_body = Ticket, responses(
    (status = OK, body = Tokens), (status = "4XX", body = Problem),
))]
async fn redeem_ticket(
    State(server): State<Server>,
    Body(Ticket { ticket }): Body<Ticket>,
) -> Result<Json<Tokens>> {
    let used = || {
        Error::new(
            ProblemCode::WrongCredentials,
            "这个链接已经失效了。请回到 Makelore 重新打开管理台，或在这里登录。",
        )
    };
    let session = Pass::Console.find(&server, &ticket).await?.ok_or_else(used)?;
    if sqlx::query("DELETE FROM passes WHERE hash = $1")
        .bind(digest(&ticket))
        .execute(&server.pool)
        .await?
        .rows_affected()
        == 0
    {
        return Err(used());
    }
    let parent = Caller::of_session(&server, Some(session)).await?;
    Ok(Json(sessions::start(&server, &parent.me, Some(&parent.session_id)).await?))
}

/// A token that opens the model gateway and nothing else.
#[utoipa::path(post, path = "/api/gateway/token", security(("accessToken" = [])), responses(
    (status = OK, body = GatewayToken), (status = "4XX", body = Problem),
))]
async fn issue_gateway_token(State(server): State<Server>, caller: Caller) -> Result<Json<GatewayToken>> {
    caller.require(Module::Code)?;
    Ok(Json(GatewayToken {
        token: Pass::Gateway.issue(&server, &caller).await?,
        expires_in: Pass::Gateway.seconds(),
    }))
}
