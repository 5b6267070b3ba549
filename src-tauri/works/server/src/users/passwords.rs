use std::sync::Arc;

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use tokio::sync::{Semaphore, SemaphorePermit};
use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result};

/// Argon2id, at its default cost of 19 MiB a hash.
#[derive(Clone)]
pub struct Passwords {
    /// A whole class logs in at once. Taking turns bounds memory, and leaves cores for other requests.
    turns: Arc<Semaphore>,
    logins: Arc<Semaphore>,
}

impl Default for Passwords {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self { turns: Arc::new(Semaphore::new((cores / 2).clamp(1, 4))), logins: Arc::new(Semaphore::new(8)) }
    }
}

impl Passwords {
    /// A login counts as a guess until it is checked. So it waits here, or a school behind one address would be locked out.
    pub async fn admit(&self) -> Result<SemaphorePermit<'_>> {
        self.logins.acquire().await.map_err(Error::internal)
    }

    pub async fn hash(&self, password: String) -> Result<String> {
        if !(8..=128).contains(&password.chars().count()) {
            return Err(Error::invalid("密码需要 8 到 128 个字符。请修改后重试。"));
        }
        let hash = self.in_turn(password, |bytes| Argon2::default().hash_password(bytes)).await?;
        Ok(hash.map_err(Error::internal)?.to_string())
    }

    /// Takes as long with no `stored` hash, so that timing does not tell which names exist.
    pub async fn verify(&self, password: String, stored: Option<String>) -> Result<bool> {
        self.in_turn(password, move |bytes| match stored.and_then(|text| PasswordHash::new(&text).ok()) {
            Some(hash) => Argon2::default().verify_password(bytes, &hash).is_ok(),
            None => {
                drop(std::hint::black_box(Argon2::default().hash_password(bytes)));
                false
            }
        })
        .await
    }

    async fn in_turn<T: Send + 'static>(
        &self,
        password: String,
        work: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> Result<T> {
        let turn = self.turns.clone().acquire_owned().await.map_err(Error::internal)?;
        let work = move || {
            let _turn = turn;
            // The same keys give full-width characters when an input method is on.
            work(password.nfkc().collect::<String>().as_bytes())
        };
        tokio::task::spawn_blocking(work).await.map_err(Error::internal)
    }
}
