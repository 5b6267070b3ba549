//! What was said, by agent, device and day. Sound is never kept.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::Problem;
use works_wire::robot::{RobotAgent, RobotDay, RobotTurn, TurnQuery};

use super::mind::Place;
use super::{AgentPath, Owner};
use crate::database::{from_json, to_json};
use crate::extract::InQuery;
use crate::{Result, Server, points};

/// What the model is reminded of: so many turns, from so long ago.
const RECENT_TURNS: i64 = 12;
const RECENT_SECONDS: i64 = 30 * 60;
const TURNS_SHOWN: i64 = 5000;
const DAYS_SHOWN: i64 = 1000;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(list_days)).routes(routes!(list_turns, delete_turns))
}

pub async fn record(server: &Server, agent: &RobotAgent, place: &Place, turn: &RobotTurn) -> Result<()> {
    // Its agent may just have been deleted.
    let insert = "INSERT INTO robot_turns (agent_id, id, device_id, device_name, day, at, position, record, is_remembered)
                  SELECT id, $2, $3, $4, $5, $6, $7, $8, $9 FROM robot_agents WHERE id = $1 ON CONFLICT DO NOTHING";
    let insert = sqlx::query(insert).bind(&agent.id).bind(&turn.id).bind(&place.device_id).bind(&place.name);
    let insert = insert
        .bind(points::local_time(server).date().to_string())
        .bind(turn.at)
        .bind(jiff::Timestamp::now().as_microsecond());
    // What is said while it does not remember is not remembered later either.
    let is_remembered = !agent.settings.remembers || turn.problem.is_some();
    Ok(insert.bind(to_json(turn)).bind(i64::from(is_remembered)).execute(&server.pool).await.map(drop)?)
}

/// One that cannot be read costs only itself.
pub fn readable(records: impl IntoIterator<Item = String>) -> Vec<RobotTurn> {
    let read = |record: String| {
        from_json(&record).inspect_err(|cause| tracing::error!(%cause, "unreadable turn")).ok()
    };
    records.into_iter().filter_map(read).collect()
}

/// Oldest first.
pub async fn recent(server: &Server, agent_id: &str, device_id: &str) -> Result<Vec<RobotTurn>> {
    let select = sqlx::query_scalar(
        "SELECT record FROM robot_turns WHERE agent_id = $1 AND device_id = $2 ORDER BY position DESC LIMIT $3",
    );
    let records: Vec<String> =
        select.bind(agent_id).bind(device_id).bind(RECENT_TURNS).fetch_all(&server.pool).await?;
    let mut turns = readable(records.into_iter().rev());
    // What a vendor has refused would be refused again with every later turn.
    turns.retain(|turn| turn.problem.is_none() && turn.at > server.now() - RECENT_SECONDS);
    Ok(turns)
}

/// The days on which each device, or a trial chat, has talked to this agent, newest first.
#[utoipa::path(get, path = "/api/robot/agents/{agentId}/days", security(("accessToken" = [])), params(AgentPath),
    responses((status = OK, body = Vec<RobotDay>), (status = "4XX", body = Problem)))]
async fn list_days(State(server): State<Server>, Owner(caller, agent): Owner) -> Result<Json<Vec<RobotDay>>> {
    // A robot that has gone back to its lender keeps the name that it had.
    let select = "SELECT device_id, COALESCE(MAX(alias), MAX(device_name)), day, COUNT(*) FROM robot_turns
                  LEFT JOIN robot_devices ON robot_devices.id = device_id AND (user_id = $3 OR loan_agent_id = $1)
                  WHERE robot_turns.agent_id = $1
                  GROUP BY day, device_id ORDER BY day DESC, MAX(position) DESC LIMIT $2";
    let rows = sqlx::query_as(select)
        .bind(agent.id)
        .bind(DAYS_SHOWN)
        .bind(caller.me.id)
        .fetch_all(&server.pool)
        .await?;
    Ok(Json(
        rows.into_iter()
            .map(|(device_id, device_name, day, turns)| RobotDay { device_id, device_name, day, turns })
            .collect(),
    ))
}

/// One device's turns of one day, oldest first: the last 5,000.
#[utoipa::path(get, path = "/api/robot/agents/{agentId}/turns", security(("accessToken" = [])), params(AgentPath, TurnQuery),
    responses((status = OK, body = Vec<RobotTurn>), (status = "4XX", body = Problem)))]
async fn list_turns(
    State(server): State<Server>,
    Owner(_, agent): Owner,
    InQuery(query): InQuery<TurnQuery>,
) -> Result<Json<Vec<RobotTurn>>> {
    let select = "SELECT record FROM robot_turns WHERE agent_id = $1 AND device_id = $2 AND day = $3 AND ($4 = '' OR id = $4) ORDER BY position DESC LIMIT $5";
    let select = sqlx::query_scalar(select)
        .bind(agent.id)
        .bind(query.device_id)
        .bind(query.day)
        .bind(query.turn_id.unwrap_or_default())
        .bind(TURNS_SHOWN);
    let mut records = select.fetch_all(&server.pool).await?;
    records.reverse();
    Ok(Json(readable(records)))
}

/// Deletes them, or one of them. What the agent's memory has of them stays until that is edited.
#[utoipa::path(delete, path = "/api/robot/agents/{agentId}/turns", security(("accessToken" = [])), params(AgentPath, TurnQuery),
    responses((status = NO_CONTENT), (status = "4XX", body = Problem)))]
async fn delete_turns(
    State(server): State<Server>,
    Owner(_, agent): Owner,
    InQuery(query): InQuery<TurnQuery>,
) -> Result<StatusCode> {
    let delete = sqlx::query(
        "DELETE FROM robot_turns WHERE agent_id = $1 AND device_id = $2 AND day = $3 AND ($4 = '' OR id = $4)",
    );
    delete
        .bind(agent.id)
        .bind(query.device_id)
        .bind(query.day)
        .bind(query.turn_id.unwrap_or_default())
        .execute(&server.pool)
        .await?;
    Ok(StatusCode::NO_CONTENT)
}
