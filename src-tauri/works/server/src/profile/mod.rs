//! A user's own profile and avatar.

mod observations;

use axum::Json;
use axum::body::Bytes;

use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use sqlx::AnyConnection;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::Module;
use works_wire::profile::{Details, LARGEST_UPDATE, Profile, ProfileUpdate};
use works_wire::{Problem, ProblemCode};

use crate::auth::Caller;
use crate::database::to_name;
use crate::extract::{Body, Upload};
use crate::{Error, Result, Server, digest, text, users};

/// Room for 256×256 pixels of noise, without loss.
const LARGEST_AVATAR: usize = 512 << 10;
const MOST_AT_ONCE: usize = 1000;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(read, update))
        .layer(crate::bodies::at_most(LARGEST_UPDATE))
        .routes(routes!(avatar, set_avatar, remove_avatar))
        .merge(observations::routes())
}

/// The caller's profile.
#[utoipa::path(get, path = "/api/profile", security(("accessToken" = [])), responses(
    (status = OK, body = Profile), (status = 401, body = Problem),
))]
async fn read(caller: Caller) -> Json<Profile> {
    Json(caller.me.profile)
}

/// Saves the caller's details, their conversations' questions and answers, or both.
#[utoipa::path(put, path = "/api/profile", security(("accessToken" = [])), request_body = ProfileUpdate, responses(
    (status = OK, body = Profile), (status = "4XX", body = Problem),
))]
async fn update(
    State(server): State<Server>,
    caller: Caller,
    Body(update): Body<ProfileUpdate>,
) -> Result<Json<Profile>> {
    if update.observations.len() > MOST_AT_ONCE {
        return Err(Error::invalid(format!("一次最多同步 {MOST_AT_ONCE} 个对话。请分几次发送。")));
    }
    let (mut transaction, has_observations) = (server.pool.begin().await?, !update.observations.is_empty());
    if let Some(details) = update.details {
        save_details(&mut transaction, &caller.me.id, details, server.now()).await?;
    }
    for observation in update.observations {
        caller.require(Module::Code)?;
        observations::save(&mut transaction, &caller.me, observation, server.now()).await?;
    }
    if has_observations {
        observations::check_room(&mut transaction, &caller.me).await?;
    }
    transaction.commit().await?;
    current(&server, &caller).await
}

async fn save_details(
    connection: &mut AnyConnection,
    user_id: &str,
    details: Details,
    now: i64,
) -> Result<()> {
    if details.age.is_some_and(|age| !(1..=120).contains(&age)) {
        return Err(Error::invalid("年龄应在 1 到 120 之间。请修改，或者留空。"));
    }
    sqlx::query("UPDATE users SET name = $1, age = $2, gender = $3, confirmed_at = $4 WHERE id = $5")
        .bind(text::line(&details.name, "姓名", 32)?)
        .bind(details.age.map(i64::from))
        .bind(details.gender.map(to_name))
        .bind(now)
        .bind(user_id)
        .execute(connection)
        .await?;
    Ok(())
}

async fn current(server: &Server, caller: &Caller) -> Result<Json<Profile>> {
    Ok(Json(users::existing(server, &caller.me.id).await?.me.profile))
}

/// The caller's avatar.
#[utoipa::path(get, path = "/api/profile/avatar", security(("accessToken" = [])), responses(
    (status = OK, content_type = "image/webp"), (status = "4XX", body = Problem),
))]
async fn avatar(State(server): State<Server>, caller: Caller) -> Result<impl IntoResponse> {
    let select = sqlx::query_scalar("SELECT webp FROM avatars WHERE user_id = $1").bind(&caller.me.id);
    let none = || Error::new(ProblemCode::NotFound, "还没有设置头像。请在个人资料里添加。");
    let webp: Vec<u8> = select.fetch_optional(&server.pool).await?.ok_or_else(none)?;
    Ok(([(header::CONTENT_TYPE, "image/webp")], webp))
}

/// Replaces the caller's avatar. The client crops it.
#[utoipa::path(put, path = "/api/profile/avatar", security(("accessToken" = [])), request_body(content_type = "image/webp"), responses(
    (status = OK, body = Profile), (status = "4XX", body = Problem),
))]
async fn set_avatar(
    State(server): State<Server>,
    caller: Caller,
    Upload(webp): Upload,
) -> Result<Json<Profile>> {
    let is_webp = |bytes: &Bytes| bytes.starts_with(b"RIFF") && bytes.get(8..12) == Some(b"WEBP");
    let webp = Some(webp).filter(|bytes| is_webp(bytes) && bytes.len() <= LARGEST_AVATAR);
    let webp = webp.ok_or_else(|| Error::invalid("头像应是不超过 512 KB 的 WebP 图片。请换一张。"))?;
    replace_avatar(&server, &caller, Some(&webp)).await
}

/// Removes the caller's avatar.
#[utoipa::path(delete, path = "/api/profile/avatar", security(("accessToken" = [])), responses(
    (status = OK, body = Profile), (status = 401, body = Problem),
))]
async fn remove_avatar(State(server): State<Server>, caller: Caller) -> Result<Json<Profile>> {
    replace_avatar(&server, &caller, None).await
}

async fn replace_avatar(server: &Server, caller: &Caller, webp: Option<&[u8]>) -> Result<Json<Profile>> {
    let (mut transaction, me) = (server.pool.begin().await?, &caller.me);
    let mark =
        sqlx::query("UPDATE users SET avatar_hash = $1 WHERE id = $2").bind(webp.map(digest)).bind(&me.id);
    mark.execute(&mut *transaction).await?;
    sqlx::query("DELETE FROM avatars WHERE user_id = $1").bind(&me.id).execute(&mut *transaction).await?;
    if let Some(webp) = webp {
        let insert = sqlx::query("INSERT INTO avatars (user_id, tenant_id, webp) VALUES ($1, $2, $3)");
        insert.bind(&me.id).bind(&me.tenant_id).bind(webp).execute(&mut *transaction).await?;
    }
    transaction.commit().await?;
    current(server, caller).await
}
