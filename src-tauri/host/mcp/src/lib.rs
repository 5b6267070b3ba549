//! MCP servers: the ones that a user has added, which agents have them, and their connections.
//!
//! All of it is in the user's database. A project's folder can name no server, and so start none.

mod api;
mod config;
mod connection;
mod older_sse;
mod pasted;
mod server;
mod store;
mod tool;

use std::path::PathBuf;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::account::{AccountScope, MCP_FOLDER};
use makelore_kernel::agent::{Offer, Toolbox, Worker};
use makelore_kernel::gate::Feature;
use makelore_kernel::{Error, ErrorCode, Id, Kernel, Module, Result};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use config::McpDraft;
use server::Server;
use store::Store;

pub struct McpServers {
    context: Arc<Context>,
    /// In the order in which they were added.
    servers: Mutex<Vec<Arc<Server>>>,
    /// Keeps changes in order.
    changing: tokio::sync::Mutex<()>,
}

/// What all of one user's servers share.
struct Context {
    kernel: Kernel,
    store: Store,
    /// Where a server runs unless told otherwise. In a project's folder, `npx` would obey its `.npmrc`.
    work_folder: PathBuf,
    changes: watch::Sender<()>,
    closed: CancellationToken,
}

impl Feature for McpServers {
    type Setup = Kernel;
    const MODULE: Option<Module> = Some(Module::Code);

    async fn open(kernel: &Kernel, scope: AccountScope, closed: CancellationToken) -> Result<Self> {
        let (work_folder, store) =
            (scope.folder.join(MCP_FOLDER), Store::open(scope.database, scope.vault).await?);
        let context = Arc::new(Context {
            kernel: kernel.clone(),
            store,
            work_folder,
            changes: watch::Sender::new(()),
            closed,
        });
        let servers =
            context.store.all().await?.into_iter().map(|stored| Server::new(context.clone(), stored));
        Ok(Self { servers: Mutex::new(servers.collect()), context, changing: ().into() })
    }
}

impl McpServers {
    fn all(&self) -> Vec<Arc<Server>> {
        self.servers.lock().clone()
    }

    fn find(&self, id: &Id) -> Result<Arc<Server>> {
        let gone = || Error::new(ErrorCode::NotFound, "这个 MCP 服务器已经被移除了。请重新添加它。");
        self.all().into_iter().find(|server| server.config.id == *id).ok_or_else(gone)
    }

    async fn save(&self, draft: McpDraft) -> Result<()> {
        let _in_order = self.changing.lock().await;
        let (mut draft, earlier) = (draft.validated()?, self.all().into_iter());
        let (earlier, others): (Vec<_>, Vec<_>) = earlier.partition(|server| server.config.id == draft.id);
        if others.iter().any(|other| other.config.name == draft.name) {
            return Err(Error::new(
                ErrorCode::Conflict,
                format!("已经有一个叫“{}”的 MCP 服务器了。请换一个名称。", draft.name),
            ));
        }
        let alike = earlier.first().filter(|earlier| earlier.config.transport == draft.transport);
        let stored = match alike {
            // Switching it off, or renaming it, must work even when its secrets are lost.
            Some(earlier) => earlier.stored_as(draft),
            None => {
                let saved = match earlier.first() {
                    Some(earlier) => earlier.transport().await.ok(),
                    None => None,
                };
                draft.transport.fill_from(saved.as_ref())?;
                self.context.store.seal(draft).await?
            }
        };
        self.context.store.put(stored.clone()).await?;
        let server = match alike.filter(|_| stored.config.enabled) {
            Some(earlier) => earlier.with_settings(stored.config),
            None => {
                earlier.iter().for_each(|earlier| earlier.retire());
                Server::new(self.context.clone(), stored)
            }
        };
        let mut servers = self.servers.lock();
        match servers.iter_mut().find(|other| other.config.id == server.config.id) {
            Some(slot) => *slot = server,
            None => servers.push(server),
        }
        self.context.changes.send_replace(());
        Ok(())
    }

    async fn remove(&self, id: Id) -> Result<()> {
        let _in_order = self.changing.lock().await;
        self.context.store.remove(id.clone()).await?;
        self.servers
            .lock()
            .extract_if(.., |server| server.config.id == id)
            .for_each(|server| server.retire());
        self.context.changes.send_replace(());
        Ok(())
    }
}

impl Toolbox for McpServers {
    fn offer<'a>(self: Arc<Self>, worker: &'a Worker) -> BoxFuture<'a, Offer> {
        async move {
            let assigned = match self.context.store.assignments(worker.project.id.clone()).await {
                Ok(mut assignments) => assignments.remove(&worker.agent_id).unwrap_or_default(),
                Err(error) => return Offer::failed(error),
            };
            let mut servers = self.all();
            servers.retain(|server| server.config.enabled && assigned.contains(&server.config.id));
            let listed = futures::future::join_all(servers.iter().map(Server::tools_for_a_turn)).await;
            tool::offer(servers.into_iter().zip(listed))
        }
        .boxed()
    }

    fn forget(self: Arc<Self>, project: Id) -> BoxFuture<'static, Result<()>> {
        async move { self.context.store.forget(project).await }.boxed()
    }
}
