//! Projects that users keep on the server, since a lab's computers keep nothing.
//!
//! Saving works while Code is closed: a teacher may close it to end a lesson, before all have saved.

use axum::Json;
use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use futures::StreamExt;
use serde::Deserialize;
use sqlx::AnyConnection;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::Module;
use works_wire::saved::{Locker, SavedProject};
use works_wire::{Page, Problem, ProblemCode};

use crate::auth::Caller;
use crate::extract::{InPath, InQuery};
use crate::files::StoredFile;
use crate::paging::{Cursor, PAGE_SIZE, page};
use crate::reach::{Filter, shown_name};
use crate::{Error, Result, Server, bodies, new_id, text, users};

const MOST_PROJECTS: usize = 200;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(list_saved, save_project))
        .routes(routes!(read_locker))
        .routes(routes!(download_project, delete_project))
}

/// Newest first, each with its file's key. `id` is empty for any.
async fn select(
    connection: &mut AnyConnection,
    caller: &Caller,
    filter: &Filter,
    id: &str,
    most: usize,
) -> Result<Vec<(SavedProject, String)>> {
    type Row = (String, String, String, String, String, i64, i64, String);
    let select = filter.within_reach_with(caller,
        concat!(
            "SELECT saved.id, users.id, ", shown_name!(), ", saved.name, sha256, bytes, saved_at, file_key
             FROM saved_projects AS saved JOIN users ON users.id = saved.user_id JOIN files ON files.key = file_key"
        ),
        &[(!id.is_empty(), "saved.id = $5"), (id.is_empty() && filter.is_whole_tenant(caller), "saved.tenant_id = $1")],
        "AND (saved_at, saved.id) < ($6, $7) ORDER BY saved_at DESC, saved.id DESC LIMIT $8"
    );
    let Cursor { time, key } = Cursor::parse(&filter.cursor)?;
    let select =
        sqlx::query_as_with(select, filter.arguments(caller)).bind(id).bind(time).bind(key).bind(most as i64);
    let describe = |(id, user_id, user_name, name, sha256, bytes, saved_at, key): Row| {
        (SavedProject { id, user_id, user_name, name, sha256, bytes: bytes as u64, saved_at }, key)
    };
    Ok(select.fetch_all(connection).await?.into_iter().map(describe).collect())
}

async fn locker(server: &Server, connection: &mut AnyConnection, caller: &Caller) -> Result<Locker> {
    let own = select(connection, caller, &Filter::user(&caller.me.id), "", MOST_PROJECTS).await?;
    let projects: Vec<_> = own.into_iter().map(|(project, _)| project).collect();
    let quota = server.config.settings.limits.project_quota_mb.saturating_mul(1 << 20);
    Ok(Locker { used: projects.iter().map(|project| project.bytes).sum(), projects, quota })
}

/// The caller's own projects, and their room.
#[utoipa::path(get, path = "/api/locker", security(("accessToken" = [])), responses(
    (status = OK, body = Locker), (status = "4XX", body = Problem),
))]
async fn read_locker(State(server): State<Server>, caller: Caller) -> Result<Json<Locker>> {
    locker(&server, &mut *server.pool.acquire().await?, &caller).await.map(Json)
}

/// The projects of those within the caller's reach, newest first.
#[utoipa::path(get, path = "/api/saved-projects", security(("accessToken" = [])), params(Filter), responses(
    (status = OK, body = Page<SavedProject>), (status = "4XX", body = Problem),
))]
async fn list_saved(
    State(server): State<Server>,
    caller: Caller,
    InQuery(filter): InQuery<Filter>,
) -> Result<Json<Page<SavedProject>>> {
    let found = select(&mut *server.pool.acquire().await?, &caller, &filter, "", PAGE_SIZE + 1).await?;
    Ok(Json(page(found.into_iter().map(|(project, _)| project).collect(), |last| Cursor {
        time: last.saved_at,
        key: last.id.clone(),
    })))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Save {
    name: String,
    /// The `sha256` of the project that this replaces. If the server has another, it refuses with 409.
    #[serde(default)]
    replaces: String,
}

/// Saves a ZIP under a name. Sending the same one again changes nothing.
#[utoipa::path(put, path = "/api/saved-projects", security(("accessToken" = [])),
    params(Save), request_body(content_type = "application/zip"), responses(
    (status = OK, body = SavedProject), (status = "4XX", body = Problem),
))]
async fn save_project(
    State(server): State<Server>,
    caller: Caller,
    InQuery(save): InQuery<Save>,
    body: Body,
) -> Result<Json<SavedProject>> {
    let save = Save { name: text::line(&save.name, "项目名称", 100)?, ..save };
    // A task of its own, so that a client who leaves midway leaves no file behind.
    let task = server.tasks.clone().spawn(async move {
        let before = locker(&server, &mut *server.pool.acquire().await?, &caller).await?;
        let (mut received, mut head) = (0, Vec::<u8>::new());
        let content = bodies::chunks(body).map(|chunk| {
            let chunk = chunk?;
            received += chunk.len() as u64;
            head.extend(chunk.iter().take(2 - head.len()));
            check_room(&before, &save.name, received).map(|()| chunk)
        });
        let file = server.files.put(format!("projects/{}/{}", caller.me.id, new_id()), content).await?;
        let recorded = if head == b"PK" {
            record(&server, &caller, &save, &file).await
        } else {
            Err(Error::invalid("这不是 ZIP 文件。请从 Makelore 里保存项目。"))
        };
        if let Some(key) = recorded.as_ref().map_or(Some(&file.key), |(_, replaced)| replaced.as_ref()) {
            server.files.discard(key).await;
        }
        recorded.map(|(project, _)| Json(project))
    });
    task.await.map_err(Error::internal)?
}

fn check_room(locker: &Locker, name: &str, bytes: u64) -> Result<()> {
    locker.refusal(name, bytes).map_or(Ok(()), |message| Err(Error::new(ProblemCode::OverQuota, message)))?;
    if locker.projects.len() >= MOST_PROJECTS && locker.project(name).is_none() {
        return Err(Error::new(
            ProblemCode::OverQuota,
            format!("最多只能保存 {MOST_PROJECTS} 个项目。请先删除一些不再需要的。"),
        ));
    }
    Ok(())
}

/// Returns the project, and the key of the file that it no longer uses.
async fn record(
    server: &Server,
    caller: &Caller,
    save: &Save,
    file: &StoredFile,
) -> Result<(SavedProject, Option<String>)> {
    let (me, mut transaction) = (&caller.me, server.pool.begin().await?);
    users::lock(&mut transaction, &me.id).await?;
    let locker = locker(server, &mut transaction, caller).await?;
    check_room(&locker, &save.name, file.bytes)?;
    let earlier = locker.project(&save.name);
    if earlier.is_some_and(|earlier| earlier.sha256 != save.replaces && earlier.sha256 != file.sha256) {
        return Err(Error::conflict("学校里的这个项目已经在别处更新过了。请选择覆盖它，或另存一份。"));
    }
    let id = earlier.map_or_else(new_id, |earlier| earlier.id.clone());
    let replaced = remove(&mut transaction, caller, &id).await?;
    file.record(&mut transaction, &me.tenant_id, &me.id).await?;
    let insert = sqlx::query(
        "INSERT INTO saved_projects (id, tenant_id, user_id, name, file_key, saved_at) VALUES ($1, $2, $3, $4, $5, $6)",
    );
    insert
        .bind(&id)
        .bind(&me.tenant_id)
        .bind(&me.id)
        .bind(&save.name)
        .bind(&file.key)
        .bind(server.now())
        .execute(&mut *transaction)
        .await?;
    let (project, _) = select(&mut transaction, caller, &Filter::default(), &id, 1)
        .await?
        .pop()
        .ok_or_else(|| Error::not_found("项目"))?;
    transaction.commit().await?;
    Ok((project, replaced))
}

/// Removes one of the caller's own with its file's row, and returns that file's key.
async fn remove(connection: &mut AnyConnection, caller: &Caller, id: &str) -> Result<Option<String>> {
    let delete = "DELETE FROM files WHERE key IN (SELECT file_key FROM saved_projects WHERE id = $1 AND user_id = $2) RETURNING key";
    Ok(sqlx::query_scalar(delete).bind(id).bind(&caller.me.id).fetch_optional(connection).await?)
}

/// A project's ZIP, with its SHA-256 as the `ETag`. For its owner and those who teach them.
#[utoipa::path(get, path = "/api/saved-projects/{projectId}", security(("accessToken" = [])),
    params(("projectId" = String, Path)), responses(
    (status = OK, content_type = "application/zip"), (status = "4XX", body = Problem),
))]
async fn download_project(
    State(server): State<Server>,
    caller: Caller,
    InPath(id): InPath<String>,
) -> Result<impl IntoResponse> {
    let found = select(&mut *server.pool.acquire().await?, &caller, &Filter::default(), &id, 1).await?.pop();
    let (project, key) = found.ok_or_else(|| Error::not_found("项目"))?;
    if project.user_id == caller.me.id {
        caller.require(Module::Code)?;
    }
    let content = server.files.get(&key).await?.ok_or_else(|| Error::not_found("项目的文件"))?;
    let headers = [
        (header::CONTENT_TYPE, "application/zip".to_owned()),
        (header::CONTENT_LENGTH, project.bytes.to_string()),
        (header::ETAG, format!("\"{}\"", project.sha256)),
    ];
    Ok((headers, Body::from_stream(content)))
}

/// Deletes one of the caller's own projects.
#[utoipa::path(delete, path = "/api/saved-projects/{projectId}", security(("accessToken" = [])),
    params(("projectId" = String, Path)), responses(
    (status = NO_CONTENT), (status = "4XX", body = Problem),
))]
async fn delete_project(
    State(server): State<Server>,
    caller: Caller,
    InPath(id): InPath<String>,
) -> Result<StatusCode> {
    caller.require(Module::Code)?;
    let key = remove(&mut *server.pool.acquire().await?, &caller, &id)
        .await?
        .ok_or_else(|| Error::not_found("项目"))?;
    server.files.discard(&key).await;
    Ok(StatusCode::NO_CONTENT)
}
