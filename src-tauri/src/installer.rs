//! Tauri's updater, which checks a package's signature and installs it.

use std::io;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use makelore_app::Host;
use makelore_kernel::desktop::Installer;
use makelore_kernel::{Error, Result};
use tauri::plugin::Plugin;
use tauri::utils::config::BundleType;
use tauri::utils::platform::bundle_type;
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_updater::{Update, UpdaterExt};
use works_wire::updates::UpdateFeed;

/// Compiled in, so that no server and no file can choose what is trusted.
const KEY: &str = match option_env!("MAKELORE_UPDATE_KEY") {
    Some(key) => key,
    None => "",
};
/// The updater insists on an endpoint. It never calls this one, since the host reads the feed.
const UNUSED_ENDPOINT: &str = "https://makelore.invalid/";

pub fn plugin() -> impl Plugin<Wry> {
    tauri_plugin_updater::Builder::new().pubkey(KEY.trim()).build()
}

pub struct TauriUpdater {
    app: AppHandle,
    /// On Windows the host stops before the installer starts, which a virus scanner may then prevent.
    has_stopped: Arc<AtomicBool>,
}

impl TauriUpdater {
    pub fn new(app: AppHandle) -> Option<Self> {
        (!KEY.trim().is_empty()).then(|| Self { app, has_stopped: Arc::default() })
    }

    fn update(&self, feed: &UpdateFeed) -> Result<Update> {
        let (app, has_stopped) = (self.app.clone(), self.has_stopped.clone());
        let before_exit = move || {
            has_stopped.store(true, Ordering::Relaxed);
            tauri::async_runtime::block_on(app.state::<Host>().shut_down());
            app.cleanup_before_exit();
        };
        let endpoints = vec![UNUSED_ENDPOINT.parse().map_err(Error::internal)?];
        let updater = self.app.updater_builder().on_before_exit(before_exit).endpoints(endpoints);
        // A restored update always requires that its version was signed, and is higher than ours.
        let update = updater.and_then(|updater| updater.build()?.restore_update(serde_json::json!(feed)));
        update.map_err(Error::internal)?.ok_or_else(|| Error::internal("not a newer version"))
    }
}

impl Installer for TauriUpdater {
    fn verify(&self, feed: &UpdateFeed, package: &[u8]) -> Result<()> {
        self.update(feed)?.verify(package).map_err(Error::internal)
    }

    fn install(&self, feed: &UpdateFeed, package: &[u8]) -> Result<()> {
        if bundle_type() == Some(BundleType::Deb) {
            return self
                .verify(feed, package)
                .and_then(|()| install_with_apt(package).map_err(Error::internal));
        }
        let outcome = self.update(feed)?.install(package).map_err(Error::internal);
        if self.has_stopped.load(Ordering::Relaxed) {
            self.app.request_restart();
        }
        outcome
    }
}

/// Tauri's own way fetches no new dependency, and after a refusal asks again in English, and then on a terminal.
fn install_with_apt(package: &[u8]) -> io::Result<()> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("makelore.deb");
    std::fs::write(&file, package)?;
    let ended = Command::new("pkexec")
        .args(["--disable-internal-agent", "apt-get", "install", "--yes", "--no-remove"])
        .arg(file)
        .output()?;
    let complaint =
        || io::Error::other(format!("{}: {}", ended.status, String::from_utf8_lossy(&ended.stderr)));
    ended.status.success().then_some(()).ok_or_else(complaint)
}
