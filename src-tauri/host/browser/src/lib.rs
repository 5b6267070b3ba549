//! The dev browser: one live page for each project, which its user and its agents both see and drive.
//!
//! The window's own WebKit has no DevTools protocol, so the page runs in the installed Chromium
//! (`chromium`), and the panel shows its frames. `preview` serves the project to it.

mod address;
mod api;
mod browser;
mod chromium;
mod console;
mod navigation;
mod network;
mod page;
mod preflight;
mod preview;
mod state;
mod store;
mod tool;
mod trail;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::account::{AccountScope, BROWSER_FOLDER};
use makelore_kernel::agent::{Offer, OpenProject, OpenProjects, Toolbox, Worker};
use makelore_kernel::gate::Feature;
use makelore_kernel::plugins::PreviewData;
use makelore_kernel::{Id, Kernel, Module, Result};
use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use browser::DevBrowser;
pub use preflight::Preflight;
use store::Store;

/// An agent gets the tool with this skill, which teaches its use.
const SKILL: &str = "agent-browser";

#[derive(Clone)]
pub struct Setup {
    pub kernel: Kernel,
    pub projects: Arc<dyn OpenProjects>,
    pub data: Arc<dyn PreviewData>,
}

/// One user's browsers. Each costs next to nothing until someone holds it.
pub struct Browsers {
    setup: Setup,
    store: Store,
    profiles: PathBuf,
    by_project: Mutex<HashMap<Id, Arc<DevBrowser>>>,
    closed: CancellationToken,
}

impl Feature for Browsers {
    type Setup = Setup;
    const MODULE: Option<Module> = Some(Module::Code);

    async fn open(setup: &Setup, scope: AccountScope, closed: CancellationToken) -> Result<Self> {
        let (store, profiles) = (Store::open(scope.database).await?, scope.folder.join(BROWSER_FOLDER));
        Ok(Self { setup: setup.clone(), store, profiles, by_project: Mutex::default(), closed })
    }

    /// Chromium writes its cookies and storage as it closes.
    async fn finish(&self) {
        let all = std::mem::take(&mut *self.by_project.lock().await);
        futures::future::join_all(all.values().map(|browser| browser.release())).await;
    }
}

impl Browsers {
    async fn of(&self, project: &Id) -> Result<Arc<DevBrowser>> {
        self.of_open(self.setup.projects.open(project.clone()).await?).await
    }

    async fn of_open(&self, project: OpenProject) -> Result<Arc<DevBrowser>> {
        let mut all = self.by_project.lock().await;
        match all.get(&project.id) {
            Some(browser) if !browser.project.closed.is_cancelled() => return Ok(browser.clone()),
            // The project has moved. Its profile has room for one Chromium.
            Some(earlier) => earlier.release().await,
            None => {}
        }
        let (id, profile) = (project.id.clone(), self.profiles.join(project.id.as_str()));
        let browser = DevBrowser::new(&self.setup, self.store.clone(), project, profile).await?;
        all.insert(id, browser.clone());
        Ok(browser)
    }
}

impl Toolbox for Browsers {
    fn offer<'a>(self: Arc<Self>, worker: &'a Worker) -> BoxFuture<'a, Offer> {
        async move {
            let mut offer = Offer::default();
            if worker.skill_ids.iter().any(|id| id == SKILL) {
                match self.of_open(worker.project.clone()).await {
                    Ok(browser) => offer.tools.push(Arc::new(tool::BrowserTool::new(browser))),
                    Err(error) => offer.problems.push(error),
                }
            }
            offer
        }
        .boxed()
    }

    fn forget(self: Arc<Self>, project: Id) -> BoxFuture<'static, Result<()>> {
        async move {
            let browser = self.by_project.lock().await.remove(&project);
            if let Some(browser) = browser {
                browser.release().await;
            }
            chromium::remove_profile(self.profiles.join(project.as_str())).await?;
            self.store.forget(project).await
        }
        .boxed()
    }
}
