//! Takes `makelore://` links from the system: as an argument on Linux and Windows, and as an event on macOS.

use makelore_app::{Host, LINK_SCHEME};
use tauri::{AppHandle, Manager};
use tauri_plugin_deep_link::DeepLinkExt;

/// `link` is the one that the app was started with.
pub fn start(app: &AppHandle, link: Option<String>) {
    report(app, link);
    let opening = app.clone();
    app.deep_link().on_open_url(move |event| open(&opening, event.urls().into_iter().map(String::from)));
}

/// Has the system open links with this program. A package has told it already, as every Mac app has. Blocks.
pub fn register(app: &AppHandle) {
    if tauri::utils::platform::bundle_type().is_none()
        && let Err(cause) = app.deep_link().register(LINK_SCHEME)
    {
        tracing::info!(%cause, "links will not open the app");
    }
}

/// Shows the window, with or without a link among `arguments`.
pub fn open(app: &AppHandle, arguments: impl IntoIterator<Item = String>) {
    report(app, arguments);
    crate::window::show(app);
}

fn report(app: &AppHandle, arguments: impl IntoIterator<Item = String>) {
    if let Some(host) = app.try_state::<Host>() {
        arguments.into_iter().for_each(|argument| host.links.report(&argument));
    }
}
