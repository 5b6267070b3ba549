//! What a robot asks at each start, and while it waits for its code to be typed in. It has no credential.

use axum::extract::{FromRequestParts, State};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use axum::routing::post;
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::auth::{Address, Attempt, Limit};
use crate::extract::Upload;
use crate::{Error, Result, Server, digest, random_hex, random_text};

const CODE_SECONDS: i64 = 15 * 60;
/// A whole school may share one address.
const CODES_PER_ADDRESS: i64 = 300;

pub fn routes() -> Router<Server> {
    let check = post(check_version).get(check_version);
    Router::new()
        .route("/xiaozhi/ota", check.clone())
        .route("/xiaozhi/ota/", check)
        .route("/xiaozhi/ota/activate", post(activate))
        .layer(crate::bodies::at_most(64 << 10))
}

/// Who a robot says it is.
pub struct Robot {
    mac: String,
    client_id: String,
}

impl Robot {
    pub fn identity(&self) -> String {
        digest(format!("{} {}", self.mac, self.client_id))
    }

    /// The same at each start, since a robot keeps the first one that it gets until the next.
    pub fn token(&self, salt: &str) -> String {
        digest(format!("{salt} {}", self.client_id))
    }
}

impl FromRequestParts<Server> for Robot {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, _: &Server) -> Result<Self> {
        let [mac, client_id] =
            ["device-id", "client-id"].map(|name| header_of(&request.headers, name).to_lowercase());
        if !(1..=40).contains(&mac.len()) || !(8..=100).contains(&client_id.len()) {
            return Err(Error::invalid(
                "这是小智机器人的服务地址，它可以访问。请把它填进机器人配网页面的“OTA 地址”，不用在浏览器里打开。",
            ));
        }
        Ok(Self { mac, client_id })
    }
}

pub fn header_of<'a>(headers: &'a HeaderMap, name: &str) -> &'a str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default().trim()
}

async fn check_version(
    State(server): State<Server>,
    robot: Robot,
    Address(address): Address,
    headers: HeaderMap,
    Upload(body): Upload,
) -> Result<Json<Value>> {
    let (board, firmware) = describe(&headers, &body);
    let seen = "UPDATE robot_devices SET last_seen_at = $2, board = COALESCE(NULLIF($3, ''), board), firmware = COALESCE(NULLIF($4, ''), firmware)
                WHERE identity = $1 RETURNING salt";
    let seen =
        sqlx::query_scalar(seen).bind(robot.identity()).bind(server.now()).bind(&board).bind(&firmware);
    let (salt, code) = match seen.fetch_optional(&server.pool).await? {
        Some(salt) => (salt, None),
        None => {
            let limit = Limit {
                subject: format!("robot codes {address}"),
                most: CODES_PER_ADDRESS,
                seconds: CODE_SECONDS,
            };
            code_for(&server, &robot, &board, &firmware, limit)
                .await
                .map(|(salt, code)| (salt, Some(code)))?
        }
    };
    let mut reply = json!({
        // All three, since a key that is left out keeps its old value. `mqtt` would win over this, and so is never sent.
        "websocket": { "url": socket_url(&server, &headers), "token": robot.token(&salt), "version": 1 },
        "server_time": { "timestamp": server.now() * 1000, "timezone_offset": (server.config.settings.utc_offset_hours * 60.0) as i64 },
    });
    if let Some(code) = code {
        // Without a challenge it would not poll. Its answer is signed by a key in the chip, which only the vendor has.
        reply["activation"] =
            json!({ "code": code, "challenge": random_hex::<16>(), "message": format!("Makelore\n{code}") });
    }
    Ok(Json(reply))
}

/// The body is put together without escaping, so a quote in the Wi-Fi's name breaks it.
fn describe(headers: &HeaderMap, body: &[u8]) -> (String, String) {
    let (body, agent) =
        (serde_json::from_slice::<Value>(body).unwrap_or_default(), header_of(headers, "user-agent"));
    let (board, firmware) = agent.rsplit_once('/').unwrap_or_default();
    let shown = |text: &str| text.chars().filter(|sign| !sign.is_control()).take(60).collect();
    (
        shown(body["board"]["name"].as_str().unwrap_or(board)),
        shown(body["application"]["version"].as_str().unwrap_or(firmware)),
    )
}

/// With its salt. It is the same until it expires.
async fn code_for(
    server: &Server,
    robot: &Robot,
    board: &str,
    firmware: &str,
    limit: Limit,
) -> Result<(String, String)> {
    let current = async || {
        let select =
            sqlx::query_as("SELECT salt, code FROM robot_codes WHERE identity = $1 AND expires_at > $2");
        select.bind(robot.identity()).bind(server.now()).fetch_optional(&server.pool).await
    };
    if let Some(found) = current().await? {
        return Ok(found);
    }
    Attempt::begin(server, vec![limit], "等待激活的机器人太多了").await?;
    sqlx::query("DELETE FROM robot_codes WHERE expires_at <= $1")
        .bind(server.now())
        .execute(&server.pool)
        .await?;
    // The code may be another robot's.
    for _ in 0..20 {
        let insert = "INSERT INTO robot_codes (identity, code, salt, mac, board, firmware, expires_at)
                      VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING";
        let insert = sqlx::query(insert)
            .bind(robot.identity())
            .bind(random_text("0123456789", 6))
            .bind(random_hex::<16>());
        insert
            .bind(&robot.mac)
            .bind(board)
            .bind(firmware)
            .bind(server.now() + CODE_SECONDS)
            .execute(&server.pool)
            .await?;
        if let Some(found) = current().await? {
            return Ok(found);
        }
    }
    Err(Error::internal("no free activation code"))
}

/// By the address that the robot has just reached, unless the settings know better.
fn socket_url(server: &Server, headers: &HeaderMap) -> String {
    let base = server.config.settings.public_url.clone().unwrap_or_else(|| {
        let scheme = if header_of(headers, "x-forwarded-proto") == "https" { "https" } else { "http" };
        format!("{scheme}://{}", header_of(headers, header::HOST.as_str()))
    });
    format!("{}/xiaozhi/v1/", base.trim_end_matches('/').replacen("http", "ws", 1))
}

async fn activate(State(server): State<Server>, robot: Robot) -> Result<(StatusCode, Json<Value>)> {
    let select = sqlx::query("SELECT id FROM robot_devices WHERE identity = $1").bind(robot.identity());
    let is_bound = select.fetch_optional(&server.pool).await?.is_some();
    Ok((if is_bound { StatusCode::OK } else { StatusCode::ACCEPTED }, Json(json!({}))))
}
