//! The desktop shell: opens the window, reaches the system's dialogs, and forwards the bridge.
//! Everything else is in the host, which knows nothing of Tauri.
#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod assets;
mod awake;
mod bridge;
mod desktop;
mod graphics;
mod installer;
mod links;
mod menu;
mod tray;
mod window;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use makelore_app::{Host, Paths, Startup};
use makelore_kernel::bridge::Subscriptions;
use makelore_kernel::desktop::{WINDOW_VARIABLES, window_variables};
use makelore_kernel::{Error, ErrorCode, Result};
use tauri::{AppHandle, Manager, RunEvent};
use tauri_plugin_dialog::{DialogExt, MessageDialogKind};
use tauri_plugin_window_state::StateFlags;

#[derive(Parser)]
#[command(name = "makelore", version, about = "Makelore：一念成光，万物可创。")]
struct Arguments {
    #[arg(long, help = "安全模式：不用显卡绘制界面。窗口空白或花屏时使用")]
    safe_mode: bool,
    #[arg(value_name = "链接", help = "要打开的 makelore:// 链接")]
    link: Option<String>,
}

fn main() -> ExitCode {
    run(&makelore_args::parse()).map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(arguments: &Arguments) -> Result<()> {
    if !has_display() {
        let message = "没有找到图形界面，Makelore 的窗口无法打开。请在桌面环境里运行，或改用 makelore-cli。";
        return Err(Error::new(ErrorCode::Unavailable, message));
    }
    let paths = Paths::discover()?;
    let mut startup = Startup::of_window(&paths.data, arguments.safe_mode);
    prepare_environment(&mut startup);
    let mut data_folder = DefaultHasher::new();
    paths.data.hash(&mut data_folder);
    let single_instance = tauri_plugin_single_instance::Builder::new()
        .dbus_id(format!("app.makelore.desktop.in{:x}", data_folder.finish()))
        .callback(|app, arguments, _| links::open(app, arguments));
    let window_state = tauri_plugin_window_state::Builder::new()
        .with_filename(paths.data.join("window.json").to_string_lossy())
        // Not whether it was visible: quitting from the tray must not hide the next start.
        .with_state_flags(StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED);
    let context = tauri::generate_context!(assets = assets::Interface(paths.interface()));
    let (builder, link) = (tauri::Builder::default(), arguments.link.clone());
    let app = if cfg!(target_os = "macos") { builder.menu(menu::build) } else { builder }
        .plugin(single_instance.build())
        .plugin(window_state.build())
        .plugin(tauri_plugin_deep_link::init())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(installer::plugin())
        .invoke_handler(tauri::generate_handler![
            bridge::call,
            bridge::upload,
            bridge::download,
            bridge::subscribe,
            bridge::unsubscribe
        ])
        .setup(move |app| {
            match start(app.handle(), &paths, startup) {
                Ok(()) => links::start(app.handle(), link),
                Err(error) => explain_and_exit(app.handle(), &error),
            }
            Ok(())
        })
        .build(context)
        .map_err(Error::internal)?;
    app.run(|app, event| match (event, app.try_state::<Host>()) {
        (RunEvent::Exit, Some(host)) => tauri::async_runtime::block_on(host.shut_down()),
        #[cfg(target_os = "macos")]
        (RunEvent::Reopen { .. }, _) => window::show(app),
        _ => {}
    });
    Ok(())
}

/// GTK and WebKit take these only from the environment.
#[expect(unsafe_code, reason = "no other thread has started yet")]
fn prepare_environment(startup: &mut Startup) {
    if !cfg!(target_os = "linux") {
        return;
    }
    // A restart inherits those of the start before.
    for name in window_variables() {
        unsafe { std::env::remove_var(name) };
    }
    startup.lacks_graphics_card = graphics::lacks_a_card();
    let drawing = graphics::variables(startup).iter().map(|name| (*name, "1"));
    // For the system's dialogs and context menus.
    let variables: Vec<_> = [("LANGUAGE", "zh_CN")].into_iter().chain(drawing).collect();
    let names = variables.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(" ");
    for (name, value) in variables.into_iter().chain([(WINDOW_VARIABLES, names.as_str())]) {
        unsafe { std::env::set_var(name, value) };
    }
}

/// Without one, GTK aborts with a message that helps nobody.
fn has_display() -> bool {
    !cfg!(target_os = "linux")
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some())
}

fn start(app: &AppHandle, paths: &Paths, startup: Startup) -> Result<()> {
    let is_safe_mode = startup.safe_mode.is_some();
    let runtime = tauri::async_runtime::handle().inner().clone();
    let host = Host::start(paths, runtime, startup, Some(Arc::new(desktop::System::new(app.clone()))))?;
    app.manage(Subscriptions::new(host.bridge.clone()));
    app.manage(host);
    window::open(app, paths.data.join("webview"), is_safe_mode).map_err(Error::internal)
}

fn explain_and_exit(app: &AppHandle, error: &Error) {
    eprintln!("{error}");
    let exiting = app.clone();
    let dialog =
        app.dialog().message(error.to_string()).title("Makelore 无法启动").kind(MessageDialogKind::Error);
    dialog.show(move |_| exiting.exit(1));
}
