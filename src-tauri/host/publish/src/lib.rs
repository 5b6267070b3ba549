//! Publishing: from a project to a link. `docs/publishing.md` describes it.
//!
//! A `job` runs the `worker` in a process of its own, which snapshots, builds and packs. The job then holds the
//! `preflight`, and does the `upload`. `showcase` is the embedded server's listener for works, and `view` what the
//! settings page shows of it all.

mod api;
mod building;
mod job;
mod preflight;
mod showcase;
mod steps;
mod upload;
mod view;
pub mod worker;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::account::AccountScope;
use makelore_kernel::agent::{Offer, OpenProject, Toolbox, Worker};
use makelore_kernel::gate::Feature;
use makelore_kernel::publishing::{Inspector, Publishable};
use makelore_kernel::{Id, Kernel, Module, Result, blocking, fs};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use job::Job;
use showcase::Showcase;
pub use showcase::WorksServer;

/// By path too, since the approval is for a folder's code and not for an entry in a list.
const MIGRATIONS: &[&str] =
    &["CREATE TABLE approved_builds (project_id TEXT PRIMARY KEY, path TEXT NOT NULL)"];

#[derive(Clone)]
pub struct Setup {
    pub kernel: Kernel,
    pub projects: Arc<dyn Publishable>,
    pub inspector: Arc<dyn Inspector>,
    pub embedded: Arc<dyn WorksServer>,
    pub data: PathBuf,
    /// `makelore-cli`, which is also the worker.
    pub command_line: PathBuf,
    pub export_script: PathBuf,
}

impl Setup {
    /// Holds a folder for each job that runs or waits.
    fn scratch(&self) -> PathBuf {
        self.data.join("releases")
    }
}

pub struct Publishing {
    setup: Setup,
    scope: AccountScope,
    /// For the embedded server only.
    showcase: Option<Showcase>,
    /// Each project's latest.
    jobs: Mutex<HashMap<Id, Arc<Job>>>,
    /// Signalled when a job moves on, or an approval is given.
    progress: watch::Sender<()>,
    /// Signalled when the server may have something new to say.
    doubts: watch::Sender<()>,
    closed: CancellationToken,
}

impl Feature for Publishing {
    type Setup = Setup;
    const MODULE: Option<Module> = Some(Module::Code);

    async fn open(setup: &Setup, scope: AccountScope, closed: CancellationToken) -> Result<Self> {
        scope.database.migrate("publish", MIGRATIONS).await?;
        // What a job has left that was killed with its host.
        let scratch = setup.scratch();
        if let Err(error) = blocking(move || fs::remove(&scratch)).await {
            tracing::warn!(%error, "cannot remove an earlier job's folder");
        }
        let showcase = scope.is_local.then(|| Showcase::new(setup));
        if let Some(showcase) = &showcase {
            showcase.resume().await;
        }
        Ok(Self {
            setup: setup.clone(),
            scope,
            showcase,
            jobs: Mutex::default(),
            progress: watch::Sender::new(()),
            doubts: watch::Sender::new(()),
            closed,
        })
    }

    async fn finish(&self) {
        let jobs = std::mem::take(&mut *self.jobs.lock());
        futures::future::join_all(jobs.values().map(|job| job.cancel())).await;
        if let Some(showcase) = &self.showcase {
            showcase.close().await;
        }
    }
}

/// Only to hear of a project that is forgotten. No agent can publish.
impl Toolbox for Publishing {
    fn offer<'a>(self: Arc<Self>, _: &'a Worker) -> BoxFuture<'a, Offer> {
        async { Offer::default() }.boxed()
    }

    fn forget(self: Arc<Self>, project: Id) -> BoxFuture<'static, Result<()>> {
        self.jobs.lock().remove(&project);
        async move {
            self.scope.database.execute("DELETE FROM approved_builds WHERE project_id = ?1", [project]).await
        }
        .boxed()
    }
}

impl Publishing {
    async fn is_build_approved(&self, project: &OpenProject) -> Result<bool> {
        let (sql, row) =
            ("SELECT 1 FROM approved_builds WHERE project_id = ?1 AND path = ?2", approval_of(project));
        self.scope.database.with(move |connection| Ok(connection.prepare_cached(sql)?.exists(row)?)).await
    }

    async fn approve_build(&self, project: Id) -> Result<()> {
        let row = approval_of(&self.setup.projects.open(project).await?);
        self.scope.database.execute("REPLACE INTO approved_builds VALUES (?1, ?2)", row).await?;
        self.progress.send_replace(());
        Ok(())
    }
}

fn approval_of(project: &OpenProject) -> (Id, String) {
    (project.id.clone(), project.root.display().to_string())
}
