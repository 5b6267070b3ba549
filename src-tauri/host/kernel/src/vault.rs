//! Seals secrets for storage with one random key, which is kept in the system's keyring.
//!
//! With no keyring the key lives in memory, so what it sealed is unreadable after exit, unless the
//! user chooses to keep it in a file that only they can read.
//!
//! A folder of data has a key of its own, derived from that one. So a backup can carry the key of
//! one account and no other, and restoring it rewrites none of the account's secrets.

use std::path::PathBuf;
use std::sync::Arc;

use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use parking_lot::Mutex;
use serde::Serialize;
use sha2::{Digest, Sha256};
use ts_rs::TS;

use crate::secret::{Secret, random_bytes};
use crate::{Error, ErrorCode, Result, blocking, fs};

/// Sealed bytes are this version, a nonce and the ciphertext.
const FORMAT: u8 = 1;
const NONCE_BYTES: usize = 24;

/// In a folder: the keys that came with it from other computers, sealed by this one's.
const RESTORED_KEYS: &str = "restored.keys";

pub type Key = [u8; 32];

/// Where the key that seals secrets is kept. With `memory`, secrets are lost at exit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum KeyStorage {
    Keyring,
    KeyFile,
    Memory,
}

#[derive(Clone)]
pub struct Vault {
    key_file: Arc<PathBuf>,
    /// Found on first use, since asking the keyring can show a prompt.
    key: Arc<Mutex<Option<(Key, KeyStorage)>>>,
    /// Relative to the data folder, with `/` between its parts.
    folder: Arc<str>,
}

impl Vault {
    pub fn new(key_file: PathBuf) -> Self {
        Self { key_file: Arc::new(key_file), key: Arc::default(), folder: "".into() }
    }

    /// The vault for the secrets in one folder of the data folder.
    #[must_use]
    pub fn of_folder(&self, folder: &str) -> Self {
        Self { folder: folder.into(), ..self.clone() }
    }

    pub async fn storage(&self) -> Result<KeyStorage> {
        Ok(self.key().await?.1)
    }

    /// Moves a key that is only in memory to the key file, so that all it has sealed stays readable.
    pub async fn use_key_file(&self) -> Result<KeyStorage> {
        let (key, storage) = self.key().await?;
        if storage != KeyStorage::Memory {
            return Ok(storage);
        }
        let path = self.key_file.clone();
        blocking(move || fs::write_private(&path, hex::encode(key).as_bytes())).await?;
        *self.key.lock() = Some((key, KeyStorage::KeyFile));
        Ok(KeyStorage::KeyFile)
    }

    /// `label` names the record, so that sealed bytes copied to another record do not open.
    pub async fn seal(&self, label: &str, secret: &Secret) -> Result<Vec<u8>> {
        seal(self.derive(self.key().await?.0), label, secret.expose().as_bytes())
    }

    /// `None` when it was sealed by a key that is gone, or out of reach for now.
    pub async fn unseal(&self, label: &str, sealed: &[u8]) -> Result<Option<Secret>> {
        let open_with = |keys: Vec<Key>| keys.into_iter().find_map(|key| open(key, label, sealed));
        let plain = match open_with(self.keys_from(self.key().await?.0).await?) {
            None => open_with(self.earlier_keys().await?),
            plain => plain,
        };
        Ok(plain.and_then(|plain| String::from_utf8(plain).ok()).map(Secret::key))
    }

    /// Every key that opens this folder's secrets, for a backup.
    pub async fn export_keys(&self) -> Result<Vec<Key>> {
        Ok([self.keys_from(self.key().await?.0).await?, self.earlier_keys().await?].concat())
    }

    /// Makes `keys` open the secrets in `staged`, which is to become this vault's folder.
    pub async fn import_keys(&self, keys: &[Key], staged: PathBuf) -> Result<()> {
        let sealed = seal(self.derive(self.key().await?.0), RESTORED_KEYS, keys.as_flattened())?;
        blocking(move || fs::write_private(&staged.join(RESTORED_KEYS), &sealed)).await
    }

    fn derive(&self, root: Key) -> Key {
        Sha256::new().chain_update(root).chain_update(self.folder.as_bytes()).finalize().into()
    }

    async fn keys_from(&self, root: Key) -> Result<Vec<Key>> {
        let (own, path) =
            (self.derive(root), self.key_file.with_file_name(&*self.folder).join(RESTORED_KEYS));
        let restored =
            blocking(move || fs::read(&path)).await?.and_then(|sealed| open(own, RESTORED_KEYS, &sealed));
        Ok([&[own], restored.unwrap_or_default().as_chunks().0].concat())
    }

    /// The user may have chosen the key file on a day when the keyring was locked.
    async fn earlier_keys(&self) -> Result<Vec<Key>> {
        if self.storage().await? != KeyStorage::KeyFile {
            return Ok(Vec::new());
        }
        let stored = blocking(|| keyring_entry()?.get_password()).await.ok();
        match stored.and_then(|text| parse_key(text.as_bytes())) {
            Some(root) => self.keys_from(root).await,
            None => Ok(Vec::new()),
        }
    }

    async fn key(&self) -> Result<(Key, KeyStorage)> {
        let vault = self.clone();
        blocking(move || {
            let mut known = vault.key.lock();
            match *known {
                Some(key) => Ok(key),
                None => Ok(*known.insert(vault.find_key()?)),
            }
        })
        .await
    }

    fn find_key(&self) -> Result<(Key, KeyStorage)> {
        if let Some(text) = fs::read(&self.key_file)? {
            let path = self.key_file.display();
            let advice = format!("密钥文件“{path}”已损坏。请从备份恢复它；或者删除它，再重新填写 API 密钥。");
            return Ok((
                parse_key(&text).ok_or(Error::new(ErrorCode::Damaged, advice))?,
                KeyStorage::KeyFile,
            ));
        }
        match key_from_keyring() {
            Ok(Some(key)) => return Ok((key, KeyStorage::Keyring)),
            Ok(None) => tracing::warn!("the keyring's entry is not a key, and is left as it is"),
            Err(cause) => tracing::warn!(%cause, "no usable keyring"),
        }
        Ok((random_bytes(), KeyStorage::Memory))
    }
}

pub fn seal(key: Key, label: &str, plain: &[u8]) -> Result<Vec<u8>> {
    let nonce = random_bytes::<NONCE_BYTES>();
    let payload = Payload { msg: plain, aad: label.as_bytes() };
    let sealed =
        XChaCha20Poly1305::new(&key.into()).encrypt(&nonce.into(), payload).map_err(Error::internal)?;
    Ok([&[FORMAT][..], &nonce, &sealed].concat())
}

pub fn open(key: Key, label: &str, sealed: &[u8]) -> Option<Vec<u8>> {
    let (nonce, ciphertext) = sealed.strip_prefix(&[FORMAT])?.split_first_chunk::<NONCE_BYTES>()?;
    let payload = Payload { msg: ciphertext, aad: label.as_bytes() };
    XChaCha20Poly1305::new(&key.into()).decrypt(nonce.into(), payload).ok()
}

fn parse_key(text: &[u8]) -> Option<Key> {
    hex::decode(text.trim_ascii()).ok()?.try_into().ok()
}

fn keyring_entry() -> keyring::Result<keyring::Entry> {
    keyring::Entry::new("Makelore", "vault")
}

fn key_from_keyring() -> keyring::Result<Option<Key>> {
    let entry = keyring_entry()?;
    let text = match entry.get_password() {
        // Any other error may be a locked keyring, whose key must not be replaced.
        Err(keyring::Error::NoEntry) => {
            entry.set_password(&hex::encode(random_bytes::<32>()))?;
            entry.get_password()?
        }
        stored => stored?,
    };
    Ok(parse_key(text.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn computer() -> (tempfile::TempDir, Vault) {
        let folder = tempfile::tempdir().unwrap();
        let key_file = folder.path().join("vault.key");
        std::fs::write(&key_file, format!("{}\r\n", hex::encode(random_bytes::<32>()))).unwrap();
        (folder, Vault::new(key_file))
    }

    #[tokio::test]
    async fn a_folder_takes_its_own_keys_and_no_others_from_computer_to_computer() {
        let ((_guard, mut vault), secret) = (computer(), Secret::key("sealed-key"));
        let sealed = vault.of_folder("a/b").seal("key", &secret).await.unwrap();
        let of_another = vault.of_folder("a/c").seal("key", &secret).await.unwrap();
        let mut keys = vault.of_folder("a/b").keys_from(vault.key().await.unwrap().0).await.unwrap();
        for (folder, next) in [computer(), computer()] {
            vault = next.of_folder("a/b");
            fs::create_folder(&folder.path().join("a/b")).unwrap();
            vault.import_keys(&keys, folder.path().join("a/b")).await.unwrap();
            assert_eq!(vault.unseal("key", &sealed).await.unwrap().as_ref(), Some(&secret));
            keys = vault.keys_from(vault.key().await.unwrap().0).await.unwrap();
        }
        assert!(keys.into_iter().all(|key| open(key, "key", &of_another).is_none()));
    }

    #[test]
    fn sealed_bytes_open_only_whole_and_under_their_own_label() {
        let key = random_bytes::<32>();
        let sealed = seal(key, "a", b"secret").unwrap();
        assert_eq!(open(key, "a", &sealed).unwrap(), b"secret");
        assert_eq!(open(key, "b", &sealed), None);
        assert_eq!(open(random_bytes(), "a", &sealed), None);
        for length in 0..sealed.len() {
            assert_eq!(open(key, "a", &sealed[..length]), None);
        }
    }

    #[tokio::test]
    async fn a_damaged_key_file_is_reported_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        let key_file = folder.path().join("vault.key");
        std::fs::write(&key_file, "abc").unwrap();
        assert_eq!(Vault::new(key_file.clone()).storage().await.unwrap_err().code, ErrorCode::Damaged);
        assert_eq!(std::fs::read(key_file).unwrap(), b"abc");
    }
}
