use sqlx::any::AnyRow;
use sqlx::{Any, AnyConnection, Executor, Row};
use works_wire::auth::{Me, Modules, Role};
use works_wire::people::Switches;
use works_wire::profile::{Details, Profile};

use super::{User, name_key};
use crate::Server;
use crate::database::{from_json, from_name};
use crate::points::Caps;

/// The start of a query for users, with their class and tenant, and `$more` columns.
macro_rules! user_columns {
    ($more:literal) => {
        concat!(
            "SELECT users.*, departments.name AS department, departments.switches AS department_switches,
             departments.allowance_each AS department_each, departments.allowance AS department_allowance,
             tenants.allowance_each AS tenant_each, tenants.period AS period",
            $more,
            " FROM users JOIN tenants ON tenants.id = users.tenant_id LEFT JOIN departments ON departments.id = users.department_id"
        )
    };
}
pub(crate) use user_columns;

pub fn from_row(server: &Server, row: &AnyRow) -> sqlx::Result<User> {
    let (role, tenant_id): (Role, String) = (from_name(row.try_get("role")?)?, row.try_get("tenant_id")?);
    let switches: Switches = from_json(row.try_get("switches")?)?;
    let of_class: Switches =
        from_json(row.try_get::<Option<&str>, _>("department_switches")?.unwrap_or("{}"))?;
    let levels = [&switches, &of_class, &server.config.settings.modules];
    let number = |column| row.try_get::<Option<i64>, _>(column);
    let details = Details {
        name: row.try_get("name")?,
        age: number("age")?.map(|age| age as u32),
        gender: row.try_get::<Option<&str>, _>("gender")?.map(from_name).transpose()?,
    };
    let me = Me {
        id: row.try_get("id")?,
        username: row.try_get("username")?,
        department_id: row.try_get("department_id")?,
        permissions: super::permissions(role, &tenant_id),
        modules: Modules::from_fn(|module| {
            levels.iter().find_map(|level| level.get(&module).copied()).unwrap_or(true)
        }),
        profile: Profile {
            details,
            avatar: row.try_get("avatar_hash")?,
            confirmed: number("confirmed_at")?.is_some(),
        },
        offer: Default::default(),
        tenant_id,
        role,
    };
    let caps = Caps {
        period: from_name(row.try_get("period")?)?,
        person: number("allowance")?
            .or(number("department_each")?)
            .or(number("tenant_each")?.filter(|_| role == Role::Student)),
        class: number("department_allowance")?,
    };
    let listed: String = row.try_get("listed_name")?;
    Ok(User {
        name: if listed.is_empty() { me.profile.details.name.clone() } else { listed },
        me,
        switches,
        caps,
        phone: row.try_get("phone")?,
        department: row.try_get("department")?,
        disabled: number("disabled")? != Some(0),
        allowance: number("allowance")?,
        password_hash: row.try_get("password_hash")?,
    })
}

async fn find(
    server: &Server,
    executor: impl Executor<'_, Database = Any>,
    select: &'static str,
    key: &str,
) -> sqlx::Result<Option<User>> {
    // PostgreSQL refuses a NUL in text, and no key holds one.
    if key.contains('\0') {
        return Ok(None);
    }
    sqlx::query(select)
        .bind(key)
        .fetch_optional(executor)
        .await?
        .map(|row| from_row(server, &row))
        .transpose()
}

pub async fn by_id(
    server: &Server,
    executor: impl Executor<'_, Database = Any>,
    id: &str,
) -> sqlx::Result<Option<User>> {
    find(server, executor, concat!(user_columns!(""), " WHERE users.id = $1"), id).await
}

pub async fn by_name(server: &Server, username: &str) -> sqlx::Result<Option<User>> {
    find(server, &server.pool, concat!(user_columns!(""), " WHERE username_key = $1"), &name_key(username))
        .await
}

pub async fn by_phone(server: &Server, phone: &str) -> sqlx::Result<Option<User>> {
    find(server, &server.pool, concat!(user_columns!(""), " WHERE phone = $1"), phone).await
}

pub async fn all(server: &Server) -> sqlx::Result<Vec<User>> {
    let rows =
        sqlx::query(concat!(user_columns!(""), " ORDER BY username_key")).fetch_all(&server.pool).await?;
    rows.iter().map(|row| from_row(server, row)).collect()
}

pub async fn classes_taught(
    executor: impl Executor<'_, Database = Any>,
    user_id: &str,
) -> sqlx::Result<Vec<String>> {
    let select = "SELECT name FROM departments JOIN teachings ON department_id = departments.id WHERE user_id = $1 ORDER BY name";
    sqlx::query_scalar(select).bind(user_id).fetch_all(executor).await
}

/// Makes the other transactions that call this for the user wait, on every node, until this one ends.
pub async fn lock(transaction: &mut AnyConnection, id: &str) -> sqlx::Result<()> {
    sqlx::query("UPDATE users SET name = name WHERE id = $1").bind(id).execute(transaction).await.map(drop)
}

/// One who can sign in.
pub async fn has_administrator(
    executor: impl Executor<'_, Database = Any>,
    tenant_id: &str,
) -> sqlx::Result<bool> {
    let select =
        sqlx::query("SELECT id FROM users WHERE role = 'admin' AND tenant_id = $1 AND disabled = 0 LIMIT 1");
    Ok(select.bind(tenant_id).fetch_optional(executor).await?.is_some())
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
    end_sessions(connection, id, kept_session).await
}

pub async fn end_sessions(connection: &mut AnyConnection, id: &str, kept_session: &str) -> sqlx::Result<()> {
    // It may be a console's, which would end with the app's.
    sqlx::query("UPDATE sessions SET parent_id = NULL WHERE id = $1")
        .bind(kept_session)
        .execute(&mut *connection)
        .await?;
    let delete =
        sqlx::query("DELETE FROM sessions WHERE user_id = $1 AND id <> $2").bind(id).bind(kept_session);
    delete.execute(connection).await.map(drop)
}
