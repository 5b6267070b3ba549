//! Canvas and its museum. Ids go into paths as they are, so callers pass only checked ones.

use std::time::Duration;

use reqwest::{Method, RequestBuilder, Response};

use super::{Client, Result, TRANSFER, read, send};
use crate::canvas::{
    Asset, Confirmation, EditResult, Edits, Quote, QuoteRequest, Run, Saying, Task, Workspace, WorkspaceName,
    WorkspaceSummary,
};
use crate::museum::{Exhibit, MuseumPage, MuseumQuery};

/// Within the 30 s of a request.
const WAIT_SECONDS: u32 = 20;
/// The server ends a stream after a minute.
const STREAM: Duration = Duration::from_secs(75);

impl Client {
    pub async fn workspaces(&self) -> Result<Vec<WorkspaceSummary>> {
        read(self.request(Method::GET, "canvas/workspaces")).await
    }

    /// Those with a run or a task that has not ended.
    pub async fn busy_workspaces(&self) -> Result<Vec<WorkspaceSummary>> {
        read(self.request(Method::GET, "canvas/workspaces?busy=true")).await
    }

    pub async fn workspace(&self, id: &str) -> Result<Workspace> {
        read(self.in_workspace(Method::GET, id, "")).await
    }

    /// Creates it, if there is none with this id.
    pub async fn name_workspace(&self, id: &str, name: &str) -> Result<WorkspaceSummary> {
        read(self.in_workspace(Method::PUT, id, "").json(&WorkspaceName { name: name.into() })).await
    }

    pub async fn delete_workspace(&self, id: &str, name: &str) -> Result<()> {
        send(self.in_workspace(Method::DELETE, id, "").query(&[("name", name)])).await.map(drop)
    }

    /// The reply's body is server-sent events.
    pub async fn workspace_events(&self, id: &str, after: i64) -> Result<Response> {
        send(self.in_workspace(Method::GET, id, &format!("/events?after={after}")).timeout(STREAM)).await
    }

    pub async fn edit_form(&self, id: &str, edits: &Edits) -> Result<EditResult> {
        read(self.in_workspace(Method::POST, id, "/edits").json(edits)).await
    }

    pub async fn say(&self, id: &str, saying: &Saying) -> Result<Run> {
        read(self.in_workspace(Method::POST, id, "/runs").json(saying)).await
    }

    /// Once it has ended, or as it is after a while.
    pub async fn await_run(&self, id: &str, run_id: &str) -> Result<Run> {
        read(self.in_workspace(Method::GET, id, &format!("/runs/{run_id}?wait={WAIT_SECONDS}"))).await
    }

    pub async fn stop_run(&self, id: &str, run_id: &str) -> Result<()> {
        send(self.in_workspace(Method::DELETE, id, &format!("/runs/{run_id}"))).await.map(drop)
    }

    pub async fn quote(&self, id: &str, operation_id: &str) -> Result<Quote> {
        let request = QuoteRequest { operation_id: operation_id.into() };
        read(self.in_workspace(Method::POST, id, "/quotes").json(&request)).await
    }

    pub async fn confirm(&self, id: &str, quote_id: &str) -> Result<Task> {
        read(self.in_workspace(Method::POST, id, "/tasks").json(&Confirmation { quote_id: quote_id.into() }))
            .await
    }

    /// Once it has ended, or as it is after a while.
    pub async fn await_task(&self, id: &str, task_id: &str) -> Result<Task> {
        read(self.in_workspace(Method::GET, id, &format!("/tasks/{task_id}?wait={WAIT_SECONDS}"))).await
    }

    pub async fn cancel_task(&self, id: &str, task_id: &str) -> Result<()> {
        send(self.in_workspace(Method::DELETE, id, &format!("/tasks/{task_id}"))).await.map(drop)
    }

    pub async fn upload_asset(&self, id: &str, asset_id: &str, name: &str, bytes: Vec<u8>) -> Result<Asset> {
        let request = self.in_workspace(Method::PUT, id, &format!("/assets/{asset_id}"));
        read(request.query(&[("name", name)]).body(bytes).timeout(TRANSFER)).await
    }

    pub async fn asset(&self, id: &str, asset_id: &str, thumbnail: bool) -> Result<Vec<u8>> {
        file(self.in_workspace(Method::GET, id, &format!("/assets/{asset_id}?thumbnail={thumbnail}"))).await
    }

    pub async fn search_museum(&self, query: &MuseumQuery) -> Result<MuseumPage> {
        read(self.request(Method::GET, "museum/prompts").query(query)).await
    }

    pub async fn exhibit(&self, id: &str) -> Result<Exhibit> {
        read(self.request(Method::GET, &format!("museum/prompts/{id}"))).await
    }

    pub async fn exhibit_picture(&self, id: &str, thumbnail: bool) -> Result<Vec<u8>> {
        file(self.request(Method::GET, &format!("museum/prompts/{id}/picture?thumbnail={thumbnail}"))).await
    }

    fn in_workspace(&self, method: Method, id: &str, below: &str) -> RequestBuilder {
        self.request(method, &format!("canvas/workspaces/{id}{below}"))
    }
}

async fn file(request: RequestBuilder) -> Result<Vec<u8>> {
    Ok(send(request.timeout(Duration::from_secs(10 * 60))).await?.bytes().await?.into())
}
