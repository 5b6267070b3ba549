//! Robot: users' agents and devices, and the server that robots talk to. `docs/robot.md` is its contract.
//!
//! Robots reach only `activation` and `connection`. `mind` is an agent as the voice pipeline sees it.

mod activation;
mod agents;
mod connection;
mod devices;
mod history;
mod memory;
mod mind;
mod trial;

use axum::Json;
use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::Problem;
use works_wire::auth::Module;
use works_wire::robot::{RobotAgent, RobotOverview};

use crate::auth::Caller;
use crate::extract::InPath;
use crate::{Error, Result, Server};

pub fn routes() -> OpenApiRouter<Server> {
    [agents::routes(), devices::routes(), history::routes(), memory::routes(), trial::routes()]
        .into_iter()
        .fold(OpenApiRouter::new().routes(routes!(list_robots)), OpenApiRouter::merge)
}

/// All that a robot needs, and all that the embedded server shows to the local network.
pub fn routes_for_robots() -> axum::Router<Server> {
    activation::routes().merge(connection::routes())
}

/// A caller whose Robot is open.
struct Keeper(Caller);

impl FromRequestParts<Server> for Keeper {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, server: &Server) -> Result<Self> {
        let caller = Caller::from_request_parts(request, server).await?;
        caller.require(Module::Robot).map(|()| Self(caller))
    }
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Path)]
struct AgentPath {
    agent_id: String,
}

/// The same, with the agent of theirs that the path names. Nobody else sees one.
struct Owner(Caller, RobotAgent);

impl FromRequestParts<Server> for Owner {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, server: &Server) -> Result<Self> {
        let Keeper(caller) = Keeper::from_request_parts(request, server).await?;
        let InPath(AgentPath { agent_id }) = InPath::from_request_parts(request, server).await?;
        let agent = agents::own(server, &caller, &agent_id).await?;
        Ok(Self(caller, agent))
    }
}

/// The caller's agents, and the robots that they own or have borrowed.
#[utoipa::path(get, path = "/api/robot", security(("accessToken" = [])),
    responses((status = OK, body = RobotOverview), (status = "4XX", body = Problem)))]
async fn list_robots(State(server): State<Server>, Keeper(caller): Keeper) -> Result<Json<RobotOverview>> {
    overview(&server, &caller).await
}

async fn overview(server: &Server, caller: &Caller) -> Result<Json<RobotOverview>> {
    Ok(Json(RobotOverview {
        agents: agents::all(server, caller).await?,
        devices: devices::all(server, caller).await?,
    }))
}
