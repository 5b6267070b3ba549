//! Rows in a form that suits both databases.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, AssertSqlSafe, Column, Row};

use crate::database;

/// Each after those that it refers to. Logins are left out: all sign in again after a restore.
pub const TABLES: [&str; 31] = [
    "server",
    "tenants",
    "departments",
    "users",
    "teachings",
    "avatars",
    "observations",
    "audit",
    "vendors",
    "slot_models",
    "charges",
    "usage_days",
    "files",
    "saved_projects",
    "canvas_workspaces",
    "canvas_records",
    "canvas_events",
    "tenant_files",
    "starter_content",
    "museum_prompts",
    "robot_agents",
    "robot_devices",
    "robot_turns",
    "lessons",
    "plugin_releases",
    "plugin_library",
    "data_collections",
    "data_documents",
    "works",
    "work_versions",
    "app_releases",
];
pub const FILE_TABLES: [&str; 2] = ["files", "tenant_files"];
/// A move keeps these too, so that no user or waiting robot notices it.
pub const LOGIN_TABLES: [&str; 4] = ["sessions", "passes", "login_codes", "robot_codes"];

/// Without its nulls. Bytes are `[base 64]`.
pub fn to_json(row: &AnyRow) -> Result<Map<String, Value>> {
    let mut fields = Map::new();
    for column in row.columns() {
        let index = column.ordinal();
        let value = row
            .try_get::<Option<i64>, _>(index)
            .map(|number| json!(number))
            .or_else(|_| row.try_get::<Option<&str>, _>(index).map(|text| json!(text)))
            .or_else(|_| {
                row.try_get::<Option<&[u8]>, _>(index)
                    .map(|bytes| json!(bytes.map(|bytes| [BASE64_STANDARD.encode(bytes)])))
            })?;
        fields.extend((!value.is_null()).then(|| (column.name().to_owned(), value)));
    }
    Ok(fields)
}

/// Takes away what a new database is given. False, and nothing is changed, if it has an account.
pub async fn clear_if_unused(transaction: &mut AnyConnection) -> Result<bool> {
    database::take_turn(transaction).await?;
    if sqlx::query("SELECT id FROM users LIMIT 1").fetch_optional(&mut *transaction).await?.is_some() {
        return Ok(false);
    }
    sqlx::raw_sql("DELETE FROM server; DELETE FROM tenants").execute(transaction).await?;
    Ok(true)
}

pub async fn insert(connection: &mut AnyConnection, table: &str, fields: &Map<String, Value>) -> Result<()> {
    let is_name = |name: &String| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    ensure!(
        (TABLES.contains(&table) || LOGIN_TABLES.contains(&table)) && fields.keys().all(is_name),
        "unknown table or column"
    );
    let names = fields.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
    let places = (1..=fields.len()).map(|place| format!("${place}")).collect::<Vec<_>>().join(", ");
    let mut query = sqlx::query(AssertSqlSafe(format!("INSERT INTO {table} ({names}) VALUES ({places})")));
    for value in fields.values() {
        query = match value {
            // SQLite takes a NUL in text, and PostgreSQL does not.
            Value::String(text) => query.bind(text.replace('\0', "\u{fffd}")),
            Value::Number(number) => query.bind(number.as_i64()),
            _ => query.bind(BASE64_STANDARD.decode(value[0].as_str().context("unknown value")?)?),
        };
    }
    Ok(query.execute(connection).await.map(drop)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Config;

    #[tokio::test]
    async fn every_table_is_backed_up_or_knowingly_left_out() {
        let folder = tempfile::tempdir().unwrap();
        let pool = database::open(&Config::new(folder.path().to_owned())).await.unwrap();
        let select = sqlx::query_scalar("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY name");
        let mut left_out: Vec<String> = select.fetch_all(&pool).await.unwrap();
        left_out.retain(|table| !TABLES.contains(&table.as_str()));
        assert_eq!(
            left_out,
            ["attempts", "login_codes", "migrations", "nodes", "passes", "robot_codes", "sessions"]
        );
    }
}
