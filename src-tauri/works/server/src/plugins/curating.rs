//! The console's side of the marketplace. A skill instructs every agent that has it, so this is for administrators.

use std::collections::HashMap;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use makelore_package::archive::{self, MOST_ARCHIVE_BYTES};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::Problem;
use works_wire::plugins::{
    Manifest, PluginRecord, PluginShelf, ReleaseChange, ReleaseContents, ReleaseRecord, ReleaseStatus,
};

use super::intake::{self, Package};
use super::store::{self, Stored, Wanted};
use super::{ReleasePath, signer, starter};
use crate::admin::audit::Actor;
use crate::auth::Admin;
use crate::database::{lock_tenant, to_name};
use crate::extract::{Body, InPath, Upload};
use crate::files::StoredFile;
use crate::{Error, Result, Server, digest, off_thread};

/// The catalog is one list, which every client keeps.
const MOST_RELEASES: usize = 1000;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(upload_release))
        .layer(crate::bodies::at_most(MOST_ARCHIVE_BYTES))
        .routes(routes!(read_shelf))
        .routes(routes!(read_release, change_release, discard_release))
}

async fn signed(server: &Server, record: ReleaseRecord) -> Result<Json<ReleaseRecord>> {
    Ok(Json(ReleaseRecord { release: signer(server).await?.signed(record.release), ..record }))
}

fn title(Manifest { name, version, .. }: &Manifest) -> String {
    format!("插件“{name}”{version}")
}

/// Every plugin with every release, the one with the newest release first.
#[utoipa::path(get, path = "/api/admin/plugins", security(("accessToken" = [])), responses(
    (status = OK, body = PluginShelf), (status = "4XX", body = Problem),
))]
async fn read_shelf(State(server): State<Server>, Admin(caller): Admin) -> Result<Json<PluginShelf>> {
    let tenant_id = &caller.me.tenant_id;
    starter::furnish(&server, tenant_id).await?;
    let count = sqlx::query_as(
        "SELECT plugin_id, COUNT(*) FROM plugin_library WHERE tenant_id = $1 GROUP BY plugin_id",
    );
    let counts: HashMap<String, i64> =
        count.bind(tenant_id).fetch_all(&server.pool).await?.into_iter().collect();
    let (signer, mut plugins) = (signer(&server).await?, Vec::<PluginRecord>::new());
    for Stored { record, .. } in
        store::select(&mut *server.pool.acquire().await?, tenant_id, Wanted::default()).await?
    {
        let id = record.release.manifest.plugin_id.clone();
        let record = ReleaseRecord { release: signer.signed(record.release), ..record };
        match plugins.iter_mut().find(|plugin| plugin.id == id) {
            Some(plugin) => plugin.releases.push(record),
            None => {
                let acquired_by = counts.get(&id).map_or(0, |count| *count as u64);
                plugins.push(PluginRecord { id, releases: vec![record], acquired_by });
            }
        }
    }
    Ok(Json(PluginShelf { public_key: signer.public_key(), plugins }))
}

/// Makes a draft of a ZIP, or of one `SKILL.md`. Sending the same again gives the release that it made.
#[utoipa::path(post, path = "/api/admin/plugins/releases", security(("accessToken" = [])),
    request_body(content_type = "application/octet-stream"), responses(
    (status = OK, body = ReleaseRecord), (status = "4XX", body = Problem),
))]
async fn upload_release(
    State(server): State<Server>,
    Admin(caller): Admin,
    Upload(upload): Upload,
) -> Result<Json<ReleaseRecord>> {
    starter::furnish(&server, &caller.me.tenant_id).await?;
    let (package, actor) =
        (off_thread(move || intake::of_upload(&upload)).await?, Actor::of(&server, &caller));
    signed(
        &server,
        server.with_new_files(|server, files| Box::pin(add(server, actor, package, files))).await?,
    )
    .await
}

async fn add(
    server: &Server,
    actor: Actor,
    package: Package,
    files: &mut Vec<StoredFile>,
) -> Result<(ReleaseRecord, Vec<String>)> {
    let all = store::select(&mut *server.pool.acquire().await?, &actor.tenant_id, Wanted::default()).await?;
    let is_full = all.len() >= MOST_RELEASES;
    let earlier = all.into_iter().map(|stored| stored.record);
    let earlier =
        earlier.filter(|record| record.release.manifest.plugin_id == package.manifest.plugin_id).collect();
    let (manifest, archive) = match off_thread(move || compare(package, earlier)).await? {
        Novelty::Repeated(record) => return Ok((record, Vec::new())),
        Novelty::New(..) if is_full => {
            return Err(Error::conflict(format!(
                "最多只能有 {MOST_RELEASES} 个插件版本。请先丢弃不用的草稿。"
            )));
        }
        Novelty::New(manifest, archive) => (manifest, archive),
    };
    files.push(server.files.put_bytes("plugins", archive.into()).await?);
    let mut transaction = lock_tenant(&server.pool, &actor.tenant_id).await?;
    let id = store::insert(&mut transaction, &actor, &manifest, &files[0], ReleaseStatus::Draft).await?;
    actor.did(&mut transaction, "plugin.upload", format!("上传了{}", title(&manifest))).await?;
    let Stored { record, .. } = store::find(&mut transaction, &actor.tenant_id, &id).await?;
    Ok(transaction.commit().await.map(|()| (record, Vec::new()))?)
}

enum Novelty {
    Repeated(ReleaseRecord),
    New(Manifest, Vec<u8>),
}

/// `earlier` are the same plugin's releases, newest first. Blocks.
fn compare(Package { mut manifest, files }: Package, earlier: Vec<ReleaseRecord>) -> Result<Novelty> {
    let versions: Vec<_> = earlier.iter().map(|record| &*record.release.manifest.version).collect();
    let is_counted = manifest.version.is_empty();
    if let Some(rival) =
        earlier.iter().find(|record| is_counted || record.release.manifest.version == manifest.version)
    {
        let as_rival = Manifest { version: rival.release.manifest.version.clone(), ..manifest.clone() };
        if digest(archive::pack(&as_rival, &files)?) == rival.release.sha256 {
            return Ok(Novelty::Repeated(rival.clone()));
        }
        if !is_counted {
            return Err(Error::conflict(store::version_taken(&manifest)));
        }
    }
    if is_counted {
        manifest.version = intake::next_version(versions.first().copied(), &versions);
    }
    Ok(archive::pack(&manifest, &files).map(|archive| Novelty::New(manifest, archive))?)
}

/// What is in a release, with the text of its skills.
#[utoipa::path(get, path = "/api/admin/plugins/releases/{releaseId}", security(("accessToken" = [])),
    params(ReleasePath), responses((status = OK, body = ReleaseContents), (status = "4XX", body = Problem)))]
async fn read_release(
    State(server): State<Server>,
    Admin(caller): Admin,
    InPath(path): InPath<ReleasePath>,
) -> Result<Json<ReleaseContents>> {
    let stored =
        store::find(&mut *server.pool.acquire().await?, &caller.me.tenant_id, &path.release_id).await?;
    let zip = server.files.read(&stored.file_key, "插件的文件").await?;
    let files = off_thread(move || Ok(archive::unpack(&zip)?)).await?;
    let (paths, skills) = (files.keys().cloned().collect(), &stored.record.release.manifest.skills);
    Ok(Json(archive::contents(paths, skills, |path| files.get(path).cloned())))
}

/// Publishes a release, or withdraws it. A withdrawn one also stops working where it is installed.
#[utoipa::path(put, path = "/api/admin/plugins/releases/{releaseId}", security(("accessToken" = [])),
    params(ReleasePath), request_body = ReleaseChange, responses(
    (status = OK, body = ReleaseRecord), (status = "4XX", body = Problem),
))]
async fn change_release(
    State(server): State<Server>,
    Admin(caller): Admin,
    InPath(path): InPath<ReleasePath>,
    Body(change): Body<ReleaseChange>,
) -> Result<Json<ReleaseRecord>> {
    let mut transaction = lock_tenant(&server.pool, &caller.me.tenant_id).await?;
    let Stored { mut record, .. } =
        store::find(&mut transaction, &caller.me.tenant_id, &path.release_id).await?;
    if change.published != (record.status == ReleaseStatus::Published) {
        let (status, action, did) = match change.published {
            true => (ReleaseStatus::Published, "plugin.publish", "发布了"),
            false => (ReleaseStatus::Withdrawn, "plugin.withdraw", "下架了"),
        };
        let update = sqlx::query("UPDATE plugin_releases SET status = $1 WHERE id = $2");
        update.bind(to_name(status)).bind(&path.release_id).execute(&mut *transaction).await?;
        let summary = format!("{did}{}", title(&record.release.manifest));
        Actor::of(&server, &caller).did(&mut transaction, action, summary).await?;
        record.status = status;
    }
    transaction.commit().await?;
    signed(&server, record).await
}

/// Deletes a draft. What has been published can only be withdrawn, so that its version is never another's.
#[utoipa::path(delete, path = "/api/admin/plugins/releases/{releaseId}", security(("accessToken" = [])),
    params(ReleasePath), responses((status = NO_CONTENT), (status = "4XX", body = Problem)))]
async fn discard_release(
    State(server): State<Server>,
    Admin(caller): Admin,
    InPath(path): InPath<ReleasePath>,
) -> Result<StatusCode> {
    let mut transaction = lock_tenant(&server.pool, &caller.me.tenant_id).await?;
    let Stored { record, file_key } =
        store::find(&mut transaction, &caller.me.tenant_id, &path.release_id).await?;
    if record.status != ReleaseStatus::Draft {
        return Err(Error::conflict("发布过的版本不能删除。请改用“下架”。"));
    }
    // The release's row goes with its file's.
    sqlx::query("DELETE FROM tenant_files WHERE key = $1").bind(&file_key).execute(&mut *transaction).await?;
    let summary = format!("丢弃了{}", title(&record.release.manifest));
    Actor::of(&server, &caller).did(&mut transaction, "plugin.discard", summary).await?;
    transaction.commit().await?;
    server.files.discard(&file_key).await;
    Ok(StatusCode::NO_CONTENT)
}
