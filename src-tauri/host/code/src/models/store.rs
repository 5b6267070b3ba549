use makelore_kernel::database::{Database, Json};
use makelore_kernel::{Id, Result};
use rusqlite::Row;

use super::{ModelSettings, Provider};

#[derive(Clone)]
pub struct StoredAccount {
    pub id: Id,
    pub name: String,
    pub provider: Provider,
    pub base_url: String,
    pub sealed_key: Option<Vec<u8>>,
    pub models: Vec<ModelSettings>,
}

fn from_row(row: &Row<'_>) -> rusqlite::Result<StoredAccount> {
    let (id, name, Json(provider), base_url, sealed_key, Json(models)) = row.try_into()?;
    Ok(StoredAccount { id, name, provider, base_url, sealed_key, models })
}

/// Oldest first.
pub async fn all(database: &Database) -> Result<Vec<StoredAccount>> {
    let select = "SELECT id, name, provider, base_url, sealed_key, models FROM model_accounts ORDER BY rowid";
    database
        .with(move |connection| {
            Ok(connection.prepare_cached(select)?.query_map([], from_row)?.collect::<Result<_, _>>()?)
        })
        .await
}

pub async fn put(database: &Database, account: StoredAccount) -> Result<()> {
    let StoredAccount { id, name, provider, base_url, sealed_key, models } = account;
    let upsert = "INSERT INTO model_accounts VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT (id)
                  DO UPDATE SET name = ?2, provider = ?3, base_url = ?4, sealed_key = ?5, models = ?6";
    database.execute(upsert, (id, name, Json(provider), base_url, sealed_key, Json(models))).await
}

pub async fn remove(database: &Database, id: Id) -> Result<()> {
    database.execute("DELETE FROM model_accounts WHERE id = ?1", [id]).await
}
