//! What teachers and administrators do to the catalog. A change to a published lesson shows at once.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use sqlx::{Any, Transaction};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::canvas::Asset;
use works_wire::learning::{
    LessonChange, LessonListing, LessonMove, LessonRecord, LessonRelease, LessonStatus,
};
use works_wire::{Problem, ProblemCode};

use super::intake::{self, Intake};
use super::store::{self, Readmes, Stored};
use super::{LessonPath, PicturePath, readme, starter};
use crate::admin::audit::Actor;
use crate::auth::{Caller, Staff};
use crate::database::lock_tenant;
use crate::extract::{Body, InPath, InQuery, Upload};
use crate::files::StoredFile;
use crate::{Error, Result, Server, bodies, pictures, text};

const MOST_LESSONS: usize = 500;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(set_cover, remove_cover))
        .layer(crate::bodies::at_most(Asset::LARGEST_UPLOAD))
        .routes(routes!(list_lessons))
        .routes(routes!(read_lesson_record, change_lesson, delete_lesson))
        .routes(routes!(upload_archive))
        .routes(routes!(curated_lesson_picture))
        .routes(routes!(release_lesson))
        .routes(routes!(move_lesson))
}

/// A transaction that has one lesson to itself.
struct Editing {
    actor: Actor,
    editor: String,
    transaction: Transaction<'static, Any>,
    stored: Stored,
    readmes: Readmes,
    former_keys: Vec<String>,
}

/// With the keys of the files that are no longer in use.
type Saved = (Json<LessonRecord>, Vec<String>);

impl Editing {
    async fn begin(server: &Server, caller: &Caller, id: &str) -> Result<Self> {
        let mut transaction = lock_tenant(&server.pool, &caller.me.tenant_id).await?;
        let found = store::get(&mut *transaction, &caller.me.tenant_id, id).await?.ok_or_else(store::gone)?;
        Ok(Self::of(server, caller, transaction, found))
    }

    fn of(
        server: &Server,
        caller: &Caller,
        transaction: Transaction<'static, Any>,
        (stored, readmes): (Stored, Readmes),
    ) -> Self {
        let (actor, editor) = (Actor::of(server, caller), caller.me.username.clone());
        Self { actor, editor, transaction, former_keys: stored.keys(), stored, readmes }
    }

    fn unchanged(self) -> Json<LessonRecord> {
        Json(self.stored.record(self.readmes))
    }

    async fn save(mut self, new_files: &[StoredFile], action: &str, verb: &str) -> Result<Saved> {
        let missing = self.stored.missing(&self.readmes.shown);
        if self.stored.status == LessonStatus::Published && !missing.is_empty() {
            return Err(Error::invalid(format!("发布的项目不能没有“{}”。请先补全。", missing.join("”和“"))));
        }
        (self.stored.updated_by, self.stored.updated_at) = (self.editor.clone(), self.actor.now);
        self.stored.save(&mut self.transaction, &self.actor.tenant_id, &self.readmes).await?;
        for file in new_files {
            file.record_for_tenant(&mut self.transaction, &self.actor.tenant_id).await?;
        }
        let (kept, mut unused) = (self.stored.keys(), std::mem::take(&mut self.former_keys));
        unused.extend(new_files.iter().map(|file| file.key.clone()));
        unused.retain(|key| !kept.contains(key));
        Ok((self.commit(&unused, action, verb).await?, unused))
    }

    async fn commit(mut self, unused: &[String], action: &str, verb: &str) -> Result<Json<LessonRecord>> {
        for key in unused {
            sqlx::query("DELETE FROM tenant_files WHERE key = $1")
                .bind(key)
                .execute(&mut *self.transaction)
                .await?;
        }
        self.actor
            .did(&mut self.transaction, action, format!("{verb}：“{}”", self.stored.fields.title))
            .await?;
        self.transaction.commit().await?;
        Ok(Json(self.stored.record(self.readmes)))
    }
}

/// The tenant's projects in any state, in order.
#[utoipa::path(get, path = "/api/admin/learning/projects", security(("accessToken" = [])),
    responses((status = OK, body = Vec<LessonListing>), (status = "4XX", body = Problem)))]
async fn list_lessons(
    State(server): State<Server>,
    Staff(caller): Staff,
) -> Result<Json<Vec<LessonListing>>> {
    starter::furnish(&server, &caller.me.tenant_id).await?;
    Ok(Json(
        store::all(&server.pool, &caller.me.tenant_id)
            .await?
            .iter()
            .map(|(_, stored)| stored.listing())
            .collect(),
    ))
}

/// One project, in any state.
#[utoipa::path(get, path = "/api/admin/learning/projects/{lessonId}", security(("accessToken" = [])), params(LessonPath),
    responses((status = OK, body = LessonRecord), (status = "4XX", body = Problem)))]
async fn read_lesson_record(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<LessonPath>,
) -> Result<Json<LessonRecord>> {
    let (stored, readmes) =
        store::get(&server.pool, &caller.me.tenant_id, &path.lesson_id).await?.ok_or_else(store::gone)?;
    Ok(Json(stored.record(readmes)))
}

/// Its cover, or a picture of its README's, in any state.
#[utoipa::path(get, path = "/api/admin/learning/projects/{lessonId}/pictures/{pictureId}", security(("accessToken" = [])), params(PicturePath),
    responses((status = OK, content_type = "image/*"), (status = "4XX", body = Problem)))]
async fn curated_lesson_picture(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<PicturePath>,
) -> Result<Response> {
    let (stored, _) =
        store::get(&server.pool, &caller.me.tenant_id, &path.lesson_id).await?.ok_or_else(store::gone)?;
    stored.picture(&server, &path.picture_id).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct FileName {
    /// The title of a new project whose README has none.
    #[serde(default)]
    name: String,
}

/// Makes a draft under the client's id from what is in a ZIP, or replaces that project's ZIP and nothing else.
#[utoipa::path(put, path = "/api/admin/learning/projects/{lessonId}/archive", security(("accessToken" = [])), params(LessonPath, FileName),
    request_body(content_type = "application/zip"), responses((status = OK, body = LessonRecord), (status = "4XX", body = Problem)))]
async fn upload_archive(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<LessonPath>,
    InQuery(FileName { name }): InQuery<FileName>,
    body: axum::body::Body,
) -> Result<Json<LessonRecord>> {
    let id = text::id(path.lesson_id)?;
    let zip = intake::spool(&server, bodies::chunks(body)).await?;
    server
        .with_new_files(|server, files| {
            Box::pin(async move {
                let (taken, tenant_id) =
                    (intake::take(server, zip, &name, files).await?, &caller.me.tenant_id);
                starter::furnish(server, tenant_id).await?;
                let (Intake { package, readme, fields, cover_id }, mut transaction) =
                    (taken, lock_tenant(&server.pool, tenant_id).await?);
                if let Some(found) = store::get(&mut *transaction, tenant_id, &id).await? {
                    let mut editing = Editing::of(server, &caller, transaction, found);
                    (editing.stored.package, editing.readmes.offered) = (package, readme);
                    return editing.save(files, "learning.update", "更换学习项目的 ZIP").await;
                }
                if store::all(&mut *transaction, tenant_id).await?.len() >= MOST_LESSONS {
                    let message = format!("最多只能有 {MOST_LESSONS} 个学习项目。请先删除一些不再需要的。");
                    return Err(Error::new(ProblemCode::OverQuota, message));
                }
                let stored = Stored {
                    id,
                    fields,
                    status: LessonStatus::Draft,
                    revision: 1,
                    cover_id,
                    package,
                    updated_by: String::new(),
                    updated_at: 0,
                };
                let new = (stored, Readmes { shown: readme.clone(), offered: readme });
                Editing::of(server, &caller, transaction, new)
                    .save(files, "learning.create", "添加学习项目")
                    .await
            })
        })
        .await
}

/// Changes its details and its README. The same again changes nothing.
#[utoipa::path(put, path = "/api/admin/learning/projects/{lessonId}", security(("accessToken" = [])), params(LessonPath),
    request_body = LessonChange, responses((status = OK, body = LessonRecord), (status = "4XX", body = Problem)))]
async fn change_lesson(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<LessonPath>,
    Body(change): Body<LessonChange>,
) -> Result<Json<LessonRecord>> {
    let (fields, readme) = (
        store::check(&change.fields)?,
        text::optional_paragraphs(&change.readme, "项目说明", readme::LONGEST)?,
    );
    let mut editing = Editing::begin(&server, &caller, &path.lesson_id).await?;
    if editing.stored.fields == fields && editing.readmes.shown == readme {
        return Ok(editing.unchanged());
    }
    if editing.stored.revision != change.revision {
        return Err(Error::conflict("这个项目刚被别人改动过。请看过新的内容后再保存。"));
    }
    (editing.stored.fields, editing.stored.revision, editing.readmes.shown) =
        (fields, change.revision + 1, readme);
    Ok(editing.save(&[], "learning.update", "修改学习项目").await?.0)
}

/// Deletes it with its files.
#[utoipa::path(delete, path = "/api/admin/learning/projects/{lessonId}", security(("accessToken" = [])), params(LessonPath),
    responses((status = NO_CONTENT), (status = "4XX", body = Problem)))]
async fn delete_lesson(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<LessonPath>,
) -> Result<StatusCode> {
    server
        .with_new_files(|server, _| {
            Box::pin(async move {
                let mut editing = Editing::begin(server, &caller, &path.lesson_id).await?;
                let delete = sqlx::query("DELETE FROM lessons WHERE tenant_id = $1 AND id = $2");
                delete
                    .bind(&caller.me.tenant_id)
                    .bind(&path.lesson_id)
                    .execute(&mut *editing.transaction)
                    .await?;
                let unused = editing.stored.keys();
                editing
                    .commit(&unused, "learning.delete", "删除学习项目")
                    .await
                    .map(|_| (StatusCode::NO_CONTENT, unused))
            })
        })
        .await
}

/// It is kept as a JPEG of at most 1,280 pixels a side.
#[utoipa::path(put, path = "/api/admin/learning/projects/{lessonId}/cover", security(("accessToken" = [])), params(LessonPath),
    request_body(content_type = "image/*"), responses((status = OK, body = LessonRecord), (status = "4XX", body = Problem)))]
async fn set_cover(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<LessonPath>,
    Upload(picture): Upload,
) -> Result<Json<LessonRecord>> {
    store::get(&server.pool, &caller.me.tenant_id, &path.lesson_id).await?.ok_or_else(store::gone)?;
    replace_cover(&server, caller, path, Some(pictures::as_cover(picture).await?)).await
}

/// Clients then show a typographic one.
#[utoipa::path(delete, path = "/api/admin/learning/projects/{lessonId}/cover", security(("accessToken" = [])), params(LessonPath),
    responses((status = OK, body = LessonRecord), (status = "4XX", body = Problem)))]
async fn remove_cover(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<LessonPath>,
) -> Result<Json<LessonRecord>> {
    replace_cover(&server, caller, path, None).await
}

async fn replace_cover(
    server: &Server,
    caller: Caller,
    path: LessonPath,
    jpeg: Option<Vec<u8>>,
) -> Result<Json<LessonRecord>> {
    server
        .with_new_files(|server, files| {
            Box::pin(async move {
                let cover_id = match jpeg {
                    Some(jpeg) => Some(intake::keep(server, jpeg, files).await?),
                    None => None,
                };
                let mut editing = Editing::begin(server, &caller, &path.lesson_id).await?;
                editing.stored.cover_id = cover_id;
                editing.save(files, "learning.update", "更换学习项目的封面").await
            })
        })
        .await
}

/// Publishes or withdraws it.
#[utoipa::path(post, path = "/api/admin/learning/projects/{lessonId}/release", security(("accessToken" = [])), params(LessonPath),
    request_body = LessonRelease, responses((status = OK, body = LessonRecord), (status = "4XX", body = Problem)))]
async fn release_lesson(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<LessonPath>,
    Body(LessonRelease { publish }): Body<LessonRelease>,
) -> Result<Json<LessonRecord>> {
    let mut editing = Editing::begin(&server, &caller, &path.lesson_id).await?;
    if publish == (editing.stored.status == LessonStatus::Published) {
        return Ok(editing.unchanged());
    }
    let (status, action, verb) = match publish {
        true => (LessonStatus::Published, "learning.publish", "发布学习项目"),
        false => (LessonStatus::Withdrawn, "learning.withdraw", "撤下学习项目"),
    };
    editing.stored.status = status;
    Ok(editing.save(&[], action, verb).await?.0)
}

/// Puts it before another, and gives the new order.
#[utoipa::path(post, path = "/api/admin/learning/projects/{lessonId}/move", security(("accessToken" = [])), params(LessonPath),
    request_body = LessonMove, responses((status = OK, body = Vec<LessonListing>), (status = "4XX", body = Problem)))]
async fn move_lesson(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<LessonPath>,
    Body(LessonMove { before }): Body<LessonMove>,
) -> Result<Json<Vec<LessonListing>>> {
    let mut editing = Editing::begin(&server, &caller, &path.lesson_id).await?;
    let (positions, mut order): (Vec<_>, Vec<_>) =
        store::all(&mut *editing.transaction, &caller.me.tenant_id).await?.into_iter().unzip();
    let index_of = |id: &str| order.iter().position(|stored| stored.id == id).ok_or_else(store::gone);
    let (from, to) = (index_of(&path.lesson_id)?, before.map_or(Ok(order.len()), |id| index_of(&id))?);
    let moved = order.remove(from);
    order.insert(to - usize::from(to > from), moved);
    // They share out the positions that they had, so a cursor outside the stretch that moved stays true.
    for (stored, position) in order.iter().zip(positions).take(from.max(to) + 1).skip(from.min(to)) {
        let update = sqlx::query("UPDATE lessons SET position = $3 WHERE tenant_id = $1 AND id = $2");
        update
            .bind(&caller.me.tenant_id)
            .bind(&stored.id)
            .bind(position)
            .execute(&mut *editing.transaction)
            .await?;
    }
    editing
        .commit(&[], "learning.move", "调整学习项目的顺序")
        .await
        .map(|_| Json(order.iter().map(Stored::listing).collect()))
}
