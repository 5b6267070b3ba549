//! 预览: the project on loopback, as its files are or through its dev script.

mod data;
mod files;
mod pages;
mod reload;
mod script;

use std::sync::Arc;

use makelore_kernel::lease::Lease;
use makelore_kernel::plugins::PreviewData;
use makelore_kernel::{Error, ErrorCode, Id, Result, blocking};
use parking_lot::Mutex;
use serde::Serialize;
use ts_rs::TS;
use url::Url;

use crate::address::origin_of;
use crate::browser::DevBrowser;
use crate::state::ScriptState;
use data::DataProxy;
pub use data::ROUTE as DATA_ROUTE;
use files::FileServer;
pub use script::Script;

/// An agent's call starts no dev script on the side, since that is a command.
#[derive(Clone, Copy, PartialEq)]
pub enum Asker {
    User,
    Agent,
}

pub struct Preview {
    data: Arc<DataProxy>,
    files: Mutex<Option<Arc<FileServer>>>,
    /// Dropping it ends the dev script.
    script: Mutex<Option<Lease>>,
}

impl Preview {
    pub fn new(service: Arc<dyn PreviewData>, project: Id) -> Self {
        let data = Arc::new(DataProxy { service, project, other_origin: Mutex::default() });
        Self { data, files: Mutex::default(), script: Mutex::default() }
    }
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PreviewPlan {
    script: Option<String>,
    needs_install: bool,
    approved: bool,
}

/// What opening a page takes.
pub enum Route {
    /// Its path in the project.
    File(String),
    /// With the page below the address that it prints. Empty for the home page.
    Script(Script, String),
}

/// Requests that are not the page's own: our live reload, and the icon that Chromium asks for.
pub fn is_plumbing(url: &str) -> bool {
    url.contains(reload::ROUTE) || url.ends_with("/favicon.ico")
}

impl DevBrowser {
    async fn dev_script(&self) -> serde_json::Result<Option<Script>> {
        let root = self.project.root.clone();
        blocking(move || Script::of(&root)).await
    }

    pub async fn preview_plan(&self) -> PreviewPlan {
        let script = self.dev_script().await.unwrap_or_default();
        PreviewPlan {
            needs_install: script.as_ref().is_some_and(|script| script.needs_install),
            approved: script.as_ref().is_none_or(|script| self.is_approved(script)),
            script: script.map(|script| script.text),
        }
    }

    fn approval_of(&self, script: &Script) -> Option<(String, String)> {
        Some((self.project.root.display().to_string(), script.text.clone()))
    }

    pub fn is_approved(&self, script: &Script) -> bool {
        self.saved.lock().approved_script == self.approval_of(script)
    }

    /// `page` is `None` for the home page.
    pub async fn route(&self, page: Option<String>, may_use_script: bool) -> Result<Route> {
        let script = if may_use_script { self.dev_script().await } else { Ok(None) };
        let script = script.unwrap_or_else(|cause| {
            let advice = "读不出开发脚本，先按静态文件预览。请改正它，或者告诉智能体。";
            let notice = format!("package.json 第 {} 行的格式不对，{advice}", cause.line());
            self.edit(|state| state.notify(&notice));
            None
        });
        let root = self.project.root.clone();
        blocking(move || match (page.map(|link| pages::find(&root, &link)).transpose()?, script) {
            (None, Some(script)) => Ok(Route::Script(script, String::new())),
            // A bundler's page is only its source.
            (Some(page), Some(script)) if page == "index.html" => Ok(Route::Script(script, String::new())),
            (Some(page), Some(script)) if script.builds(&root.join(&page)) => Ok(Route::Script(script, page)),
            (Some(page), _) => Ok(Route::File(page)),
            (None, None) => pages::home(&root).map(Route::File),
        })
        .await
    }

    /// Serves it if need be. A dev script counts as approved from here on.
    pub async fn serve(self: &Arc<Self>, route: Route) -> Result<Url> {
        match route {
            Route::File(page) => self.file_server().await?.url_of(&page),
            Route::Script(script, page) => {
                self.approve_and_start(script).await;
                self.script_address(&page).await
            }
        }
    }

    /// One that runs is started anew only if it has changed, or has gained a dependency.
    pub async fn approve_and_start(self: &Arc<Self>, script: Script) {
        if self.is_script_running() && (script.needs_install || !self.is_approved(&script)) {
            self.stop_script();
        }
        self.saved.lock().approved_script = self.approval_of(&script);
        self.start_script(script);
        self.save().await;
    }

    async fn file_server(&self) -> Result<Arc<FileServer>> {
        let server = self.start_file_server()?;
        self.save().await;
        Ok(server)
    }

    /// Unless it runs.
    fn start_file_server(&self) -> Result<Arc<FileServer>> {
        let mut files = self.preview.files.lock();
        let mut saved = self.saved.lock();
        let server = match &*files {
            Some(server) => server,
            None => files.insert(FileServer::start(
                &self.kernel.leases,
                self.project.root.clone(),
                saved.preview_port,
                self.preview.data.clone(),
            )?),
        };
        if let Some(earlier) = saved.preview_port.replace(server.port) {
            saved.trail.move_origin(&files::origin(earlier), &files::origin(server.port));
        }
        Ok(server.clone())
    }

    /// A dev script knows nothing of the data service, so its page's requests for that go to our listener.
    pub fn data_address(&self, requested: &str) -> Option<String> {
        let origin =
            origin_of(requested).filter(|_| self.is_script_address(requested) && self.is_script_running())?;
        let rest = requested.strip_prefix(&origin).filter(|rest| rest.starts_with(DATA_ROUTE))?;
        *self.preview.data.other_origin.lock() = Some(origin);
        Some(files::origin(self.start_file_server().ok()?.port) + rest)
    }

    pub fn is_script_running(&self) -> bool {
        matches!(self.state.borrow().preview, ScriptState::Running { .. })
    }

    /// Whether the dev script serves at that address, or last did.
    fn is_script_address(&self, url: &str) -> bool {
        origin_of(url).is_some_and(|origin| self.saved.lock().script_origin == Some(origin))
    }

    /// The same for the project's files as they are.
    fn is_files_address(&self, url: &str) -> bool {
        self.saved.lock().preview_port.is_some_and(|port| origin_of(url) == Some(files::origin(port)))
    }

    /// Whether this project's preview answers there now. Its old port may be anyone's.
    pub fn is_live_preview(&self, url: &str) -> bool {
        if self.is_script_address(url) {
            self.is_script_running()
        } else {
            self.is_files_address(url) && self.preview.files.lock().is_some()
        }
    }

    /// For an address that an agent names. Our files are served there again; a dev script's port is now someone else's.
    pub async fn reclaim_or_disown(&self, url: &str) -> Result<()> {
        if self.is_script_address(url) && !self.is_script_running() {
            self.saved.lock().script_origin = None;
        }
        if self.is_files_address(url) && !self.is_live_preview(url) {
            self.file_server().await?;
        }
        Ok(())
    }

    /// For an address in the history whose server has ended with the browser.
    pub async fn revive_preview(self: &Arc<Self>, url: &str, asker: Asker) -> Result<()> {
        if !self.is_script_address(url) {
            return if self.is_files_address(url) { self.file_server().await.map(drop) } else { Ok(()) };
        }
        if matches!(self.state.borrow().preview, ScriptState::Off | ScriptState::Failed { .. }) {
            if asker == Asker::Agent {
                return Err(Error::new(
                    ErrorCode::Conflict,
                    "项目的开发服务器没有在运行。请先用 open 启动它。",
                ));
            }
            match self.dev_script().await.unwrap_or_default().filter(|script| self.is_approved(script)) {
                Some(script) => self.start_script(script),
                // The page will say that nothing answers, and offer 预览.
                None => return Ok(()),
            }
        }
        self.script_address("").await.map(drop)
    }

    /// Whether the page at `url` is about to reload itself, because a file of it has changed.
    pub async fn is_reload_due(&self, url: &str) -> bool {
        let server = self.preview.files.lock().clone();
        match server.filter(|server| origin_of(url) == Some(files::origin(server.port))) {
            Some(server) => server.changes.is_page_stale().await,
            None => false,
        }
    }

    fn stop_script(&self) {
        let mut script = self.preview.script.lock();
        *script = None;
        self.preview.data.other_origin.lock().take();
        self.edit(|state| state.preview = ScriptState::Off);
    }

    /// At the user's wish. A page of the script's can go no further.
    pub fn cancel_script(&self) {
        self.stop_script();
        let url = self.state.borrow().url.clone();
        if self.is_script_address(&url) {
            let stopped =
                Error::new(ErrorCode::Unreachable, "项目的开发服务器没有在运行。重新加载就会再次启动它。");
            self.edit(|state| state.load_error = Some(stopped));
        }
    }

    pub fn stop_previews(&self) {
        self.preview.files.lock().take();
        self.stop_script();
    }
}
