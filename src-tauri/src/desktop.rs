use std::path::PathBuf;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::desktop::Desktop;
use tauri::{AppHandle, Manager};
use tauri_plugin_dialog::DialogExt;
use tokio::sync::oneshot;

pub struct Dialogs(pub AppHandle);

impl Desktop for Dialogs {
    fn pick_folder(&self) -> BoxFuture<'static, Option<PathBuf>> {
        let mut dialog = self.0.dialog().file().set_title("选择文件夹");
        if let Some(window) = self.0.get_webview_window("main") {
            dialog = dialog.set_parent(&window);
        }
        let (sender, picked) = oneshot::channel();
        dialog.pick_folder(move |folder| drop(sender.send(folder)));
        async { picked.await.ok()??.into_path().ok() }.boxed()
    }
}
