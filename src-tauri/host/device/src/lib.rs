//! This computer, whoever is signed in: its proxy, how starts went, what runs, what is stored, and
//! backups.

pub mod backup;
mod diagnostics;
mod network;
mod performance;
mod registry;
pub mod startup;
mod storage;

use std::path::PathBuf;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::account::{AccountObserver, AccountScope, ProjectList};
use makelore_kernel::bridge::Api;
use makelore_kernel::vault::Vault;
use makelore_kernel::{Kernel, Result};
use parking_lot::Mutex;

pub use diagnostics::system_name;
use performance::Stalls;
use startup::Startup;

/// In the data folder: the embedded server's data, the log, and what can be made again.
pub const SERVER_FOLDER: &str = "works-square";
pub const LOGS_FOLDER: &str = "logs";
pub const CACHE_FOLDER: &str = "cache";

/// The embedded server, as backups need to know it.
pub trait LocalData: Send + Sync {
    /// Whether it has an administrator.
    fn has_owner(&self) -> BoxFuture<'_, Result<bool>>;

    /// Its files that hold secrets in plain text.
    fn secret_files(&self) -> &'static [&'static str];
}

pub struct Setup {
    pub kernel: Kernel,
    pub data: PathBuf,
    /// Where new projects go.
    pub projects_root: PathBuf,
    pub projects: Arc<dyn ProjectList>,
    pub local: Arc<dyn LocalData>,
    pub vault: Vault,
    pub startup: Startup,
}

pub struct Device {
    setup: Setup,
    user: Mutex<Option<AccountScope>>,
    stalls: Mutex<Stalls>,
    /// Held during a backup or a restore.
    archiving: tokio::sync::Mutex<()>,
}

impl Device {
    pub fn new(setup: Setup) -> Self {
        Self { setup, user: Mutex::default(), stalls: Mutex::default(), archiving: ().into() }
    }

    pub fn api() -> Api<Self> {
        Api::default()
            .command("app.rendering", Self::rendering)
            .command("app.setSafeMode", Self::set_safe_mode)
            .stream("app.performance", Self::watch_performance)
            .command("app.reportStall", Self::report_stall)
            .download("app.diagnostics", Self::diagnostics)
            .command("network.proxy", Self::proxy)
            .command("network.registry", Self::registry)
            .command("network.setRegistry", Self::set_registry)
            .command("network.setProxy", Self::set_proxy)
            .command("network.test", Self::test_network)
            .command("storage.usage", Self::usage)
            .command("storage.clearCache", Self::clear_cache)
            .command("storage.reveal", Self::reveal)
            .stream("backup.create", Self::create_backup)
            .command("backup.inspect", Self::inspect_backup)
            .stream("backup.restore", Self::restore_backup)
    }

    /// Call once the first frame has been painted.
    pub async fn ready(self: &Arc<Self>) {
        let device = self.clone();
        makelore_kernel::blocking(move || device.setup.startup.succeeded()).await;
        self.apply_saved_proxy().await;
        let _ = self.clone().registry(()).await;
    }
}

impl AccountObserver for Device {
    fn signed_in(&self, scope: AccountScope) -> BoxFuture<'_, ()> {
        *self.user.lock() = Some(scope);
        std::future::ready(()).boxed()
    }

    fn signed_out(&self) -> BoxFuture<'_, ()> {
        *self.user.lock() = None;
        std::future::ready(()).boxed()
    }
}
