//! A node's place among the others: whether it is alone, and whether they agree on what they must share.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use anyhow::{bail, ensure};

use crate::{Result, Server, canvas, database, digest, new_id, points};

const LOCK_FILE: &str = "serving.lock";
const HEARTBEAT: Duration = Duration::from_secs(10);
const BELIEVED_SECONDS: i64 = 30;

pub struct Membership {
    /// Shared by all who serve from the data folder. The system releases it however they end.
    _lock: Option<File>,
    /// Only on PostgreSQL. Nodes on SQLite share a folder, and with it their keys and files.
    entry: Option<Entry>,
}

struct Entry {
    id: String,
    /// Hashes, by which keys can be compared and not found.
    keys: String,
    store: String,
}

/// Keeps any server from starting on the folder until it is dropped.
pub fn exclude_servers(data_dir: &Path) -> anyhow::Result<File> {
    let lock = open_lock(data_dir)?;
    let is_served = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
    ensure!(!is_served, "服务器还在这个数据文件夹上运行。请先停止它，否则之后写入的数据不会被搬走。");
    Ok(lock)
}

fn open_lock(data_dir: &Path) -> std::io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(data_dir.join(LOCK_FILE))
}

impl Server {
    /// Becomes a node, unless this is one already. `serve` begins with it.
    pub async fn join(&self) -> anyhow::Result<()> {
        let join = async || {
            let lock = self.share_the_folder().await?;
            let entry = if self.config.database_url.is_some() { Some(self.enter().await?) } else { None };
            Ok(Membership { _lock: lock, entry })
        };
        self.membership.get_or_try_init(join).await.map(drop)
    }

    /// `None` where files cannot be locked. What a crash left behind then waits until it expires.
    async fn share_the_folder(&self) -> anyhow::Result<Option<File>> {
        let Ok(lock) = open_lock(&self.config.data_dir) else { return Ok(None) };
        if self.config.database_url.is_none() && lock.try_lock().is_ok() {
            // Whatever is under way was begun by a process that has gone. A failure is in the log.
            let _ = canvas::release_all(self).await;
            let _ = points::refund_all_calls(self).await;
            lock.unlock()?;
        }
        // Another that starts in the same moment has it to itself for as long as the above takes.
        for _ in 0..50 {
            match lock.try_lock_shared() {
                Ok(()) => return Ok(Some(lock)),
                Err(TryLockError::Error(_)) => return Ok(None),
                Err(TryLockError::WouldBlock) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
        bail!("works-square move 正在搬运这个数据文件夹。请等它结束后再启动。")
    }

    async fn enter(&self) -> anyhow::Result<Entry> {
        let is_left_behind = database::has_sqlite_file(&self.config)
            && !self.config.data_dir.join(database::MOVED_FILE).exists();
        ensure!(
            !is_left_behind || self.has_administrator().await?,
            "PostgreSQL 里还没有账号，而数据文件夹里有一份 works.db。请先运行 works-square move 把它搬过去；如果不需要它，请把它移走。"
        );
        let signing_key = self.config.settings.plugin_signing_key.as_deref().unwrap_or_default().trim();
        let keys = digest(format!("node {:?} {signing_key}", self.master_keys().await?.first()));
        let entry = Entry { id: new_id(), keys, store: crate::files::identity(&self.config)? };
        let mut transaction = self.pool.begin().await?;
        database::take_turn(&mut transaction).await?;
        let silent = sqlx::query("DELETE FROM nodes WHERE ABS(seen_at - $1) > $2");
        silent.bind(self.now()).bind(BELIEVED_SECONDS).execute(&mut *transaction).await?;
        let others: Vec<(String, String)> =
            sqlx::query_as("SELECT keys, store FROM nodes").fetch_all(&mut *transaction).await?;
        let if_changing = "如果是要更换它，请先停止所有节点，半分钟后再启动。";
        ensure!(
            others.iter().all(|(keys, _)| *keys == entry.keys),
            "这个节点的主密钥或插件签名密钥和正在运行的其他节点不一样。请给所有节点设置同样的 master_key 和 plugin_signing_key。{if_changing}"
        );
        ensure!(
            others.iter().all(|(_, store)| *store == entry.store),
            "这个节点的文件存储和正在运行的其他节点不是同一个。请给所有节点设置同样的 [s3]。{if_changing}"
        );
        self.be_seen(&entry, &mut *transaction).await?;
        transaction.commit().await?;
        Ok(entry)
    }

    async fn be_seen(
        &self,
        entry: &Entry,
        executor: impl sqlx::Executor<'_, Database = sqlx::Any>,
    ) -> Result<()> {
        let upsert = "INSERT INTO nodes (id, keys, store, seen_at) VALUES ($1, $2, $3, $4)
                      ON CONFLICT (id) DO UPDATE SET seen_at = $4";
        let upsert = sqlx::query(upsert).bind(&entry.id).bind(&entry.keys).bind(&entry.store);
        Ok(upsert.bind(self.now()).execute(executor).await.map(drop)?)
    }

    fn entry(&self) -> Option<&Entry> {
        self.membership.get()?.entry.as_ref()
    }

    pub(crate) async fn stay_seen(&self) {
        let Some(entry) = self.entry() else { return std::future::pending().await };
        loop {
            tokio::time::sleep(HEARTBEAT).await;
            // A failure is in the log, and the next round tries again.
            let _ = self.be_seen(entry, &self.pool).await;
        }
    }

    pub(crate) async fn leave(&self) {
        if let Some(entry) = self.entry() {
            // Failing that, the entry grows stale by itself.
            let delete = sqlx::query("DELETE FROM nodes WHERE id = $1").bind(&entry.id);
            let _ = tokio::time::timeout(Duration::from_secs(2), delete.execute(&self.pool)).await;
        }
    }
}
