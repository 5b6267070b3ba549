//! What the user has typed in a workspace and not sent. It stays on this computer.

use makelore_kernel::database::Database;
use makelore_kernel::{Id, Result};
use rusqlite::OptionalExtension;

const STEPS: &[&str] = &["CREATE TABLE canvas_drafts (workspace_id TEXT PRIMARY KEY, text TEXT NOT NULL)"];

pub async fn migrate(database: &Database) -> Result<()> {
    database.migrate("canvas", STEPS).await
}

pub async fn read(database: &Database, workspace_id: Id) -> Result<String> {
    let select = "SELECT text FROM canvas_drafts WHERE workspace_id = ?1";
    let found = database.with(move |connection| {
        Ok(connection.query_row(select, [workspace_id], |row| row.get(0)).optional()?)
    });
    Ok(found.await?.unwrap_or_default())
}

pub async fn write(database: &Database, workspace_id: Id, text: String) -> Result<()> {
    if text.is_empty() {
        return database.execute("DELETE FROM canvas_drafts WHERE workspace_id = ?1", [workspace_id]).await;
    }
    database.execute("REPLACE INTO canvas_drafts VALUES (?1, ?2)", (workspace_id, text)).await
}
