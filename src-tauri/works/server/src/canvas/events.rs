//! A workspace's events, from a cursor on. They are read from the database, so any node can serve them.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::State;
use axum::response::IntoResponse;
use axum::response::sse::{Event, KeepAlive, Sse};
use futures::{StreamExt, stream};
use serde::Deserialize;
use tokio::sync::broadcast;
use tokio::time::Instant;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::Problem;
use works_wire::canvas::WorkspaceEvent;

use super::store::{self, Record};
use super::{ItemPath, Owner, WorkspacePath};
use crate::database::to_json;
use crate::extract::InQuery;
use crate::{Error, Result, Server};

/// A change on another node shows within this.
const POLL: Duration = Duration::from_secs(1);
/// The client then resumes, and so its session and its module switch are checked again.
const LONGEST_STREAM: Duration = Duration::from_secs(60);
const LONGEST_WAIT_SECONDS: u64 = 25;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(follow_workspace))
}

/// Made before the first look, so that no change on this node falls in between.
struct Waker(broadcast::Receiver<String>, String);

impl Waker {
    fn new(server: &Server, workspace_id: &str) -> Self {
        Self(server.canvas_changes.subscribe(), workspace_id.to_owned())
    }

    /// Resolves when the workspace may have changed.
    async fn next(&mut self) {
        let changed = async { while self.0.recv().await.is_ok_and(|id| id != self.1) {} };
        let _ = tokio::time::timeout(POLL, changed).await;
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Patience {
    /// Seconds to wait for it to end, at most 25.
    #[serde(default)]
    wait: u64,
}

impl Patience {
    /// The record called `what`, once it has ended or the time is up.
    pub async fn until<T: Record>(
        self,
        server: &Server,
        path: &ItemPath,
        what: &str,
        has_ended: fn(&T) -> bool,
    ) -> Result<T> {
        let mut waker = Waker::new(server, &path.workspace_id);
        let deadline = Instant::now() + Duration::from_secs(self.wait.min(LONGEST_WAIT_SECONDS));
        loop {
            let found = store::get(&server.pool, &path.workspace_id, &path.item_id).await?;
            let record = found.ok_or_else(|| Error::not_found(what))?;
            if has_ended(&record) || Instant::now() >= deadline || server.closing.is_cancelled() {
                return Ok(record);
            }
            waker.next().await;
        }
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Resumption {
    /// The workspace's `cursor`, or the id of the last event.
    #[serde(default)]
    after: i64,
}

/// Server-sent events, each a `WorkspaceEvent`. The stream ends after a minute, and is then resumed.
#[utoipa::path(get, path = "/api/canvas/workspaces/{workspaceId}/events", security(("accessToken" = [])),
    params(WorkspacePath, Resumption), responses(
    (status = OK, content_type = "text/event-stream", body = WorkspaceEvent), (status = "4XX", body = Problem),
))]
async fn follow_workspace(
    State(server): State<Server>,
    owner: Owner,
    InQuery(Resumption { after }): InQuery<Resumption>,
) -> impl IntoResponse {
    let (closing, waker) = (server.closing.clone(), Waker::new(&server, &owner.workspace_id));
    let batches = stream::unfold(Some((server, waker, after)), async |open| {
        let (server, mut waker, after) = open?;
        loop {
            let (events, is_deleted) = read(&server, &waker.1, after).await.ok()?;
            if let Some(&(last, _)) = events.last() {
                return Some((stream::iter(events), (!is_deleted).then_some((server, waker, last))));
            }
            waker.next().await;
        }
    });
    let events = batches
        .flatten()
        .map(|(position, json)| Ok::<_, Infallible>(Event::default().id(position.to_string()).data(json)));
    let events = events.take_until(tokio::time::timeout(LONGEST_STREAM, closing.cancelled_owned()));
    // The header keeps nginx from holding events back.
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default()))
}

/// With whether the workspace is deleted.
async fn read(server: &Server, workspace_id: &str, after: i64) -> Result<(Vec<(i64, String)>, bool)> {
    let row = store::row(&server.pool, workspace_id).await?.ok_or_else(store::gone)?;
    let only = |event| Ok((vec![(row.last_event, to_json(&event))], row.is_deleted));
    if row.is_deleted {
        return only(WorkspaceEvent::Deleted);
    }
    if row.last_event == after {
        return Ok((Vec::new(), false));
    }
    let select = sqlx::query_as(
        "SELECT position, record FROM canvas_events WHERE workspace_id = $1 AND position > $2 AND position <= $3 ORDER BY position",
    );
    let events: Vec<(i64, String)> =
        select.bind(workspace_id).bind(after).bind(row.last_event).fetch_all(&server.pool).await?;
    // The cursor is too old, or is from before a backup was restored.
    if events.first().is_none_or(|(first, _)| first - 1 != after) {
        return only(WorkspaceEvent::Changed);
    }
    Ok((events, false))
}
