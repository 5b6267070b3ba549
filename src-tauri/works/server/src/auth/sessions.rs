//! A session is one row, and holds only hashes.
//!
//! A refresh token is `wsr_FAMILY_SECRET`. The family stays for the life of the session, so a token
//! of any age still names its session, and a reused one can end it without a row for each token.

use works_wire::auth::{IDLE_SECONDS, Me, Refresh, Tokens};

use crate::{Server, digest, random_hex};

const ACCESS_SECONDS: u32 = 15 * 60;
/// The server hears of activity at a refresh, so not of any while an access token lasts.
const SESSION_SECONDS: i64 = (IDLE_SECONDS + ACCESS_SECONDS) as i64;

fn tokens_from(family: &str, seed: &str) -> Tokens {
    Tokens {
        access_token: format!("wsa_{}", digest(format!("access {seed}"))),
        expires_in: ACCESS_SECONDS,
        refresh_token: format!("wsr_{family}_{}", digest(format!("refresh {seed}"))),
    }
}

fn family_of(refresh_token: &str) -> &str {
    refresh_token.split('_').nth(1).unwrap_or_default()
}

/// With a `parent`, it ends when that session does.
pub async fn start(server: &Server, user: &Me, parent: Option<&str>) -> sqlx::Result<Tokens> {
    let now = server.now();
    sqlx::query("DELETE FROM sessions WHERE expires_at <= $1").bind(now).execute(&server.pool).await?;
    let family = random_hex::<16>();
    let tokens = tokens_from(&family, &random_hex::<32>());
    sqlx::query(
        "INSERT INTO sessions (id, tenant_id, user_id, access_hash, access_expires_at, refresh_hash, expires_at, repeat_hash, salt, parent_id)
         VALUES ($1, $2, $3, $4, $5, $6, $7, '', $8, $9)",
    )
    .bind(digest(&family))
    .bind(&user.tenant_id)
    .bind(&user.id)
    .bind(digest(&tokens.access_token))
    .bind(now + i64::from(ACCESS_SECONDS))
    .bind(digest(&tokens.refresh_token))
    .bind(now + SESSION_SECONDS)
    .bind(random_hex::<32>())
.bind(parent)
    .execute(&server.pool)
    .await?;
    Ok(tokens)
}

/// `None` when the token is unknown, expired or used; the last also ends its session.
pub async fn rotate(server: &Server, refresh: &Refresh) -> sqlx::Result<Option<Tokens>> {
    let (now, family) = (server.now(), family_of(&refresh.refresh_token));
    let select = sqlx::query_scalar("SELECT salt FROM sessions WHERE id = $1").bind(digest(family));
    let Some(salt): Option<String> = select.fetch_optional(&server.pool).await? else { return Ok(None) };
    // A repeat gives the same tokens, so a delayed first try cannot void what its retry was given.
    let this_use = format!("{} {}", refresh.refresh_token, refresh.operation_id);
    let tokens = tokens_from(family, &format!("{salt} {this_use}"));
    // One statement, so that of two racing uses exactly one wins.
    let rotated = sqlx::query(
        "UPDATE sessions SET access_hash = $1, access_expires_at = $2, refresh_hash = $3, expires_at = $4, repeat_hash = $5
         WHERE id = $6 AND expires_at > $7 AND $4 > $7 AND (refresh_hash = $8 OR repeat_hash = $5)",
    )
    .bind(digest(&tokens.access_token))
    .bind(now + i64::from(ACCESS_SECONDS))
    .bind(digest(&tokens.refresh_token))
    .bind(now - i64::from(refresh.idle_seconds) + SESSION_SECONDS)
    .bind(digest(this_use))
    .bind(digest(family))
    .bind(now)
    .bind(digest(&refresh.refresh_token))
    .execute(&server.pool)
    .await?;
    if rotated.rows_affected() == 1 {
        return Ok(Some(tokens));
    }
    end(server, &refresh.refresh_token).await?;
    Ok(None)
}

pub async fn end(server: &Server, refresh_token: &str) -> sqlx::Result<()> {
    let delete = sqlx::query("DELETE FROM sessions WHERE id = $1").bind(digest(family_of(refresh_token)));
    delete.execute(&server.pool).await.map(drop)
}

/// The ids of the session and of its user.
pub async fn find(server: &Server, access_token: &str) -> sqlx::Result<Option<(String, String)>> {
    sqlx::query_as("SELECT id, user_id FROM sessions WHERE access_hash = $1 AND access_expires_at > $2")
        .bind(digest(access_token))
        .bind(server.now())
        .fetch_optional(&server.pool)
        .await
}
