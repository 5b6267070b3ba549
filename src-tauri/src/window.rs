use std::path::PathBuf;

use makelore_kernel::bridge::Subscriptions;
use tauri::webview::{NewWindowResponse, PageLoadEvent};
use tauri::window::Color;
use tauri::{AppHandle, Manager, Url, WebviewUrl, WebviewWindowBuilder};

/// `profile` holds what the web view stores, so that it moves with the rest of the user's data.
pub fn open(app: &AppHandle, profile: PathBuf) -> tauri::Result<()> {
    WebviewWindowBuilder::new(app, "main", WebviewUrl::default())
        .title("Makelore")
        .inner_size(1280.0, 800.0)
        .min_inner_size(960.0, 600.0)
        .prevent_overflow()
        .center()
        .background_color(Color(255, 255, 255, 255))
        .data_directory(profile)
        // No other page may ever be where the bridge is.
        .on_navigation(is_our_page)
        .on_new_window(|_, _| NewWindowResponse::Deny)
        .on_page_load(|window, load| {
            // Sending to a page that is gone still succeeds, so its streams would never end.
            if load.event() == PageLoadEvent::Started {
                window.state::<Subscriptions>().clear();
            }
        })
        .build()
        .map(drop)
}

fn is_our_page(url: &Url) -> bool {
    let ours = if cfg!(windows) { ("http", Some("tauri.localhost")) } else { ("tauri", Some("localhost")) };
    (url.scheme(), url.host_str()) == ours && url.port().is_none()
}
