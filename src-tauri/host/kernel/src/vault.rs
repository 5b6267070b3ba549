//! Seals secrets for storage with one random key, which is kept in the system's keyring.
//!
//! With no keyring the key lives in memory, so what it sealed is unreadable after exit, unless the
//! user chooses to keep it in a file that only they can read.

use std::path::PathBuf;
use std::sync::Arc;

use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use parking_lot::Mutex;
use serde::Serialize;
use ts_rs::TS;

use crate::secret::{Secret, random_bytes};
use crate::{Error, ErrorCode, Result, blocking, fs};

/// Sealed bytes are this version, a nonce and the ciphertext.
const FORMAT: u8 = 1;
const NONCE_BYTES: usize = 24;

type Key = [u8; 32];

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
}

impl Vault {
    pub fn new(key_file: PathBuf) -> Self {
        Self { key_file: Arc::new(key_file), key: Arc::default() }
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
        let (key, _) = self.key().await?;
        let nonce = random_bytes::<NONCE_BYTES>();
        let payload = Payload { msg: secret.expose().as_bytes(), aad: label.as_bytes() };
        let sealed =
            XChaCha20Poly1305::new(&key.into()).encrypt(&nonce.into(), payload).map_err(Error::internal)?;
        Ok([&[FORMAT][..], &nonce, &sealed].concat())
    }

    /// `None` when it was sealed by a key that is gone, or out of reach for now.
    pub async fn unseal(&self, label: &str, sealed: &[u8]) -> Result<Option<Secret>> {
        let (key, storage) = self.key().await?;
        match open(key, label, sealed) {
            // The user may have chosen the file on a day when the keyring was locked.
            None if storage == KeyStorage::KeyFile => {
                let earlier = blocking(|| keyring_entry()?.get_password()).await.ok();
                Ok(earlier.and_then(|text| open(parse_key(text.as_bytes())?, label, sealed)))
            }
            secret => Ok(secret),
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

fn open(key: Key, label: &str, sealed: &[u8]) -> Option<Secret> {
    let (nonce, ciphertext) = sealed.strip_prefix(&[FORMAT])?.split_first_chunk::<NONCE_BYTES>()?;
    let payload = Payload { msg: ciphertext, aad: label.as_bytes() };
    let plain = XChaCha20Poly1305::new(&key.into()).decrypt(nonce.into(), payload).ok()?;
    String::from_utf8(plain).ok().map(Secret::key)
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

    #[tokio::test]
    async fn sealed_bytes_open_only_whole_and_under_their_own_label() {
        let folder = tempfile::tempdir().unwrap();
        let key_file = folder.path().join("vault.key");
        let key = random_bytes::<32>();
        std::fs::write(&key_file, format!("{}\r\n", hex::encode(key))).unwrap();
        let secret = Secret::key("sealed-key");
        let sealed = Vault::new(key_file).seal("a", &secret).await.unwrap();

        assert_eq!(open(key, "a", &sealed), Some(secret));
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
