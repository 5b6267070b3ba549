//! A task as it is stored, and confirming and cancelling one.

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::Problem;
use works_wire::canvas::{Confirmation, Task, TaskStatus, WorkspaceEvent};

use super::events::Patience;
use super::quotes::{self, StoredQuote};
use super::store::{Change, Kind, Record};
use super::{ItemPath, Owner, WorkspacePath, worker};
use crate::extract::{Body, InPath, InQuery};
use crate::points::{self, Wish};
use crate::{Error, Result, Server, services, text};

/// Its works are ordered one after another, so at most one is ever in doubt.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredTask {
    pub at: i64,
    /// When it began, or an order was last taken, or a work last arrived. Its patience counts from then.
    pub moved_at: i64,
    pub quoted: StoredQuote,
    pub charge_id: String,
    pub asset_ids: Vec<String>,
    /// Of the next work.
    pub step: Step,
    pub is_cancelled: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "at", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Step {
    Waiting,
    /// Recorded before the order goes out. Whoever finds it so cannot know what became of the order.
    Ordering,
    Ordered {
        vendor_task: String,
        is_queued: bool,
        /// Why the vendor cannot be asked about it.
        obstacle: Option<Problem>,
    },
    Fetching {
        url: String,
    },
    /// The task is over, and its charge settled.
    Ended {
        problem: Option<Problem>,
        is_in_doubt: bool,
    },
}

impl Record for StoredTask {
    const KIND: Kind = Kind::Task;
}

impl StoredTask {
    pub fn cost(&self) -> i64 {
        self.quoted.plan.cost_each * self.asset_ids.len() as i64
    }

    pub fn is_complete(&self) -> bool {
        self.asset_ids.len() >= self.quoted.plan.count as usize
    }

    pub fn is_open(&self) -> bool {
        !matches!(self.step, Step::Ended { .. })
    }

    pub fn view(&self) -> Task {
        let (status, problem) = match &self.step {
            Step::Ended { .. } if self.is_complete() => (TaskStatus::Done, None),
            Step::Ended { problem: None, .. } => (TaskStatus::Cancelled, None),
            Step::Ended { problem, .. } if !self.asset_ids.is_empty() => {
                (TaskStatus::Partial, problem.clone())
            }
            Step::Ended { problem, is_in_doubt } => {
                (if *is_in_doubt { TaskStatus::Unknown } else { TaskStatus::Failed }, problem.clone())
            }
            _ if self.is_cancelled => (TaskStatus::Cancelling, None),
            Step::Waiting => (TaskStatus::Queued, None),
            Step::Ordering => (TaskStatus::Generating, None),
            Step::Ordered { is_queued, obstacle, .. } => {
                (if *is_queued { TaskStatus::Queued } else { TaskStatus::Generating }, obstacle.clone())
            }
            Step::Fetching { .. } => (TaskStatus::Saving, None),
        };
        let (quote, asset_ids) = (self.quoted.quote.clone(), self.asset_ids.clone());
        Task {
            id: quote.id.clone(),
            at: self.at,
            quote,
            status,
            asset_ids,
            points: points::to_points(self.cost()),
            problem,
        }
    }
}

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(confirm_quote)).routes(routes!(read_task, cancel_task))
}

/// Starts what a quote describes, and reserves its points. The same quote again gives the same task.
/// One that has expired, or that the form or the price has moved on from, is refused with 409.
#[utoipa::path(post, path = "/api/canvas/workspaces/{workspaceId}/tasks", security(("accessToken" = [])),
    params(WorkspacePath), request_body = Confirmation, responses((status = OK, body = Task), (status = "4XX", body = Problem)))]
async fn confirm_quote(
    State(server): State<Server>,
    owner: Owner,
    Body(confirmation): Body<Confirmation>,
) -> Result<Json<Task>> {
    let (id, offered) =
        (text::id(confirmation.quote_id)?, services::all(&server, &owner.caller.me.tenant_id).await?);
    let mut change = Change::begin(&server, &owner.workspace_id).await?;
    if let Some(earlier) = change.get::<StoredTask>(&id).await? {
        return Ok(Json(earlier.view()));
    }
    let quoted: StoredQuote = change.get(&id).await?.ok_or_else(|| Error::not_found("报价"))?;
    if quoted.quote.expires_at <= server.now() {
        return Err(Error::conflict("这份报价已经过期了，没有生成，也没有扣点。请重新获取报价。"));
    }
    if !quotes::plan(&mut change, &offered).await.is_ok_and(|(plan, ..)| plan == quoted.plan) {
        return Err(Error::conflict("表单或价格在报价之后变了，没有生成，也没有扣点。请重新获取报价。"));
    }
    let (plan, cost) = (&quoted.plan, quoted.plan.cost_each * i64::from(quoted.plan.count));
    let wish = Wish { ability: quotes::ability_of(plan.medium), model: &plan.model, least: cost, most: cost };
    // In one transaction, so that there is never a task without its charge, or a charge without its task.
    let charge_id = points::reserve_for_task(&server, change.connection(), &owner.caller, wish).await?;
    let task = StoredTask {
        at: server.now(),
        moved_at: server.now(),
        quoted,
        charge_id,
        asset_ids: Vec::new(),
        step: Step::Waiting,
        is_cancelled: false,
    };
    change.put(&id, &task, true).await?;
    change.commit(WorkspaceEvent::Changed).await?;
    worker::start(&server, owner.workspace_id, id);
    Ok(Json(task.view()))
}

/// A task, as it is now or once it has ended.
#[utoipa::path(get, path = "/api/canvas/workspaces/{workspaceId}/tasks/{itemId}", security(("accessToken" = [])),
    params(ItemPath, Patience), responses((status = OK, body = Task), (status = "4XX", body = Problem)))]
async fn read_task(
    State(server): State<Server>,
    _: Owner,
    InPath(path): InPath<ItemPath>,
    InQuery(patience): InQuery<Patience>,
) -> Result<Json<Task>> {
    Ok(Json(patience.until(&server, &path, "任务", |task: &StoredTask| !task.is_open()).await?.view()))
}

/// Orders nothing more, and withdraws what is still queued. What the provider has begun arrives, and is charged.
#[utoipa::path(delete, path = "/api/canvas/workspaces/{workspaceId}/tasks/{itemId}", security(("accessToken" = [])),
    params(ItemPath), responses((status = OK, body = Task), (status = "4XX", body = Problem)))]
async fn cancel_task(
    State(server): State<Server>,
    _: Owner,
    InPath(path): InPath<ItemPath>,
) -> Result<Json<Task>> {
    let mut change = Change::begin(&server, &path.workspace_id).await?;
    let mut task: StoredTask = change.get(&path.item_id).await?.ok_or_else(|| Error::not_found("任务"))?;
    if task.is_open() {
        task.is_cancelled = true;
        change.put(&path.item_id, &task, true).await?;
        change.commit(WorkspaceEvent::Changed).await?;
    }
    Ok(Json(task.view()))
}
