//! The prompt museum: each tenant's reviewed prompts. `docs/museum.md` is its contract.
//!
//! `visiting` shows what is published, `curating` changes it, and `import` reads people's files.

mod curating;
mod import;
mod search;
mod store;
mod visiting;

use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;

use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    visiting::routes().merge(curating::routes()).merge(import::routes())
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Path)]
struct ExhibitPath {
    exhibit_id: String,
}
