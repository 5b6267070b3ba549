//! The log of administrative actions. An entry is written in its action's transaction, and never changed.

use axum::Json;
use axum::extract::State;
use sqlx::AnyConnection;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::people::AuditEntry;
use works_wire::{Page, Problem};

use crate::auth::{Admin, Caller};
use crate::extract::InQuery;
use crate::paging::{Cursor, PAGE_SIZE, page};
use crate::reach::Filter;
use crate::{Result, Server, random_hex};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(list_audit))
}

/// Who acts, in which tenant, and when.
pub struct Actor {
    pub tenant_id: String,
    pub name: String,
    pub now: i64,
}

impl Actor {
    pub fn of(server: &Server, caller: &Caller) -> Self {
        Self::named(server, &caller.me.tenant_id, &caller.me.username)
    }

    pub fn named(server: &Server, tenant_id: &str, name: &str) -> Self {
        Self { tenant_id: tenant_id.into(), name: name.into(), now: server.now() }
    }

    pub async fn did(&self, transaction: &mut AnyConnection, action: &str, summary: String) -> Result<()> {
        // It orders the entries of one second.
        let id = format!("{:020}{}", jiff::Timestamp::now().as_nanosecond(), random_hex::<4>());
        sqlx::query(
            "INSERT INTO audit (id, tenant_id, at, actor, action, summary) VALUES ($1, $2, $3, $4, $5, $6)",
        )
        .bind(id)
        .bind(&self.tenant_id)
        .bind(self.now)
        .bind(&self.name)
        .bind(action)
        .bind(summary)
        .execute(transaction)
        .await?;
        Ok(())
    }
}

/// The fields that differ, each as `label：before → after`.
pub fn differences<const N: usize>(before: [(&str, String); N], after: [(&str, String); N]) -> String {
    let shown = |value: String| if value.is_empty() { "无".into() } else { value };
    let changed = before.into_iter().zip(after).filter(|(before, after)| before != after);
    changed
        .map(|((label, before), (_, after))| format!("{label}：{} → {}", shown(before), shown(after)))
        .collect::<Vec<_>>()
        .join("；")
}

pub fn show_points(points: Option<f64>) -> String {
    points.map(|points| format!("{points} 点")).unwrap_or_default()
}

pub fn show_switches(switches: &works_wire::people::Switches) -> String {
    let each = switches
        .iter()
        .map(|(module, open)| format!("{} {}", if *open { "开通" } else { "关闭" }, module.title()));
    each.collect::<Vec<_>>().join("、")
}

/// The tenant's administrative actions, newest first.
#[utoipa::path(get, path = "/api/admin/audit", security(("accessToken" = [])),
    params(("cursor" = Option<String>, Query)), responses(
    (status = OK, body = Page<AuditEntry>), (status = "4XX", body = Problem),
))]
async fn list_audit(
    State(server): State<Server>,
    Admin(caller): Admin,
    InQuery(filter): InQuery<Filter>,
) -> Result<Json<Page<AuditEntry>>> {
    let Cursor { time, key } = Cursor::parse(&filter.cursor)?;
    let select =
        "SELECT id, at, actor, action, summary FROM audit WHERE tenant_id = $1 AND (at, id) < ($2, $3)
                  ORDER BY at DESC, id DESC LIMIT $4";
    let select =
        sqlx::query_as(select).bind(&caller.me.tenant_id).bind(time).bind(key).bind(PAGE_SIZE as i64 + 1);
    let rows = select.fetch_all(&server.pool).await?.into_iter();
    let entries = rows.map(|(id, at, actor, action, summary)| AuditEntry { id, at, actor, action, summary });
    Ok(Json(page(entries.collect(), |last| Cursor { time: last.at, key: last.id.clone() })))
}
