//! The host, assembled: builds each feature, connects them, and mounts them on one bridge. The
//! Tauri shell and `makelore-cli` are two ways to reach it.

mod basics;
mod drops;
mod embedded;
mod paths;

use std::sync::Arc;

use makelore_account::Account;
use makelore_code::{Code, Engine};
use makelore_kernel::bridge::{Bindings, Bridge};
use makelore_kernel::desktop::Desktop;
use makelore_kernel::fs::{self, FileLock};
use makelore_kernel::http::Http;
use makelore_kernel::lease::Leases;
use makelore_kernel::process::Processes;
use makelore_kernel::vault::Vault;
use makelore_kernel::{Error, ErrorCode, Kernel, Result};
use tokio::runtime::Handle;

use basics::Basics;
pub use drops::{DropPhase, Drops};
use embedded::EmbeddedServer;
pub use paths::Paths;

pub struct Host {
    pub bridge: Arc<Bridge>,
    pub drops: Arc<Drops>,
    account: Arc<Account>,
    leases: Leases,
    _data_folder: FileLock,
}

impl Host {
    /// Quick, since the first frame waits for it: the server, the keyring and Node start on first use.
    pub fn start(paths: &Paths, runtime: Handle, desktop: Option<Arc<dyn Desktop>>) -> Result<Self> {
        fs::create_private_folder(&paths.data)?;
        let in_use = "Makelore 已经在运行了。请切换到已经打开的窗口，或先退出它。";
        let lock =
            FileLock::try_take(&paths.data.join("lock"))?.ok_or(Error::new(ErrorCode::Conflict, in_use))?;
        makelore_kernel::log::start(&paths.data.join("logs"))?;
        tracing::info!(version = env!("CARGO_PKG_VERSION"), "starting");

        let kernel = Kernel { desktop: desktop.clone(), ..kernel(paths, runtime) };
        let Kernel { leases, http, .. } = kernel.clone();
        let vault = Vault::new(paths.data.join("vault.key"));
        let code =
            Arc::new(Code::new(Engine::new(kernel, paths.runtime()), vault.clone(), paths.projects.clone()));
        let server = Arc::new(EmbeddedServer::new(paths.data.join("works-square"), leases.clone()));
        let account = Arc::new(Account::new(server, http, paths.data.join("accounts"), vec![code.clone()]));
        let basics = Arc::new(Basics { leases: leases.clone(), vault, desktop });

        let drops = Arc::new(Drops::default());

        let bridge = Bridge::new(leases.clone())
            .mount(Basics::api(), always(&basics))
            .mount(Drops::api(), always(&drops))
            .mount(Account::api(), always(&account))
            .mount(makelore_code::api(), move || code.workspace());
        Ok(Self { bridge: Arc::new(bridge), drops, account, leases, _data_folder: lock })
    }

    /// Stops every run, stores what it has said, and ends every task and process.
    pub async fn shut_down(&self) {
        self.account.sign_out().await;
        self.leases.shut_down().await;
    }
}

/// The gate of an API that needs no login.
fn always<S>(state: &Arc<S>) -> impl Fn() -> Result<Arc<S>> + Clone + use<S> {
    let state = state.clone();
    move || Ok(state.clone())
}

pub fn kernel(paths: &Paths, runtime: Handle) -> Kernel {
    Kernel {
        leases: Leases::new(runtime),
        processes: Processes::new(paths.command_line()),
        http: Http::default(),
        desktop: None,
    }
}

/// The content of `ui/src/host/bindings.ts`.
pub fn bindings() -> String {
    Bindings::default()
        .with(&Basics::api())
        .with(&Drops::api())
        .with(&Account::api())
        .with(&makelore_code::api())
        .render()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_interface_has_the_current_bindings() {
        let committed = include_str!("../../../../ui/src/host/bindings.ts").replace("\r\n", "\n");
        assert!(committed == super::bindings(), "run `cargo xtask bindings`");
    }
}
