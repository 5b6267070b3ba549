use std::path::PathBuf;

use makelore_app::{DropPhase, Host};
use makelore_kernel::bridge::Subscriptions;
use tauri::webview::{NewWindowResponse, PageLoadEvent};
use tauri::window::Color;
use tauri::{
    AppHandle, DragDropEvent, LogicalSize, Manager, Url, WebviewUrl, WebviewWindow, WebviewWindowBuilder,
    WindowEvent,
};

/// `profile` holds what the web view stores, so that it moves with the rest of the user's data.
pub fn open(app: &AppHandle, profile: PathBuf, is_safe_mode: bool) -> tauri::Result<()> {
    // For WebView2. The first is Tauri's default, which this would replace.
    let switches = "--disable-features=msWebOOUI,msPdfOOUI,msSmartScreenProtection --lang=zh-CN";
    let window = WebviewWindowBuilder::new(app, "main", WebviewUrl::default())
        .title("Makelore")
        .inner_size(1280.0, 800.0)
        .min_inner_size(960.0, 600.0)
        // Room for a title bar, whose height Linux does not know before the window is shown.
        .prevent_overflow_with_margin(LogicalSize::new(0.0, 40.0))
        .center()
        .background_color(Color(255, 255, 255, 255))
        .data_directory(profile)
        .additional_browser_args(&if is_safe_mode {
            format!("{switches} --disable-gpu")
        } else {
            switches.into()
        })
        // No other page may ever be where the bridge is.
        .on_navigation(is_our_page)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .on_page_load(|window, load| {
            // Sending to a page that is gone still succeeds, so its streams would never end.
            if load.event() == PageLoadEvent::Started {
                window.state::<Subscriptions>().clear();
            }
        })
        .build()?;
    let target = window.clone();
    window.on_window_event(move |event| match event {
        WindowEvent::DragDrop(event) => report_drop(&target, event),
        WindowEvent::CloseRequested { api, .. } => {
            api.prevent_close();
            target.state::<Host>().request_quit();
        }
        _ => {}
    });
    Ok(())
}

pub fn show(app: &AppHandle) {
    let Some(window) = app.get_webview_window("main") else { return };
    if let Err(cause) = window.show().and_then(|()| window.unminimize()).and_then(|()| window.set_focus()) {
        tracing::warn!(%cause, "cannot show the window");
    }
}

/// The window takes drops itself, since not every web view gives a page the files.
fn report_drop(window: &WebviewWindow, event: &DragDropEvent) {
    let (phase, position, paths) = match event {
        DragDropEvent::Enter { position, .. } | DragDropEvent::Over { position } => {
            (DropPhase::Over, *position, &[][..])
        }
        DragDropEvent::Drop { position, paths } => (DropPhase::Drop, *position, paths.as_slice()),
        _ => (DropPhase::Leave, Default::default(), &[][..]),
    };
    // Despite its type, the position is in physical pixels only on Windows.
    let scale = if cfg!(windows) { window.scale_factor().unwrap_or(1.0) } else { 1.0 };
    window.state::<Host>().drops.report(phase, (position.x / scale, position.y / scale), paths);
}

fn is_our_page(url: &Url) -> bool {
    let ours = if cfg!(windows) { ("http", Some("tauri.localhost")) } else { ("tauri", Some("localhost")) };
    (url.scheme(), url.host_str()) == ours && url.port().is_none()
}
