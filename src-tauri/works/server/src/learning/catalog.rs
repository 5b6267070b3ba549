//! What everyone with Learning sees: only what is published.

use std::collections::BTreeMap;

use axum::Json;
use axum::extract::State;
use axum::response::Response;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::Module;
use works_wire::learning::{Lesson, LessonFields, LessonPage, LessonQuery, LessonStatus};
use works_wire::museum::Facet;
use works_wire::{Page, Problem};

use super::store::{self, Readmes, Stored};
use super::{LessonPath, PicturePath, starter};
use crate::auth::Caller;
use crate::extract::{InPath, InQuery};
use crate::paging::{Cursor, page_of};
use crate::{Result, Server, text};

const CARDS_PER_PAGE: usize = 12;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(search_lessons))
        .routes(routes!(read_lesson))
        .routes(routes!(lesson_picture))
}

/// Published projects, in the curators' order.
#[utoipa::path(get, path = "/api/learning/projects", security(("accessToken" = [])), params(LessonQuery),
    responses((status = OK, body = LessonPage), (status = "4XX", body = Problem)))]
async fn search_lessons(
    State(server): State<Server>,
    caller: Caller,
    InQuery(query): InQuery<LessonQuery>,
) -> Result<Json<LessonPage>> {
    caller.require(Module::Learning)?;
    let after = if query.cursor.is_empty() { i64::MIN } else { Cursor::parse(&query.cursor)?.time };
    starter::furnish(&server, &caller.me.tenant_id).await?;
    let (mut found, words) =
        (store::all(&server.pool, &caller.me.tenant_id).await?, text::folded(&query.query));
    found.retain(|(_, Stored { status, fields: LessonFields { title, summary, level, tags }, .. })| {
        let searched = text::folded(&format!("{title}\n{summary}\n{}", tags.join("\n")));
        *status == LessonStatus::Published
            && query.level.is_none_or(|wanted| wanted == *level)
            && words.split_whitespace().all(|word| searched.contains(word))
    });
    // Before the tag narrows them, so that the others stay on offer.
    let mut counts = BTreeMap::<&str, i64>::new();
    found
        .iter()
        .flat_map(|(_, stored)| &stored.fields.tags)
        .for_each(|tag| *counts.entry(tag).or_default() += 1);
    let mut tags: Vec<_> =
        counts.into_iter().map(|(name, count)| Facet { name: name.into(), count }).collect();
    tags.sort_by_key(|facet| -facet.count);
    found.retain(|(_, stored)| query.tag.is_empty() || stored.fields.tags.contains(&query.tag));
    let total = found.len() as i64;
    found.retain(|(position, _)| *position > after);
    let Page { items, next } =
        page_of(CARDS_PER_PAGE, found, |(position, _)| Cursor { time: *position, key: String::new() });
    Ok(Json(LessonPage { items: items.iter().map(|(_, stored)| stored.card()).collect(), next, total, tags }))
}

/// One published project, with its README and its archive's hash.
#[utoipa::path(get, path = "/api/learning/projects/{lessonId}", security(("accessToken" = [])), params(LessonPath),
    responses((status = OK, body = Lesson), (status = "4XX", body = Problem)))]
async fn read_lesson(
    State(server): State<Server>,
    caller: Caller,
    InPath(path): InPath<LessonPath>,
) -> Result<Json<Lesson>> {
    let (stored, readmes) = published(&server, &caller, &path.lesson_id).await?;
    let (card, (readme, _)) = (stored.card(), stored.readme(readmes.shown));
    Ok(Json(Lesson { card, readme, archive: stored.package.archive, updated_at: stored.updated_at }))
}

/// Its cover, or a picture of its README's.
#[utoipa::path(get, path = "/api/learning/projects/{lessonId}/pictures/{pictureId}", security(("accessToken" = [])), params(PicturePath),
    responses((status = OK, content_type = "image/*"), (status = "4XX", body = Problem)))]
async fn lesson_picture(
    State(server): State<Server>,
    caller: Caller,
    InPath(path): InPath<PicturePath>,
) -> Result<Response> {
    published(&server, &caller, &path.lesson_id).await?.0.picture(&server, &path.picture_id).await
}

pub async fn published(server: &Server, caller: &Caller, id: &str) -> Result<(Stored, Readmes)> {
    caller.require(Module::Learning)?;
    let found = store::get(&server.pool, &caller.me.tenant_id, id).await?;
    let withdrawn = || {
        crate::Error::new(works_wire::ProblemCode::NotFound, "这个学习项目已经下架了。请回到列表看看别的。")
    };
    found.filter(|(stored, _)| stored.status == LessonStatus::Published).ok_or_else(withdrawn)
}
