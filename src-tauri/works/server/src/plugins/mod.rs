//! The plugin marketplace: each tenant's signed releases. `docs/plugins.md` is its contract.
//!
//! `catalog` gives out what is published, `curating` changes it, `intake` reads an upload, and `hosted` lists
//! the tools that a release may declare.

mod catalog;
mod curating;
mod hosted;
mod intake;
mod starter;
mod store;

use makelore_package::signature::ReleaseSigner;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;

use crate::{Error, Result, Server, sealing};

pub fn routes() -> OpenApiRouter<Server> {
    catalog::routes().merge(curating::routes())
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Path)]
struct ReleasePath {
    release_id: String,
}

/// Neither the key nor a signature is stored. Ed25519 signs the same release the same way each time, and so
/// replacing the key needs no release to be published again.
async fn signer(server: &Server) -> Result<ReleaseSigner> {
    let own = server.config.settings.plugin_signing_key.as_deref().and_then(sealing::parse);
    Ok(ReleaseSigner::from_secret(&match own {
        Some(secret) => secret,
        None => *server.master_keys().await?.first().ok_or_else(|| Error::internal("no master key"))?,
    }))
}
