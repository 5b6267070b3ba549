//! The bridge over Tauri: one command for every call, and a channel for each stream.

use makelore_app::Host;
use makelore_kernel::Result;
use makelore_kernel::bridge::Subscriptions;
use serde_json::Value;
use tauri::State;
use tauri::ipc::{Channel, InvokeResponseBody, Response};

#[tauri::command]
pub async fn call(host: State<'_, Host>, name: String, params: Value) -> Result<Response> {
    host.bridge.call(&name, params).await.map(Response::new)
}

#[tauri::command]
pub fn subscribe(
    subscriptions: State<'_, Subscriptions>,
    id: u32,
    name: String,
    params: Value,
    channel: Channel,
) {
    subscriptions.subscribe(id, &name, params, move |frame| {
        if let Err(cause) = channel.send(InvokeResponseBody::Json(frame)) {
            tracing::warn!(%cause, "cannot reach the window");
        }
        std::future::ready(())
    });
}

#[tauri::command]
pub fn unsubscribe(subscriptions: State<'_, Subscriptions>, id: u32) {
    subscriptions.unsubscribe(id);
}
