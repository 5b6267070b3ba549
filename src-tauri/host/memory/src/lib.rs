//! Project memory in Code: what a new conversation is told, the agents' tools, and the 项目记忆 page.
//!
//! The engine is opened for each piece of work, so nothing is held while nobody uses it. Only `scan` calls a model.

mod api;
mod editor;
mod scan;
mod state;
mod tools;
mod views;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::account::AccountScope;
use makelore_kernel::agent::{Briefing, Explorers, Offer, OpenProject, OpenProjects, Toolbox, Worker};
use makelore_kernel::gate::Feature;
use makelore_kernel::lease::Leases;
use makelore_kernel::{Error, ErrorCode, Id, Module, Result, blocking};
use makelore_memory::recall::{Format, Reply};
use makelore_memory::{Access, ErrorKind, Memory};
use parking_lot::Mutex;
use rusqlite::OptionalExtension;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

/// The switch is the user's, so no project's folder can turn it back on.
const STEPS: &[&str] =
    &["CREATE TABLE memory_switches (project_id TEXT PRIMARY KEY, is_on INTEGER NOT NULL)"];
const BRIEFING_BUDGET: usize = 1500;
const RULES: &str = "这个项目有跨对话的记忆，下面是这次对话开始时的摘要。\
动手之前，如果这件事可能有过决定，先用 memory_ask 查。\
用户定下了以后也要遵守的事，或者你做了重要的取舍，就用 memory_record 记下结论和理由；琐事、密码和个人隐私不要记。\
标着“可能过时”的卡片要先对照代码。";

#[derive(Clone)]
pub struct Setup {
    pub leases: Leases,
    pub projects: Arc<dyn OpenProjects>,
    pub explorers: Arc<dyn Explorers>,
}

pub struct Memories {
    setup: Setup,
    scope: AccountScope,
    closed: CancellationToken,
    /// Of what no file shows: a switch, a scan, a stale mark.
    changes: watch::Sender<()>,
    /// By conversation. What a model was told at first stays, so that the provider's prompt cache does.
    briefings: Mutex<HashMap<Id, String>>,
    /// By project.
    scans: Mutex<HashMap<Id, scan::Scan>>,
}

impl Feature for Memories {
    type Setup = Setup;
    const MODULE: Option<Module> = Some(Module::Code);

    async fn open(setup: &Setup, scope: AccountScope, closed: CancellationToken) -> Result<Self> {
        scope.database.migrate("memory", STEPS).await?;
        let (changes, briefings, scans) = Default::default();
        Ok(Self { setup: setup.clone(), scope, closed, changes, briefings, scans })
    }
}

fn explain(error: makelore_memory::Error) -> Error {
    let code = match error.kind {
        ErrorKind::Invalid => ErrorCode::InvalidInput,
        ErrorKind::NotFound => ErrorCode::NotFound,
        ErrorKind::Conflict => ErrorCode::Conflict,
        ErrorKind::Storage => ErrorCode::Storage,
        ErrorKind::Damaged => ErrorCode::Damaged,
        ErrorKind::NewerVersion => ErrorCode::NewerVersion,
    };
    error.detail.into_iter().fold(Error::new(code, error.message), Error::detail)
}

async fn with_memory<T: Send + 'static>(
    root: &Path,
    work: impl FnOnce(&mut Memory) -> makelore_memory::Result<T> + Send + 'static,
) -> Result<T> {
    let root = PathBuf::from(root);
    blocking(move || work(&mut Memory::open(&root, Access::Full)?)).await.map_err(explain)
}

fn briefing(memory: &Memory) -> makelore_memory::Result<String> {
    memory.overview(Format::Compact)?.within(BRIEFING_BUDGET, Format::Compact)
}

impl Memories {
    /// Until the user says otherwise, memory is on where the project has some.
    async fn is_on(&self, project: &OpenProject) -> Result<bool> {
        let (id, root) = (project.id.to_string(), project.root.clone());
        let switch = self.scope.database.with(move |connection| {
            let switch = connection.query_one(
                "SELECT is_on FROM memory_switches WHERE project_id = ?1",
                [id],
                |row| row.get(0),
            );
            Ok(switch.optional()?.unwrap_or(true) && makelore_memory::exists(&root))
        });
        switch.await
    }

    async fn offer_to(self: Arc<Self>, worker: &Worker) -> Result<Offer> {
        if !self.is_on(&worker.project).await? {
            return Ok(Offer::default());
        }
        let told = self.briefings.lock().get(&worker.conversation_id).filter(|_| worker.has_begun).cloned();
        let from_the_folder = match told {
            Some(told) => told,
            None => with_memory(&worker.project.root, |memory| memory.read(briefing)).await?,
        };
        self.briefings.lock().insert(worker.conversation_id.clone(), from_the_folder.clone());
        let briefing = Some(Briefing { heading: "项目记忆", rules: RULES, from_the_folder });
        Ok(Offer { tools: tools::for_agent(worker), briefing, ..Offer::default() })
    }
}

impl Toolbox for Memories {
    fn offer<'a>(self: Arc<Self>, worker: &'a Worker) -> BoxFuture<'a, Offer> {
        let failed = |error: Error| {
            Offer::failed(Error {
                message: format!("这一轮用不了项目记忆：{}", error.message), ..error
            })
        };
        self.offer_to(worker).map(move |offer| offer.unwrap_or_else(failed)).boxed()
    }

    fn files_changed(self: Arc<Self>, project: OpenProject, files: Vec<String>) -> BoxFuture<'static, ()> {
        async move {
            if self.is_on(&project).await == Ok(true) {
                if let Err(error) = with_memory(&project.root, move |memory| memory.mark_stale(&files)).await
                {
                    tracing::warn!(%error, "cannot mark memory as stale");
                }
                self.changes.send_replace(());
            }
        }
        .boxed()
    }

    fn forget(self: Arc<Self>, project: Id) -> BoxFuture<'static, Result<()>> {
        self.scans.lock().remove(&project);
        async move {
            self.scope
                .database
                .execute("DELETE FROM memory_switches WHERE project_id = ?1", [project.to_string()])
                .await
        }
        .boxed()
    }
}
