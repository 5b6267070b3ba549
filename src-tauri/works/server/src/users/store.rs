use sqlx::any::AnyRow;
use sqlx::{Any, AnyConnection, Executor, Row};
use works_wire::auth::{Me, Modules, Role};
use works_wire::profile::{Details, Profile};

use super::{Switches, User, name_key};
use crate::database::{from_json, from_name, to_json, to_name};
use crate::{Server, new_id};

/// Users with their class, where `$condition` holds.
macro_rules! select {
    ($condition:literal) => {
        sqlx::query(concat!(
            "SELECT users.*, departments.name AS department, departments.switches AS department_switches
             FROM users LEFT JOIN departments ON departments.id = users.department_id WHERE ",
            $condition
        ))
    };
}

fn from_row(server: &Server, row: &AnyRow) -> sqlx::Result<User> {
    let role = from_name(row.try_get("role")?)?;
    let switches: Switches = from_json(row.try_get("switches")?)?;
    let of_class: Switches =
        from_json(row.try_get::<Option<&str>, _>("department_switches")?.unwrap_or("{}"))?;
    let levels = [&switches, &of_class, &server.config.settings.modules];
    let details = Details {
        name: row.try_get("name")?,
        age: row.try_get::<Option<i64>, _>("age")?.map(|age| age as u32),
        gender: row.try_get::<Option<&str>, _>("gender")?.map(from_name).transpose()?,
    };
    let me = Me {
        id: row.try_get("id")?,
        username: row.try_get("username")?,
        tenant_id: row.try_get("tenant_id")?,
        department_id: row.try_get("department_id")?,
        role,
        permissions: super::permissions(role),
        modules: Modules::from_fn(|module| {
            levels.iter().find_map(|level| level.get(&module).copied()).unwrap_or(true)
        }),
        profile: Profile {
            details,
            avatar: row.try_get("avatar_hash")?,
            confirmed: row.try_get::<Option<i64>, _>("confirmed_at")?.is_some(),
        },
    };
    Ok(User {
        me,
        switches,
        phone: row.try_get("phone")?,
        department: row.try_get("department")?,
        password_hash: row.try_get("password_hash")?,
    })
}

type Query<'a> = sqlx::query::Query<'a, Any, sqlx::any::AnyArguments>;

async fn find(server: &Server, query: Query<'_>, key: &str) -> sqlx::Result<Option<User>> {
    // PostgreSQL refuses a NUL in text, and no key holds one.
    if key.contains('\0') {
        return Ok(None);
    }
    query.bind(key).fetch_optional(&server.pool).await?.map(|row| from_row(server, &row)).transpose()
}

pub async fn by_id(server: &Server, id: &str) -> sqlx::Result<Option<User>> {
    find(server, select!("users.id = $1"), id).await
}

pub async fn by_name(server: &Server, username: &str) -> sqlx::Result<Option<User>> {
    find(server, select!("username_key = $1"), &name_key(username)).await
}

pub async fn by_phone(server: &Server, phone: &str) -> sqlx::Result<Option<User>> {
    find(server, select!("phone = $1"), phone).await
}

pub async fn all(server: &Server) -> sqlx::Result<Vec<User>> {
    let rows = select!("1 = 1 ORDER BY username_key").fetch_all(&server.pool).await?;
    rows.iter().map(|row| from_row(server, row)).collect()
}

pub async fn has_administrator(executor: impl Executor<'_, Database = Any>) -> sqlx::Result<bool> {
    let select = sqlx::query("SELECT id FROM users WHERE role = $1 LIMIT 1").bind(to_name(Role::Admin));
    Ok(select.fetch_optional(executor).await?.is_some())
}

/// The new user's id. `None` when the name is taken.
pub async fn insert(
    connection: &mut AnyConnection,
    tenant_id: &str,
    username: &str,
    password_hash: &str,
    now: i64,
) -> sqlx::Result<Option<String>> {
    sqlx::query_scalar(
        "INSERT INTO users (id, tenant_id, username, username_key, password_hash, role, created_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (username_key) DO NOTHING RETURNING id",
    )
    .bind(new_id())
    .bind(tenant_id)
    .bind(username)
    .bind(name_key(username))
    .bind(password_hash)
    .bind(to_name(Role::Student))
    .bind(now)
    .fetch_optional(connection)
    .await
}

pub async fn set_role(connection: &mut AnyConnection, id: &str, role: Role) -> sqlx::Result<()> {
    let update = "UPDATE users SET recovery_hash = CASE WHEN role = $1 THEN recovery_hash END, role = $1 WHERE id = $2";
    sqlx::query(update).bind(to_name(role)).bind(id).execute(connection).await.map(drop)
}

pub async fn set_phone(connection: &mut AnyConnection, id: &str, phone: Option<String>) -> sqlx::Result<()> {
    sqlx::query("UPDATE users SET phone = $1 WHERE id = $2")
        .bind(phone)
        .bind(id)
        .execute(connection)
        .await
        .map(drop)
}

/// A class that does not exist yet is made.
pub async fn set_department(
    connection: &mut AnyConnection,
    id: &str,
    name: Option<String>,
) -> sqlx::Result<()> {
    if let Some(name) = &name {
        let insert =
            "INSERT INTO departments (id, tenant_id, name) SELECT $1, tenant_id, $2 FROM users WHERE id = $3
                      ON CONFLICT (tenant_id, name) DO NOTHING";
        sqlx::query(insert).bind(new_id()).bind(name).bind(id).execute(&mut *connection).await?;
    }
    let update = "UPDATE users SET department_id =
                  (SELECT id FROM departments WHERE tenant_id = users.tenant_id AND name = $1) WHERE id = $2";
    sqlx::query(update).bind(name).bind(id).execute(connection).await.map(drop)
}

pub async fn edit_switches(
    connection: &mut AnyConnection,
    id: &str,
    edit: impl FnOnce(&mut Switches),
) -> sqlx::Result<()> {
    let select = sqlx::query_scalar("SELECT switches FROM users WHERE id = $1").bind(id);
    let stored: String = select.fetch_one(&mut *connection).await?;
    let mut switches = from_json(&stored)?;
    edit(&mut switches);
    let update =
        sqlx::query("UPDATE users SET switches = $1 WHERE id = $2").bind(to_json(&switches)).bind(id);
    update.execute(connection).await.map(drop)
}

/// Ends every session of the user's but `kept_session`: whoever knew the old password is out.
pub async fn set_password(
    connection: &mut AnyConnection,
    id: &str,
    hash: &str,
    kept_session: &str,
) -> sqlx::Result<()> {
    sqlx::query("UPDATE users SET password_hash = $1 WHERE id = $2")
        .bind(hash)
        .bind(id)
        .execute(&mut *connection)
        .await?;
    let delete =
        sqlx::query("DELETE FROM sessions WHERE user_id = $1 AND id <> $2").bind(id).bind(kept_session);
    delete.execute(connection).await.map(drop)
}
