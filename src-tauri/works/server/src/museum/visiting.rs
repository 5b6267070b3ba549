//! What everyone with Canvas sees: only what is published, and nothing that they could add to.

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::Module;
use works_wire::museum::{Exhibit, ExhibitCard, ExhibitFields, ExhibitStatus, MuseumPage, MuseumQuery};
use works_wire::{Page, Problem};

use super::ExhibitPath;
use super::search::Search;
use super::store::{self, Stored};
use crate::auth::Caller;
use crate::extract::{InPath, InQuery};
use crate::pictures::Rendition;
use crate::{Result, Server};

const CARDS_PER_PAGE: usize = 24;
const EXCERPT_CHARS: usize = 120;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(search_museum))
        .routes(routes!(read_exhibit))
        .routes(routes!(exhibit_picture))
}

/// Published prompts, newest first.
#[utoipa::path(get, path = "/api/museum/prompts", security(("accessToken" = [])), params(MuseumQuery),
    responses((status = OK, body = MuseumPage), (status = "4XX", body = Problem)))]
async fn search_museum(
    State(server): State<Server>,
    caller: Caller,
    InQuery(query): InQuery<MuseumQuery>,
) -> Result<Json<MuseumPage>> {
    caller.require(Module::Canvas)?;
    let status = Some(ExhibitStatus::Published);
    let search = Search { server: &server, tenant_id: &caller.me.tenant_id, status, query: &query };
    let Page { items, next } = search.page(CARDS_PER_PAGE).await?;
    let (total, [scenes, styles, subjects]) = search.facets().await?;
    Ok(Json(MuseumPage {
        items: items.into_iter().map(card).collect(),
        next,
        total,
        scenes,
        styles,
        subjects,
    }))
}

fn card(stored: Stored) -> ExhibitCard {
    let Exhibit { id, fields, has_picture } = stored.exhibit();
    let ExhibitFields { title, prompt, medium, scene, style, subject, author, .. } = fields;
    let excerpt = prompt.chars().take(EXCERPT_CHARS).collect();
    ExhibitCard { id, title, excerpt, medium, scene, style, subject, author, has_picture }
}

/// One published prompt, with its rights.
#[utoipa::path(get, path = "/api/museum/prompts/{exhibitId}", security(("accessToken" = [])), params(ExhibitPath),
    responses((status = OK, body = Exhibit), (status = "4XX", body = Problem)))]
async fn read_exhibit(
    State(server): State<Server>,
    caller: Caller,
    InPath(path): InPath<ExhibitPath>,
) -> Result<Json<Exhibit>> {
    Ok(Json(published(&server, &caller, &path).await?.exhibit()))
}

/// Its picture.
#[utoipa::path(get, path = "/api/museum/prompts/{exhibitId}/picture", security(("accessToken" = [])), params(ExhibitPath, Rendition),
    responses((status = OK, content_type = "image/jpeg"), (status = "4XX", body = Problem)))]
async fn exhibit_picture(
    State(server): State<Server>,
    caller: Caller,
    InPath(path): InPath<ExhibitPath>,
    InQuery(Rendition { thumbnail }): InQuery<Rendition>,
) -> Result<Response> {
    published(&server, &caller, &path).await?.picture(&server, thumbnail).await
}

async fn published(server: &Server, caller: &Caller, path: &ExhibitPath) -> Result<Stored> {
    caller.require(Module::Canvas)?;
    Some(store::find(server, caller, &path.exhibit_id).await?)
        .filter(|stored| stored.status == ExhibitStatus::Published)
        .ok_or_else(store::gone)
}
