//! What the data folder holds.

use std::path::Path;
use std::sync::Arc;

use makelore_kernel::account::ACCOUNTS_FOLDER;
use makelore_kernel::{Error, ErrorCode, Result, blocking, desktop, fs};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use walkdir::WalkDir;

use crate::backup::{REPLACED_FOLDER, WAITING_FOLDER};
use crate::{CACHE_FOLDER, Device, LOGS_FOLDER, SERVER_FOLDER};

/// Sizes in bytes.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StorageUsage {
    folder: String,
    accounts: u64,
    server: u64,
    logs: u64,
    cache: u64,
    /// What restores have set aside.
    replaced: u64,
    /// Whether a restore waits for the next start.
    restore_waiting: bool,
}

#[derive(Deserialize, TS)]
#[serde(tag = "folder", rename_all = "camelCase")]
pub(crate) enum StorageFolder {
    Data,
    Logs,
}

impl Device {
    pub(crate) async fn usage(self: Arc<Self>, (): ()) -> Result<StorageUsage> {
        blocking(move || {
            let folders = [ACCOUNTS_FOLDER, SERVER_FOLDER, LOGS_FOLDER, CACHE_FOLDER, REPLACED_FOLDER];
            let [accounts, server, logs, cache, replaced] =
                folders.map(|name| size_of(&self.setup.data.join(name)));
            Ok(StorageUsage {
                folder: self.setup.data.display().to_string(),
                accounts,
                server,
                logs,
                cache,
                replaced,
                restore_waiting: self.setup.data.join(WAITING_FOLDER).exists(),
            })
        })
        .await
    }

    pub(crate) async fn clear_cache(self: Arc<Self>, (): ()) -> Result<()> {
        if !self.setup.kernel.leases.work().is_empty() {
            return Err(Error::new(ErrorCode::Conflict, "还有任务在进行。请等它结束后再清理缓存。"));
        }
        // The folder itself stays: an idle agent server runs in it.
        let entries = move || self.setup.data.join(CACHE_FOLDER).read_dir().into_iter().flatten().flatten();
        blocking(move || entries().try_for_each(|entry| fs::remove(&entry.path()))).await
    }

    pub(crate) async fn reveal(self: Arc<Self>, folder: StorageFolder) -> Result<()> {
        let path = match folder {
            StorageFolder::Data => self.setup.data.clone(),
            StorageFolder::Logs => self.setup.data.join(LOGS_FOLDER),
        };
        blocking(move || desktop::open_folder(&path)).await
    }
}

fn size_of(folder: &Path) -> u64 {
    let files = WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
}
