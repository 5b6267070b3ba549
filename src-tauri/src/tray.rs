use makelore_app::Host;
use tauri::menu::MenuBuilder;
use tauri::tray::{MouseButton, MouseButtonState, TrayIconBuilder, TrayIconEvent};
use tauri::{AppHandle, Manager};

use crate::window;

pub fn add(app: &AppHandle) -> tauri::Result<()> {
    let menu =
        MenuBuilder::new(app).text("open", "打开 Makelore").separator().text("quit", "退出").build()?;
    let tray = TrayIconBuilder::new().tooltip("Makelore").menu(&menu).show_menu_on_left_click(false);
    let tray = app.default_window_icon().into_iter().fold(tray, |tray, icon| tray.icon(icon.clone()));
    tray.on_menu_event(|app, item| match item.id().as_ref() {
        "open" => window::show(app),
        "quit" => app.state::<Host>().request_quit(),
        _ => {}
    })
    .on_tray_icon_event(|tray, event| {
        if let TrayIconEvent::Click {
            button: MouseButton::Left, button_state: MouseButtonState::Up, ..
        } = event
        {
            window::show(tray.app_handle());
        }
    })
    .build(app.app_handle())
    .map(drop)
}
