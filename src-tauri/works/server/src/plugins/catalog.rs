//! What a user sees of the marketplace: published releases, their own library, and hosted tools.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::IntoResponse;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::Problem;
use works_wire::auth::Module;
use works_wire::plugins::{
    HostedCall, HostedReply, LibraryEntry, Manifest, PluginKey, Release, ReleaseStatus,
};

use super::store::{self, Stored, Wanted};
use super::{ReleasePath, hosted, signer, starter};
use crate::auth::Caller;
use crate::database::from_json;
use crate::extract::{Body, InPath};
use crate::{Error, Result, Server};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(read_plugin_key))
        .routes(routes!(list_releases))
        .routes(routes!(read_library))
        .routes(routes!(acquire_plugin, give_up_plugin))
        .routes(routes!(download_release))
        .routes(routes!(call_hosted_tool))
}

/// The key that verifies this server's releases. A client pins it when it first meets the server.
#[utoipa::path(get, path = "/api/plugins/key", responses((status = OK, body = PluginKey)))]
async fn read_plugin_key(State(server): State<Server>) -> Result<Json<PluginKey>> {
    Ok(Json(PluginKey { public_key: signer(&server).await?.public_key() }))
}

/// Every published release, newest first. A plugin's first is the one to install.
#[utoipa::path(get, path = "/api/plugins", security(("accessToken" = [])), responses(
    (status = OK, body = Vec<Release>), (status = "4XX", body = Problem),
))]
async fn list_releases(State(server): State<Server>, caller: Caller) -> Result<Json<Vec<Release>>> {
    caller.require(Module::Code)?;
    starter::furnish(&server, &caller.me.tenant_id).await?;
    let signer = signer(&server).await?;
    let all =
        store::select(&mut *server.pool.acquire().await?, &caller.me.tenant_id, Wanted::default()).await?;
    Ok(Json(
        all.into_iter().filter(is_published).map(|stored| signer.signed(stored.record.release)).collect(),
    ))
}

fn is_published(stored: &Stored) -> bool {
    stored.record.status == ReleaseStatus::Published
}

/// The plugins that the caller has acquired, withdrawn ones too.
#[utoipa::path(get, path = "/api/plugins/library", security(("accessToken" = [])), responses(
    (status = OK, body = Vec<LibraryEntry>), (status = "4XX", body = Problem),
))]
async fn read_library(State(server): State<Server>, caller: Caller) -> Result<Json<Vec<LibraryEntry>>> {
    caller.require(Module::Code)?;
    let select = sqlx::query_scalar(
        "SELECT (SELECT manifest FROM plugin_releases AS releases
                 WHERE releases.tenant_id = library.tenant_id AND releases.plugin_id = library.plugin_id AND status <> 'draft'
                 ORDER BY position DESC LIMIT 1)
         FROM plugin_library AS library WHERE user_id = $1 ORDER BY plugin_id",
    );
    let manifests: Vec<String> = select.bind(&caller.me.id).fetch_all(&server.pool).await?;
    let entry = |json: String| {
        from_json(&json).map(|Manifest { plugin_id, name, .. }| LibraryEntry { plugin_id, name })
    };
    Ok(Json(manifests.into_iter().map(entry).collect::<Result<_, _>>()?))
}

/// Adds a published plugin to the caller's library. It is free, and installs nothing.
#[utoipa::path(put, path = "/api/plugins/library/{pluginId}", security(("accessToken" = [])),
    params(("pluginId" = String, Path)), responses((status = NO_CONTENT), (status = "4XX", body = Problem)))]
async fn acquire_plugin(
    State(server): State<Server>,
    caller: Caller,
    InPath(id): InPath<String>,
) -> Result<StatusCode> {
    caller.require(Module::Code)?;
    starter::furnish(&server, &caller.me.tenant_id).await?;
    let (me, mut connection) = (&caller.me, server.pool.acquire().await?);
    if !store::of_plugin(&mut connection, &me.tenant_id, &id).await?.iter().any(is_published) {
        return Err(Error::not_found("插件"));
    }
    let insert = sqlx::query(
        "INSERT INTO plugin_library (tenant_id, user_id, plugin_id) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
    );
    insert.bind(&me.tenant_id).bind(&me.id).bind(id).execute(&mut *connection).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Takes a plugin out of the caller's library.
#[utoipa::path(delete, path = "/api/plugins/library/{pluginId}", security(("accessToken" = [])),
    params(("pluginId" = String, Path)), responses((status = NO_CONTENT), (status = "4XX", body = Problem)))]
async fn give_up_plugin(
    State(server): State<Server>,
    caller: Caller,
    InPath(id): InPath<String>,
) -> Result<StatusCode> {
    caller.require(Module::Code)?;
    let delete = sqlx::query("DELETE FROM plugin_library WHERE user_id = $1 AND plugin_id = $2");
    delete.bind(&caller.me.id).bind(id).execute(&server.pool).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// A published release of a plugin in the caller's library.
async fn acquired(server: &Server, caller: &Caller, release_id: &str) -> Result<Stored> {
    caller.require(Module::Code)?;
    let mut connection = server.pool.acquire().await?;
    let stored = store::find(&mut connection, &caller.me.tenant_id, release_id).await?;
    match stored.record.status {
        ReleaseStatus::Draft => return Err(Error::not_found("插件版本")),
        ReleaseStatus::Withdrawn => {
            return Err(Error::conflict("这个版本已经下架了。请到“插件”页换用其他版本。"));
        }
        ReleaseStatus::Published => {}
    }
    let select = sqlx::query("SELECT plugin_id FROM plugin_library WHERE user_id = $1 AND plugin_id = $2");
    let select = select.bind(&caller.me.id).bind(&stored.record.release.manifest.plugin_id);
    match select.fetch_optional(&mut *connection).await? {
        Some(_) => Ok(stored),
        None => Err(Error::forbidden("你还没有获取这个插件。请先在“插件”页免费获取。")),
    }
}

/// A release's ZIP.
#[utoipa::path(get, path = "/api/plugins/releases/{releaseId}/archive", security(("accessToken" = [])),
    params(ReleasePath), responses((status = OK, content_type = "application/zip"), (status = "4XX", body = Problem)))]
async fn download_release(
    State(server): State<Server>,
    caller: Caller,
    InPath(path): InPath<ReleasePath>,
) -> Result<impl IntoResponse> {
    let Stored { file_key, .. } = acquired(&server, &caller, &path.release_id).await?;
    let archive: Bytes = server.files.read(&file_key, "插件的文件").await?;
    Ok(([(header::CONTENT_TYPE, "application/zip")], archive))
}

/// Runs a tool that the release declares. The agent server's token does not open this.
#[utoipa::path(post, path = "/api/plugins/releases/{releaseId}/tools/{tool}", security(("accessToken" = [])),
    params(ReleasePath, ("tool" = String, Path)), request_body = HostedCall, responses(
    (status = OK, body = HostedReply), (status = "4XX", body = Problem),
))]
async fn call_hosted_tool(
    State(server): State<Server>,
    caller: Caller,
    InPath((release_id, name)): InPath<(String, String)>,
    Body(call): Body<HostedCall>,
) -> Result<Json<HostedReply>> {
    let Stored { record, .. } = acquired(&server, &caller, &release_id).await?;
    if record.release.manifest.tools.iter().all(|tool| tool.name != name) {
        return Err(Error::not_found("工具"));
    }
    Ok(Json(HostedReply { text: hosted::run(&server, &caller, &name, call).await? }))
}
