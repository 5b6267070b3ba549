//! Agents and their settings.

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::robot::{Language, RobotAgent, RobotOptions, RobotOverview, RobotSettings, VoicePreview};
use works_wire::services::Ability;
use works_wire::{Problem, ProblemCode};
use works_xiaozhi::{sound, turn};

use super::{AgentPath, Keeper, Owner, overview};
use crate::auth::Caller;
use crate::database::{from_json, to_json};
use crate::extract::{Body, InPath};
use crate::{Error, Result, Server, services, text};

const PERSONAS: &str = include_str!("../../../../../resources/starter/personas.json");
const MOST_AGENTS: i64 = 50;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(save_agent, delete_agent))
        .routes(routes!(robot_options))
        .routes(routes!(preview_voice))
}

type Row = (String, String, String, i64, String);

fn from_row((id, settings, memory, memory_revision, user_id): Row) -> sqlx::Result<(RobotAgent, String)> {
    Ok((RobotAgent { id, settings: from_json(&settings)?, memory, memory_revision }, user_id))
}

pub fn gone() -> Error {
    Error::not_found("智能体")
}

/// With its owner's id.
pub async fn find(server: &Server, id: &str) -> Result<(RobotAgent, String)> {
    let select = sqlx::query_as(
        "SELECT id, settings, memory, memory_revision, user_id FROM robot_agents WHERE id = $1",
    );
    Ok(from_row(select.bind(id).fetch_optional(&server.pool).await?.ok_or_else(gone)?)?)
}

pub async fn own(server: &Server, caller: &Caller, id: &str) -> Result<RobotAgent> {
    let (agent, user_id) = find(server, id).await?;
    (user_id == caller.me.id).then_some(agent).ok_or_else(gone)
}

pub async fn all(server: &Server, caller: &Caller) -> Result<Vec<RobotAgent>> {
    let select = "SELECT id, settings, memory, memory_revision, user_id FROM robot_agents WHERE user_id = $1 ORDER BY position, id";
    let rows: Vec<Row> = sqlx::query_as(select).bind(&caller.me.id).fetch_all(&server.pool).await?;
    Ok(rows.into_iter().map(|row| Ok(from_row(row)?.0)).collect::<sqlx::Result<_>>()?)
}

fn check(typed: RobotSettings) -> Result<RobotSettings> {
    if !(70..=130).contains(&typed.speed) || !(400..=3000).contains(&typed.pause_ms) {
        return Err(Error::invalid("语速应在 70% 到 130% 之间，停顿应在 0.4 到 3 秒之间。请修改后重试。"));
    }
    let name_of = |typed: Option<String>, label| {
        typed.filter(|name| !name.trim().is_empty()).map(|name| text::line(&name, label, 200)).transpose()
    };
    Ok(RobotSettings {
        name: text::line(&typed.name, "名字", 20)?,
        persona: text::optional_paragraphs(&typed.persona, "角色设定", 2000)?,
        model: name_of(typed.model, "模型")?,
        voice: name_of(typed.voice, "音色")?,
        ..typed
    })
}

/// Creates an agent under the client's id, or changes it. A robot follows from its next turn.
#[utoipa::path(put, path = "/api/robot/agents/{agentId}", security(("accessToken" = [])), params(AgentPath),
    request_body = RobotSettings, responses((status = OK, body = RobotOverview), (status = "4XX", body = Problem)))]
async fn save_agent(
    State(server): State<Server>,
    Keeper(caller): Keeper,
    InPath(path): InPath<AgentPath>,
    Body(settings): Body<RobotSettings>,
) -> Result<Json<RobotOverview>> {
    let (id, settings) = (text::id(path.agent_id)?, check(settings)?);
    let upsert = "INSERT INTO robot_agents (id, tenant_id, user_id, settings, memory, memory_revision, position)
                  SELECT $1, $2, $3, $4, '', 0, (SELECT COALESCE(MAX(position), 0) + 1 FROM robot_agents WHERE user_id = $3)
                  WHERE (SELECT COUNT(*) FROM robot_agents WHERE user_id = $3 AND id <> $1) < $5
                  ON CONFLICT (id) DO UPDATE SET settings = $4 WHERE robot_agents.user_id = $3";
    let upsert =
        sqlx::query(upsert).bind(&id).bind(&caller.me.tenant_id).bind(&caller.me.id).bind(to_json(&settings));
    if upsert.bind(MOST_AGENTS).execute(&server.pool).await?.rows_affected() == 0 {
        let full = Error::new(
            ProblemCode::OverQuota,
            format!("最多只能有 {MOST_AGENTS} 个智能体。请先删除一些不再需要的。"),
        );
        return Err(if find(&server, &id).await.is_ok() { gone() } else { full });
    }
    super::connection::nudge(&server, &id);
    overview(&server, &caller).await
}

/// Deletes it with its memory and history, unless a robot of the caller's is on it. Borrowed ones go back.
#[utoipa::path(delete, path = "/api/robot/agents/{agentId}", security(("accessToken" = [])), params(AgentPath),
    responses((status = OK, body = RobotOverview), (status = "4XX", body = Problem)))]
async fn delete_agent(
    State(server): State<Server>,
    Owner(caller, agent): Owner,
) -> Result<Json<RobotOverview>> {
    let delete = sqlx::query(
        "DELETE FROM robot_agents WHERE id = $1 AND NOT EXISTS (SELECT id FROM robot_devices WHERE agent_id = $1)",
    );
    if delete.bind(&agent.id).execute(&server.pool).await?.rows_affected() == 0 {
        return Err(Error::conflict("还有机器人绑在这个智能体上。请先把它们移到别的智能体，或者解绑。"));
    }
    super::connection::nudge(&server, &agent.id);
    overview(&server, &caller).await
}

/// The voices and persona templates to choose from.
#[utoipa::path(get, path = "/api/robot/options", security(("accessToken" = [])),
    responses((status = OK, body = RobotOptions), (status = "4XX", body = Problem)))]
async fn robot_options(State(server): State<Server>, Keeper(caller): Keeper) -> Result<Json<RobotOptions>> {
    let offered = services::all(&server, &caller.me.tenant_id).await?;
    let speech = offered.iter().find(|service| service.ability == Ability::Speech);
    let (voices, default_voice) =
        speech.map(|speech| (speech.voices(), speech.voice().into())).unwrap_or_default();
    Ok(Json(RobotOptions { voices, default_voice, personas: from_json(PERSONAS)? }))
}

/// One sentence as a robot would say it. It is charged as any speech.
#[utoipa::path(post, path = "/api/robot/previews", security(("accessToken" = [])), request_body = VoicePreview,
    responses((status = OK, content_type = "audio/wav"), (status = "4XX", body = Problem)))]
async fn preview_voice(
    State(server): State<Server>,
    Keeper(caller): Keeper,
    Body(VoicePreview { voice, speed, language }): Body<VoicePreview>,
) -> Result<impl IntoResponse> {
    let RobotSettings { voice, speed, .. } =
        check(RobotSettings { name: "试听".into(), voice, speed, ..RobotSettings::default() })?;
    let text = match language {
        Language::Zh | Language::Auto => "你好呀，很高兴认识你。今天想聊点什么？",
        Language::En => "Hello, nice to meet you. What shall we talk about?",
        Language::Ja => "こんにちは。今日は何を話しましょうか。",
        Language::Ko => "안녕하세요. 오늘은 무슨 이야기를 할까요?",
    };
    let wav = services::speak(server, caller, text.into(), voice).await?;
    Ok((
        [(header::CONTENT_TYPE, "audio/wav")],
        sound::to_wav(turn::prepare(wav, speed).await.map_err(Error)?),
    ))
}
