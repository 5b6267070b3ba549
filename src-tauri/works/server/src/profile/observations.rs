//! The questions and answers of Code conversations. They arrive with the profile, and go one way.

use axum::Json;
use axum::extract::State;
use sqlx::AnyConnection;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::Me;
use works_wire::profile::{Observation, ObservationSummary};
use works_wire::{Page, Problem};

use crate::auth::Caller;
use crate::database::{from_json, to_json};
use crate::extract::{InPath, InQuery};
use crate::paging::{Cursor, PAGE_SIZE, page};
use crate::reach::{Filter, shown_name};
use crate::{Error, Result, Server, text};

const MOST_CONVERSATIONS: i64 = 10_000;
const MOST_MEGABYTES: i64 = 200;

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
    let label = |text: String| text.chars().filter(|sign| !sign.is_control()).take(200).collect::<String>();
    sqlx::query(
        "INSERT INTO observations (tenant_id, user_id, conversation_id, project_name, title, questions, updated_at, messages)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (user_id, conversation_id)
         DO UPDATE SET project_name = $4, title = $5, questions = $6, updated_at = $7, messages = $8",
    )
    .bind(&user.tenant_id)
    .bind(&user.id)
    .bind(text::id(conversation_id)?)
    .bind(label(project_name))
    .bind(label(title))
    .bind(messages.iter().filter(|message| message.from_user).count() as i64)
    .bind(now)
    .bind(to_json(&messages))
    .execute(connection)
    .await?;
    Ok(())
}

/// After saving, in the same transaction.
pub async fn check_room(connection: &mut AnyConnection, user: &Me) -> Result<()> {
    let select = "SELECT COUNT(*), CAST(COALESCE(SUM(OCTET_LENGTH(messages)), 0) AS BIGINT) FROM observations WHERE user_id = $1";
    let (count, bytes): (i64, i64) = sqlx::query_as(select).bind(&user.id).fetch_one(connection).await?;
    if count > MOST_CONVERSATIONS || bytes > MOST_MEGABYTES << 20 {
        return Err(Error::invalid(format!(
            "服务器最多为每人保存 {MOST_CONVERSATIONS} 个对话、{MOST_MEGABYTES} MB 的问答。这个对话仍然在你的项目里；请告诉老师它没有同步。"
        )));
    }
    Ok(())
}

/// The conversations of those within the caller's reach, newest first.
#[utoipa::path(get, path = "/api/observations", security(("accessToken" = [])), params(Filter), responses(
    (status = OK, body = Page<ObservationSummary>), (status = "4XX", body = Problem),
))]
async fn list_observations(
    State(server): State<Server>,
    caller: Caller,
    InQuery(filter): InQuery<Filter>,
) -> Result<Json<Page<ObservationSummary>>> {
    let select = filter.within_reach_with(&caller,
        concat!(
            "SELECT user_id, ",
            shown_name!(),
            ", conversation_id, project_name, title, questions, updated_at FROM observations JOIN users ON users.id = user_id"
        ),
        &[(filter.is_whole_tenant(&caller), "observations.tenant_id = $1")],
        "AND updated_at <= $5 AND (updated_at, user_id || conversation_id) < ($5, $6)
         ORDER BY updated_at DESC, user_id || conversation_id DESC LIMIT $7"
    );
    let Cursor { time, key } = Cursor::parse(&filter.cursor)?;
    let select = sqlx::query_as_with(select, filter.arguments(&caller))
        .bind(time)
        .bind(key)
        .bind(PAGE_SIZE as i64 + 1);
    let summary = |(user_id, user_name, conversation_id, project_name, title, questions, updated_at): (
        _,
        _,
        _,
        _,
        _,
        i64,
        _,
    )| {
        ObservationSummary {
            user_id,
            user_name,
            conversation_id,
            project_name,
            title,
            questions: questions as u32,
            updated_at,
        }
    };
    let summaries = select.fetch_all(&server.pool).await?.into_iter().map(summary).collect();
    Ok(Json(page(summaries, |last| Cursor {
        time: last.updated_at,
        key: format!("{}{}", last.user_id, last.conversation_id),
    })))
}

/// One conversation's questions and answers.
#[utoipa::path(get, path = "/api/observations/{userId}/{conversationId}", security(("accessToken" = [])),
    params(("userId" = String, Path), ("conversationId" = String, Path)),
    responses((status = OK, body = Observation), (status = "4XX", body = Problem)),
)]
async fn read_observation(
    State(server): State<Server>,
    caller: Caller,
    InPath((user_id, conversation_id)): InPath<(String, String)>,
) -> Result<Json<Observation>> {
    let filter = Filter::user(&user_id);
    let select = filter.within_reach(
        &caller,
        "SELECT project_name, title, messages FROM observations JOIN users ON users.id = user_id",
        "AND user_id = $3 AND conversation_id = $5",
    );
    let row = sqlx::query_as_with(select, filter.arguments(&caller))
        .bind(&conversation_id)
        .fetch_optional(&server.pool);
    let (project_name, title, messages): (_, _, String) =
        row.await?.ok_or_else(|| Error::not_found("对话"))?;
    Ok(Json(Observation { conversation_id, project_name, title, messages: from_json(&messages)? }))
}
