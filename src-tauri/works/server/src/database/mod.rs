//! Connecting and migrating. All SQL in this crate runs unchanged on SQLite and PostgreSQL: `TEXT`,
//! `BIGINT` and `BYTEA` columns, `$1` parameters, times in seconds.

mod trouble;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::any::AnyPoolOptions;
use sqlx::{AnyConnection, AnyPool, Executor};

use crate::{Config, new_id};
pub use trouble::Trouble;

/// Only ever added to. The schema's version is the number of steps applied.
const MIGRATIONS: &[&str] = &[
    include_str!("001-accounts.sql"),
    include_str!("002-profiles.sql"),
    include_str!("003-school.sql"),
    include_str!("004-canvas.sql"),
    include_str!("005-museum.sql"),
    include_str!("006-robot.sql"),
    include_str!("007-learning.sql"),
    include_str!("008-plugins.sql"),
    include_str!("009-works.sql"),
    include_str!("010-nodes.sql"),
    include_str!("011-updates.sql"),
];
pub const VERSION: usize = MIGRATIONS.len();

const SQLITE_FILE: &str = "works.db";
/// Says that the SQLite file beside it is an old copy.
pub const MOVED_FILE: &str = "moved.txt";

/// Names the PostgreSQL lock that lets one node migrate at a time.
const MIGRATION_LOCK: i64 = 0x576f_726b_7353_7172;

pub async fn open(config: &Config) -> anyhow::Result<AnyPool> {
    open_at(config, VERSION).await
}

/// The version of the stored data, without migrating it. Zero when there is none.
pub async fn stored_version(config: &Config) -> anyhow::Result<usize> {
    if config.database_url.is_none() && !has_sqlite_file(config) {
        return Ok(0);
    }
    let count =
        sqlx::query_scalar("SELECT COUNT(*) FROM migrations").fetch_one(&connect(config).await?.0).await;
    Ok(count.map_or(0, |steps: i64| steps as usize))
}

pub fn has_sqlite_file(config: &Config) -> bool {
    config.data_dir.join(SQLITE_FILE).exists()
}

/// The data folder's SQLite database, whatever the configuration names now.
pub async fn open_left_behind(config: &Config) -> anyhow::Result<AnyPool> {
    let file = config.data_dir.join(SQLITE_FILE);
    bring_up_to(VERSION, open_sqlite(&file).await?, Some(file)).await
}

/// Connections whose commits do not wait for the disk, for what stands between a student and the first word
/// of an answer. They survive a crash of any program. A power cut may undo the last ones, each of them whole.
pub fn hasty(config: &Config) -> anyhow::Result<AnyPool> {
    Ok(match &config.database_url {
        Some(url) => {
            pool_of(6, "SET idle_in_transaction_session_timeout = '20s'; SET synchronous_commit = off")
                .connect_lazy(url)?
        }
        // One, since they queue in a pool without sleeping, and at SQLite's lock they do not.
        None => sqlite_pool_of(1, "PRAGMA busy_timeout = 30000; PRAGMA synchronous = NORMAL")
            .connect_lazy(&sqlite_url(&config.data_dir.join(SQLITE_FILE)))?,
    })
}

/// All are opened at once, and kept. One that is opened while the disk is read-only would stay read-only.
fn sqlite_pool_of(connections: u32, setup: &'static str) -> AnyPoolOptions {
    // Each holder of a connection may itself wait 30 s for the lock.
    let pool = pool_of(connections, setup).acquire_timeout(Duration::from_secs(40));
    pool.min_connections(connections).idle_timeout(None).max_lifetime(None)
}

fn pool_of(connections: u32, setup: &'static str) -> AnyPoolOptions {
    AnyPoolOptions::new()
        .max_connections(connections)
        // It retries a refused connection for all of this.
        .acquire_timeout(Duration::from_secs(10))
        .after_connect(move |connection, _| {
            Box::pin(async move { connection.execute(setup).await.map(drop) })
        })
        // The pool has tested it on its return, and testing again would add a round trip to every query.
        .test_before_acquire(false)
        .before_acquire(|connection, pooled| {
            Box::pin(async move {
                if pooled.idle_for > Duration::from_secs(1) {
                    sqlx::Connection::ping(connection).await?;
                }
                Ok(true)
            })
        })
}

/// With the database's file, if it is SQLite.
async fn connect(config: &Config) -> anyhow::Result<(AnyPool, Option<PathBuf>)> {
    sqlx::any::install_default_drivers();
    let folder = config.data_dir.display();
    create_private_folder(&config.data_dir)
        .with_context(|| format!("无法创建数据文件夹“{folder}”。请换一个可以写入的位置。"))?;
    let file = config.data_dir.join(SQLITE_FILE);
    Ok(match &config.database_url {
        Some(url) => (open_postgres(url).await?, None),
        None if config.data_dir.join(MOVED_FILE).exists() => bail!(
            "这里的数据已经搬到 PostgreSQL 了。请在配置里写上 database_url；确实要回到搬走前的旧数据，请删除数据文件夹里的 {MOVED_FILE}。"
        ),
        None => {
            let advice = || {
                format!(
                    "无法打开数据库“{}”。请检查磁盘空间和权限，或从备份恢复；文件没有被改动。",
                    file.display()
                )
            };
            (open_sqlite(&file).await.with_context(advice)?, Some(file))
        }
    })
}

/// Migrates no further than `version`.
pub async fn open_at(config: &Config, version: usize) -> anyhow::Result<AnyPool> {
    let (pool, sqlite_file) = connect(config).await?;
    bring_up_to(version, pool, sqlite_file).await
}

async fn bring_up_to(version: usize, pool: AnyPool, sqlite_file: Option<PathBuf>) -> anyhow::Result<AnyPool> {
    let found = migrate(&pool, sqlite_file.as_deref(), &MIGRATIONS[..version])
        .await
        .context("无法升级数据库，数据保持原样。请检查磁盘空间和数据库权限后重试。")?;
    if found > version {
        bail!(
            "数据来自更新版本的 Works Square（格式版本 {found}，当前支持到 {version}）。请升级后再启动；数据没有被改动。"
        );
    }
    Ok(pool)
}

pub async fn server_id(pool: &AnyPool) -> sqlx::Result<String> {
    sqlx::query_scalar("SELECT id FROM server").fetch_one(pool).await
}

/// Makes the other transactions that call this wait until the calling one ends.
pub async fn take_turn(transaction: &mut AnyConnection) -> sqlx::Result<()> {
    sqlx::query("UPDATE server SET id = id").execute(transaction).await.map(drop)
}

/// A transaction that the tenant's others of this kind wait for, so that no two rows get one position.
pub async fn lock_tenant(
    pool: &AnyPool,
    tenant_id: &str,
) -> sqlx::Result<sqlx::Transaction<'static, sqlx::Any>> {
    let mut transaction = pool.begin().await?;
    sqlx::query("UPDATE tenants SET name = name WHERE id = $1")
        .bind(tenant_id)
        .execute(&mut *transaction)
        .await?;
    Ok(transaction)
}

/// For a command whose transaction waits while it copies files.
pub async fn take_time(config: &Config, transaction: &mut AnyConnection) -> sqlx::Result<()> {
    if config.database_url.is_some() {
        transaction.execute("SET LOCAL idle_in_transaction_session_timeout = 0").await?;
    }
    Ok(())
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("stored types have only text keys")
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> sqlx::Result<T> {
    serde_json::from_str(text).map_err(|cause| sqlx::Error::Decode(cause.into()))
}

/// A plain enum is stored by its name on the wire.
pub fn to_name(variant: impl Serialize) -> String {
    to_json(&variant).trim_matches('"').to_owned()
}

pub fn from_name<T: DeserializeOwned>(name: &str) -> sqlx::Result<T> {
    from_json(&to_json(&name))
}

fn create_private_folder(path: &Path) -> std::io::Result<()> {
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

async fn open_postgres(url: &str) -> anyhow::Result<AnyPool> {
    if !url.starts_with("postgres://") && !url.starts_with("postgresql://") {
        bail!("数据库地址应以 postgres:// 开头。要使用内置的 SQLite，请不要设置它。");
    }
    // A pool would retry a refused connection for half a minute, and then hide the reason.
    let advice = "无法连接 PostgreSQL。请检查地址、用户名和密码，并确认数据库已经启动。";
    <AnyConnection as sqlx::Connection>::connect(url).await.context(advice)?;
    // A node that hangs inside a transaction must not keep its locks from the others.
    // Compiling a query takes longer than any of ours runs.
    pool_of(10, "SET jit = off; SET idle_in_transaction_session_timeout = '20s'")
        .connect_lazy(url)
        .context(advice)
}

/// sqlx takes only a URL, and a path may hold `?`, `#` or `%`.
fn sqlite_url(file: &Path) -> String {
    let escaped: String = file.to_string_lossy().bytes().map(|byte| format!("%{byte:02X}")).collect();
    format!("sqlite:{escaped}?mode=rwc")
}

async fn open_sqlite(file: &Path) -> sqlx::Result<AnyPool> {
    // Commits stay fully synchronous: a file is deleted once the row that replaces it is committed.
    let pool = sqlite_pool_of(6, "PRAGMA busy_timeout = 30000").connect(&sqlite_url(file)).await?;
    pool.execute("PRAGMA journal_mode = WAL").await?;
    Ok(pool)
}

/// Applies the missing steps in one transaction, and returns the version that it found.
async fn migrate(pool: &AnyPool, sqlite_file: Option<&Path>, steps: &[&'static str]) -> sqlx::Result<usize> {
    let mut transaction =
        pool.begin_with(if sqlite_file.is_some() { "BEGIN IMMEDIATE" } else { "BEGIN" }).await?;
    if sqlite_file.is_none() {
        sqlx::query("SELECT 1 FROM pg_advisory_xact_lock($1)")
            .bind(MIGRATION_LOCK)
            .execute(&mut *transaction)
            .await?;
    }
    transaction.execute("CREATE TABLE IF NOT EXISTS migrations (version BIGINT PRIMARY KEY)").await?;
    let applied: i64 =
        sqlx::query_scalar("SELECT COUNT(*) FROM migrations").fetch_one(&mut *transaction).await?;
    let found = applied as usize;
    if let Some(file) = sqlite_file.filter(|_| (1..steps.len()).contains(&found)) {
        let backup = file.with_extension(format!("v{found}.bak"));
        // One that is there already is from a migration that failed.
        let _ = std::fs::remove_file(&backup);
        sqlx::query("VACUUM INTO $1").bind(backup.to_string_lossy().into_owned()).execute(pool).await?;
    }
    for (index, step) in steps.iter().enumerate().skip(found) {
        transaction.execute(*step).await?;
        let record = sqlx::query("INSERT INTO migrations (version) VALUES ($1)").bind(index as i64 + 1);
        record.execute(&mut *transaction).await?;
    }
    if found == 0 {
        sqlx::query("INSERT INTO server (id) VALUES ($1)").bind(new_id()).execute(&mut *transaction).await?;
    }
    transaction.commit().await?;
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_failed_migration_changes_nothing_and_a_good_one_leaves_a_backup() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("works.db");
        let pool = open(&Config::new(folder.path().to_owned())).await.unwrap();
        let id = server_id(&pool).await.unwrap();
        let change = "UPDATE server SET id = 'changed'";

        assert!(migrate(&pool, Some(&file), &[MIGRATIONS, &[change, "INTERRUPTED"]].concat()).await.is_err());
        assert_eq!(server_id(&pool).await.unwrap(), id);

        migrate(&pool, Some(&file), &[MIGRATIONS, &[change]].concat()).await.unwrap();
        let backup = open_sqlite(&file.with_extension(format!("v{}.bak", MIGRATIONS.len()))).await.unwrap();
        assert_eq!(
            (server_id(&backup).await.unwrap(), server_id(&pool).await.unwrap()),
            (id, "changed".into())
        );
    }
}
