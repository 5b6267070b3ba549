//! What teachers and administrators do to the museum. Any change sends an exhibit back for review.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use sqlx::{Any, Transaction};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::canvas::Asset;
use works_wire::museum::{ExhibitChange, ExhibitFields, ExhibitRecord, ExhibitStatus, MuseumQuery, Review};
use works_wire::{Page, Problem};

use super::ExhibitPath;
use super::search::Search;
use super::store::{self, NewPicture, Stored};
use crate::admin::audit::Actor;
use crate::auth::{Caller, Staff};
use crate::canvas::{self, ItemPath, Promotable};
use crate::extract::{Body, InPath, InQuery, Upload};
use crate::paging::PAGE_SIZE;
use crate::pictures::Rendition;
use crate::{Error, Result, Server, text};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(curated_picture, set_exhibit_picture, remove_exhibit_picture))
        .layer(crate::bodies::at_most(Asset::LARGEST_UPLOAD))
        .routes(routes!(list_exhibits))
        .routes(routes!(read_record, save_exhibit, delete_exhibit))
        .routes(routes!(review_exhibit))
        .routes(routes!(promote_work))
}

/// A transaction that has one exhibit to itself.
struct Editing<'a> {
    server: &'a Server,
    actor: Actor,
    transaction: Transaction<'static, Any>,
    stored: Stored,
    /// Those that it had. They leave the store once nothing names them.
    former_keys: Option<[String; 2]>,
}

impl<'a> Editing<'a> {
    async fn begin(server: &'a Server, caller: &Caller, id: &str) -> Result<Self> {
        let (actor, mut transaction) = (Actor::of(server, caller), server.pool.begin().await?);
        let lock = sqlx::query("UPDATE museum_prompts SET id = id WHERE tenant_id = $1 AND id = $2");
        lock.bind(&actor.tenant_id).bind(id).execute(&mut *transaction).await?;
        let stored = store::get(&mut *transaction, &actor.tenant_id, id).await?.ok_or_else(store::gone)?;
        Ok(Self { server, actor, transaction, former_keys: stored.picture_keys.clone(), stored })
    }

    fn require_revision(&self, seen: i64) -> Result<()> {
        let message = "这条提示词刚被别人改动过。请刷新，看过新的内容后再操作。";
        if self.stored.revision == seen { Ok(()) } else { Err(Error::conflict(message)) }
    }

    /// `reviewer` is empty for a draft.
    async fn save(
        mut self,
        status: ExhibitStatus,
        reviewer: &str,
        action: &str,
        verb: &str,
    ) -> Result<Json<ExhibitRecord>> {
        let stored = &mut self.stored;
        (stored.status, stored.reviewed_by, stored.updated_at) = (status, reviewer.into(), self.actor.now);
        stored.revision += 1;
        stored.update(&mut self.transaction, &self.actor.tenant_id).await?;
        Ok(Json(self.commit(action, verb).await?.record()))
    }

    async fn save_as_draft(self, verb: &str) -> Result<Json<ExhibitRecord>> {
        self.save(ExhibitStatus::Draft, "", "museum.update", verb).await
    }

    async fn commit(mut self, action: &str, verb: &str) -> Result<Stored> {
        let unused = self.former_keys.filter(|former| Some(former) != self.stored.picture_keys.as_ref());
        for key in unused.iter().flatten() {
            sqlx::query("DELETE FROM tenant_files WHERE key = $1")
                .bind(key)
                .execute(&mut *self.transaction)
                .await?;
        }
        self.actor
            .did(&mut self.transaction, action, format!("{verb}：“{}”", self.stored.fields.title))
            .await?;
        self.transaction.commit().await?;
        store::discard(self.server, unused).await;
        Ok(self.stored)
    }
}

/// `None` if there is one with this id already.
pub async fn add(
    server: &Server,
    caller: &Caller,
    id: String,
    fields: ExhibitFields,
    picture: Option<Bytes>,
    (action, verb): (&str, &str),
) -> Result<Option<Stored>> {
    let actor = Actor::of(server, caller);
    store::furnish(server, &actor.tenant_id).await?;
    if store::get(&server.pool, &actor.tenant_id, &id).await?.is_some() {
        return Ok(None);
    }
    let mut stored = Stored::draft(id, fields, &caller.me.username, actor.now);
    let picture = match picture {
        Some(bytes) => Some(NewPicture::keep(server, bytes).await?),
        None => None,
    };
    stored.picture_keys = picture.as_ref().map(NewPicture::keys);
    let insert = async {
        let mut transaction = server.pool.begin().await?;
        if !stored.insert(&mut transaction, &actor.tenant_id).await? {
            return Ok(false);
        }
        if let Some(picture) = &picture {
            picture.record(&mut transaction, &actor.tenant_id).await?;
        }
        actor.did(&mut transaction, action, format!("{verb}：“{}”", stored.fields.title)).await?;
        transaction.commit().await.map(|()| true).map_err(Error::from)
    };
    let inserted = insert.await;
    if matches!(inserted, Ok(true)) {
        return Ok(Some(stored));
    }
    store::discard(server, stored.picture_keys).await;
    inserted.map(|_| None)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Narrowing {
    #[param(inline)]
    status: Option<ExhibitStatus>,
}

/// The tenant's prompts in any state, newest first.
#[utoipa::path(get, path = "/api/admin/museum/prompts", security(("accessToken" = [])), params(MuseumQuery, Narrowing),
    responses((status = OK, body = Page<ExhibitRecord>), (status = "4XX", body = Problem)))]
async fn list_exhibits(
    State(server): State<Server>,
    Staff(caller): Staff,
    InQuery(query): InQuery<MuseumQuery>,
    InQuery(Narrowing { status }): InQuery<Narrowing>,
) -> Result<Json<Page<ExhibitRecord>>> {
    let search = Search { server: &server, tenant_id: &caller.me.tenant_id, status, query: &query };
    let Page { items, next } = search.page(PAGE_SIZE).await?;
    Ok(Json(Page { items: items.into_iter().map(Stored::record).collect(), next }))
}

/// One prompt, in any state.
#[utoipa::path(get, path = "/api/admin/museum/prompts/{exhibitId}", security(("accessToken" = [])), params(ExhibitPath),
    responses((status = OK, body = ExhibitRecord), (status = "4XX", body = Problem)))]
async fn read_record(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<ExhibitPath>,
) -> Result<Json<ExhibitRecord>> {
    Ok(Json(store::find(&server, &caller, &path.exhibit_id).await?.record()))
}

/// Adds a draft under the client's id, or changes one. The same fields again change nothing.
#[utoipa::path(put, path = "/api/admin/museum/prompts/{exhibitId}", security(("accessToken" = [])), params(ExhibitPath),
    request_body = ExhibitChange, responses((status = OK, body = ExhibitRecord), (status = "4XX", body = Problem)))]
async fn save_exhibit(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<ExhibitPath>,
    Body(change): Body<ExhibitChange>,
) -> Result<Json<ExhibitRecord>> {
    let (id, fields) = (text::id(path.exhibit_id)?, store::check(&change.fields)?);
    if change.revision == 0
        && let Some(added) =
            add(&server, &caller, id.clone(), fields.clone(), None, ("museum.create", "添加提示词")).await?
    {
        return Ok(Json(added.record()));
    }
    let mut editing = Editing::begin(&server, &caller, &id).await?;
    if editing.stored.fields == fields {
        return Ok(Json(editing.stored.record()));
    }
    editing.require_revision(change.revision)?;
    editing.stored.fields = fields;
    editing.save_as_draft("修改提示词").await
}

/// Deletes a prompt and its picture.
#[utoipa::path(delete, path = "/api/admin/museum/prompts/{exhibitId}", security(("accessToken" = [])), params(ExhibitPath),
    responses((status = NO_CONTENT), (status = "4XX", body = Problem)))]
async fn delete_exhibit(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<ExhibitPath>,
) -> Result<StatusCode> {
    let mut editing = Editing::begin(&server, &caller, &path.exhibit_id).await?;
    let delete = sqlx::query("DELETE FROM museum_prompts WHERE tenant_id = $1 AND id = $2");
    delete.bind(&caller.me.tenant_id).bind(&path.exhibit_id).execute(&mut *editing.transaction).await?;
    editing.stored.picture_keys = None;
    editing.commit("museum.delete", "删除提示词").await.map(|_| StatusCode::NO_CONTENT)
}

/// Publishes the revision that was reviewed, if its rights fields are complete, or withdraws it.
#[utoipa::path(post, path = "/api/admin/museum/prompts/{exhibitId}/review", security(("accessToken" = [])), params(ExhibitPath),
    request_body = Review, responses((status = OK, body = ExhibitRecord), (status = "4XX", body = Problem)))]
async fn review_exhibit(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<ExhibitPath>,
    Body(review): Body<Review>,
) -> Result<Json<ExhibitRecord>> {
    let editing = Editing::begin(&server, &caller, &path.exhibit_id).await?;
    let (status, action, verb) = if review.publish {
        (ExhibitStatus::Published, "museum.publish", "发布提示词")
    } else {
        (ExhibitStatus::Withdrawn, "museum.withdraw", "撤下提示词")
    };
    if editing.stored.status == status {
        return Ok(Json(editing.stored.record()));
    }
    if review.publish {
        editing.require_revision(review.revision)?;
        let missing = editing.stored.missing();
        if !missing.is_empty() {
            return Err(Error::invalid(format!("还缺“{}”，不能发布。请先补全。", missing.join("”、“"))));
        }
    }
    editing.save(status, &caller.me.username, action, verb).await
}

/// A prompt's picture, in any state.
#[utoipa::path(get, path = "/api/admin/museum/prompts/{exhibitId}/picture", security(("accessToken" = [])), params(ExhibitPath, Rendition),
    responses((status = OK, content_type = "image/jpeg"), (status = "4XX", body = Problem)))]
async fn curated_picture(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<ExhibitPath>,
    InQuery(Rendition { thumbnail }): InQuery<Rendition>,
) -> Result<Response> {
    store::find(&server, &caller, &path.exhibit_id).await?.picture(&server, thumbnail).await
}

/// Gives it a picture of up to 20 MB. It is kept as a JPEG without its metadata.
#[utoipa::path(put, path = "/api/admin/museum/prompts/{exhibitId}/picture", security(("accessToken" = [])), params(ExhibitPath),
    request_body(content_type = "image/*"), responses((status = OK, body = ExhibitRecord), (status = "4XX", body = Problem)))]
async fn set_exhibit_picture(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<ExhibitPath>,
    Upload(bytes): Upload,
) -> Result<Json<ExhibitRecord>> {
    store::find(&server, &caller, &path.exhibit_id).await?;
    let picture = NewPicture::keep(&server, bytes).await?;
    let save = async {
        let mut editing = Editing::begin(&server, &caller, &path.exhibit_id).await?;
        picture.record(&mut editing.transaction, &caller.me.tenant_id).await?;
        editing.stored.set_picture(Some(picture.keys()));
        editing.save_as_draft("更换提示词的图片").await
    };
    let saved = save.await;
    store::discard(&server, saved.is_err().then(|| picture.keys())).await;
    saved
}

/// Takes its picture away.
#[utoipa::path(delete, path = "/api/admin/museum/prompts/{exhibitId}/picture", security(("accessToken" = [])), params(ExhibitPath),
    responses((status = OK, body = ExhibitRecord), (status = "4XX", body = Problem)))]
async fn remove_exhibit_picture(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<ExhibitPath>,
) -> Result<Json<ExhibitRecord>> {
    let mut editing = Editing::begin(&server, &caller, &path.exhibit_id).await?;
    if editing.stored.picture_keys.is_none() {
        return Ok(Json(editing.stored.record()));
    }
    editing.stored.set_picture(None);
    editing.save_as_draft("移除提示词的图片").await
}

/// Makes a draft from a generated work. Its licence and the picture's rights are left to the curator.
#[utoipa::path(post, path = "/api/admin/museum/works/{workspaceId}/{itemId}", security(("accessToken" = [])), params(ItemPath),
    responses((status = OK, body = ExhibitRecord), (status = "4XX", body = Problem)))]
async fn promote_work(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<ItemPath>,
) -> Result<Json<ExhibitRecord>> {
    let Promotable { title, brief, medium, maker, picture } =
        canvas::promotable(&server, &caller, &path).await?;
    let prompt = brief.chars().take(store::LONGEST_PROMPT).collect();
    let source = "在本服务器的 Makelore Canvas 里由 AI 生成".into();
    let fields = store::check(&ExhibitFields {
        title,
        prompt,
        medium,
        author: maker,
        source,
        ..ExhibitFields::default()
    })?;
    add(&server, &caller, path.item_id.clone(), fields, picture, ("museum.promote", "收录作品")).await?;
    Ok(Json(store::find(&server, &caller, &path.item_id).await?.record()))
}
