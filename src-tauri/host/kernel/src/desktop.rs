//! The desktop around the app.

use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Arc;

use futures::future::BoxFuture;
use url::Url;
use works_wire::updates::UpdateFeed;

use crate::{Error, ErrorCode, Result};

/// Lists the variables that the shell has set for its window's sake, so that commands do not inherit them.
pub const WINDOW_VARIABLES: &str = "MAKELORE_WINDOW_VARIABLES";

pub fn window_variables() -> Vec<String> {
    let listed = std::env::var(WINDOW_VARIABLES).unwrap_or_default();
    listed.split_whitespace().chain([WINDOW_VARIABLES]).map(str::to_owned).collect()
}

/// What only a real window can do. The Tauri shell supplies it; in a browser there is none.
pub trait Desktop: Send + Sync {
    /// Adds the tray icon and registers our links, which the first frame must not wait for.
    fn settle_in(&self);

    /// `None` when the user cancels.
    fn pick_folder(&self) -> BoxFuture<'static, Option<PathBuf>>;

    /// `None` when the user cancels. The system has asked about replacing an existing file.
    fn pick_save_path(&self, suggested_name: &str) -> BoxFuture<'static, Option<PathBuf>>;

    /// `None` when the user cancels.
    fn pick_zip(&self, title: &str) -> BoxFuture<'static, Option<PathBuf>>;

    /// As a PNG, where the web view keeps it from the page.
    fn clipboard_image(&self) -> BoxFuture<'static, Option<Vec<u8>>>;

    fn notify(&self, title: &str, body: &str);

    /// A dialog of the system's own, for when the page does not answer.
    fn confirm(&self, question: &str, yes: &str) -> BoxFuture<'static, bool>;

    fn keep_awake(&self, awake: bool);

    fn show(&self);

    /// Leaves only the tray icon.
    fn hide(&self);

    fn quit(&self);

    fn restart(&self);

    /// `None` in a build that has no update key.
    fn installer(&self) -> Option<Arc<dyn Installer>>;
}

/// Tauri's updater, with the public key that was compiled in. Both calls block.
pub trait Installer: Send + Sync {
    /// Fails unless that key signed this package as this version.
    fn verify(&self, feed: &UpdateFeed, package: &[u8]) -> Result<()>;

    /// Verifies it again, and replaces the app. On Windows the process ends instead of returning.
    fn install(&self, feed: &UpdateFeed, package: &[u8]) -> Result<()>;
}

impl crate::Kernel {
    pub fn desktop(&self) -> Result<&dyn Desktop> {
        let no_window =
            || Error::new(ErrorCode::Unavailable, "在浏览器里不能这样做。请改用 Makelore 的窗口。");
        self.desktop.as_deref().ok_or_else(no_window)
    }
}

/// The caller vouches for the scheme. Blocks.
pub fn open_in_browser(url: &Url) -> Result<()> {
    opener::open_browser(url.as_str()).map_err(|cause| {
        Error::new(ErrorCode::Unavailable, "没能打开浏览器。请复制地址，自己粘贴到浏览器里。")
            .caused_by(&cause)
    })
}

/// Starts one of the system's own programs, which is the user's from then on. False if it is not installed. Blocks.
#[expect(clippy::disallowed_methods, reason = "it must outlive us, and the thread only reaps it")]
pub fn launch(command: &[&str]) -> bool {
    let Some((program, arguments)) = command.split_first() else { return false };
    let mut command = std::process::Command::new(program);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(
        &mut command,
        windows::Win32::System::Threading::CREATE_NO_WINDOW.0,
    );
    window_variables().iter().for_each(|name| _ = command.env_remove(name));
    command.spawn().map(|mut child| std::thread::spawn(move || child.wait())).is_ok()
}

/// Shows a file in the file manager. Blocks.
pub fn reveal(path: &Path) -> Result<()> {
    in_file_manager(path, opener::reveal(path))
}

/// Only for a folder of our own: the system may run what it is asked to open. Blocks.
pub fn open_folder(path: &Path) -> Result<()> {
    in_file_manager(path, opener::open(path))
}

fn in_file_manager(path: &Path, outcome: Result<(), opener::OpenError>) -> Result<()> {
    outcome.map_err(|cause| {
        let message = format!("没能打开文件管理器。请自己前往“{}”。", path.display());
        Error::new(ErrorCode::Unavailable, message).caused_by(&cause)
    })
}
