//! Checking, changing and recovering a password.

use std::net::IpAddr;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::{Login, Me, Password, PasswordChange, Recover, Recovery, Role};
use works_wire::{Problem, ProblemCode};

use super::Caller;
use super::throttle::{Address, Attempt};
use crate::extract::Body;
use crate::{Error, Result, Server, digest, random_text, text, users};

/// Crockford's base 32, which has no two signs that look alike on paper.
const CODE_SIGNS: &str = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(change))
        .routes(routes!(recover))
        .routes(routes!(replace_recovery_code))
}

pub async fn check(server: &Server, login: Login, address: IpAddr, if_wrong: &str) -> Result<Me> {
    let _admitted = server.passwords.admit().await?;
    let attempt = Attempt::guess(server, &users::name_key(&login.username), address).await?;
    let (stored_hash, user) =
        users::by_name(server, &login.username).await?.map(|user| (user.password_hash.clone(), user)).unzip();
    let matches = server.passwords.verify(login.password, stored_hash).await?;
    let user = user.filter(|_| matches).ok_or_else(|| Error::new(ProblemCode::WrongCredentials, if_wrong))?;
    attempt.succeeded(server).await?;
    user.admitted()
}

/// Someone else may be sitting at a computer that was left signed in.
async fn confirm(server: &Server, caller: &Caller, password: String, address: IpAddr) -> Result<Me> {
    let login = Login { username: caller.me.username.clone(), password };
    check(server, login, address, "当前密码不对。请检查后重试。").await
}

/// Changes the caller's password, and ends their other sessions.
#[utoipa::path(post, path = "/api/auth/password", security(("accessToken" = [])), request_body = PasswordChange, responses(
    (status = NO_CONTENT), (status = "4XX", body = Problem),
))]
async fn change(
    State(server): State<Server>,
    Address(address): Address,
    caller: Caller,
    Body(change): Body<PasswordChange>,
) -> Result<StatusCode> {
    confirm(&server, &caller, change.current, address).await?;
    let hash = server.passwords.hash(change.password).await?;
    let mut transaction = server.pool.begin().await?;
    users::set_password(&mut transaction, &caller.me.id, &hash, &caller.session_id).await?;
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Sets the password of the administrator whose recovery code this is, and ends their sessions.
#[utoipa::path(post, path = "/api/auth/recover", request_body = Recover, responses(
    (status = OK, body = Recovery), (status = "4XX", body = Problem),
))]
async fn recover(
    State(server): State<Server>,
    Address(address): Address,
    Body(recover): Body<Recover>,
) -> Result<Json<Recovery>> {
    // No name holds a space.
    let attempt = Attempt::guess(&server, "recovery code", address).await?;
    let (hash, recovery_code) = (server.passwords.hash(recover.password).await?, random_code());
    let mut transaction = server.pool.begin().await?;
    let swap =
        sqlx::query_as("UPDATE users SET recovery_hash = $1 WHERE recovery_hash = $2 RETURNING id, username")
            .bind(code_hash(&recovery_code))
            .bind(code_hash(&recover.recovery_code));
    let wrong = || {
        Error::new(ProblemCode::WrongCredentials, "恢复码不对，或者已经用过了。请对照保存的恢复码重新输入。")
    };
    let (id, username): (String, String) = swap.fetch_optional(&mut *transaction).await?.ok_or_else(wrong)?;
    users::set_password(&mut transaction, &id, &hash, "").await?;
    transaction.commit().await?;
    attempt.succeeded(&server).await?;
    forgive_guesses(&server, &username).await?;
    Ok(Json(Recovery { username, recovery_code }))
}

/// Gives an administrator a new recovery code. The old one stops working.
#[utoipa::path(post, path = "/api/auth/recovery-code", security(("accessToken" = [])), request_body = Password, responses(
    (status = OK, body = Recovery), (status = "4XX", body = Problem),
))]
async fn replace_recovery_code(
    State(server): State<Server>,
    Address(address): Address,
    caller: Caller,
    Body(Password { password }): Body<Password>,
) -> Result<Json<Recovery>> {
    if caller.me.role != Role::Admin {
        return Err(Error::forbidden("只有管理员才有恢复码。忘记密码时，请找管理员重置。"));
    }
    let user = confirm(&server, &caller, password, address).await?;
    new_recovery_code(&server, user).await.map(Json)
}

/// Whoever gets a new password has usually just locked themselves out by guessing the old one.
pub async fn forgive_guesses(server: &Server, username: &str) -> Result<()> {
    Attempt::forgive(server, &users::name_key(username)).await
}

pub async fn new_recovery_code(server: &Server, user: Me) -> Result<Recovery> {
    let recovery_code = random_code();
    let update =
        sqlx::query("UPDATE users SET recovery_hash = $1 WHERE id = $2").bind(code_hash(&recovery_code));
    update.bind(user.id).execute(&server.pool).await?;
    Ok(Recovery { username: user.username, recovery_code })
}

/// A hundred bits, so it needs neither a slow hash nor a name beside it.
fn random_code() -> String {
    [(); 5].map(|()| random_text(CODE_SIGNS, 4)).join("-")
}

/// The same for every way of copying a code from paper.
fn code_hash(typed: &str) -> String {
    let plain = text::narrow(typed).to_uppercase().replace('O', "0").replace(['I', 'L'], "1");
    digest(plain.replace(|sign: char| !sign.is_ascii_alphanumeric(), ""))
}
