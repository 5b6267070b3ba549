//! What is in a backup. A file that claims to be one may come from anyone. All of it blocks.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use argon2::Argon2;
use makelore_kernel::account::ACCOUNTS_FOLDER;
use makelore_kernel::archive::enclosed;
use makelore_kernel::secret::{Secret, random_bytes};
use makelore_kernel::settings::SETTINGS_FOLDER;
use makelore_kernel::vault::{self, Key};
use makelore_kernel::{Error, ErrorCode, Id, Result};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use zip::ZipArchive;

use crate::SERVER_FOLDER;

pub const VERSION: u32 = 1;
pub const MANIFEST: &str = "makelore-backup.json";
pub const SECRETS: &str = "secrets.sealed";
const SALT_BYTES: usize = 16;
const LARGEST_RECORD: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Manifest {
    pub version: u32,
    pub app_version: String,
    pub created_at: u64,
    pub username: String,
    /// The server of the user who made it.
    pub server_id: Id,
    /// Of the data folder. Each is under `data/`.
    pub folders: Vec<String>,
    pub projects: Vec<PackedProject>,
}

#[derive(Serialize, Deserialize)]
pub struct PackedProject {
    /// The folder of the account that lists it.
    pub account: String,
    pub id: Id,
    /// Where it was.
    pub path: PathBuf,
    /// Where it goes, below the folder for new projects.
    pub place: String,
    /// Its folder in the ZIP.
    pub entry: String,
}

impl PackedProject {
    pub fn name(&self) -> &str {
        self.place.rsplit('/').next().unwrap_or_default()
    }
}

impl Manifest {
    pub fn is_whole(&self) -> bool {
        self.folders.iter().any(|folder| folder == SERVER_FOLDER)
    }

    fn is_sound(&self) -> bool {
        let is_sound = |project: &PackedProject| {
            self.folders.contains(&project.account) && enclosed(&project.place).is_some()
        };
        let is_own =
            |folder: &String| is_data_folder(folder) && !is_of_another_server(folder, &self.server_id);
        self.folders.iter().all(is_own) && self.projects.iter().all(is_sound)
    }
}

pub fn is_of_another_server(folder: &str, server_id: &Id) -> bool {
    folder.split('/').nth(1).is_some_and(|server| server != server_id.as_str())
}

pub fn is_data_folder(folder: &str) -> bool {
    match folder.split('/').collect::<Vec<_>>()[..] {
        [SETTINGS_FOLDER | SERVER_FOLDER] => true,
        [ACCOUNTS_FOLDER, server, user] => {
            [server, user].iter().all(|id| Id::try_from((*id).to_owned()).is_ok())
        }
        _ => false,
    }
}

#[derive(Default, Serialize, Deserialize)]
pub struct Secrets {
    /// For each folder, the keys that open the secrets in it.
    pub keys: BTreeMap<String, Vec<Key>>,
    /// The embedded server's files that hold secrets in plain text.
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Secrets {
    /// A salt, and then what the vault's own sealing gives.
    pub fn seal(&self, passphrase: &Secret) -> Result<Vec<u8>> {
        let (salt, plain) =
            (random_bytes::<SALT_BYTES>(), serde_json::to_vec(self).map_err(Error::internal)?);
        Ok([&salt[..], &vault::seal(stretch(passphrase, &salt)?, SECRETS, &plain)?].concat())
    }
}

/// Argon2id with 64 MiB and three passes. Changing this needs a new version of the format.
fn stretch(passphrase: &Secret, salt: &[u8]) -> Result<Key> {
    let params = argon2::Params::new(64 << 10, 3, 1, None).map_err(Error::internal)?;
    let (argon2, mut key) =
        (Argon2::new(argon2::Algorithm::Argon2id, argon2::Version::V0x13, params), Key::default());
    // The same keys give full-width characters when an input method is on.
    let typed: String = passphrase.expose().nfkc().collect();
    argon2.hash_password_into(typed.as_bytes(), salt, &mut key).map_err(Error::internal).map(|()| key)
}

pub struct Backup {
    pub zip: ZipArchive<File>,
    pub manifest: Manifest,
}

impl Backup {
    pub fn open(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            version: u32,
        }
        let file = File::open(path).map_err(|cause| Error::io("打开", path, &cause))?;
        let mut zip = makelore_kernel::archive::open(file)?;
        let text = read_record(&mut zip, MANIFEST)?;
        let Head { version } = serde_json::from_slice(&text).map_err(damaged)?;
        if version > VERSION {
            return Err(Error::newer_version(path.display(), version, VERSION));
        }
        let manifest: Manifest = serde_json::from_slice(&text).map_err(damaged)?;
        // Its databases would be refused at the next start, when the present ones are already set aside.
        let numbers =
            |version: &str| version.split('.').map_while(|part| part.parse().ok()).collect::<Vec<u32>>();
        if numbers(&manifest.app_version) > numbers(env!("CARGO_PKG_VERSION")) {
            let message =
                format!("这份备份来自更新的 Makelore {}。请先升级，再恢复它。", manifest.app_version);
            return Err(Error::new(ErrorCode::NewerVersion, message));
        }
        if manifest.is_sound() {
            Ok(Self { zip, manifest })
        } else {
            Err(damaged("a folder is out of bounds"))
        }
    }

    pub fn secrets(&mut self, passphrase: &Secret) -> Result<Secrets> {
        let record = read_record(&mut self.zip, SECRETS)?;
        let (salt, sealed) = record.split_at_checked(SALT_BYTES).ok_or_else(|| damaged("no salt"))?;
        let wrong = || {
            Error::new(
                ErrorCode::WrongCredentials,
                "备份口令不对。请重试；忘记了口令也可以恢复，只是密钥需要重新填写。",
            )
        };
        serde_json::from_slice(&vault::open(stretch(passphrase, salt)?, SECRETS, sealed).ok_or_else(wrong)?)
            .map_err(damaged)
    }
}

fn read_record(zip: &mut ZipArchive<File>, name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    zip.by_name(name).map_err(damaged)?.take(LARGEST_RECORD).read_to_end(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    let message = "这个文件不是 Makelore 的备份，或者已经损坏。请换一份备份；现有的数据没有被改动。";
    Error::new(ErrorCode::Damaged, message).detail(cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_folders_are_restored() {
        for folder in
            ["", "logins", "accounts", "accounts/a", "accounts/../b", "accounts/a/b/c", "settings/a"]
        {
            assert!(!is_data_folder(folder), "{folder}");
        }
    }
}
