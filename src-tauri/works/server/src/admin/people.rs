//! People. A teacher sees their own students, and may reset their passwords.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use sqlx::Row;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::{Module, Role};
use works_wire::people::{FirstPassword, NewPerson, PasswordReset, Person, PersonFields};
use works_wire::{Page, Problem};

use super::audit::Actor;
use crate::auth::{Admin, Caller, Staff};
use crate::database::to_name;
use crate::extract::{Body, InPath, InQuery};
use crate::paging::PAGE_SIZE;
use crate::points::{self, from_points, to_points};
use crate::reach::Filter;
use crate::users::{self, Change, NewUser, User, user_columns};
use crate::{Error, Result, Server};

/// Each costs a password hash, and the request must end in good time.
const MOST_RESETS: usize = 100;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(list_people, create_person))
        .routes(routes!(read_person, update_person, delete_person))
        .routes(routes!(reset_passwords))
}

#[derive(Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
struct Search {
    /// Part of a name, a user name or a phone number.
    search: String,
    role: Option<Role>,
}

/// One more than a page, with what each has used.
async fn select(
    server: &Server,
    caller: &Caller,
    filter: &Filter,
    search: &Search,
) -> Result<Vec<(User, i64)>> {
    let select = filter.within_reach(
        caller,
        user_columns!(
            ", (SELECT CAST(COALESCE(SUM(amount), 0) AS BIGINT) FROM usage_days WHERE user_id = users.id AND day BETWEEN $5 AND $10) AS used"
        ),
        "AND username_key > $6 AND ($7 = '' OR users.role = $7)
         AND username_key || ' ' || LOWER(listed_name || ' ' || users.name) || ' ' || COALESCE(users.phone, '') LIKE $8 ESCAPE '!'
         ORDER BY username_key LIMIT $9"
    );
    let wanted = users::name_key(&search.search).replace('!', "!!").replace('%', "!%").replace('_', "!_");
    let rows = sqlx::query_with(select, filter.arguments(caller))
        .bind(points::first_day(server, caller.caps.period))
        .bind(&filter.cursor)
        .bind(search.role.map(to_name).unwrap_or_default())
        .bind(format!("%{wanted}%"))
        .bind(PAGE_SIZE as i64 + 1)
        .bind(points::last_day(server))
        .fetch_all(&server.pool)
        .await?;
    rows.iter().map(|row| Ok((users::from_row(server, row)?, row.try_get("used")?))).collect()
}

async fn find(server: &Server, caller: &Caller, id: &str) -> Result<(User, i64)> {
    let found = select(server, caller, &Filter::user(id), &Search::default()).await?;
    found.into_iter().find(|(user, _)| user.me.id == id).ok_or_else(|| Error::not_found("账号"))
}

async fn describe(server: &Server, (user, used): (User, i64)) -> Result<Person> {
    let teaches = if user.me.role == Role::Teacher {
        users::classes_taught(&server.pool, &user.me.id).await?
    } else {
        Vec::new()
    };
    let (fields, User { me, caps, .. }) = (user.fields(teaches), user);
    let (cap, used) = (caps.person.map(to_points), to_points(used));
    Ok(Person {
        id: me.id,
        username: me.username,
        fields,
        department_id: me.department_id,
        modules: me.modules,
        cap,
        used,
    })
}

fn change_to(fields: PersonFields) -> Result<Change> {
    Ok(Change {
        role: Some(fields.role),
        name: Some(fields.name),
        phone: Some(fields.phone),
        department: Some(fields.department),
        teaches: Some(fields.teaches),
        switches: Module::ALL.map(|module| (module, fields.switches.get(&module).copied())).into(),
        disabled: Some(fields.disabled),
        allowance: Some(fields.allowance.map(from_points).transpose()?),
    })
}

pub fn first_password(user: User, password: String) -> FirstPassword {
    FirstPassword {
        username: user.me.username,
        name: user.name,
        department: user.department.unwrap_or_default(),
        password,
    }
}

/// The people within the caller's reach, by user name.
#[utoipa::path(get, path = "/api/admin/people", security(("accessToken" = [])),
    params(Filter, Search), responses(
    (status = OK, body = Page<Person>), (status = "4XX", body = Problem),
))]
async fn list_people(
    State(server): State<Server>,
    Staff(caller): Staff,
    InQuery(filter): InQuery<Filter>,
    InQuery(search): InQuery<Search>,
) -> Result<Json<Page<Person>>> {
    let (found, mut items) = (select(&server, &caller, &filter, &search).await?, Vec::new());
    let next = (found.len() > PAGE_SIZE).then(|| users::name_key(&found[PAGE_SIZE - 1].0.me.username));
    for person in found.into_iter().take(PAGE_SIZE) {
        items.push(describe(&server, person).await?);
    }
    Ok(Json(Page { items, next }))
}

/// One person.
#[utoipa::path(get, path = "/api/admin/people/{userId}", security(("accessToken" = [])),
    params(("userId" = String, Path)), responses(
    (status = OK, body = Person), (status = "4XX", body = Problem),
))]
async fn read_person(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(id): InPath<String>,
) -> Result<Json<Person>> {
    describe(&server, find(&server, &caller, &id).await?).await.map(Json)
}

/// Creates an account, with a password that the server makes.
#[utoipa::path(post, path = "/api/admin/people", security(("accessToken" = [])),
    request_body = NewPerson, responses(
    (status = OK, body = FirstPassword), (status = "4XX", body = Problem),
))]
async fn create_person(
    State(server): State<Server>,
    Admin(caller): Admin,
    Body(new): Body<NewPerson>,
) -> Result<Json<FirstPassword>> {
    let password = users::random_password();
    let user = NewUser::new(&server, &new.username, password.clone(), change_to(new.fields)?).await?;
    Ok(Json(first_password(user.create(&server, &Actor::of(&server, &caller)).await?, password)))
}

/// Changes a person. Disabling them ends their sessions.
#[utoipa::path(put, path = "/api/admin/people/{userId}", security(("accessToken" = [])),
    params(("userId" = String, Path)), request_body = PersonFields, responses(
    (status = OK, body = Person), (status = "4XX", body = Problem),
))]
async fn update_person(
    State(server): State<Server>,
    Admin(caller): Admin,
    InPath(id): InPath<String>,
    Body(fields): Body<PersonFields>,
) -> Result<Json<Person>> {
    let (_, used) = find(&server, &caller, &id).await?;
    let user = users::change(&server, &Actor::of(&server, &caller), &id, change_to(fields)?).await?;
    describe(&server, (user, used)).await.map(Json)
}

/// Deletes an account, with its questions, usage and saved projects.
#[utoipa::path(delete, path = "/api/admin/people/{userId}", security(("accessToken" = [])),
    params(("userId" = String, Path)), responses(
    (status = NO_CONTENT), (status = "4XX", body = Problem),
))]
async fn delete_person(
    State(server): State<Server>,
    Admin(caller): Admin,
    InPath(id): InPath<String>,
) -> Result<StatusCode> {
    let (user, _) = find(&server, &caller, &id).await?;
    if id == caller.me.id {
        return Err(Error::conflict("不能删除自己的账号。请让另一位管理员来做。"));
    }
    users::delete(&server, &Actor::of(&server, &caller), &user).await.map(|()| StatusCode::NO_CONTENT)
}

/// Gives each a new password, and ends their sessions. All or none.
#[utoipa::path(post, path = "/api/admin/passwords", security(("accessToken" = [])),
    request_body = PasswordReset, responses(
    (status = OK, body = Vec<FirstPassword>), (status = "4XX", body = Problem),
))]
async fn reset_passwords(
    State(server): State<Server>,
    Staff(caller): Staff,
    Body(mut reset): Body<PasswordReset>,
) -> Result<Json<Vec<FirstPassword>>> {
    if reset.user_ids.len() > MOST_RESETS {
        return Err(Error::invalid(format!("一次最多重置 {MOST_RESETS} 个密码。请分几次进行。")));
    }
    if reset.user_ids.contains(&caller.me.id) {
        return Err(Error::conflict("不能在这里重置自己的密码。请在 Makelore 的设置里修改密码。"));
    }
    let (mut chosen, mut seen) = (Vec::new(), std::collections::HashSet::new());
    reset.user_ids.retain(|id| seen.insert(id.clone()));
    for id in &reset.user_ids {
        chosen.push((find(&server, &caller, id).await?.0, users::random_password()));
    }
    users::reset_passwords(&server, &Actor::of(&server, &caller), &chosen).await?;
    Ok(Json(chosen.into_iter().map(|(user, password)| first_password(user, password)).collect()))
}
