//! What the interface may ask of Canvas.

use std::sync::Arc;

use makelore_kernel::bridge::{Api, Events};
use makelore_kernel::{Error, ErrorCode, Id, Module, Result, parameters};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use works_wire::canvas::{Asset, Edit, EditResult, Edits, Quote, Run, Saying, Task, WorkspaceSummary};
use works_wire::museum::{Exhibit, MuseumPage, MuseumQuery};

use crate::following::{self, CanvasEvent};
use crate::{Canvas, drafts};

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct WorkspaceRef {
    workspace_id: Id,
}

parameters! { WorkspaceRef:
    WorkspaceNaming { name: String }
    FormEdits { operation_id: Id, base_version: u64, edits: Vec<Edit> }
    DesignMessage { operation_id: Id, text: String }
    DesignRunRef { run_id: Id }
    QuoteWish { operation_id: Id }
    QuoteRef { quote_id: Id }
    GenerationRef { task_id: Id }
    AssetUpload { asset_id: Id, name: String }
    AssetRef { asset_id: Id, thumbnail: bool }
    WorkspaceDraft { text: String }
}

#[derive(Deserialize, TS)]
struct ExhibitRef {
    id: Id,
}

#[derive(Deserialize, TS)]
struct ExhibitPicture {
    id: Id,
    thumbnail: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct FreshQuote {
    #[serde(flatten)]
    quote: Quote,
    /// From now. `expiresAt` is by the server's clock, and a lab computer's is often wrong.
    valid_seconds: i64,
}

impl Canvas {
    pub fn api() -> Api<Self> {
        Api::default()
            .command("canvas.list", Self::list)
            .command("canvas.name", Self::name)
            .command("canvas.delete", Self::delete)
            .stream("canvas.watch", Self::watch)
            .command("canvas.edit", Self::edit)
            .command("canvas.say", Self::say)
            .command("canvas.stopRun", Self::stop_run)
            .command("canvas.quote", Self::quote)
            .command("canvas.confirm", Self::confirm)
            .command("canvas.cancelTask", Self::cancel_task)
            .upload("canvas.upload", Self::upload)
            .download("canvas.asset", Self::asset)
            .command("canvas.draft", Self::draft)
            .command("canvas.setDraft", Self::set_draft)
            .command("museum.search", Self::search_museum)
            .command("museum.exhibit", Self::exhibit)
            .download("museum.picture", Self::exhibit_picture)
    }

    async fn list(self: Arc<Self>, (): ()) -> Result<Vec<WorkspaceSummary>> {
        self.scope.works.call(|client| async move { client.workspaces().await }).await
    }

    async fn name(
        self: Arc<Self>,
        WorkspaceNaming { at, name }: WorkspaceNaming,
    ) -> Result<WorkspaceSummary> {
        let (id, name) = (at.workspace_id.as_str(), &name);
        self.insist(|client| async move { client.name_workspace(id, name).await }).await
    }

    async fn delete(self: Arc<Self>, WorkspaceNaming { at, name }: WorkspaceNaming) -> Result<()> {
        let (id, name) = (at.workspace_id.as_str(), &name);
        match self.insist(|client| async move { client.delete_workspace(id, name).await }).await {
            // Not found is what a second try hears, when the first one's reply was lost.
            Err(error) if error.code != ErrorCode::NotFound => Err(error),
            _ => drafts::write(&self.scope.database, at.workspace_id, String::new()).await,
        }
    }

    async fn watch(self: Arc<Self>, at: WorkspaceRef) -> Result<Events<CanvasEvent>> {
        Ok(self.scope.while_open(
            Module::Canvas,
            following::follow(self.clone(), at.workspace_id),
            &self.closed,
        ))
    }

    async fn edit(
        self: Arc<Self>,
        FormEdits { at, operation_id, base_version, edits }: FormEdits,
    ) -> Result<EditResult> {
        let edits = &Edits { operation_id: operation_id.to_string(), base_version, edits };
        let id = at.workspace_id.as_str();
        self.insist(|client| async move { client.edit_form(id, edits).await }).await
    }

    async fn say(self: Arc<Self>, DesignMessage { at, operation_id, text }: DesignMessage) -> Result<Run> {
        let (id, saying) =
            (at.workspace_id.as_str(), &Saying { operation_id: operation_id.to_string(), text });
        let run = self.insist(|client| async move { client.say(id, saying).await }).await?;
        self.see_run_through(&at.workspace_id, &run);
        Ok(run)
    }

    async fn stop_run(self: Arc<Self>, DesignRunRef { at, run_id }: DesignRunRef) -> Result<()> {
        let (id, run_id) = (at.workspace_id.as_str(), run_id.as_str());
        self.insist(|client| async move { client.stop_run(id, run_id).await }).await
    }

    async fn quote(self: Arc<Self>, QuoteWish { at, operation_id }: QuoteWish) -> Result<FreshQuote> {
        let (id, operation_id) = (at.workspace_id.as_str(), operation_id.as_str());
        let quote = self.insist(|client| async move { client.quote(id, operation_id).await }).await?;
        Ok(FreshQuote { quote, valid_seconds: Quote::VALID_SECONDS })
    }

    async fn confirm(self: Arc<Self>, QuoteRef { at, quote_id }: QuoteRef) -> Result<Task> {
        let (id, quote_id) = (at.workspace_id.as_str(), quote_id.as_str());
        let task = self.insist(|client| async move { client.confirm(id, quote_id).await }).await?;
        self.see_task_through(&at.workspace_id, &task);
        Ok(task)
    }

    async fn cancel_task(self: Arc<Self>, GenerationRef { at, task_id }: GenerationRef) -> Result<()> {
        let (id, task_id) = (at.workspace_id.as_str(), task_id.as_str());
        self.insist(|client| async move { client.cancel_task(id, task_id).await }).await
    }

    async fn upload(
        self: Arc<Self>,
        AssetUpload { at, asset_id, name }: AssetUpload,
        bytes: Vec<u8>,
    ) -> Result<Asset> {
        // The server would hang up midway, which reads as a broken network.
        if bytes.len() > Asset::LARGEST_UPLOAD {
            return Err(Error::invalid(format!("“{name}”超过了 20 MB。请把它缩小，或者换一张图片。")));
        }
        let (id, asset_id, name, bytes) = (at.workspace_id.as_str(), asset_id.as_str(), &name, &bytes);
        self.insist(|client| async move { client.upload_asset(id, asset_id, name, bytes.clone()).await })
            .await
    }

    async fn asset(self: Arc<Self>, AssetRef { at, asset_id, thumbnail }: AssetRef) -> Result<Vec<u8>> {
        let (id, asset_id) = (at.workspace_id.as_str(), asset_id.as_str());
        self.scope.works.call(|client| async move { client.asset(id, asset_id, thumbnail).await }).await
    }

    async fn draft(self: Arc<Self>, at: WorkspaceRef) -> Result<String> {
        drafts::read(&self.scope.database, at.workspace_id).await
    }

    async fn set_draft(self: Arc<Self>, WorkspaceDraft { at, text }: WorkspaceDraft) -> Result<()> {
        drafts::write(&self.scope.database, at.workspace_id, text).await
    }

    async fn search_museum(self: Arc<Self>, query: MuseumQuery) -> Result<MuseumPage> {
        let query = &query;
        self.scope.works.call(|client| async move { client.search_museum(query).await }).await
    }

    async fn exhibit(self: Arc<Self>, exhibit: ExhibitRef) -> Result<Exhibit> {
        let id = exhibit.id.as_str();
        self.scope.works.call(|client| async move { client.exhibit(id).await }).await
    }

    async fn exhibit_picture(
        self: Arc<Self>,
        ExhibitPicture { id, thumbnail }: ExhibitPicture,
    ) -> Result<Vec<u8>> {
        let id = id.as_str();
        self.scope.works.call(|client| async move { client.exhibit_picture(id, thumbnail).await }).await
    }
}
