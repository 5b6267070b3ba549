use std::path::PathBuf;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::desktop::{Desktop, Installer};
use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath, MessageDialogButtons};
use tauri_plugin_notification::NotificationExt;
use tokio::sync::oneshot;

pub struct System {
    app: AppHandle,
    awake: std::sync::mpsc::Sender<bool>,
}

impl System {
    pub fn new(app: AppHandle) -> Self {
        Self { app, awake: crate::awake::start() }
    }

    fn pick(
        &self,
        show: impl FnOnce(FileDialogBuilder<Wry>, oneshot::Sender<Option<FilePath>>),
    ) -> BoxFuture<'static, Option<PathBuf>> {
        let mut dialog = self.app.dialog().file();
        if let Some(window) = self.app.get_webview_window("main") {
            dialog = dialog.set_parent(&window);
        }
        let (sender, picked) = oneshot::channel();
        show(dialog, sender);
        async { picked.await.ok()??.into_path().ok() }.boxed()
    }
}

impl Desktop for System {
    fn settle_in(&self) {
        let app = self.app.clone();
        tauri::async_runtime::spawn_blocking(move || {
            // Some desktops have no tray. Starting Makelore again shows a hidden window there.
            if let Err(cause) = crate::tray::add(&app) {
                tracing::warn!(%cause, "no tray icon");
            }
            crate::links::register(&app);
        });
    }

    fn pick_folder(&self) -> BoxFuture<'static, Option<PathBuf>> {
        self.pick(|dialog, sender| dialog.set_title("选择文件夹").pick_folder(|path| drop(sender.send(path))))
    }

    fn pick_zip(&self, title: &str) -> BoxFuture<'static, Option<PathBuf>> {
        self.pick(|dialog, sender| {
            dialog
                .set_title(title)
                .add_filter("ZIP 文件", &["zip"])
                .pick_file(|path| drop(sender.send(path)));
        })
    }

    fn pick_save_path(&self, suggested_name: &str) -> BoxFuture<'static, Option<PathBuf>> {
        let folder =
            self.app.path().download_dir().or_else(|_| self.app.path().home_dir()).unwrap_or_default();
        self.pick(|dialog, sender| {
            // Without a filter, Windows lets a renamed file lose its extension.
            let dialog = match suggested_name.rsplit_once('.') {
                Some((_, extension)) => {
                    dialog.add_filter(format!("{} 文件", extension.to_uppercase()), &[extension])
                }
                None => dialog,
            };
            dialog
                .set_title("另存为")
                .set_directory(folder)
                .set_file_name(suggested_name)
                .save_file(|path| drop(sender.send(path)));
        })
    }

    #[cfg(target_os = "linux")]
    fn clipboard_image(&self) -> BoxFuture<'static, Option<Vec<u8>>> {
        let (sender, image) = oneshot::channel();
        // If this fails, the sender is dropped and there is no image.
        let _ = self.app.run_on_main_thread(|| {
            gtk::Clipboard::get(&gtk::gdk::SELECTION_CLIPBOARD).request_image(|_, pixels| {
                let _ = sender.send(pixels.and_then(|pixels| pixels.save_to_bufferv("png", &[]).ok()));
            });
        });
        async { image.await.ok()? }.boxed()
    }

    /// These web views put a pasted image in the paste event.
    #[cfg(not(target_os = "linux"))]
    fn clipboard_image(&self) -> BoxFuture<'static, Option<Vec<u8>>> {
        std::future::ready(None).boxed()
    }

    fn confirm(&self, question: &str, yes: &str) -> BoxFuture<'static, bool> {
        let (sender, answer) = oneshot::channel();
        let buttons = MessageDialogButtons::OkCancelCustom(yes.into(), "取消".into());
        self.app.dialog().message(question).title("Makelore").buttons(buttons).show(|agreed| {
            let _ = sender.send(agreed);
        });
        answer.map(|agreed| agreed.unwrap_or(false)).boxed()
    }

    fn keep_awake(&self, awake: bool) {
        // The thread lives as long as this does.
        let _ = self.awake.send(awake);
    }

    fn show(&self) {
        crate::window::show(&self.app);
    }

    fn hide(&self) {
        if let Some(Err(cause)) = self.app.get_webview_window("main").map(|window| window.hide()) {
            tracing::warn!(%cause, "cannot hide the window");
        }
    }

    fn quit(&self) {
        self.app.exit(0);
    }

    fn restart(&self) {
        self.app.request_restart();
    }

    fn installer(&self) -> Option<Arc<dyn Installer>> {
        Some(Arc::new(crate::installer::TauriUpdater::new(self.app.clone())?))
    }

    fn notify(&self, title: &str, body: &str) {
        // Linux desktops read the body as markup.
        let body =
            if cfg!(target_os = "linux") { &body.replace('&', "&amp;").replace('<', "&lt;") } else { body };
        if let Err(cause) = self.app.notification().builder().title(title).body(body).show() {
            tracing::warn!(%cause, "cannot show a notification");
        }
    }
}
