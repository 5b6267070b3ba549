//! The bridge over Tauri: one command for every call, and a channel for each stream.

use makelore_app::Host;
use makelore_kernel::bridge::Subscriptions;
use makelore_kernel::{Error, Result};
use serde_json::Value;
use tauri::State;
use tauri::ipc::{Channel, InvokeBody, InvokeResponseBody, Request, Response};

#[tauri::command]
pub async fn call(host: State<'_, Host>, name: String, params: Value) -> Result<Response> {
    host.bridge.call(&name, params).await.map(Response::new)
}

#[tauri::command]
pub async fn upload(host: State<'_, Host>, request: Request<'_>) -> Result<Response> {
    let header = |name| request.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let InvokeBody::Raw(bytes) = request.body() else {
        return Err(Error::internal("an upload with no bytes"));
    };
    host.bridge
        .upload(header("x-name"), header("x-params").as_bytes(), bytes.clone())
        .await
        .map(Response::new)
}

#[tauri::command]
pub async fn download(host: State<'_, Host>, name: String, params: Value) -> Result<Response> {
    host.bridge.download(&name, params).await.map(Response::new)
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
