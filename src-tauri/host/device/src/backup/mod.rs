//! Backing up and restoring.
//!
//! A backup is a ZIP of folders of the data folder, and of project folders. Stored secrets stay sealed
//! as they are, and the keys that open them go along, sealed by the passphrase. A restore is staged,
//! and takes effect at the next start, when nothing has the data open.

mod format;
mod pack;
mod swap;
mod unpack;

use std::path::PathBuf;
use std::sync::Arc;

use makelore_kernel::account::{ACCOUNTS_FOLDER, AccountScope, account_folder};
use makelore_kernel::bridge::Events;
use makelore_kernel::job::{self, JobEvent, Progress};
use makelore_kernel::lease::Kind;
use makelore_kernel::secret::Secret;
use makelore_kernel::settings::SETTINGS_FOLDER;
use makelore_kernel::vault::KeyStorage;
use makelore_kernel::{Error, ErrorCode, Result, blocking, fs, now_ms};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Device, SERVER_FOLDER};
use format::{Backup, Manifest, Secrets};
pub use swap::finish_restore;
pub(crate) use swap::{REPLACED_FOLDER, WAITING_FOLDER};

#[derive(Deserialize, TS)]
pub(crate) struct NewBackup {
    path: String,
    passphrase: Secret,
    /// Whether project folders go in.
    projects: bool,
}

#[derive(Deserialize, TS)]
pub(crate) struct BackupFile {
    path: String,
}

#[derive(Deserialize, TS)]
pub(crate) struct Restore {
    path: String,
    /// `null` restores without the keys.
    passphrase: Option<Secret>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(crate) struct BackupSummary {
    created_at: u64,
    version: String,
    username: String,
    /// The embedded server with its accounts and the settings, and not one account.
    whole: bool,
    projects: Vec<String>,
}

impl Device {
    pub(crate) async fn create_backup(self: Arc<Self>, request: NewBackup) -> Result<Events<JobEvent>> {
        let user = self.user.lock().clone().ok_or_else(Error::signed_out)?;
        if request.passphrase.expose().chars().count() < 8 {
            return Err(Error::invalid("备份口令至少需要 8 个字符。请换一个长一些的。"));
        }
        let path = typed_file(&request.path)?;
        if path.starts_with(&self.setup.data) {
            return Err(Error::invalid("备份不能放在 Makelore 的数据文件夹里。请换一个位置，最好是 U 盘。"));
        }
        Ok(self.clone().run("正在备份", async move |progress| {
            let (mut manifest, notes) = self.manifest_for(&user).await;
            let mut secrets = Secrets::default();
            for folder in &manifest.folders {
                secrets.keys.insert(folder.clone(), self.setup.vault.of_folder(folder).export_keys().await?);
            }
            blocking(move || {
                let job = pack::Job { setup: &self.setup, user, progress, with_projects: request.projects };
                Ok([notes, job.write(&path, &mut manifest, secrets, &request.passphrase)?].concat())
            })
            .await
        }))
    }

    async fn manifest_for(&self, user: &AccountScope) -> (Manifest, Vec<String>) {
        let accounts = self.setup.data.join(ACCOUNTS_FOLDER);
        let folders: Vec<_> = if user.is_owner {
            [SETTINGS_FOLDER.to_owned(), SERVER_FOLDER.to_owned()]
                .into_iter()
                .chain(blocking(move || pack::account_folders(&accounts)).await)
                .collect()
        } else {
            vec![account_folder(&user.server_id, &user.user_id)]
        };
        // On a lab computer anyone may become the embedded server's administrator, and those are their classmates.
        let (left_out, folders): (Vec<_>, _) =
            folders.into_iter().partition(|folder| format::is_of_another_server(folder, &user.server_id));
        let note = format!(
            "这台电脑上还有 {} 个学校账号的数据，没有备份。请登录那些账号，各自备份。",
            left_out.len()
        );
        let manifest = Manifest {
            version: format::VERSION,
            app_version: env!("CARGO_PKG_VERSION").into(),
            created_at: now_ms(),
            username: user.username.clone(),
            server_id: user.server_id.clone(),
            folders,
            projects: Vec::new(),
        };
        (manifest, left_out.first().map(|_| note).into_iter().collect())
    }

    pub(crate) async fn inspect_backup(self: Arc<Self>, file: BackupFile) -> Result<BackupSummary> {
        let manifest = self.open_backup(&file.path).await?.manifest;
        Ok(BackupSummary {
            whole: manifest.is_whole(),
            projects: manifest.projects.iter().map(|project| project.name().to_owned()).collect(),
            created_at: manifest.created_at,
            version: manifest.app_version,
            username: manifest.username,
        })
    }

    /// On a shared computer, nobody replaces another's data.
    async fn open_backup(&self, typed: &str) -> Result<Backup> {
        let (path, user) = (typed_file(typed)?, self.user.lock().clone());
        let backup = blocking(move || Backup::open(&path)).await?;
        let manifest = &backup.manifest;
        let refusal = if manifest.is_whole() {
            let may = user.is_some_and(|user| user.is_owner) || !self.setup.local.has_owner().await?;
            (!may).then(|| "这份备份会替换本机的全部数据。请先用本机的管理员账号登录。".to_owned())
        } else {
            let may =
                user.is_some_and(|user| manifest.folders == [account_folder(&user.server_id, &user.user_id)]);
            (!may).then(|| format!("这是“{}”的备份。请先用这个账号登录它所在的服务器。", manifest.username))
        };
        refusal.map_or(Ok(backup), |message| Err(Error::new(ErrorCode::Forbidden, message)))
    }

    pub(crate) async fn restore_backup(self: Arc<Self>, request: Restore) -> Result<Events<JobEvent>> {
        Ok(self.clone().run("正在恢复备份", async move |progress| {
            let mut backup = self.open_backup(&request.path).await?;
            let (backup, secrets) = blocking(move || {
                let secrets = request.passphrase.map(|passphrase| backup.secrets(&passphrase)).transpose();
                secrets.map(|secrets| (backup, secrets))
            })
            .await?;
            if secrets.is_some() && self.setup.vault.storage().await? == KeyStorage::Memory {
                let message = "这台电脑没有可用的系统钥匙串，恢复的密钥在重启后会丢失。请先改用密钥文件。";
                return Err(Error::new(ErrorCode::VaultLocked, message));
            }
            let (device, has_keys) = (self.clone(), secrets.is_some());
            let Secrets { keys, files } = secrets.unwrap_or_default();
            let mut staged =
                blocking(move || unpack::stage(&device.setup, backup, &files, &progress)).await?;
            for (folder, keys) in keys.iter().filter(|(folder, _)| staged.folders.contains(folder)) {
                self.setup.vault.of_folder(folder).import_keys(keys, staged.path_of(folder)).await?;
            }
            if !has_keys {
                staged.notes.push(
                    "没有输入口令，所以 API 密钥和代理密码可能需要重新填写，本机服务的配置文件也没有恢复。"
                        .into(),
                );
            }
            blocking(move || staged.commit()).await
        }))
    }

    fn run<Job: Future<Output = Result<Vec<String>>> + Send + 'static>(
        self: Arc<Self>,
        reason: &'static str,
        work: impl FnOnce(Progress) -> Job,
    ) -> Events<JobEvent> {
        job::run(self.setup.kernel.leases.acquire(None, Kind::Work, reason), |progress| {
            let work = work(progress);
            async move {
                let _alone = self.archiving.lock().await;
                work.await
            }
        })
    }
}

fn typed_file(typed: &str) -> Result<PathBuf> {
    fs::typed_path(typed)
        .ok_or_else(|| Error::invalid("这不是完整的文件路径。请选择文件，或粘贴它的完整路径。"))
}
