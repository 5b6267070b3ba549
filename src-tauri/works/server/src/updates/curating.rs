//! The console's side of the feeds. Every tenant's computers read the same ones, so this is for whoever runs the server.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use futures::TryStreamExt;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::Problem;
use works_wire::updates::{AppRelease, AppReleaseChange, LARGEST_PACKAGE, LONGEST_NOTES};

use super::signature::Signature;
use super::store::{self, Stored};
use crate::admin::audit::Actor;
use crate::auth::{Admin, Caller};
use crate::database::lock_tenant;
use crate::extract::{Body, InPath, InQuery};
use crate::files::StoredFile;
use crate::{Error, Result, Server, bodies, new_id, text};

const MOST_RELEASES: usize = 30;
const HEAD_BYTES: usize = 8;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(list_app_releases, upload_app_release))
        .routes(routes!(change_app_release, delete_app_release))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Path)]
struct ReleasePath {
    release_id: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Signed {
    /// The content of the package's `.sig` file.
    #[serde(default)]
    signature: String,
}

fn operator(server: &Server, caller: &Caller) -> Result<Actor> {
    let refusal = || Error::forbidden("只有服务器的管理员才能管理客户端的版本。请联系他们。");
    caller.runs_the_server().then(|| Actor::of(server, caller)).ok_or_else(refusal)
}

/// Every package, highest version first.
#[utoipa::path(get, path = "/api/admin/updates", security(("accessToken" = [])),
    responses((status = OK, body = Vec<AppRelease>), (status = "4XX", body = Problem)))]
async fn list_app_releases(
    State(server): State<Server>,
    Admin(caller): Admin,
) -> Result<Json<Vec<AppRelease>>> {
    operator(&server, &caller)?;
    Ok(Json(store::all(&server.pool).await?.into_iter().map(|stored| stored.release).collect()))
}

/// Adds a package, unpublished. Sending the same again gives the release that it made.
#[utoipa::path(post, path = "/api/admin/updates", security(("accessToken" = [])), params(Signed),
    request_body(content_type = "application/octet-stream"),
    responses((status = OK, body = AppRelease), (status = "4XX", body = Problem)))]
async fn upload_app_release(
    State(server): State<Server>,
    Admin(caller): Admin,
    InQuery(signed): InQuery<Signed>,
    body: axum::body::Body,
) -> Result<Json<AppRelease>> {
    let (actor, signature) = (operator(&server, &caller)?, Signature::read(&signed.signature)?);
    server
        .with_new_files(|server, files| {
            Box::pin(async move {
                let head = receive(server, body, files).await?;
                signature.check_beginning(&head)?;
                let (release, is_new) = add(server, actor, caller.me.username, signature, &files[0]).await?;
                Ok((Json(release), (!is_new).then(|| files[0].key.clone()).into_iter().collect()))
            })
        })
        .await
}

/// Streams it into the store, and returns its first bytes.
async fn receive(server: &Server, body: axum::body::Body, files: &mut Vec<StoredFile>) -> Result<Vec<u8>> {
    let (mut head, mut received) = (Vec::new(), 0);
    let chunks = bodies::chunks(body).and_then(|chunk| {
        head.extend(chunk.iter().take(HEAD_BYTES - head.len()));
        received += chunk.len() as u64;
        let too_large = || Error::invalid("安装包最大 1 GB。请确认没有选错文件。");
        std::future::ready((received <= LARGEST_PACKAGE).then_some(chunk).ok_or_else(too_large))
    });
    files.push(server.files.put(format!("updates/{}", new_id()), chunks).await?);
    Ok(head)
}

async fn add(
    server: &Server,
    actor: Actor,
    uploaded_by: String,
    Signature { text, file_name, platform, version }: Signature,
    file: &StoredFile,
) -> Result<(AppRelease, bool)> {
    let mut transaction = lock_tenant(&server.pool, &actor.tenant_id).await?;
    let all = store::all(&mut *transaction).await?;
    let same =
        all.iter().find(|other| other.release.platform == platform && other.release.version == version);
    match same {
        Some(same) if same.release.sha256 == file.sha256 && same.signature == text => {
            return Ok((same.release.clone(), false));
        }
        Some(_) => {
            let message =
                format!("这个系统已经有 {version} 版了，但安装包或签名不同。要替换它，请先删除原来的。");
            return Err(Error::conflict(message));
        }
        None if all.len() >= MOST_RELEASES => {
            return Err(Error::conflict(format!("最多只能保存 {MOST_RELEASES} 个安装包。请先删除旧版本。")));
        }
        None => {}
    }
    let release = AppRelease {
        id: new_id(),
        platform,
        version,
        file_name,
        bytes: file.bytes,
        sha256: file.sha256.clone(),
        notes: String::new(),
        published: false,
        uploaded_by,
        created_at: actor.now,
    };
    let stored = Stored { release, file_key: file.key.clone(), signature: text };
    file.record_for_tenant(&mut transaction, &actor.tenant_id).await?;
    store::insert(&mut transaction, &stored).await?;
    actor.did(&mut transaction, "update.upload", format!("上传了{}", title(&stored.release))).await?;
    transaction.commit().await?;
    Ok((stored.release, true))
}

fn title(release: &AppRelease) -> String {
    format!("安装包“{}”", release.file_name)
}

/// Publishes or withdraws it, and sets its notes. Withdrawing changes no computer that has installed it.
#[utoipa::path(put, path = "/api/admin/updates/{releaseId}", security(("accessToken" = [])), params(ReleasePath),
    request_body = AppReleaseChange, responses((status = OK, body = AppRelease), (status = "4XX", body = Problem)))]
async fn change_app_release(
    State(server): State<Server>,
    Admin(caller): Admin,
    InPath(path): InPath<ReleasePath>,
    Body(AppReleaseChange { published, notes }): Body<AppReleaseChange>,
) -> Result<Json<AppRelease>> {
    let actor = operator(&server, &caller)?;
    let notes = text::optional_paragraphs(&notes, "更新说明", LONGEST_NOTES)?;
    let mut transaction = lock_tenant(&server.pool, &actor.tenant_id).await?;
    let Stored { release, .. } = store::find(&mut transaction, &path.release_id).await?;
    let (action, summary) = match (release.published, published) {
        (false, true) => ("update.publish", format!("发布了{}", title(&release))),
        (true, false) => ("update.withdraw", format!("撤回了{}", title(&release))),
        _ if notes == release.notes => return Ok(Json(release)),
        _ => ("update.describe", format!("修改了{}的更新说明", title(&release))),
    };
    let update = sqlx::query("UPDATE app_releases SET published = $1, notes = $2 WHERE id = $3");
    update.bind(i64::from(published)).bind(&notes).bind(&release.id).execute(&mut *transaction).await?;
    actor.did(&mut transaction, action, summary).await?;
    transaction.commit().await?;
    Ok(Json(AppRelease { published, notes, ..release }))
}

/// Deletes a package that is not published.
#[utoipa::path(delete, path = "/api/admin/updates/{releaseId}", security(("accessToken" = [])),
    params(ReleasePath), responses((status = NO_CONTENT), (status = "4XX", body = Problem)))]
async fn delete_app_release(
    State(server): State<Server>,
    Admin(caller): Admin,
    InPath(path): InPath<ReleasePath>,
) -> Result<StatusCode> {
    let actor = operator(&server, &caller)?;
    let mut transaction = lock_tenant(&server.pool, &actor.tenant_id).await?;
    let Stored { release, file_key, .. } = store::find(&mut transaction, &path.release_id).await?;
    if release.published {
        return Err(Error::conflict("正在发布的安装包不能删除。请先撤回它。"));
    }
    // The release's row goes with its file's.
    sqlx::query("DELETE FROM tenant_files WHERE key = $1").bind(&file_key).execute(&mut *transaction).await?;
    actor.did(&mut transaction, "update.delete", format!("删除了{}", title(&release))).await?;
    transaction.commit().await?;
    server.files.discard(&file_key).await;
    Ok(StatusCode::NO_CONTENT)
}
