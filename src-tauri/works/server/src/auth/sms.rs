//! Signing in with a code sent to the user's phone.

use axum::Json;
use axum::extract::State;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_providers::{Failure, Reason};
use works_wire::auth::{CodeLogin, CodeRequest, CodeSent, Tokens};
use works_wire::{Problem, ProblemCode};

use super::sessions;
use super::throttle::{Address, Attempt, Limit};
use crate::extract::Body;
use crate::{Error, Result, Server, digest, random_text, text, users};

const CODE_SECONDS: i64 = 5 * 60;
const TRIES: i64 = 5;
const RESEND_SECONDS: i64 = 60;
const HOUR: i64 = 60 * 60;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(send_code)).routes(routes!(login_by_code))
}

/// Sends a login code. A number with no account gets the same reply, and no message.
#[utoipa::path(post, path = "/api/auth/sms/code", request_body = CodeRequest, responses(
    (status = OK, body = CodeSent), (status = "4XX", body = Problem), (status = 503, body = Problem),
))]
async fn send_code(
    State(server): State<Server>,
    Address(address): Address,
    Body(request): Body<CodeRequest>,
) -> Result<Json<CodeSent>> {
    let not_set_up =
        || Error::new(ProblemCode::Unavailable, "这台服务器没有开通短信验证码。请改用密码登录。");
    let sender = server.config.settings.sms.as_ref().ok_or_else(not_set_up)?;
    let phone = text::phone(&request.phone)?;
    // Aliyun's own limits for a number, and room for several classes behind one address.
    let limits = [
        (&phone, 1, RESEND_SECONDS),
        (&phone, 5, HOUR),
        (&phone, 10, 24 * HOUR),
        (&address.to_string(), 200, HOUR),
    ]
    .map(|(who, most, seconds)| Limit { subject: format!("sms {who} {seconds}"), most, seconds });
    let attempt = Attempt::begin(&server, limits.into(), "获取验证码太频繁了").await?;

    if users::by_phone(&server, &phone).await?.is_some() {
        let code = random_text("0123456789", 6);
        let http = server.config.outbound.client_for(&sender.endpoint).map_err(Error::internal)?;
        let sent = sender.send_code(&http, &phone, &code, server.now()).await;
        // With no answer the message may still arrive, so its code must work and it counts.
        if sent.as_ref().is_err_and(|failure| failure.reason != Reason::Unreachable) {
            attempt.refund(&server).await?;
        } else {
            let upsert =
                "INSERT INTO login_codes (phone, code_hash, tries, expires_at) VALUES ($1, $2, 0, $3)
                          ON CONFLICT (phone) DO UPDATE SET code_hash = $2, tries = 0, expires_at = $3";
            let upsert = sqlx::query(upsert).bind(&phone).bind(code_hash(&phone, &code));
            upsert.bind(server.now() + CODE_SECONDS).execute(&server.pool).await?;
        }
        sent.map_err(explain)?;
    }
    Ok(Json(CodeSent { resend_in: RESEND_SECONDS as u32 }))
}

/// Starts a session with a code, which works once.
#[utoipa::path(post, path = "/api/auth/sms/login", request_body = CodeLogin, responses(
    (status = OK, body = Tokens), (status = "4XX", body = Problem),
))]
async fn login_by_code(State(server): State<Server>, Body(login): Body<CodeLogin>) -> Result<Json<Tokens>> {
    let phone = text::phone(&login.phone)?;
    // One statement counts the try, and uses up a code that matches, so neither can be raced.
    let stored: Option<String> = sqlx::query_scalar(
        "UPDATE login_codes SET tries = CASE WHEN code_hash = $1 THEN $2 ELSE tries + 1 END
         WHERE phone = $3 AND tries < $2 AND expires_at > $4 RETURNING code_hash",
    )
    .bind(code_hash(&phone, &login.code))
    .bind(TRIES)
    .bind(&phone)
    .bind(server.now())
    .fetch_optional(&server.pool)
    .await?;
    let user =
        users::by_phone(&server, &phone).await?.filter(|_| stored == Some(code_hash(&phone, &login.code)));
    let wrong =
        || Error::new(ProblemCode::WrongCredentials, "验证码不对，或者已经失效。请检查后重试，或重新获取。");
    Ok(Json(sessions::start(&server, &user.ok_or_else(wrong)?.admitted()?, None).await?))
}

fn code_hash(phone: &str, typed: &str) -> String {
    digest(format!("{phone} {}", text::narrow(typed).replace(' ', "")))
}

fn explain(failure: Failure) -> Error {
    tracing::warn!(%failure, "cannot send a login code");
    let (code, message) = match failure.reason {
        Reason::RateLimit => {
            (ProblemCode::Throttled, "短信服务暂时不再给这个号码发送验证码。请稍后再试，或改用密码登录。")
        }
        Reason::Refused => {
            (ProblemCode::InvalidInput, "短信服务无法发送到这个手机号。请检查号码，或改用密码登录。")
        }
        Reason::Balance => (ProblemCode::Unavailable, "短信服务的余额不足。请改用密码登录，并请管理员充值。"),
        Reason::BadKey | Reason::Setup | Reason::Invalid => {
            (ProblemCode::Unavailable, "短信服务的设置有误。请改用密码登录，并请管理员查看服务器日志。")
        }
        Reason::PrivateAddress | Reason::Unreachable | Reason::Failed => {
            (ProblemCode::Unavailable, "短信没能发出。请稍后再试，或改用密码登录。")
        }
    };
    Error::new(code, message)
}
