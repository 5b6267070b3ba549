use sqlx::{Any, AnyConnection, AnyPool, Executor};
use works_wire::auth::{Me, Modules, Role};

use super::name_key;

/// Id, name, tenant, role and password hash.
type Row = (String, String, String, String, String);

fn role_name(role: Role) -> &'static str {
    match role {
        Role::Admin => "admin",
        Role::Teacher => "teacher",
        Role::Student => "student",
    }
}

fn from_row((id, username, tenant_id, role, password_hash): Row) -> (Me, String) {
    let role = [Role::Admin, Role::Teacher].into_iter().find(|known| role_name(*known) == role);
    (
        Me { id, username, tenant_id, role: role.unwrap_or(Role::Student), modules: Modules::default() },
        password_hash,
    )
}

/// False when the name is taken.
pub async fn insert(
    connection: &mut AnyConnection,
    user: &Me,
    password_hash: &str,
    now: i64,
) -> sqlx::Result<bool> {
    let inserted = sqlx::query(
        "INSERT INTO users (id, tenant_id, username, username_key, password_hash, role, created_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (username_key) DO NOTHING",
    )
    .bind(&user.id)
    .bind(&user.tenant_id)
    .bind(&user.username)
    .bind(name_key(&user.username))
    .bind(password_hash)
    .bind(role_name(user.role))
    .bind(now)
    .execute(connection)
    .await?;
    Ok(inserted.rows_affected() == 1)
}

/// The user, and the hash of their password.
pub async fn by_name(pool: &AnyPool, username: &str) -> sqlx::Result<Option<(Me, String)>> {
    // PostgreSQL refuses a NUL in text, and no name holds one.
    if username.contains('\0') {
        return Ok(None);
    }
    let select = "SELECT id, username, tenant_id, role, password_hash FROM users WHERE username_key = $1";
    Ok(sqlx::query_as(select).bind(name_key(username)).fetch_optional(pool).await?.map(from_row))
}

pub async fn by_id(pool: &AnyPool, id: &str) -> sqlx::Result<Option<Me>> {
    let select = "SELECT id, username, tenant_id, role, password_hash FROM users WHERE id = $1";
    Ok(sqlx::query_as(select).bind(id).fetch_optional(pool).await?.map(|row| from_row(row).0))
}

pub async fn has_administrator(executor: impl Executor<'_, Database = Any>) -> sqlx::Result<bool> {
    let select = sqlx::query("SELECT id FROM users WHERE role = $1 LIMIT 1").bind(role_name(Role::Admin));
    Ok(select.fetch_optional(executor).await?.is_some())
}
