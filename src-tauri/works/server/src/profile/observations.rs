//! The questions and answers of Code conversations. They arrive with the profile, and go one way.

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use sqlx::AnyConnection;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::Me;
use works_wire::profile::{Observation, ObservationSummary};
use works_wire::{Page, Problem, ProblemCode};

use crate::auth::Caller;
use crate::database::{from_json, to_json};
use crate::error::{InPath, InQuery};
use crate::paging::{Cursor, PAGE_SIZE, page};
use crate::{Error, Result, Server};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(list_observations)).routes(routes!(read_observation))
}

pub async fn save(
    connection: &mut AnyConnection,
    user: &Me,
    observation: Observation,
    now: i64,
) -> Result<()> {
    let Observation { conversation_id, project_name, title, messages } = observation;
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    if !(1..=64).contains(&conversation_id.len()) || !conversation_id.bytes().all(is_plain) {
        return Err(Error::invalid(
            "conversationId 只能由 1 到 64 个字母、数字、“-”或“_”组成。请改正后重试。",
        ));
    }
    let label = |text: String| text.chars().filter(|sign| !sign.is_control()).take(200).collect::<String>();
    sqlx::query(
        "INSERT INTO observations (tenant_id, user_id, conversation_id, project_name, title, questions, updated_at, messages)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (user_id, conversation_id)
         DO UPDATE SET project_name = $4, title = $5, questions = $6, updated_at = $7, messages = $8",
    )
    .bind(&user.tenant_id)
    .bind(&user.id)
    .bind(conversation_id)
    .bind(label(project_name))
    .bind(label(title))
    .bind(messages.iter().filter(|message| message.from_user).count() as i64)
    .bind(now)
    .bind(to_json(&messages))
    .execute(connection)
    .await?;
    Ok(())
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Listing {
    #[serde(default)]
    cursor: String,
}

/// The caller's conversations, newest first.
#[utoipa::path(get, path = "/api/observations", security(("accessToken" = [])), params(Listing), responses(
    (status = OK, body = Page<ObservationSummary>), (status = "4XX", body = Problem),
))]
async fn list_observations(
    State(server): State<Server>,
    caller: Caller,
    InQuery(listing): InQuery<Listing>,
) -> Result<Json<Page<ObservationSummary>>> {
    let Cursor { time, key } = Cursor::parse(&listing.cursor)?;
    let rows: Vec<(String, String, String, String, i64, i64)> = sqlx::query_as(
        "SELECT user_id, conversation_id, project_name, title, questions, updated_at FROM observations
         WHERE user_id = $1 AND (updated_at, conversation_id) < ($2, $3) ORDER BY updated_at DESC, conversation_id DESC LIMIT $4",
    )
    .bind(&caller.me.id)
    .bind(time)
    .bind(key)
    .bind(PAGE_SIZE as i64 + 1)
    .fetch_all(&server.pool)
    .await?;
    let summaries =
        rows.into_iter().map(|(user_id, conversation_id, project_name, title, questions, updated_at)| {
            ObservationSummary {
                user_id,
                conversation_id,
                project_name,
                title,
                questions: questions as u32,
                updated_at,
            }
        });
    Ok(Json(page(summaries.collect(), |last| Cursor {
        time: last.updated_at,
        key: last.conversation_id.clone(),
    })))
}

/// One of the caller's conversations.
#[utoipa::path(get, path = "/api/observations/{userId}/{conversationId}", security(("accessToken" = [])),
    params(("userId" = String, Path), ("conversationId" = String, Path)),
    responses((status = OK, body = Observation), (status = "4XX", body = Problem)),
)]
async fn read_observation(
    State(server): State<Server>,
    caller: Caller,
    InPath((user_id, conversation_id)): InPath<(String, String)>,
) -> Result<Json<Observation>> {
    let select =
        "SELECT project_name, title, messages FROM observations WHERE user_id = $1 AND conversation_id = $2";
    let row =
        sqlx::query_as(select).bind(&user_id).bind(&conversation_id).fetch_optional(&server.pool).await?;
    let unknown = || Error::new(ProblemCode::NotFound, "没有这个对话的记录。请刷新列表后重试。");
    let (project_name, title, messages): (_, _, String) =
        row.filter(|_| user_id == caller.me.id).ok_or_else(unknown)?;
    Ok(Json(Observation { conversation_id, project_name, title, messages: from_json(&messages)? }))
}
