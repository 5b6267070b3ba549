//! The desktop shell: opens the window, reaches the system's dialogs, and forwards the bridge.
//! Everything else is in the host, which knows nothing of Tauri.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod bridge;
mod desktop;
mod window;

use std::process::ExitCode;
use std::sync::Arc;

use makelore_app::{Host, Paths};
use makelore_kernel::bridge::Subscriptions;
use makelore_kernel::{Error, Result};
use tauri::{AppHandle, Manager, RunEvent};
use tauri_plugin_dialog::{DialogExt, MessageDialogKind};

fn main() -> ExitCode {
    if !has_display() {
        eprintln!("没有找到图形界面，Makelore 的窗口无法打开。请在桌面环境里运行，或改用 makelore-cli。");
        return ExitCode::FAILURE;
    }
    let built = tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .invoke_handler(tauri::generate_handler![
            bridge::call,
            bridge::upload,
            bridge::download,
            bridge::subscribe,
            bridge::unsubscribe
        ])
        .setup(|app| {
            if let Err(error) = start(app.handle()) {
                explain_and_exit(app.handle(), &error);
            }
            Ok(())
        })
        .build(tauri::generate_context!());
    match built {
        Ok(app) => app.run(|app, event| {
            if let (RunEvent::Exit, Some(host)) = (event, app.try_state::<Host>()) {
                tauri::async_runtime::block_on(host.shut_down());
            }
        }),
        Err(cause) => {
            eprintln!("{}", Error::internal(cause));
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}

/// Without one, GTK aborts with a message that helps nobody.
fn has_display() -> bool {
    !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some())
}

fn start(app: &AppHandle) -> Result<()> {
    let paths = Paths::discover()?;
    let runtime = tauri::async_runtime::handle().inner().clone();
    let host = Host::start(&paths, runtime, Some(Arc::new(desktop::System(app.clone()))))?;
    app.manage(Subscriptions::new(host.bridge.clone()));
    app.manage(host);
    window::open(app, paths.data.join("webview")).map_err(Error::internal)
}

fn explain_and_exit(app: &AppHandle, error: &Error) {
    eprintln!("{error}");
    let exiting = app.clone();
    let dialog =
        app.dialog().message(error.to_string()).title("Makelore 无法启动").kind(MessageDialogKind::Error);
    dialog.show(move |_| exiting.exit(1));
}
