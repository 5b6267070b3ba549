//! What only a real window can do. The Tauri shell supplies it; in a browser there is none.

use std::path::PathBuf;

use futures::future::BoxFuture;

pub trait Desktop: Send + Sync {
    /// `None` when the user cancels.
    fn pick_folder(&self) -> BoxFuture<'static, Option<PathBuf>>;
}
