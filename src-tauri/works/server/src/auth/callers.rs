//! Who is calling. Taking one of these is how a route demands it.

use axum::extract::FromRequestParts;
use axum::http::header;
use axum::http::request::Parts;
use works_wire::ProblemCode;
use works_wire::auth::{Me, Module, Role};

use super::passes::Pass;
use super::{rates, sessions, unauthenticated};
use crate::points::Caps;
use crate::{Error, Result, Server, users};

/// The user whose access token came with the request.
#[derive(Clone)]
pub struct Caller {
    pub me: Me,
    pub caps: Caps,
    pub(super) session_id: String,
}

/// A teacher or an administrator.
pub struct Staff(pub Caller);

/// An administrator of their own tenant.
pub struct Admin(pub Caller);

/// A user whose Code is open, by a gateway token or an access token.
pub struct GatewayCaller(pub Caller);

impl Caller {
    /// Every route of a module calls this.
    pub fn require(&self, module: Module) -> Result<()> {
        if self.me.modules.is_open(module) { Ok(()) } else { Err(Error::forbidden(module.closed_message())) }
    }

    pub fn runs_the_server(&self) -> bool {
        self.me.role == Role::Admin && self.me.tenant_id == users::DEFAULT_TENANT
    }

    pub(super) async fn of_session(server: &Server, session: Option<(String, String)>) -> Result<Self> {
        let (session_id, user_id) = session.ok_or_else(unauthenticated)?;
        rates::count(server, &user_id).await?;
        Ok(Self { session_id, ..Self::on_behalf_of(server, &user_id).await? })
    }

    /// For what a user's robot does, with no session.
    pub async fn on_behalf_of(server: &Server, user_id: &str) -> Result<Self> {
        let user = users::by_id(server, &server.pool, user_id)
            .await?
            .filter(|user| !user.disabled)
            .ok_or_else(unauthenticated)?;
        Ok(Self { caps: user.caps, me: user.me, session_id: String::new() })
    }
}

pub fn bearer(request: &Parts) -> Result<&str> {
    let header = request.headers.get(header::AUTHORIZATION).and_then(|value| value.to_str().ok());
    let parts = header
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    parts.map(|(_, token)| token).ok_or_else(unauthenticated)
}

impl FromRequestParts<Server> for Caller {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, server: &Server) -> Result<Self> {
        Self::of_session(server, sessions::find(server, bearer(request)?).await?).await
    }
}

impl FromRequestParts<Server> for Staff {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, server: &Server) -> Result<Self> {
        let caller = Caller::from_request_parts(request, server).await?;
        (caller.me.role != Role::Student)
            .then_some(Self(caller))
            .ok_or_else(|| Error::forbidden("只有教师和管理员才能这样做。请换一个账号。"))
    }
}

impl FromRequestParts<Server> for Admin {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, server: &Server) -> Result<Self> {
        let caller = Caller::from_request_parts(request, server).await?;
        (caller.me.role == Role::Admin)
            .then_some(Self(caller))
            .ok_or_else(|| Error::forbidden("只有管理员才能这样做。请联系管理员。"))
    }
}

impl FromRequestParts<Server> for GatewayCaller {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, server: &Server) -> Result<Self> {
        let token = bearer(request)?;
        let session = if Pass::Gateway.is_kind_of(token) {
            let session = Pass::Gateway.find(server, token).await?;
            // Sooner than its holder expects, after a jump of the clock. The login is as good as before.
            if session.is_none() && Pass::Gateway.was_issued(server, token).await? {
                return Err(Error::new(
                    ProblemCode::Unauthenticated,
                    "调用模型的凭证过期了。请再发送一次，不用重新登录。",
                ));
            }
            session
        } else {
            sessions::find(server, token).await?
        };
        let caller = Caller::of_session(server, session).await?;
        caller.require(Module::Code).map(|()| Self(caller))
    }
}
