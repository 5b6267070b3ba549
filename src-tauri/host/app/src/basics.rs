//! The commands that belong to no module, and need no login.

use std::path::PathBuf;
use std::sync::Arc;

use makelore_kernel::bridge::Api;
use makelore_kernel::desktop;
use makelore_kernel::lease::Presence;
use makelore_kernel::vault::{KeyStorage, Vault};
use makelore_kernel::{Error, Kernel, Result, blocking, fs};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::Url;

#[derive(Serialize, TS)]
struct AppInfo {
    version: &'static str,
    /// False in a browser, where paths are typed instead of picked.
    dialogs: bool,
    system: String,
    packaged: bool,
}

#[derive(Deserialize, TS)]
struct Link {
    url: String,
}

#[derive(Deserialize, TS)]
struct FileName {
    name: String,
}

pub struct Basics {
    pub kernel: Kernel,
    pub vault: Vault,
    pub packaged: bool,
    pub licenses: PathBuf,
}

impl Basics {
    pub fn api() -> Api<Self> {
        Api::default()
            .command("app.info", Self::info)
            .command("app.setPresence", Self::set_presence)
            .command("app.openUrl", Self::open_url)
            .command("app.openLicenses", Self::open_licenses)
            .command("app.pickFolder", Self::pick_folder)
            .command("app.pickSavePath", Self::pick_save_path)
            .command("app.pickBackup", Self::pick_backup)
            .command("app.pickZip", Self::pick_zip)
            .upload("app.saveFile", Self::save_file)
            .download("app.clipboardImage", Self::clipboard_image)
            .command("app.vault", Self::key_storage)
            .command("app.useKeyFile", Self::use_key_file)
    }

    async fn info(self: Arc<Self>, (): ()) -> Result<AppInfo> {
        Ok(AppInfo {
            version: env!("CARGO_PKG_VERSION"),
            dialogs: self.kernel.desktop.is_some(),
            system: blocking(makelore_device::system_name).await,
            packaged: self.packaged,
        })
    }

    async fn set_presence(self: Arc<Self>, presence: Presence) -> Result<()> {
        self.kernel.leases.set_presence(presence);
        Ok(())
    }

    /// Links come from models, and any other scheme could start a program.
    async fn open_url(self: Arc<Self>, link: Link) -> Result<()> {
        let url = Url::parse(&link.url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url = url.ok_or_else(|| Error::invalid("只能打开以 http 或 https 开头的网址。"))?;
        blocking(move || desktop::open_in_browser(&url)).await
    }

    async fn open_licenses(self: Arc<Self>, (): ()) -> Result<()> {
        blocking(move || desktop::open_folder(&self.licenses)).await
    }

    async fn pick_save_path(self: Arc<Self>, file: FileName) -> Result<Option<PathBuf>> {
        Ok(self.kernel.desktop()?.pick_save_path(&fs::portable_name(&file.name)).await)
    }

    async fn pick_backup(self: Arc<Self>, (): ()) -> Result<Option<PathBuf>> {
        Ok(self.kernel.desktop()?.pick_zip("选择备份文件").await)
    }

    async fn pick_zip(self: Arc<Self>, (): ()) -> Result<Option<PathBuf>> {
        Ok(self.kernel.desktop()?.pick_zip("选择要导入的 ZIP").await)
    }

    async fn pick_folder(self: Arc<Self>, (): ()) -> Result<Option<String>> {
        Ok(self.kernel.desktop()?.pick_folder().await.map(|folder| folder.display().to_string()))
    }

    /// False when the user cancels.
    async fn save_file(self: Arc<Self>, file: FileName, bytes: Vec<u8>) -> Result<bool> {
        let Some(path) = self.pick_save_path(file).await? else {
            return Ok(false);
        };
        blocking(move || fs::write(&path, &bytes)).await.map(|()| true)
    }

    /// Empty when there is none.
    async fn clipboard_image(self: Arc<Self>, (): ()) -> Result<Vec<u8>> {
        let Some(desktop) = &self.kernel.desktop else { return Ok(Vec::new()) };
        Ok(desktop.clipboard_image().await.unwrap_or_default())
    }

    async fn key_storage(self: Arc<Self>, (): ()) -> Result<KeyStorage> {
        self.vault.storage().await
    }

    async fn use_key_file(self: Arc<Self>, (): ()) -> Result<KeyStorage> {
        self.vault.use_key_file().await
    }
}
