//! Plugins' side of the bridge. No command installs a device package.

use std::sync::Arc;

use futures::{StreamExt, stream};
use makelore_kernel::bridge::{Api, Events, latest, until_signed_out};
use makelore_kernel::{Error, Id, Result, blocking, fs, parameters};
use makelore_package::archive;
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use works_wire::Page;
use works_wire::plugins::{DataDocument, DataUsage, ReleaseContents};

use crate::Plugins;
use crate::acts::{LOCAL, OFFICIAL, RETAINED};
use crate::board::PluginBoard;
use crate::device::Tree;
use crate::store::not_installed;

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct PluginRef {
    /// With its source, as on the board.
    plugin_id: String,
}

impl PluginRef {
    fn local(&self) -> Option<String> {
        self.plugin_id.strip_prefix(LOCAL).map(Into::into)
    }

    /// A retained one is official somewhere, and a project names it the same way.
    fn official(&self) -> Result<String> {
        let id = [OFFICIAL, RETAINED].iter().find_map(|source| self.plugin_id.strip_prefix(source));
        id.map(Into::into).ok_or_else(|| {
            Error::invalid("只有官方插件才能这样做。本机插件对所有对话生效，只能启用、停用或移除。")
        })
    }
}

parameters! { PluginRef:
    LibraryChange { in_library: bool }
    ProjectSwitch { project_id: Id, enabled: bool }
    PluginAssignment { project_id: Id, agent_id: Id, assigned: bool }
    DeviceSwitch { enabled: bool }
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct CurrentProject {
    project_id: Option<Id>,
}

#[derive(Deserialize, TS)]
struct DataRef {
    key: String,
}

parameters! { DataRef:
    DocumentsQuery { collection: String, cursor: String }
    DataClearing { collection: Option<String> }
}

#[derive(Deserialize, TS)]
struct OfferedKey {
    key: String,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct DataOverview {
    current_key: Option<Id>,
    #[serde(flatten)]
    usage: DataUsage,
}

impl Plugins {
    pub fn api() -> Api<Self> {
        Api::default()
            .stream("plugins.board", Self::watch_board)
            .command("plugins.refresh", |this, (): ()| async move {
                this.market.refresh().await;
                Ok(())
            })
            .command(
                "plugins.trustKey",
                |this, OfferedKey { key }| async move { this.market.trust(&key).await },
            )
            .command("plugins.setInLibrary", |this, LibraryChange { at, in_library }| async move {
                this.market.set_in_library(&at.official()?, in_library).await
            })
            .command(
                "plugins.deliver",
                |this, at: PluginRef| async move { this.deliver(at.official()?).await },
            )
            .command(
                "plugins.rollBack",
                |this, at: PluginRef| async move { this.roll_back(at.official()?).await },
            )
            .command("plugins.remove", Self::remove)
            .command(
                "plugins.enableInProject",
                |this, ProjectSwitch { at, project_id, enabled }| async move {
                    this.enable_in_project(project_id, at.official()?, enabled).await
                },
            )
            .command(
                "plugins.assign",
                |this, PluginAssignment { at, project_id, agent_id, assigned }| async move {
                    this.assign(project_id, agent_id, &at.official()?, assigned).await
                },
            )
            .command("plugins.enableOnDevice", |this, DeviceSwitch { at, enabled }| {
                blocking(move || this.device.set_enabled(&at.local().ok_or_else(not_installed)?, enabled))
            })
            .command("plugins.contents", |this, at: PluginRef| blocking(move || this.contents(&at)))
            .command("data.usage", Self::data_usage)
            .command("data.documents", Self::documents)
            .command("data.clear", Self::clear_data)
    }

    async fn watch_board(
        self: Arc<Self>,
        CurrentProject { project_id }: CurrentProject,
    ) -> Result<Events<PluginBoard>> {
        let of_project = match project_id.clone() {
            // A project that cannot be opened is one of the board's problems.
            Some(id) => self.projects.changes(id).await.ok(),
            None => None,
        };
        let (this, closed) = (self.clone(), self.closed.clone());
        // Beside the boards and not between them, so that a slow server holds none back.
        let asking = stream::once(async move { this.market.refresh().await }).filter_map(async |()| None);
        let changes = stream::select_all(of_project.into_iter().chain([latest(self.changes.subscribe())]));
        let boards = changes.ready_chunks(16).then(move |_| {
            let (this, project_id) = (self.clone(), project_id.clone());
            async move { Ok(this.board(project_id).await) }
        });
        Ok(until_signed_out(stream::select(boards, asking).boxed(), &closed))
    }

    async fn remove(self: Arc<Self>, at: PluginRef) -> Result<()> {
        blocking(move || match at.local() {
            Some(name) => self.device.remove(&name),
            None => self.official.edit(&at.official()?, |_| Ok(None)),
        })
        .await
    }

    /// Blocks.
    fn contents(&self, at: &PluginRef) -> Result<ReleaseContents> {
        let (root, skills) = match at.local() {
            Some(name) => {
                let installed = self.device.store.read()?.remove(&name).ok_or_else(not_installed)?;
                (self.device.root_of(&installed), installed.package.skills)
            }
            None => {
                let current =
                    self.official.read()?.remove(&at.official()?).ok_or_else(not_installed)?.current;
                (self.official.folder(&current.folder), current.release.manifest.skills)
            }
        };
        Ok(archive::contents(Tree::of_source(&root)?.files, &skills, |path| {
            fs::read(&root.join(path)).ok().flatten()
        }))
    }

    async fn data_usage(
        self: Arc<Self>,
        CurrentProject { project_id }: CurrentProject,
    ) -> Result<DataOverview> {
        let current_key = match project_id {
            Some(id) => self.projects.choices(id).await.ok().and_then(|choices| choices.key),
            None => None,
        };
        Ok(DataOverview {
            current_key,
            usage: self.works.call(|client| async move { client.data_usage().await }).await?,
        })
    }

    async fn documents(self: Arc<Self>, query: DocumentsQuery) -> Result<Page<DataDocument>> {
        let DocumentsQuery { at, collection, cursor } = &query;
        self.works.call(|client| async move { client.documents(&at.key, collection, cursor).await }).await
    }

    async fn clear_data(self: Arc<Self>, clearing: DataClearing) -> Result<()> {
        let DataClearing { at, collection } = &clearing;
        self.works.call(|client| async move { client.clear_data(&at.key, collection.as_deref()).await }).await
    }
}
