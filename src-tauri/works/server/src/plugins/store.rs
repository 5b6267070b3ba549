//! Releases in the database.

use sqlx::AnyConnection;
use works_wire::plugins::{Manifest, Release, ReleaseRecord, ReleaseStatus};

use crate::admin::audit::Actor;
use crate::database::{from_json, from_name, to_json, to_name};
use crate::files::StoredFile;
use crate::{Error, Result, new_id};

pub struct Stored {
    /// Not signed yet.
    pub record: ReleaseRecord,
    pub file_key: String,
}

/// Empty fields match any.
#[derive(Default)]
pub struct Wanted<'a> {
    pub id: &'a str,
    pub plugin_id: &'a str,
}

/// Newest first.
pub async fn select(
    connection: &mut AnyConnection,
    tenant_id: &str,
    wanted: Wanted<'_>,
) -> Result<Vec<Stored>> {
    type Row = (String, String, String, i64, i64, String, String, String);
    let select = sqlx::query_as(
        "SELECT id, manifest, sha256, bytes, created_at, status, uploaded_by, file_key
         FROM plugin_releases AS releases JOIN tenant_files ON tenant_files.key = file_key
         WHERE releases.tenant_id = $1 AND ($2 = '' OR id = $2) AND ($3 = '' OR plugin_id = $3) ORDER BY position DESC",
    );
    let describe = |(id, manifest, sha256, bytes, created_at, status, uploaded_by, file_key): Row| {
        let (manifest, signature) = (from_json(&manifest)?, String::new());
        let release = Release { id, manifest, sha256, bytes: bytes as u64, signature, created_at };
        Ok(Stored { record: ReleaseRecord { release, status: from_name(&status)?, uploaded_by }, file_key })
    };
    let rows = select.bind(tenant_id).bind(wanted.id).bind(wanted.plugin_id).fetch_all(connection).await?;
    rows.into_iter().map(describe).collect()
}

pub async fn find(connection: &mut AnyConnection, tenant_id: &str, id: &str) -> Result<Stored> {
    let found = select(connection, tenant_id, Wanted { id, ..Wanted::default() }).await?.pop();
    found.ok_or_else(|| Error::not_found("插件版本"))
}

pub async fn of_plugin(
    connection: &mut AnyConnection,
    tenant_id: &str,
    plugin_id: &str,
) -> Result<Vec<Stored>> {
    select(connection, tenant_id, Wanted { plugin_id, ..Wanted::default() }).await
}

/// Returns its id. The transaction has locked the tenant.
pub async fn insert(
    transaction: &mut AnyConnection,
    actor: &Actor,
    manifest: &Manifest,
    file: &StoredFile,
    status: ReleaseStatus,
) -> Result<String> {
    file.record_for_tenant(transaction, &actor.tenant_id).await?;
    let id = new_id();
    let insert = sqlx::query(
        "INSERT INTO plugin_releases (id, tenant_id, plugin_id, version, position, manifest, file_key, status, uploaded_by, created_at)
         SELECT $1, $2, $3, $4, COALESCE(MAX(position), 0) + 1, $5, $6, $7, $8, $9 FROM plugin_releases WHERE tenant_id = $2",
    );
    insert
        .bind(&id)
        .bind(&actor.tenant_id)
        .bind(&manifest.plugin_id)
        .bind(&manifest.version)
        .bind(to_json(manifest))
        .bind(&file.key)
        .bind(to_name(status))
        .bind(&actor.name)
        .bind(actor.now)
        .execute(transaction)
        .await
        .map_err(|cause| Error::if_duplicate(cause, version_taken(manifest)))?;
    Ok(id)
}

pub fn version_taken(Manifest { name, version, .. }: &Manifest) -> String {
    format!("“{name}”已经有 {version} 版了，而上传过的版本不能改动。请在 plugin.json 里换一个版本号。")
}
