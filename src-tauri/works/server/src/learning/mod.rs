//! Learning: each tenant's curated projects, called lessons here. `docs/learning.md` is its contract.
//!
//! `catalog` and `download` give out what is published, `curating` changes it, and `intake` reads an archive.

mod catalog;
mod curating;
mod download;
mod intake;
mod readme;
mod starter;
mod store;

use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;

use crate::Server;

pub fn routes() -> OpenApiRouter<Server> {
    catalog::routes().merge(download::routes()).merge(curating::routes())
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Path)]
struct LessonPath {
    lesson_id: String,
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Path)]
struct PicturePath {
    lesson_id: String,
    picture_id: String,
}
