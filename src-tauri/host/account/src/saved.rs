//! What outlives the app: the login, and apart from it the remembered passwords. Both are sealed.

use std::path::PathBuf;

use makelore_kernel::secret::Secret;
use makelore_kernel::vault::{KeyStorage, Vault};
use makelore_kernel::{Error, Result, blocking, fs};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;
use works_wire::auth::{Login, name_key};

use crate::servers::Place;

const FOLDER: &str = "logins";
/// Part of each record's label, so another version's record does not open as this one's.
const VERSION: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Remembering {
    Available,
    Unpackaged,
    NoKeyring,
}

#[derive(Clone)]
pub struct Saved {
    folder: PathBuf,
    vault: Vault,
    trusted: Option<KeyStorage>,
}

impl Saved {
    /// Nothing is saved unless the vault's key is in the `trusted` storage.
    pub fn new(data: &std::path::Path, vault: &Vault, trusted: Option<KeyStorage>) -> Self {
        Self { folder: data.join(FOLDER), vault: vault.of_folder(FOLDER), trusted }
    }

    pub async fn remembering(&self) -> Remembering {
        match self.trusted {
            None => Remembering::Unpackaged,
            trusted if self.vault.storage().await.ok() == trusted => Remembering::Available,
            Some(_) => Remembering::NoKeyring,
        }
    }

    /// Whatever cannot be read costs only typing the password again.
    pub async fn read<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let path = self.folder.join(name);
        // The file first, so that the keyring is not asked when there is nothing to open.
        let sealed = blocking(move || fs::read(&path)).await.ok()??;
        if self.remembering().await != Remembering::Available {
            return None;
        }
        let text = self.vault.unseal(&format!("{name} {VERSION}"), &sealed).await.ok()??;
        serde_json::from_str(text.expose()).ok()
    }

    /// Does nothing where nothing is remembered. A failure costs the same, and so is only logged.
    pub async fn write(&self, name: &str, record: &impl Serialize) {
        if self.remembering().await != Remembering::Available {
            return;
        }
        let (folder, path) = (self.folder.clone(), self.folder.join(name));
        let written = async {
            let text = Secret::new(serde_json::to_string(record).map_err(Error::internal)?);
            let sealed = self.vault.seal(&format!("{name} {VERSION}"), &text).await?;
            blocking(move || {
                fs::create_private_folder(&folder).and_then(|()| fs::write_private(&path, &sealed))
            })
            .await
        };
        log_failure(written.await);
    }

    pub async fn remove(&self, name: &str) {
        let path = self.folder.join(name);
        log_failure(blocking(move || fs::remove(&path)).await);
    }

    pub async fn password(&self, place: &Place) -> Option<Login> {
        self.read(&password_record(place)).await
    }

    pub async fn set_password(&self, place: &Place, login: Option<&Login>) {
        match login {
            Some(login) => self.write(&password_record(place), login).await,
            None => self.remove(&password_record(place)).await,
        }
    }

    /// Keeps a remembered password right when its owner changes it.
    pub async fn password_changed(&self, place: &Place, login: &Login) {
        if self
            .password(place)
            .await
            .is_some_and(|remembered| name_key(&remembered.username) == name_key(&login.username))
        {
            self.set_password(place, Some(login)).await;
        }
    }
}

/// By address too: any server can claim another's id.
fn password_record(Place { id, address }: &Place) -> String {
    let address = address.as_ref().map_or("", url::Url::as_str);
    format!("password-{}", hex::encode(&Sha256::digest(format!("{id} {address}"))[..16]))
}

fn log_failure(outcome: Result<()>) {
    if let Err(error) = outcome {
        tracing::warn!(%error, "cannot change a saved login");
    }
}
