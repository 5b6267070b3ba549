//! Tenants: schools that share a server, and see nothing of each other.

use axum::Json;
use axum::extract::State;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::Problem;
use works_wire::auth::Role;
use works_wire::people::{FirstPassword, NewTenant, Tenant, TenantFields};
use works_wire::points::Period;

use super::audit::{Actor, differences, show_points};
use super::first_password;
use crate::auth::{Admin, Caller, Staff};
use crate::database::{from_name, to_name};
use crate::extract::{Body, InPath};
use crate::points::{from_points, to_points};
use crate::users::{self, Change, NewUser};
use crate::{Error, Result, Server, new_id, text};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(list_tenants, create_tenant)).routes(routes!(update_tenant))
}

fn period_name(period: Period) -> &'static str {
    match period {
        Period::Day => "每天",
        Period::Week => "每周",
        Period::Month => "每月",
        Period::Total => "累计",
    }
}

async fn visible_to(server: &Server, caller: &Caller) -> Result<Vec<Tenant>> {
    let select =
        "SELECT id, name, period, allowance_each, (SELECT COUNT(*) FROM users WHERE tenant_id = tenants.id)
                  FROM tenants WHERE id = $1 OR $2 = 1 ORDER BY id <> $1, name";
    let select = sqlx::query_as(select).bind(&caller.me.tenant_id).bind(i64::from(caller.runs_the_server()));
    let rows: Vec<(String, String, String, Option<i64>, i64)> = select.fetch_all(&server.pool).await?;
    let tenant = |(id, name, period, each, people): (_, _, String, Option<i64>, _)| {
        let fields = TenantFields { name, period: from_name(&period)?, allowance_each: each.map(to_points) };
        Ok(Tenant { id, fields, people: people as u32 })
    };
    rows.into_iter().map(tenant).collect()
}

/// The caller's tenant, and after it the others if the caller runs the server.
#[utoipa::path(get, path = "/api/admin/tenants", security(("accessToken" = [])), responses(
    (status = OK, body = Vec<Tenant>), (status = "4XX", body = Problem),
))]
async fn list_tenants(State(server): State<Server>, Staff(caller): Staff) -> Result<Json<Vec<Tenant>>> {
    visible_to(&server, &caller).await.map(Json)
}

/// Creates a tenant with its first administrator. For whoever runs the server.
#[utoipa::path(post, path = "/api/admin/tenants", security(("accessToken" = [])),
    request_body = NewTenant, responses(
    (status = OK, body = FirstPassword), (status = "4XX", body = Problem),
))]
async fn create_tenant(
    State(server): State<Server>,
    Admin(caller): Admin,
    Body(new): Body<NewTenant>,
) -> Result<Json<FirstPassword>> {
    if !caller.runs_the_server() {
        return Err(Error::forbidden("只有服务器的管理员才能新建组织。请联系他们。"));
    }
    let (id, name, password) = (new_id(), text::line(&new.name, "组织名称", 60)?, users::random_password());
    let administrator = NewUser::new(
        &server,
        &new.administrator,
        password.clone(),
        Change { role: Some(Role::Admin), ..Change::default() },
    )
    .await?;
    let mut transaction = server.pool.begin().await?;
    sqlx::query("INSERT INTO tenants (id, name) VALUES ($1, $2)")
        .bind(&id)
        .bind(&name)
        .execute(&mut *transaction)
        .await?;
    let user_id =
        administrator.insert(&mut transaction, &Actor::named(&server, &id, &caller.me.username)).await?;
    Actor::of(&server, &caller).did(&mut transaction, "tenant.create", format!("新建组织“{name}”")).await?;
    transaction.commit().await?;
    Ok(Json(first_password(users::existing(&server, &user_id).await?, password)))
}

/// Changes a tenant's name, period and default allowance.
#[utoipa::path(put, path = "/api/admin/tenants/{tenantId}", security(("accessToken" = [])),
    params(("tenantId" = String, Path)), request_body = TenantFields, responses(
    (status = OK, body = Tenant), (status = "4XX", body = Problem),
))]
async fn update_tenant(
    State(server): State<Server>,
    Admin(caller): Admin,
    InPath(id): InPath<String>,
    Body(fields): Body<TenantFields>,
) -> Result<Json<Tenant>> {
    let before = visible_to(&server, &caller)
        .await?
        .into_iter()
        .find(|tenant| tenant.id == id)
        .ok_or_else(|| Error::not_found("组织"))?;
    let fields = TenantFields { name: text::line(&fields.name, "组织名称", 60)?, ..fields };
    let mut transaction = server.pool.begin().await?;
    sqlx::query("UPDATE tenants SET name = $1, period = $2, allowance_each = $3 WHERE id = $4")
        .bind(&fields.name)
        .bind(to_name(fields.period))
        .bind(fields.allowance_each.map(from_points).transpose()?)
        .bind(&id)
        .execute(&mut *transaction)
        .await?;
    let shown = |fields: &TenantFields| {
        [
            ("名称", fields.name.clone()),
            ("额度周期", period_name(fields.period).into()),
            ("每名学生的额度", show_points(fields.allowance_each)),
        ]
    };
    let changes = differences(shown(&before.fields), shown(&fields));
    if !changes.is_empty() {
        let summary = format!("修改组织“{}”：{changes}", before.fields.name);
        Actor::named(&server, &id, &caller.me.username)
            .did(&mut transaction, "tenant.update", summary)
            .await?;
    }
    transaction.commit().await?;
    Ok(Json(Tenant { fields, ..before }))
}
