//! Makelore Code: model accounts, projects, agents and conversations.
//!
//! Pi runs in the agent server (`runtime`) and only talks to the model. What a tool may do, what it
//! does (`tools`) and what the user sees of it (`timeline`) are decided here.

mod api;
mod attachments;
mod changes;
mod conversation;
mod files;
pub mod headless;
mod models;
mod observation;
mod project;
mod runtime;
mod schema;
mod school;
mod search;
mod skills;
mod timeline;
mod tools;
mod watch;
mod workspace;

use std::path::PathBuf;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::account::{AccountObserver, AccountScope};
use makelore_kernel::{Error, ErrorCode, Kernel, Module, Result};
use parking_lot::Mutex;
use tokio::sync::OnceCell;

pub use api::api;
pub use project::registry::Projects;
use runtime::AgentServer;
pub use runtime::RuntimePaths;
pub use school::saving_api;
use tools::Shell;
pub use tools::{KEY_VARIABLE, PermissionMode};
pub use workspace::Workspace;

/// What runs agents, whoever is signed in. It starts nothing until it is used.
pub struct Engine {
    kernel: Kernel,
    server: AgentServer,
    paths: RuntimePaths,
    shell: OnceCell<Shell>,
}

impl Engine {
    pub fn new(kernel: Kernel, paths: RuntimePaths) -> Arc<Self> {
        Arc::new(Self {
            server: AgentServer::new(kernel.clone(), paths.clone()),
            kernel,
            paths,
            shell: OnceCell::new(),
        })
    }

    async fn shell(&self) -> &Shell {
        self.shell.get_or_init(|| Shell::discover(&self.kernel, &self.paths.node)).await
    }
}

/// The module in the app: a [`Workspace`] for whoever is signed in.
pub struct Code {
    engine: Arc<Engine>,
    projects_folder: PathBuf,
    /// With whether the module is open to the user.
    workspace: Mutex<(Result<Arc<Workspace>>, bool)>,
}

impl Code {
    /// New projects go into `projects_folder`, unless the user chooses another.
    pub fn new(engine: Arc<Engine>, projects_folder: PathBuf) -> Self {
        Self { engine, projects_folder, workspace: Mutex::new((Err(Error::signed_out()), true)) }
    }

    pub fn workspace(&self) -> Result<Arc<Workspace>> {
        match &*self.workspace.lock() {
            (workspace, true) => workspace.clone(),
            (_, false) => Err(Error::new(ErrorCode::Forbidden, Module::Code.closed_message())),
        }
    }

    /// For [`saving_api`].
    pub fn workspace_even_if_closed(&self) -> Result<Arc<Workspace>> {
        self.workspace.lock().0.clone()
    }

    /// Ends the runs and streams of the one there is.
    async fn close(&self, is_open: bool) {
        let (workspace, _) =
            std::mem::replace(&mut *self.workspace.lock(), (Err(Error::signed_out()), is_open));
        if let Ok(workspace) = workspace {
            workspace.close().await;
        }
    }
}

impl AccountObserver for Code {
    fn signed_in(&self, scope: AccountScope) -> BoxFuture<'_, ()> {
        async move {
            let is_open = scope.modules.is_open(Module::Code);
            if matches!(&*self.workspace.lock(), (Ok(_), was_open) if *was_open == is_open) {
                return;
            }
            self.close(is_open).await;
            let workspace = Workspace::open(self.engine.clone(), scope, &self.projects_folder).await;
            self.workspace.lock().0 = workspace.map(Arc::new);
        }
        .boxed()
    }

    fn signed_out(&self) -> BoxFuture<'_, ()> {
        self.close(true).boxed()
    }
}

/// What was typed in the field called `label`, trimmed.
fn required_text(typed: &str, label: &str, most_chars: usize) -> Result<String> {
    // Chinese text is set apart from Latin letters.
    let label = if label.ends_with(|letter: char| letter.is_ascii()) { &format!("{label} ") } else { label };
    match typed.trim() {
        "" => Err(Error::invalid(format!("{label}不能为空。请填写后重试。"))),
        text if text.chars().count() > most_chars => {
            Err(Error::invalid(format!("{label}最多 {most_chars} 个字符。请缩短后重试。")))
        }
        text => Ok(text.to_owned()),
    }
}

/// At most `most_chars` characters of `text`, and an ellipsis if there were more.
fn shortened(text: &str, most_chars: usize) -> String {
    text.char_indices()
        .nth(most_chars)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
