//! Binding robots, changing them, and lending them to students.

use axum::Json;
use axum::extract::State;
use futures::future::ready;
use futures::{StreamExt, TryStreamExt};
use serde::Deserialize;
use sqlx::Row;
use sqlx::any::AnyRow;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::Role;
use works_wire::robot::{Binding, Borrower, DeviceChange, Loan, RobotDevice, RobotOverview, RobotSettings};
use works_wire::{Problem, ProblemCode};

use super::{Keeper, agents, connection, overview};
use crate::auth::{Address, Attempt, Caller, Limit};
use crate::database::from_json;
use crate::extract::{Body, InPath, InQuery};
use crate::reach::{Filter, shown_name};
use crate::{Error, Result, Server, text};

const MOST_DEVICES: usize = 200;
const MOST_BORROWERS: usize = 200;
const GUESSING_SECONDS: i64 = 10 * 60;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(bind_device, unbind_device))
        .routes(routes!(change_device))
        .routes(routes!(list_borrowers))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Path)]
struct DevicePath {
    device_id: String,
}

pub async fn all(server: &Server, caller: &Caller) -> Result<Vec<RobotDevice>> {
    // `users` is whichever of the lender and the borrower is not the caller.
    let select = concat!(
        "SELECT device.*, loan.settings AS loan_settings, ",
        shown_name!(),
        " AS other_name FROM robot_devices AS device LEFT JOIN robot_agents AS loan ON loan.id = loan_agent_id
         LEFT JOIN users ON users.id = CASE WHEN device.user_id = $1 THEN loan.user_id ELSE device.user_id END
         WHERE device.user_id = $1 OR loan_agent_id IN (SELECT id FROM robot_agents WHERE user_id = $1) ORDER BY bound_at, device.id"
    );
    let describe = |row: &AnyRow| {
        let is_own = row.try_get::<&str, _>("user_id")? == caller.me.id;
        let level = |column: &str| {
            Ok::<_, sqlx::Error>(row.try_get::<Option<i64>, _>(column)?.map(|level| level as u8))
        };
        let (wanted_volume, wanted_brightness) = (level("wanted_volume")?, level("wanted_brightness")?);
        let other_name: Option<String> = row.try_get("other_name")?;
        let borrowing: Option<RobotSettings> =
            row.try_get::<Option<&str>, _>("loan_settings")?.map(from_json).transpose()?;
        let loan = other_name
            .clone()
            .zip(borrowing)
            .map(|(user_name, agent)| Loan { user_name, agent_name: agent.name });
        Ok(RobotDevice {
            id: row.try_get("id")?,
            agent_id: row.try_get(if is_own { "agent_id" } else { "loan_agent_id" })?,
            alias: row.try_get("alias")?,
            mac: row.try_get("mac")?,
            board: row.try_get("board")?,
            firmware: row.try_get("firmware")?,
            last_seen_at: row.try_get("last_seen_at")?,
            is_connected: row.try_get::<i64, _>("connected_until")? > server.now(),
            volume: wanted_volume.or(level("volume")?),
            brightness: wanted_brightness.or(level("brightness")?),
            is_pending: wanted_volume.or(wanted_brightness).is_some(),
            lent_to: loan.filter(|_| is_own),
            lent_by: other_name.filter(|_| !is_own),
        })
    };
    let rows = sqlx::query(select).bind(&caller.me.id).fetch_all(&server.pool).await?;
    Ok(rows.iter().map(describe).collect::<sqlx::Result<_>>()?)
}

/// Binds the robot that shows this code, under the client's id. The same id again changes nothing.
#[utoipa::path(put, path = "/api/robot/devices/{deviceId}", security(("accessToken" = [])), params(DevicePath),
    request_body = Binding, responses((status = OK, body = RobotOverview), (status = "4XX", body = Problem)))]
async fn bind_device(
    State(server): State<Server>,
    Keeper(caller): Keeper,
    Address(address): Address,
    InPath(path): InPath<DevicePath>,
    Body(binding): Body<Binding>,
) -> Result<Json<RobotOverview>> {
    let (id, agent) =
        (text::id(path.device_id)?, agents::own(&server, &caller, &text::id(binding.agent_id)?).await?);
    let mut own = all(&server, &caller).await?;
    own.retain(|device| device.lent_by.is_none());
    if own.iter().any(|device| device.id == id) {
        return overview(&server, &caller).await;
    }
    if own.len() >= MOST_DEVICES {
        return Err(Error::new(
            ProblemCode::OverQuota,
            format!("最多只能绑定 {MOST_DEVICES} 台机器人。请先解绑不再使用的。"),
        ));
    }
    let code: String =
        text::narrow(&binding.code).chars().filter(|sign| !sign.is_whitespace() && *sign != '-').collect();
    if code.len() != 6 || !code.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Error::invalid("激活码是 6 位数字。请照着机器人显示或念出的再输一次。"));
    }
    let limits = [(&caller.me.id, 5), (&address.to_string(), 200)].map(|(who, most)| Limit {
        subject: format!("robot guesses {who}"),
        most,
        seconds: GUESSING_SECONDS,
    });
    let attempt = Attempt::begin(&server, limits.into(), "激活码输错的次数太多了").await?;

    let mut transaction = server.pool.begin().await?;
    let take = sqlx::query_as(
        "DELETE FROM robot_codes WHERE code = $1 AND expires_at > $2 RETURNING identity, salt, mac, board, firmware",
    );
    let taken: Option<(String, String, String, String, String)> =
        take.bind(&code).bind(server.now()).fetch_optional(&mut *transaction).await?;
    let (identity, salt, mac, board, firmware) = taken.ok_or_else(|| {
        let message = "没有机器人在等这个激活码。请核对数字；它也可能已经过期，或者是厂商（xiaozhi.me）发的。如果机器人提到了厂商的网站，请改用“引导配网”，让它连到这台服务器。";
        Error::new(ProblemCode::NotFound, message)
    })?;
    // Erasing a robot gives it a new client id. Only its owner's record is taken over, since anyone can claim a MAC address.
    let id = own.into_iter().find(|device| device.mac == mac).map_or(id, |device| device.id);
    let upsert = "INSERT INTO robot_devices (id, tenant_id, user_id, agent_id, identity, salt, mac, board, firmware, alias, bound_at, last_seen_at)
                  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $11)
                  ON CONFLICT (id) DO UPDATE SET agent_id = $4, loan_agent_id = NULL, identity = $5, salt = $6, board = $8, firmware = $9,
                  last_seen_at = $11, connection_id = '', connected_until = 0 WHERE robot_devices.user_id = $3";
    let digits: Vec<_> = mac.chars().filter(char::is_ascii_alphanumeric).collect();
    let alias =
        format!("机器人 {}", String::from_iter(&digits[digits.len().saturating_sub(4)..]).to_uppercase());
    let upsert = sqlx::query(upsert)
        .bind(id)
        .bind(&caller.me.tenant_id)
        .bind(&caller.me.id)
        .bind(agent.id)
        .bind(identity)
        .bind(salt);
    let upsert = upsert
        .bind(mac)
        .bind(board)
        .bind(firmware)
        .bind(alias)
        .bind(server.now())
        .execute(&mut *transaction)
        .await;
    if upsert
        .map_err(|cause| Error::if_duplicate(cause, "这台机器人已经被绑定了。请先在原来的账号里解绑。"))?
        .rows_affected()
        == 0
    {
        return Err(gone());
    }
    transaction.commit().await?;
    // Not `succeeded`: a guesser could bind a robot of their own between guesses.
    attempt.refund(&server).await?;
    overview(&server, &caller).await
}

fn gone() -> Error {
    Error::not_found("机器人")
}

async fn find(server: &Server, caller: &Caller, id: &str) -> Result<RobotDevice> {
    all(server, caller).await?.into_iter().find(|device| device.id == id).ok_or_else(gone)
}

fn borrowed() -> Error {
    Error::forbidden("这台机器人是借来的，只能调音量和亮度，或者归还。其他的请找它的主人。")
}

/// Renames, moves, lends or returns it, or sets its volume or brightness, which an idle robot gets at its next conversation.
#[utoipa::path(post, path = "/api/robot/devices/{deviceId}/changes", security(("accessToken" = [])), params(DevicePath),
    request_body = DeviceChange, responses((status = OK, body = RobotOverview), (status = "4XX", body = Problem)))]
async fn change_device(
    State(server): State<Server>,
    Keeper(caller): Keeper,
    InPath(path): InPath<DevicePath>,
    Body(change): Body<DeviceChange>,
) -> Result<Json<RobotOverview>> {
    let device = find(&server, &caller, &path.device_id).await?;
    let update = |sql| sqlx::query(sql).bind(device.id.clone());
    let update = match change {
        DeviceChange::Volume { level: 101.. } | DeviceChange::Brightness { level: 101.. } => {
            return Err(Error::invalid("音量和亮度应在 0 到 100 之间。请修改后重试。"));
        }
        DeviceChange::Volume { level } => {
            update("UPDATE robot_devices SET wanted_volume = $2 WHERE id = $1").bind(i64::from(level))
        }
        DeviceChange::Brightness { level } => {
            update("UPDATE robot_devices SET wanted_brightness = $2 WHERE id = $1").bind(i64::from(level))
        }
        DeviceChange::Return => update("UPDATE robot_devices SET loan_agent_id = NULL WHERE id = $1"),
        _ if device.lent_by.is_some() => return Err(borrowed()),
        DeviceChange::Rename { alias } => {
            update("UPDATE robot_devices SET alias = $2 WHERE id = $1").bind(text::line(&alias, "名称", 30)?)
        }
        DeviceChange::Move { agent_id } => update("UPDATE robot_devices SET agent_id = $2 WHERE id = $1")
            .bind(agents::own(&server, &caller, &text::id(agent_id)?).await?.id),
        DeviceChange::Lend { agent_id } => {
            let found = borrowers(&server, &caller, Some(&agent_id), "").await?;
            found.first().ok_or_else(agents::gone)?;
            update("UPDATE robot_devices SET loan_agent_id = $2 WHERE id = $1").bind(agent_id)
        }
    };
    update.execute(&server.pool).await?;
    connection::nudge(&server, &device.id);
    overview(&server, &caller).await
}

/// Its token stops working, and its history stays. It shows a new code once it is restarted.
#[utoipa::path(delete, path = "/api/robot/devices/{deviceId}", security(("accessToken" = [])), params(DevicePath),
    responses((status = OK, body = RobotOverview), (status = "4XX", body = Problem)))]
async fn unbind_device(
    State(server): State<Server>,
    Keeper(caller): Keeper,
    InPath(path): InPath<DevicePath>,
) -> Result<Json<RobotOverview>> {
    let device = Some(find(&server, &caller, &path.device_id).await?)
        .filter(|device| device.lent_by.is_none())
        .ok_or_else(borrowed)?;
    sqlx::query("DELETE FROM robot_devices WHERE id = $1").bind(&device.id).execute(&server.pool).await?;
    connection::nudge(&server, &device.id);
    overview(&server, &caller).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct BorrowerSearch {
    /// Words, each of which is part of the student's, the class's or the agent's name.
    #[serde(default)]
    search: String,
}

/// The agents of the students within the caller's reach: the first 200 that match.
#[utoipa::path(get, path = "/api/robot/borrowers", security(("accessToken" = [])), params(BorrowerSearch),
    responses((status = OK, body = Vec<Borrower>), (status = "4XX", body = Problem)))]
async fn list_borrowers(
    State(server): State<Server>,
    Keeper(caller): Keeper,
    InQuery(BorrowerSearch { search }): InQuery<BorrowerSearch>,
) -> Result<Json<Vec<Borrower>>> {
    borrowers(&server, &caller, None, &search).await.map(Json)
}

/// All that a search reads of an agent's settings. It goes through every student's.
#[derive(Deserialize)]
struct Named {
    name: String,
}

async fn borrowers(
    server: &Server,
    caller: &Caller,
    agent_id: Option<&str>,
    search: &str,
) -> Result<Vec<Borrower>> {
    if caller.me.role == Role::Student {
        return Err(Error::forbidden("只有教师和管理员才能借出机器人。"));
    }
    let filter = Filter::default();
    let select = filter.within_reach_with(caller,
        concat!(
            "SELECT agent.id, settings, ",
            shown_name!(),
            ", COALESCE(departments.name, '') FROM robot_agents AS agent JOIN users ON users.id = agent.user_id
             LEFT JOIN departments ON departments.id = users.department_id"
        ),
        &[(agent_id.is_some(), "agent.id = $5")],
        "AND users.role = 'student' ORDER BY username_key, position"
    );
    let select = sqlx::query_as_with(select, filter.arguments(caller)).bind(agent_id.unwrap_or_default());
    let describe = |(agent_id, settings, user_name, class_name): (String, String, String, String)| {
        Some(Borrower {
            agent_id,
            agent_name: from_json::<Named>(&settings).ok()?.name,
            user_name,
            class_name,
        })
    };
    // Here and not in SQL, which knows neither the agent's name nor full-width letters.
    let words = text::folded(search);
    let matches = |Borrower { user_name, class_name, agent_name, .. }: &Borrower| {
        words.split_whitespace().all(|word| {
            [user_name, class_name, agent_name].iter().any(|name| text::folded(name).contains(word))
        })
    };
    let rows = select.fetch(&server.pool).try_filter_map(|row| ready(Ok(describe(row).filter(matches))));
    let mut found: Vec<_> = rows.take(MOST_BORROWERS).try_collect().await?;
    // Only now, since no index has this order.
    found.sort_by(|one, other| one.class_name.cmp(&other.class_name));
    Ok(found)
}
