//! Tauri's updater, for what only it can do: checking a package's signature, and installing it.

use makelore_app::Host;
use makelore_kernel::desktop::Installer;
use makelore_kernel::{Error, Result};
use tauri::plugin::Plugin;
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

pub struct TauriUpdater(AppHandle);

impl TauriUpdater {
    pub fn new(app: AppHandle) -> Option<Self> {
        (!KEY.trim().is_empty()).then_some(Self(app))
    }

    fn update(&self, feed: &UpdateFeed) -> Result<Update> {
        let app = self.0.clone();
        let before_exit = move || {
            tauri::async_runtime::block_on(app.state::<Host>().shut_down());
            app.cleanup_before_exit();
        };
        let endpoints = vec![UNUSED_ENDPOINT.parse().map_err(Error::internal)?];
        let updater = self.0.updater_builder().on_before_exit(before_exit).endpoints(endpoints);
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
        self.update(feed)?.install(package).map_err(Error::internal)
    }
}
