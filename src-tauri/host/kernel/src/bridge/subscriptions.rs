use std::collections::HashMap;
use std::sync::Arc;

use futures::StreamExt;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::{Bridge, Json};
use crate::lease::{Kind, Lease};

/// The streams that one page listens to. Dropping this ends them.
pub struct Subscriptions {
    bridge: Arc<Bridge>,
    open: Arc<Mutex<HashMap<u32, Lease>>>,
}

impl Subscriptions {
    pub fn new(bridge: Arc<Bridge>) -> Self {
        Self { bridge, open: Arc::default() }
    }

    /// Hands `send` a frame `{"event": …}` for each event, then `{"end": error or null}`.
    pub fn subscribe<Sent: Future<Output = ()> + Send>(
        &self,
        id: u32,
        name: &str,
        params: Value,
        send: impl Fn(Json) -> Sent + Send + 'static,
    ) {
        let mut events = self.bridge.events(name, params);
        let lease = self.bridge.leases.acquire(None, Kind::Service, "界面的实时更新");
        let page = Arc::downgrade(&self.open);
        // Locked first, so that a stream which ends at once still finds its entry to remove.
        let mut open = self.open.lock();
        lease.spawn(async move {
            let end = loop {
                match events.next().await {
                    Some(Ok(event)) => send(format!(r#"{{"event":{event}}}"#)).await,
                    Some(Err(error)) => break Some(error),
                    None => break None,
                }
            };
            send(json!({ "end": end }).to_string()).await;
            if let Some(page) = page.upgrade() {
                page.lock().remove(&id);
            }
        });
        open.insert(id, lease);
    }

    pub fn unsubscribe(&self, id: u32) {
        self.open.lock().remove(&id);
    }

    /// For a page that has been reloaded, and can no longer unsubscribe.
    pub fn clear(&self) {
        self.open.lock().clear();
    }
}
