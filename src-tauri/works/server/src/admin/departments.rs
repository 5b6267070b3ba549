//! Classes.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::Problem;
use works_wire::auth::Role;
use works_wire::people::{Department, DepartmentFields};

use super::audit::{Actor, differences, show_points, show_switches};
use crate::auth::{Admin, Caller, Staff};
use crate::database::{from_json, to_json};
use crate::extract::{Body, InPath};
use crate::points::{self, from_points, to_points};
use crate::{Error, Result, Server, new_id, users};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(list_departments, create_department))
        .routes(routes!(update_department, delete_department))
}

async fn visible_to(server: &Server, caller: &Caller) -> Result<Vec<Department>> {
    type Row = (String, String, String, Option<i64>, Option<i64>, i64, i64);
    let select = "SELECT id, name, switches, allowance_each, allowance,
                      (SELECT COUNT(*) FROM users WHERE department_id = departments.id),
                      (SELECT CAST(COALESCE(SUM(amount), 0) AS BIGINT) FROM usage_days WHERE department_id = departments.id AND day BETWEEN $4 AND $5)
                  FROM departments WHERE tenant_id = $1
                  AND ($3 = 1 OR id IN (SELECT department_id FROM teachings WHERE user_id = $2)) ORDER BY name";
    let select = sqlx::query_as(select)
        .bind(&caller.me.tenant_id)
        .bind(&caller.me.id)
        .bind(i64::from(caller.me.role == Role::Admin));
    let rows: Vec<Row> = select
        .bind(points::first_day(server, caller.caps.period))
        .bind(points::last_day(server))
        .fetch_all(&server.pool)
        .await?;
    let department = |(id, name, switches, each, together, members, used): Row| {
        let (allowance_each, allowance) = (each.map(to_points), together.map(to_points));
        let fields = DepartmentFields { name, switches: from_json(&switches)?, allowance_each, allowance };
        Ok(Department { id, fields, members: members as u32, used: to_points(used) })
    };
    rows.into_iter().map(department).collect()
}

async fn find(server: &Server, caller: &Caller, id: &str) -> Result<Department> {
    visible_to(server, caller)
        .await?
        .into_iter()
        .find(|department| department.id == id)
        .ok_or_else(|| Error::not_found("班级"))
}

/// An administrator's tenant's classes, or a teacher's own.
#[utoipa::path(get, path = "/api/admin/departments", security(("accessToken" = [])), responses(
    (status = OK, body = Vec<Department>), (status = "4XX", body = Problem),
))]
async fn list_departments(
    State(server): State<Server>,
    Staff(caller): Staff,
) -> Result<Json<Vec<Department>>> {
    visible_to(&server, &caller).await.map(Json)
}

/// Creates a class.
#[utoipa::path(post, path = "/api/admin/departments", security(("accessToken" = [])),
    request_body = DepartmentFields, responses(
    (status = OK, body = Department), (status = "4XX", body = Problem),
))]
async fn create_department(
    State(server): State<Server>,
    Admin(caller): Admin,
    Body(fields): Body<DepartmentFields>,
) -> Result<Json<Department>> {
    save(&server, &caller, None, fields).await.map(Json)
}

/// Changes a class's name, switches and allowances.
#[utoipa::path(put, path = "/api/admin/departments/{departmentId}", security(("accessToken" = [])),
    params(("departmentId" = String, Path)), request_body = DepartmentFields, responses(
    (status = OK, body = Department), (status = "4XX", body = Problem),
))]
async fn update_department(
    State(server): State<Server>,
    Admin(caller): Admin,
    InPath(id): InPath<String>,
    Body(fields): Body<DepartmentFields>,
) -> Result<Json<Department>> {
    save(&server, &caller, Some(find(&server, &caller, &id).await?), fields).await.map(Json)
}

async fn save(
    server: &Server,
    caller: &Caller,
    before: Option<Department>,
    fields: DepartmentFields,
) -> Result<Department> {
    let fields = DepartmentFields { name: users::department_name(&fields.name)?, ..fields };
    let (id, mut transaction) =
        (before.as_ref().map_or_else(new_id, |before| before.id.clone()), server.pool.begin().await?);
    sqlx::query(
        "INSERT INTO departments (id, tenant_id, name, switches, allowance_each, allowance) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (id) DO UPDATE SET name = $3, switches = $4, allowance_each = $5, allowance = $6",
    )
    .bind(&id)
    .bind(&caller.me.tenant_id)
    .bind(&fields.name)
    .bind(to_json(&fields.switches))
    .bind(fields.allowance_each.map(from_points).transpose()?)
    .bind(fields.allowance.map(from_points).transpose()?)
    .execute(&mut *transaction)
    .await
    .map_err(|cause| Error::if_duplicate(cause, format!("已经有叫“{}”的班级了。请换一个名称。", fields.name)))?;

    let shown = |fields: &DepartmentFields| {
        [
            ("名称", fields.name.clone()),
            ("模块", show_switches(&fields.switches)),
            ("每人额度", show_points(fields.allowance_each)),
            ("全班额度", show_points(fields.allowance)),
        ]
    };
    let actor = Actor::of(server, caller);
    match before.map(|before| (differences(shown(&before.fields), shown(&fields)), before.fields.name)) {
        None => {
            actor.did(&mut transaction, "department.create", format!("新建班级“{}”", fields.name)).await?
        }
        Some((changes, _)) if changes.is_empty() => {}
        Some((changes, name)) => {
            actor.did(&mut transaction, "department.update", format!("修改班级“{name}”：{changes}")).await?
        }
    }
    transaction.commit().await?;
    find(server, caller, &id).await
}

/// Deletes a class that has no members: they would lose its switches and its cap.
#[utoipa::path(delete, path = "/api/admin/departments/{departmentId}", security(("accessToken" = [])),
    params(("departmentId" = String, Path)), responses(
    (status = NO_CONTENT), (status = "4XX", body = Problem),
))]
async fn delete_department(
    State(server): State<Server>,
    Admin(caller): Admin,
    InPath(id): InPath<String>,
) -> Result<StatusCode> {
    let (name, mut transaction) =
        (find(&server, &caller, &id).await?.fields.name, server.pool.begin().await?);
    let delete = sqlx::query(
        "DELETE FROM departments WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM users WHERE department_id = $1)",
    );
    if delete.bind(&id).execute(&mut *transaction).await?.rows_affected() == 0 {
        return Err(Error::conflict("这个班级里还有成员。请先把他们移到别的班级，或删除他们的账号。"));
    }
    Actor::of(&server, &caller)
        .did(&mut transaction, "department.delete", format!("删除班级“{name}”"))
        .await?;
    transaction.commit().await?;
    Ok(StatusCode::NO_CONTENT)
}
