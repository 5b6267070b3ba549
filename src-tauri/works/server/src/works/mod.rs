//! Publishing. `docs/publishing.md` is its contract. Nothing that an author sends is ever built or run here.
//!
//! `submitting` takes works and versions in, `reviewing` judges them, `managing` lists and withdraws them, and
//! `showing` serves them, on a listener of its own.

mod managing;
mod reviewing;
mod showing;
mod store;
mod submitting;

use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;

use crate::{Error, Server};
pub use showing::{Showcase, router};

pub fn routes() -> OpenApiRouter<Server> {
    submitting::routes().merge(managing::routes()).merge(reviewing::routes())
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Path)]
struct WorkPath {
    work_id: String,
}

fn changed_meanwhile() -> Error {
    Error::conflict("这个作品的状态刚刚变了。请看看它现在的样子，再决定一次。")
}
