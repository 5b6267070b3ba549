//! A workspace in the database, and the one way to change it.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use sqlx::{Any, AnyConnection, Executor, Transaction};
use works_wire::canvas::{Asset, Form, WorkspaceEvent, WorkspaceSummary};

use crate::database::{from_json, from_name, to_json, to_name};
use crate::{CLOCK_SKEW_SECONDS, Error, Result, Server};

const EVENTS_KEPT: i64 = 200;
/// An edit or a quote is known as a repeat for so many events.
const OPERATIONS_KEPT: i64 = 5000;
/// Work whose node has been silent this long is taken over.
const HELD_SECONDS: i64 = 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Edit,
    Run,
    Quote,
    Task,
    Asset,
}

pub trait Record: Serialize + DeserializeOwned {
    const KIND: Kind;
}

pub struct Row {
    pub summary: WorkspaceSummary,
    pub tenant_id: String,
    pub user_id: String,
    pub form: Form,
    pub last_event: i64,
    pub is_deleted: bool,
}

pub fn gone() -> Error {
    Error::not_found("设计项目")
}

pub async fn row(executor: impl Executor<'_, Database = Any>, id: &str) -> Result<Option<Row>> {
    let select = "SELECT name, updated_at, tenant_id, user_id, form, last_event, is_deleted FROM canvas_workspaces WHERE id = $1";
    let found: Option<(String, i64, String, String, String, i64, i64)> =
        sqlx::query_as(select).bind(id).fetch_optional(executor).await?;
    let Some((name, updated_at, tenant_id, user_id, form, last_event, is_deleted)) = found else {
        return Ok(None);
    };
    let summary = WorkspaceSummary { id: id.to_owned(), name, updated_at };
    Ok(Some(Row {
        summary,
        tenant_id,
        user_id,
        form: from_json(&form)?,
        last_event,
        is_deleted: is_deleted != 0,
    }))
}

pub async fn get<T: Record>(
    executor: impl Executor<'_, Database = Any>,
    workspace_id: &str,
    id: &str,
) -> Result<Option<T>> {
    let select = sqlx::query_scalar(
        "SELECT record FROM canvas_records WHERE workspace_id = $1 AND kind = $2 AND id = $3",
    );
    let found: Option<String> =
        select.bind(workspace_id).bind(to_name(T::KIND)).bind(id).fetch_optional(executor).await?;
    Ok(found.as_deref().map(from_json).transpose()?)
}

/// The latest `most`, oldest first. One that cannot be read costs only itself.
pub async fn latest<T: Record>(
    executor: impl Executor<'_, Database = Any>,
    workspace_id: &str,
    most: i64,
) -> Result<Vec<T>> {
    let select = sqlx::query_scalar(
        "SELECT record FROM canvas_records WHERE workspace_id = $1 AND kind = $2 ORDER BY position DESC LIMIT $3",
    );
    let found: Vec<String> =
        select.bind(workspace_id).bind(to_name(T::KIND)).bind(most).fetch_all(executor).await?;
    let read = |text: &String| {
        from_json(text).inspect_err(|cause| tracing::error!(%cause, workspace_id, "unreadable record")).ok()
    };
    Ok(found.iter().rev().filter_map(read).collect())
}

/// Runs and tasks that nobody is working on, each with its workspace.
pub async fn abandoned(server: &Server) -> Result<Vec<(Kind, String, String)>> {
    let select = sqlx::query_as("SELECT kind, workspace_id, id FROM canvas_records WHERE held_until IS NOT NULL AND held_until NOT BETWEEN $1 AND $2")
        .bind(server.now() + 1)
        .bind(server.now() + HELD_SECONDS + CLOCK_SKEW_SECONDS);
    let found: Vec<(String, String, String)> = select.fetch_all(&server.pool).await?;
    Ok(found
        .into_iter()
        .map(|(kind, workspace_id, id)| Ok((from_name(&kind)?, workspace_id, id)))
        .collect::<sqlx::Result<_>>()?)
}

/// For the only node, as it starts.
pub async fn release_all(server: &Server) -> Result<()> {
    let update = sqlx::query("UPDATE canvas_records SET held_until = 0 WHERE held_until IS NOT NULL");
    Ok(update.execute(&server.pool).await.map(drop)?)
}

/// What this node is working on. After a stall or a jump of the clock, its patrol must not take that for abandoned.
#[derive(Clone, Default)]
pub struct Underway(Arc<Mutex<HashSet<(Kind, String, String)>>>);

/// One attempt's right to work on a run or a task. A node that was taken for dead finds that it has lost it.
pub struct Claim {
    kind: Kind,
    pub workspace_id: String,
    pub id: String,
    holder: String,
    underway: Underway,
}

impl Drop for Claim {
    fn drop(&mut self) {
        if let Ok(mut underway) = self.underway.0.lock() {
            underway.remove(&(self.kind, self.workspace_id.clone(), self.id.clone()));
        }
    }
}

impl Claim {
    /// `None` when this node is at it already.
    pub fn new(server: &Server, kind: Kind, workspace_id: String, id: String) -> Option<Self> {
        let is_new = server.canvas_work.0.lock().ok()?.insert((kind, workspace_id.clone(), id.clone()));
        is_new.then(|| Self {
            kind,
            workspace_id,
            id,
            holder: crate::new_id(),
            underway: server.canvas_work.clone(),
        })
    }

    /// Takes it if it is free, and renews it if it is ours. False if it is another's, or has ended.
    pub async fn hold(&self, server: &Server, executor: impl Executor<'_, Database = Any>) -> Result<bool> {
        let update = "UPDATE canvas_records SET holder = $4, held_until = $6 WHERE workspace_id = $1 AND kind = $2 AND id = $3
                      AND held_until IS NOT NULL AND (holder = $4 OR held_until <= $5 OR held_until > $7)";
        let update = sqlx::query(update)
            .bind(&self.workspace_id)
            .bind(to_name(self.kind))
            .bind(&self.id)
            .bind(&self.holder);
        Ok(update
            .bind(server.now())
            .bind(server.now() + HELD_SECONDS)
            .bind(server.now() + HELD_SECONDS + CLOCK_SKEW_SECONDS)
            .execute(executor)
            .await?
            .rows_affected()
            == 1)
    }

    /// Resolves once the claim is lost, and renews it until then.
    pub async fn lost(&self, server: &Server) {
        loop {
            tokio::time::sleep(std::time::Duration::from_secs(HELD_SECONDS as u64 / 4)).await;
            if matches!(self.hold(server, &server.pool).await, Ok(false)) {
                return;
            }
        }
    }
}

/// A transaction that has the workspace to itself. Dropping it changes nothing.
pub struct Change<'a> {
    server: &'a Server,
    transaction: Transaction<'static, Any>,
    pub row: Row,
}

impl<'a> Change<'a> {
    pub async fn begin(server: &'a Server, workspace_id: &str) -> Result<Self> {
        Some(Self::even_if_deleted(server, workspace_id).await?)
            .filter(|change| !change.row.is_deleted)
            .ok_or_else(gone)
    }

    /// For work that must still be settled.
    pub async fn even_if_deleted(server: &'a Server, workspace_id: &str) -> Result<Self> {
        let mut transaction = server.pool.begin().await?;
        let lock = sqlx::query("UPDATE canvas_workspaces SET last_event = last_event + 1 WHERE id = $1");
        lock.bind(workspace_id).execute(&mut *transaction).await?;
        let row = row(&mut *transaction, workspace_id).await?.ok_or_else(gone)?;
        Ok(Self { server, transaction, row })
    }

    /// `None` when the claim is not, or no longer, to be had.
    pub async fn under(server: &'a Server, claim: &Claim) -> Result<Option<Self>> {
        let mut change = Self::even_if_deleted(server, &claim.workspace_id).await?;
        Ok(claim.hold(server, change.connection()).await?.then_some(change))
    }

    pub fn connection(&mut self) -> &mut AnyConnection {
        &mut self.transaction
    }

    pub async fn get<T: Record>(&mut self, id: &str) -> Result<Option<T>> {
        get(&mut *self.transaction, &self.row.summary.id, id).await
    }

    pub async fn latest<T: Record>(&mut self, most: i64) -> Result<Vec<T>> {
        latest(&mut *self.transaction, &self.row.summary.id, most).await
    }

    /// `is_open` while a node has work to do on it. A new one is then free to be claimed.
    pub async fn put<T: Record>(&mut self, id: &str, record: &T, is_open: bool) -> Result<()> {
        let upsert = "INSERT INTO canvas_records (workspace_id, kind, id, position, record, held_until)
                      VALUES ($1, $2, $3, $4, $5, CASE WHEN $6 = 1 THEN 0 END)
                      ON CONFLICT (workspace_id, kind, id)
                      DO UPDATE SET record = $5, held_until = CASE WHEN $6 = 1 THEN canvas_records.held_until END";
        let upsert = sqlx::query(upsert)
            .bind(&self.row.summary.id)
            .bind(to_name(T::KIND))
            .bind(id)
            .bind(self.row.last_event);
        upsert.bind(to_json(record)).bind(i64::from(is_open)).execute(&mut *self.transaction).await?;
        Ok(())
    }

    pub async fn count_works(&mut self) -> Result<i64> {
        let count = sqlx::query_scalar("SELECT COUNT(made_at) FROM canvas_records WHERE workspace_id = $1");
        Ok(count.bind(&self.row.summary.id).fetch_one(&mut *self.transaction).await?)
    }

    pub async fn mark_as_work(&mut self, asset: &Asset) -> Result<()> {
        let update = sqlx::query(
            "UPDATE canvas_records SET made_at = $4 WHERE workspace_id = $1 AND kind = $2 AND id = $3",
        );
        let update = update.bind(&self.row.summary.id).bind(to_name(Kind::Asset)).bind(&asset.id);
        update.bind(asset.at).execute(&mut *self.transaction).await?;
        Ok(())
    }

    /// For what no client can see. It takes no event's number, since a gap means that events were lost.
    pub async fn commit_quietly(mut self) -> Result<()> {
        let give_back = sqlx::query("UPDATE canvas_workspaces SET last_event = last_event - 1 WHERE id = $1");
        give_back.bind(&self.row.summary.id).execute(&mut *self.transaction).await?;
        Ok(self.transaction.commit().await?)
    }

    /// Stores `row` too, and tells whoever listens.
    pub async fn commit(mut self, event: WorkspaceEvent) -> Result<Row> {
        self.row.summary.updated_at = self.server.now();
        let Row { summary, form, last_event, is_deleted, .. } = &self.row;
        let update = sqlx::query(
            "UPDATE canvas_workspaces SET name = $2, form = $3, updated_at = $4, is_deleted = $5 WHERE id = $1",
        );
        let update =
            update.bind(&summary.id).bind(&summary.name).bind(to_json(form)).bind(summary.updated_at);
        update.bind(i64::from(*is_deleted)).execute(&mut *self.transaction).await?;
        let insert =
            sqlx::query("INSERT INTO canvas_events (workspace_id, position, record) VALUES ($1, $2, $3)");
        insert
            .bind(&summary.id)
            .bind(last_event)
            .bind(to_json(&event))
            .execute(&mut *self.transaction)
            .await?;
        let trim = sqlx::query("DELETE FROM canvas_events WHERE workspace_id = $1 AND position <= $2");
        trim.bind(&summary.id).bind(last_event - EVENTS_KEPT).execute(&mut *self.transaction).await?;
        if last_event % EVENTS_KEPT == 0 {
            let trim = "DELETE FROM canvas_records WHERE workspace_id = $1 AND kind IN ('edit', 'quote') AND position <= $2";
            let trim = sqlx::query(trim).bind(&summary.id).bind(last_event - OPERATIONS_KEPT);
            trim.execute(&mut *self.transaction).await?;
        }
        self.transaction.commit().await?;
        // Nobody may be listening.
        let _ = self.server.canvas_changes.send(summary.id.clone());
        Ok(self.row)
    }
}
