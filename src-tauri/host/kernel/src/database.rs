//! An account's SQLite database. Each feature owns its tables, and migrates them by itself.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ToSql, ToSqlOutput, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result, blocking};

#[derive(Clone)]
pub struct Database {
    path: Arc<PathBuf>,
    connection: Arc<Mutex<Connection>>,
}

impl Database {
    pub async fn open(path: PathBuf) -> Result<Self> {
        blocking(move || {
            let connection = connect(&path).map_err(|cause| {
                let detail = format!("{}: {cause}", path.display());
                Error::from(cause).detail(detail)
            })?;
            Ok(Self { path: Arc::new(path), connection: Arc::new(Mutex::new(connection)) })
        })
        .await
    }

    /// Brings `feature` to version `steps.len()`, all or nothing, after a backup. Steps are only ever added.
    pub async fn migrate(&self, feature: &'static str, steps: &'static [&'static str]) -> Result<()> {
        let path = self.path.clone();
        self.with(move |connection| {
            let stored = "SELECT version FROM schema_versions WHERE feature = ?1";
            let found: u32 =
                connection.query_row(stored, [feature], |row| row.get(0)).optional()?.unwrap_or(0);
            let supported = steps.len() as u32;
            if found > supported {
                return Err(Error::newer_version(path.display(), found, supported));
            }
            if found == supported {
                return Ok(());
            }
            if found > 0 {
                back_up(connection, &path.with_extension(format!("{feature}-v{found}.bak")))?;
            }
            let transaction = connection.transaction()?;
            for step in &steps[found as usize..] {
                transaction.execute_batch(step)?;
            }
            transaction.execute("REPLACE INTO schema_versions VALUES (?1, ?2)", (feature, supported))?;
            Ok(transaction.commit()?)
        })
        .await
    }

    pub async fn execute(&self, sql: &'static str, params: impl Params + Send + 'static) -> Result<()> {
        self.with(move |connection| Ok(connection.prepare_cached(sql)?.execute(params).map(drop)?)).await
    }

    /// Makes what has been deleted leave the disk: until a checkpoint it lingers in the write-ahead log.
    pub async fn purge(&self) -> Result<()> {
        self.with(|connection| Ok(connection.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")?)).await
    }

    pub async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let connection = self.connection.clone();
        blocking(move || work(&mut connection.lock())).await
    }
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;
         CREATE TABLE IF NOT EXISTS schema_versions (feature TEXT PRIMARY KEY, version INTEGER NOT NULL);",
    )?;
    Ok(connection)
}

fn back_up(connection: &Connection, backup: &Path) -> Result<()> {
    // One that is there already is from a migration that failed, and the data has not moved on since.
    let _ = std::fs::remove_file(backup);
    connection.execute("VACUUM INTO ?1", [backup.to_string_lossy()])?;
    Ok(())
}

/// A column that holds JSON.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self) -> rusqlite::Result<ToSqlOutput<'_>> {
        let text = serde_json::to_string(&self.0);
        text.map(ToSqlOutput::from).map_err(|cause| rusqlite::Error::ToSqlConversionFailure(cause.into()))
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(|cause| FromSqlError::Other(cause.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorCode;

    const FIRST: &str = "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('你好')";
    const SECOND: &str = "UPDATE notes SET text = text || '！'";

    fn note(path: &Path) -> String {
        Connection::open(path).unwrap().query_row("SELECT text FROM notes", [], |row| row.get(0)).unwrap()
    }

    #[tokio::test]
    async fn a_migration_is_backed_up_whole_and_never_undone() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("account.db");
        let database = Database::open(path.clone()).await.unwrap();
        database.migrate("notes", &[FIRST]).await.unwrap();

        assert!(database.migrate("notes", &[FIRST, SECOND, "INTERRUPTED"]).await.is_err());
        assert_eq!(note(&path), "你好");

        database.migrate("notes", &[FIRST, SECOND]).await.unwrap();
        database.migrate("notes", &[FIRST, SECOND]).await.unwrap();
        assert_eq!(note(&folder.path().join("account.notes-v1.bak")), "你好");

        assert_eq!(database.migrate("notes", &[FIRST]).await.unwrap_err().code, ErrorCode::NewerVersion);
        assert_eq!(note(&path), "你好！");
    }

    #[tokio::test]
    async fn an_unreadable_database_is_not_reset() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("account.db");
        let garbage = "这不是数据库".repeat(100);
        std::fs::write(&path, &garbage).unwrap();
        assert_eq!(Database::open(path.clone()).await.err().unwrap().code, ErrorCode::Damaged);
        assert_eq!(std::fs::read_to_string(path).unwrap(), garbage);
    }
}
