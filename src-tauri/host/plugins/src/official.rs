//! Delivering an official release to this device. Nothing reaches the disk before its signature and digest hold.

use std::time::Duration;

use makelore_kernel::lease::Kind;
use makelore_kernel::works::explain;
use makelore_kernel::{Error, ErrorCode, Id, Module, Result, blocking, fs};
use makelore_package::archive::{self, MOST_ARCHIVE_BYTES};
use makelore_package::signature::{check_digest, check_signature};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use works_wire::plugins::Release;

use crate::Plugins;
use crate::store::{Entry, Staging};

/// The whole download has a deadline too.
const STALL: Duration = Duration::from_secs(15);

/// One plugin in the package store.
#[derive(Clone, Serialize, Deserialize)]
pub struct Delivered {
    pub current: Generation,
    /// What a rollback gives.
    pub previous: Option<Generation>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Generation {
    pub folder: Id,
    pub release: Release,
}

impl Entry for Delivered {
    fn generations(&self) -> impl Iterator<Item = &Id> {
        std::iter::once(&self.current).chain(&self.previous).map(|generation| &generation.folder)
    }
}

impl Plugins {
    /// Makes the latest release the current one. Delivering that one again mends its files.
    pub(crate) async fn deliver(&self, plugin_id: String) -> Result<()> {
        let _work = self.kernel.leases.acquire(Module::Code, Kind::Work, "正在下载插件");
        let fetched = self.closed.run_until_cancelled(self.fetch(&plugin_id)).await;
        let (release, archive) = fetched.ok_or_else(Error::signed_out)??;
        let (staging, store) = (self.staging.clone(), self.official.clone());
        blocking(move || {
            let staged = stage(&release, &archive, &staging)?;
            store.add(staged, |packages, folder| {
                let previous = packages.remove(&plugin_id).and_then(|Delivered { current, previous }| {
                    if current.release.sha256 == release.sha256 { previous } else { Some(current) }
                });
                packages.insert(plugin_id, Delivered { current: Generation { folder, release }, previous });
            })
        })
        .await
    }

    async fn fetch(&self, plugin_id: &str) -> Result<(Release, Vec<u8>)> {
        let (catalog, key) = futures::try_join!(self.market.ask_catalog(), self.market.trusted_key())?;
        let withdrawn = || Error::new(ErrorCode::NotFound, "这个插件已经下架了，不能下载。请联系管理员。");
        let release =
            catalog.iter().find(|release| release.manifest.plugin_id == plugin_id).ok_or_else(withdrawn)?;
        check_signature(release, &key)?;
        if release.bytes > MOST_ARCHIVE_BYTES as u64 {
            return Err(archive::too_large().into());
        }
        let stalled = |_| Error::new(ErrorCode::Unreachable, "插件的下载停住了。请检查网络后重试。");
        let request = self.works.call(|client| async move { client.release_archive(&release.id).await });
        let (mut reply, mut archive) =
            (tokio::time::timeout(STALL, request).await.map_err(stalled)??, Vec::new());
        // More than was signed fails the digest, and need not be waited for.
        while archive.len() as u64 <= release.bytes {
            match tokio::time::timeout(STALL, reply.chunk()).await.map_err(stalled)? {
                Ok(Some(chunk)) => archive.extend(chunk),
                Ok(None) => break,
                Err(cause) => return Err(explain(cause.into())),
            }
        }
        Ok((release.clone(), archive))
    }

    pub(crate) async fn roll_back(&self, plugin_id: String) -> Result<()> {
        let (store, known) = (self.official.clone(), self.market.known());
        let swap = move |Delivered { current, previous }| match previous {
            None => Err(Error::new(ErrorCode::Conflict, "这台电脑上没有它的上一个版本，不能回退。")),
            Some(previous) if known.has_withdrawn(&previous.release) => {
                Err(Error::new(ErrorCode::Conflict, "上一个版本已经下架了，不能回退。请继续使用现在的版本。"))
            }
            Some(previous) => Ok(Some(Delivered { current: previous, previous: Some(current) })),
        };
        blocking(move || store.edit(&plugin_id, swap)).await
    }
}

/// Blocks.
fn stage(release: &Release, archive: &[u8], staging: &Staging) -> Result<TempDir> {
    let files = check_digest(release, archive).and_then(|()| archive::unpack(archive))?;
    let manifest = archive::manifest_of(&files)?;
    // The page showed the catalog's word, which is not signed.
    if manifest != release.manifest {
        return Err(Error::invalid("插件包里的内容和目录里写的不一致，所以没有安装。请告诉管理员。"));
    }
    let staged = staging.folder()?;
    for (path, bytes) in &files {
        let file = staged.path().join(path);
        file.parent().into_iter().try_for_each(fs::create_folder)?;
        fs::write(&file, bytes)?;
    }
    Ok(staged)
}
