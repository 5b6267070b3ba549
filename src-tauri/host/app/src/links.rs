//! `makelore://` links, from the system to the page. Any website can send one, so it only ever navigates.

use std::sync::Arc;

use futures::{StreamExt, stream};
use makelore_kernel::Result;
use makelore_kernel::bridge::{Api, Events};
use parking_lot::Mutex;
use tokio::sync::Notify;

pub const LINK_SCHEME: &str = "makelore";

/// The latest waits, since the one that starts the app comes before the page.
#[derive(Default)]
pub struct Links {
    waiting: Mutex<Option<String>>,
    arrived: Notify,
}

impl Links {
    pub fn api() -> Api<Self> {
        Api::default().stream("app.links", Self::watch)
    }

    /// Ignores what is no such link.
    pub fn report(&self, argument: &str) {
        if url::Url::parse(argument).is_ok_and(|link| link.scheme() == LINK_SCHEME) {
            *self.waiting.lock() = Some(argument.into());
            self.arrived.notify_one();
        }
    }

    async fn watch(self: Arc<Self>, (): ()) -> Result<Events<String>> {
        let links = stream::unfold(self, |links| async move {
            loop {
                let waiting = links.waiting.lock().take();
                match waiting {
                    Some(link) => return Some((Ok(link), links)),
                    None => links.arrived.notified().await,
                }
            }
        });
        Ok(links.boxed())
    }
}
