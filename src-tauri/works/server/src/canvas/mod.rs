//! The design service behind Canvas. `docs/canvas.md` is its contract.
//!
//! `form` is the one reducer, and `agent` and `workspaces` feed it. `quotes` compiles a form, and
//! `worker` carries out the task that confirming a quote makes.

mod agent;
mod answer;
mod assets;
mod events;
mod fields;
mod form;

mod prompt;
mod quotes;
mod showing;
mod store;
mod tasks;
mod worker;
mod workspaces;

use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use works_wire::auth::Module;

use crate::auth::Caller;
use crate::extract::InPath;
use crate::{Error, Result, Server};
pub use showing::{Promotable, promotable};
use store::Kind;
pub use store::{Underway, release_all};

/// How often a node looks for work whose node has gone.
const PATROL: Duration = Duration::from_secs(10);

pub fn routes() -> OpenApiRouter<Server> {
    [
        agent::routes(),
        assets::routes(),
        events::routes(),
        quotes::routes(),
        showing::routes(),
        tasks::routes(),
    ]
    .into_iter()
    .fold(workspaces::routes(), OpenApiRouter::merge)
}

pub async fn patrol(server: &Server) {
    loop {
        // A failure is in the log, and the next round tries again.
        let _ = take_over(server).await;
        tokio::time::sleep(PATROL).await;
    }
}

async fn take_over(server: &Server) -> Result<()> {
    for (kind, workspace_id, id) in store::abandoned(server).await? {
        if kind == Kind::Task {
            worker::start(server, workspace_id, id);
        } else {
            let _ = agent::give_up(server, &workspace_id, &id).await;
        }
    }
    Ok(())
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Path)]
struct WorkspacePath {
    workspace_id: String,
}

/// A run, a task or an asset of a workspace.
#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Path)]
pub struct ItemPath {
    workspace_id: String,
    pub item_id: String,
}

/// The caller, with Canvas open, and a workspace of theirs that is not deleted. Nobody else sees one.
struct Owner {
    caller: Caller,
    workspace_id: String,
}

impl FromRequestParts<Server> for Owner {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, server: &Server) -> Result<Self> {
        let caller = Caller::from_request_parts(request, server).await?;
        caller.require(Module::Canvas)?;
        let InPath(WorkspacePath { workspace_id }) = InPath::from_request_parts(request, server).await?;
        let row = store::row(&server.pool, &workspace_id).await?;
        row.filter(|row| row.user_id == caller.me.id && !row.is_deleted).ok_or_else(store::gone)?;
        Ok(Self { caller, workspace_id })
    }
}
