//! Keeps the computer from sleeping. The screen may still turn off.

use std::sync::mpsc::{Sender, channel};

/// On a thread of its own: Windows ties the request to a thread, and Linux makes it over D-Bus.
pub fn start() -> Sender<bool> {
    let (sender, wishes) = channel();
    std::thread::spawn(move || {
        let mut held = None;
        for awake in wishes {
            held = if awake { held.or_else(|| Some(inhibit())) } else { None };
        }
    });
    sender
}

fn inhibit() -> Option<keepawake::KeepAwake> {
    let mut request = keepawake::Builder::default();
    // GNOME and KDE suspend an idle computer themselves, and heed only a lock on sleep.
    request.idle(true).sleep(cfg!(target_os = "linux"));
    let held = request
        .reason("有任务正在进行")
        .app_name("Makelore")
        .app_reverse_domain("app.makelore.desktop")
        .create();
    held.inspect_err(|cause| tracing::warn!(%cause, "cannot keep the computer awake")).ok()
}
