//! The key that each school's server signs plugins with, as it was when this computer first met it.

use std::collections::BTreeMap;
use std::path::Path;

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use url::Url;

use crate::settings::{SETTINGS_FOLDER, SettingsFile};
use crate::{Error, ErrorCode, Result, blocking};

static WRITING: Mutex<()> = Mutex::new(());

/// By address and not by id, since an impostor at the address chooses its id.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Pinned {
    keys: BTreeMap<Url, String>,
}

#[derive(Clone)]
pub struct Pins(SettingsFile<Pinned>);

impl Pins {
    pub fn of(data: &Path) -> Self {
        Self(SettingsFile::new(data.join(SETTINGS_FOLDER).join("server-keys.json")))
    }

    /// The pinned key, which is `offered` if there was none. It is empty where the file is damaged, so that the
    /// user has to confirm.
    pub async fn meet(&self, address: &Url, offered: &str) -> Result<String> {
        let (file, address, offered) = (self.0.clone(), address.clone(), checked(offered)?);
        blocking(move || {
            let _alone = WRITING.lock();
            match file.read().map(|mut pinned| pinned.keys.remove(&address)) {
                Ok(Some(key)) => Ok(key),
                Ok(None) => {
                    file.update(|pinned| drop(pinned.keys.insert(address, offered.clone()))).map(|_| offered)
                }
                Err(error) if error.code == ErrorCode::Damaged => Ok(String::new()),
                Err(error) => Err(error),
            }
        })
        .await
    }

    /// At the user's word, or a lab's preset's. Blocks.
    pub fn replace(&self, address: &Url, key: &str) -> Result<()> {
        let (key, _alone) = (checked(key)?, WRITING.lock());
        self.0.update(|pinned| drop(pinned.keys.insert(address.clone(), key))).map(drop)
    }
}

/// An Ed25519 public key, in hex.
pub fn is_key(text: &str) -> bool {
    hex::decode(text).is_ok_and(|bytes| bytes.len() == 32)
}

fn checked(key: &str) -> Result<String> {
    let unreadable = || Error::new(ErrorCode::Service, "服务器给出的签名公钥格式不对。请联系管理员。");
    is_key(key).then(|| key.to_owned()).ok_or_else(unreadable)
}
