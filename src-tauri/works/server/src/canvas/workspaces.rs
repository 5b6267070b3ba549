//! Creating, reading, editing and deleting workspaces.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::Module;
use works_wire::canvas::{
    Edit, EditResult, Edits, Effects, Field, FieldValue, Workspace, WorkspaceEvent, WorkspaceName,
    WorkspaceSummary,
};
use works_wire::{Problem, ProblemCode};

use super::assets::{self, StoredAsset};
use super::form::{Action, reduce};
use super::store::{self, Change, Kind, Record};
use super::tasks::StoredTask;
use super::{Owner, WorkspacePath, agent, fields};
use crate::auth::Caller;
use crate::database::to_json;
use crate::extract::{Body, InPath, InQuery};
use crate::{Error, Result, Server, text};

const MOST_WORKSPACES: i64 = 200;
const RUNS_SHOWN: i64 = 200;
const TASKS_SHOWN: i64 = 100;

impl Record for Effects {
    const KIND: Kind = Kind::Edit;
}

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(list_workspaces))
        .routes(routes!(read_workspace, put_workspace, delete_workspace))
        .routes(routes!(edit_form))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Listing {
    /// Only those with a run or a task that has not ended.
    #[serde(default)]
    busy: bool,
}

/// The caller's own, most recently updated first.
#[utoipa::path(get, path = "/api/canvas/workspaces", security(("accessToken" = [])), params(Listing), responses(
    (status = OK, body = Vec<WorkspaceSummary>), (status = "4XX", body = Problem),
))]
async fn list_workspaces(
    State(server): State<Server>,
    caller: Caller,
    InQuery(Listing { busy }): InQuery<Listing>,
) -> Result<Json<Vec<WorkspaceSummary>>> {
    caller.require(Module::Canvas)?;
    let select = "SELECT id, name, updated_at FROM canvas_workspaces WHERE user_id = $1 AND is_deleted = 0
                  AND ($2 = 0 OR id IN (SELECT workspace_id FROM canvas_records WHERE held_until IS NOT NULL))
                  ORDER BY updated_at DESC, id";
    let found =
        sqlx::query_as(select).bind(&caller.me.id).bind(i64::from(busy)).fetch_all(&server.pool).await?;
    Ok(Json(
        found.into_iter().map(|(id, name, updated_at)| WorkspaceSummary { id, name, updated_at }).collect(),
    ))
}

/// Creates a workspace under the client's own id, or renames it.
#[utoipa::path(put, path = "/api/canvas/workspaces/{workspaceId}", security(("accessToken" = [])),
    params(WorkspacePath), request_body = WorkspaceName, responses(
    (status = OK, body = WorkspaceSummary), (status = "4XX", body = Problem),
))]
async fn put_workspace(
    State(server): State<Server>,
    caller: Caller,
    InPath(WorkspacePath { workspace_id }): InPath<WorkspacePath>,
    Body(WorkspaceName { name }): Body<WorkspaceName>,
) -> Result<Json<WorkspaceSummary>> {
    caller.require(Module::Canvas)?;
    let (id, name) = (text::id(workspace_id)?, text::line(&name, "项目名称", 60)?);
    let insert = "INSERT INTO canvas_workspaces (id, tenant_id, user_id, name, form, last_event, updated_at, is_deleted)
                  SELECT $1, $2, $3, $4, $5, 0, $6, 0
                  WHERE (SELECT COUNT(*) FROM canvas_workspaces WHERE user_id = $3 AND is_deleted = 0) < $7
                  ON CONFLICT (id) DO NOTHING";
    let insert = sqlx::query(insert).bind(&id).bind(&caller.me.tenant_id).bind(&caller.me.id).bind(&name);
    insert
        .bind(to_json(&fields::new_form()))
        .bind(server.now())
        .bind(MOST_WORKSPACES)
        .execute(&server.pool)
        .await?;
    let full = || {
        Error::new(
            ProblemCode::OverQuota,
            format!("最多只能有 {MOST_WORKSPACES} 个设计项目。请先删除一些不再需要的。"),
        )
    };
    if store::row(&server.pool, &id).await?.ok_or_else(full)?.user_id != caller.me.id {
        return Err(store::gone());
    }
    let mut change = Change::begin(&server, &id).await?;
    change.row.summary.name = name;
    Ok(Json(change.commit(WorkspaceEvent::Changed).await?.summary))
}

/// All of a workspace. It may be newer than its cursor, never older.
#[utoipa::path(get, path = "/api/canvas/workspaces/{workspaceId}", security(("accessToken" = [])),
    params(WorkspacePath), responses((status = OK, body = Workspace), (status = "4XX", body = Problem)))]
async fn read_workspace(
    State(server): State<Server>,
    Owner { workspace_id: id, .. }: Owner,
) -> Result<Json<Workspace>> {
    let pool = &server.pool;
    let row = store::row(pool, &id).await?.ok_or_else(store::gone)?;
    let runs = store::latest(pool, &id, RUNS_SHOWN).await?;
    // Tasks before assets, so that no task names an asset that is missing.
    let tasks = store::latest(pool, &id, TASKS_SHOWN).await?.iter().map(StoredTask::view).collect();
    let assets = store::latest(pool, &id, i64::MAX)
        .await?
        .into_iter()
        .map(|stored: StoredAsset| stored.asset)
        .collect();
    Ok(Json(Workspace { summary: row.summary, cursor: row.last_event, form: row.form, runs, tasks, assets }))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Deletion {
    /// Its full name, as the user typed it.
    name: String,
}

/// Hides a workspace and all that is in it, removes its uploads, and cancels its run and its tasks.
#[utoipa::path(delete, path = "/api/canvas/workspaces/{workspaceId}", security(("accessToken" = [])),
    params(WorkspacePath, Deletion), responses((status = NO_CONTENT), (status = "4XX", body = Problem)))]
async fn delete_workspace(
    State(server): State<Server>,
    owner: Owner,
    InQuery(Deletion { name }): InQuery<Deletion>,
) -> Result<StatusCode> {
    let mut change = Change::begin(&server, &owner.workspace_id).await?;
    if text::line(&name, "项目名称", 60)? != change.row.summary.name {
        return Err(Error::invalid("输入的名称和项目名称不一样，没有删除。请完整地输入项目名称。"));
    }
    agent::cancel_running(&mut change).await?;
    // The worker takes this as a cancel.
    change.row.is_deleted = true;
    let uploads = assets::remove_uploads(&mut change).await?;
    change.commit(WorkspaceEvent::Deleted).await?;
    for key in uploads {
        server.files.discard(&key).await;
    }
    Ok(StatusCode::NO_CONTENT)
}

/// Changes the form, all or nothing. The same operation again gives its first effects, and the form as it is now.
#[utoipa::path(post, path = "/api/canvas/workspaces/{workspaceId}/edits", security(("accessToken" = [])),
    params(WorkspacePath), request_body = Edits, responses((status = OK, body = EditResult), (status = "4XX", body = Problem)))]
async fn edit_form(
    State(server): State<Server>,
    owner: Owner,
    Body(request): Body<Edits>,
) -> Result<Json<EditResult>> {
    let id = text::id(request.operation_id)?;
    if request.edits.len() > 4 * fields::ALL.len() {
        return Err(Error::invalid("一次提交的修改太多了。请分几次提交。"));
    }
    let mut change = Change::begin(&server, &owner.workspace_id).await?;
    if let Some(effects) = change.get(&id).await? {
        return Ok(Json(EditResult { form: change.row.form, effects }));
    }
    let mut actions = Vec::new();
    for edit in request.edits {
        actions.extend(actions_of(&mut change, edit).await?);
    }
    let effects = reduce(&mut change.row.form, request.base_version, actions);
    change.put(&id, &effects, false).await?;
    Ok(Json(EditResult { form: change.commit(WorkspaceEvent::Changed).await?.form, effects }))
}

async fn actions_of(change: &mut Change<'_>, edit: Edit) -> Result<Vec<Action>> {
    let action = match edit {
        Edit::Set { field, value } => {
            let new = fields::check(field, value)?;
            if let (Field::Reference, Some(FieldValue::Text(id))) = (field, &new.value) {
                StoredAsset::picture(change, id).await?;
            }
            Action::Set(new)
        }
        Edit::Accept { field } => Action::Accept(field),
        Edit::Reject { field } => Action::Reject(field),
        Edit::Lock { field } => Action::Lock(field),
        Edit::Unlock { field } => Action::Unlock(field),
        Edit::Restore { asset_id } => {
            let work: StoredAsset =
                change.get(&text::id(asset_id)?).await?.ok_or_else(|| Error::not_found("作品"))?;
            let form = work.form.ok_or_else(|| {
                Error::invalid("这张图片是上传的，没有可以恢复的表单。请选择一件生成的作品。")
            })?;
            return form
                .fields
                .into_iter()
                .map(|(field, state)| fields::check(field, state.value).map(Action::Restore))
                .collect();
        }
    };
    Ok(vec![action])
}
