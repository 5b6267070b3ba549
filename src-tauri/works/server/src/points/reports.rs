//! What has been used, and what is left.

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::Problem;
use works_wire::points::{Balance, DayUsage, PersonUsage, Usage};

use super::{date_of, ledger, to_points, today};
use crate::auth::Caller;
use crate::database::from_name;
use crate::extract::InQuery;
use crate::reach::{Filter, shown_name};
use crate::{Result, Server};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(balance)).routes(routes!(usage))
}

/// The caller's points in this period.
#[utoipa::path(get, path = "/api/points", security(("accessToken" = [])), responses(
    (status = OK, body = Balance), (status = "4XX", body = Problem),
))]
async fn balance(State(server): State<Server>, caller: Caller) -> Result<Json<Balance>> {
    let (used, standings) = ledger::standings(&server, &mut *server.pool.acquire().await?, &caller).await?;
    Ok(Json(Balance {
        period: caller.caps.period,
        used: to_points(used),
        allowance: caller.caps.person.map(to_points),
        remaining: standings.iter().map(|cap| cap.left.max(0)).min().map(to_points),
    }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Span {
    /// Up to today: 30 unless told, and 366 at most.
    days: Option<u32>,
}

/// Use by day and by person, of those within the caller's reach.
#[utoipa::path(get, path = "/api/usage", security(("accessToken" = [])), params(Filter, Span), responses(
    (status = OK, body = Usage), (status = "4XX", body = Problem),
))]
async fn usage(
    State(server): State<Server>,
    caller: Caller,
    InQuery(filter): InQuery<Filter>,
    InQuery(span): InQuery<Span>,
) -> Result<Json<Usage>> {
    let last = today(&server);
    let first = last + 1 - i64::from(span.days.unwrap_or(30).clamp(1, 366));
    let by_day = if filter.is_whole_tenant(&caller) {
        // With no join, which would take most of the time.
        sqlx::AssertSqlSafe("SELECT day, ability, CAST(SUM(amount) AS BIGINT), CAST(SUM(calls) AS BIGINT) FROM usage_days
         WHERE tenant_id = $1 AND day BETWEEN $5 AND $6 AND calls > 0 GROUP BY day, ability ORDER BY day, ability".into())
    } else {
        filter.within_reach(&caller,
        "SELECT day, ability, CAST(SUM(amount) AS BIGINT), CAST(SUM(calls) AS BIGINT) FROM usage_days JOIN users ON users.id = user_id",
        "AND day BETWEEN $5 AND $6 AND calls > 0 GROUP BY day, ability ORDER BY day, ability")
    };
    let by_person = filter.within_reach(&caller,
        concat!(
            "SELECT users.id, ",
            shown_name!(),
            ", CAST(SUM(amount) AS BIGINT), CAST(SUM(calls) AS BIGINT) FROM usage_days JOIN users ON users.id = user_id"
        ),
        "AND day BETWEEN $5 AND $6 AND calls > 0 GROUP BY users.id ORDER BY 3 DESC, 1 LIMIT 100"
    );
    let days: Vec<(i64, String, i64, i64)> = sqlx::query_as_with(by_day, filter.arguments(&caller))
        .bind(first)
        .bind(last)
        .fetch_all(&server.pool)
        .await?;
    let people: Vec<(String, String, i64, i64)> = sqlx::query_as_with(by_person, filter.arguments(&caller))
        .bind(first)
        .bind(last)
        .fetch_all(&server.pool)
        .await?;
    let day = |(day, ability, amount, calls): (_, String, _, _)| {
        Ok(DayUsage {
            date: date_of(day).to_string(),
            ability: from_name(&ability)?,
            points: to_points(amount),
            calls: calls as u32,
        })
    };
    let person = |(user_id, name, amount, calls)| PersonUsage {
        user_id,
        name,
        points: to_points(amount),
        calls: calls as u32,
    };
    Ok(Json(Usage {
        dates: (first..=last).map(|day| date_of(day).to_string()).collect(),
        days: days.into_iter().map(day).collect::<Result<_>>()?,
        people: people.into_iter().map(person).collect(),
    }))
}
