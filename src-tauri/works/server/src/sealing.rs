//! Seals vendors' keys at rest, with a master key that is never in the database.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use futures::FutureExt;
use futures::future::BoxFuture;
use sha2::{Digest, Sha256};
use works_wire::ProblemCode;

use crate::{Error, Result, Server, random_bytes, random_hex};

pub const MASTER_KEY_FILE: &str = "master.key";
const NONCE_BYTES: usize = 24;

/// Asked once, on first use. The first key seals, and any of them opens.
pub type MasterKeys = Arc<dyn Fn() -> BoxFuture<'static, anyhow::Result<Vec<[u8; 32]>>> + Send + Sync>;

/// Any text of at least 32 characters, such as the key file's.
pub fn key_from_text(text: &str) -> anyhow::Result<MasterKeys> {
    let key = parse(text).context("主密钥至少需要 32 个字符。可以用 openssl rand -hex 32 生成一个。")?;
    Ok(Arc::new(move || std::future::ready(Ok(vec![key])).boxed()))
}

/// An owner-only file, which is made if there is none.
pub fn key_from_file(path: PathBuf) -> MasterKeys {
    let read = move || {
        let text = read_or_draw(&path).with_context(|| path.display().to_string())?;
        Ok(vec![
            parse(&crate::text::decode(&text)).with_context(|| format!("{} is too short", path.display()))?,
        ])
    };
    Arc::new(move || std::future::ready(read()).boxed())
}

/// A file's content. If there is no such file, it is first made with random text.
pub fn read_or_draw(path: &Path) -> std::io::Result<Vec<u8>> {
    if !path.exists() {
        // A temporary file is owner-only, and of two that are made at once the first stays.
        let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
        file.write_all(random_hex::<32>().as_bytes()).and_then(|()| file.as_file().sync_all())?;
        let _ = file.persist_noclobber(path);
    }
    std::fs::read(path)
}

pub fn parse(text: &str) -> Option<[u8; 32]> {
    (text.trim().len() >= 32).then(|| Sha256::digest(text.trim()).into())
}

impl Server {
    pub(crate) async fn master_keys(&self) -> Result<&[[u8; 32]]> {
        let keys =
            self.master_keys.get_or_try_init(|| (self.config.master_keys)()).await.map_err(|cause| {
                tracing::error!("cannot read the master key: {cause:#}");
                Error::new(
                    ProblemCode::Unavailable,
                    "服务器读不出主密钥。请管理员查看日志，并检查 master.key 文件。",
                )
            })?;
        Ok(keys)
    }

    async fn ciphers(&self) -> Result<impl Iterator<Item = XChaCha20Poly1305>> {
        Ok(self.master_keys().await?.iter().map(|key| XChaCha20Poly1305::new(key.into())))
    }

    /// In hex: a nonce, then the ciphertext. `label` names the record, so that a copy opens in no other.
    pub(crate) async fn seal(&self, label: &str, secret: &str) -> Result<String> {
        let (cipher, nonce) = (
            self.ciphers().await?.next().ok_or_else(|| Error::internal("no master key"))?,
            random_bytes::<NONCE_BYTES>(),
        );
        let sealed = cipher
            .encrypt(&nonce.into(), Payload { msg: secret.as_bytes(), aad: label.as_bytes() })
            .map_err(Error::internal)?;
        Ok(hex::encode([&nonce[..], &sealed].concat()))
    }

    /// `None` when it was sealed by another master key.
    pub(crate) async fn unseal(&self, label: &str, sealed: &str) -> Result<Option<String>> {
        let bytes = hex::decode(sealed).unwrap_or_default();
        let Some((nonce, msg)) = bytes.split_first_chunk::<NONCE_BYTES>() else { return Ok(None) };
        let plain = self
            .ciphers()
            .await?
            .find_map(|cipher| cipher.decrypt(nonce.into(), Payload { msg, aad: label.as_bytes() }).ok());
        Ok(plain.and_then(|plain| String::from_utf8(plain).ok()))
    }
}
