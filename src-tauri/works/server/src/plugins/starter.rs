//! The plugins that each tenant begins with, taken in as an upload is.

use std::collections::BTreeMap;

use makelore_package::archive::{self, Files};
use rust_embed::RustEmbed;
use works_wire::plugins::ReleaseStatus;

use super::intake::{self, Package};
use super::store;
use crate::admin::audit::Actor;
use crate::database::lock_tenant;
use crate::files::StoredFile;
use crate::{Result, Server};

#[derive(rust_embed::Embed)]
#[folder = "../../../resources/starter/plugins"]
struct Skills;

#[derive(rust_embed::Embed)]
#[folder = "../../../resources/coding-plugins"]
struct Hosted;

fn folders<Sources: RustEmbed>() -> impl Iterator<Item = Files> {
    let mut folders = BTreeMap::<String, Files>::new();
    for path in Sources::iter() {
        if let Some(((folder, name), source)) = path.split_once('/').zip(Sources::get(&path)) {
            folders.entry(folder.into()).or_default().insert(name.into(), source.data.into());
        }
    }
    folders.into_values()
}

/// Each version is added once, when anyone first looks. So an upgraded server brings its new ones.
pub async fn furnish(server: &Server, tenant_id: &str) -> Result<()> {
    // A class opens the page at one word from its teacher.
    let mut furnished = server.with_starter_plugins.lock().await;
    if furnished.contains(tenant_id) {
        return Ok(());
    }
    for files in folders::<Skills>().chain(folders::<Hosted>()) {
        let (package, actor) = (intake::of_files(files)?, Actor::named(server, tenant_id, "Makelore"));
        server.with_new_files(|server, files| Box::pin(add(server, actor, package, files))).await?;
    }
    furnished.insert(tenant_id.to_owned());
    Ok(())
}

async fn add(
    server: &Server,
    actor: Actor,
    package: Package,
    files: &mut Vec<StoredFile>,
) -> Result<((), Vec<String>)> {
    let Package { manifest, files: sources } = package;
    // Its status, or `None` if the tenant has this version.
    let status = async |connection: &mut sqlx::AnyConnection| -> Result<_> {
        let earlier = store::of_plugin(connection, &actor.tenant_id, &manifest.plugin_id).await?;
        if earlier.iter().any(|stored| stored.record.release.manifest.version == manifest.version) {
            return Ok(None);
        }
        // What a school has withdrawn, or replaced with its own, does not come back with an upgrade.
        let is_welcome = earlier.first().is_none_or(|latest| {
            latest.record.status == ReleaseStatus::Published && latest.record.uploaded_by == actor.name
        });
        Ok(Some(if is_welcome { ReleaseStatus::Published } else { ReleaseStatus::Withdrawn }))
    };
    if status(&mut *server.pool.acquire().await?).await?.is_none() {
        return Ok(((), Vec::new()));
    }
    files.push(server.files.put_bytes("plugins", archive::pack(&manifest, &sources)?.into()).await?);
    let mut transaction = lock_tenant(&server.pool, &actor.tenant_id).await?;
    let Some(status) = status(&mut transaction).await? else {
        // Another node was first.
        return Ok(((), vec![files[0].key.clone()]));
    };
    store::insert(&mut transaction, &actor, &manifest, &files[0], status).await?;
    Ok(transaction.commit().await.map(|()| ((), Vec::new()))?)
}
