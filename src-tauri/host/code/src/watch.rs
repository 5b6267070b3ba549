//! Notices what other programs do to a project's folders.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::{self, BoxStream};
use makelore_kernel::blocking;
use makelore_kernel::lease::{Kind, Leases};
use notify::{Event, RecursiveMode, Watcher};
use tokio::sync::Notify;

/// An editor saves in several steps, and a build writes many files.
const SETTLE: Duration = Duration::from_millis(120);

/// Yields at once, and again after anything that `matters` changes directly inside one of `folders`.
///
/// Nothing is watched recursively: one `node_modules` would use up the system's watches. Where
/// watching fails, as on some network drives, there is only the first item.
pub fn changes(
    leases: &Leases,
    folders: Vec<PathBuf>,
    matters: impl Fn(&Path) -> bool + Send + 'static,
) -> BoxStream<'static, ()> {
    let changed = Arc::new(Notify::new());
    let signal = changed.clone();
    let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
        // Our own reading must not count. An error, or an event with no path, means that some were missed.
        if event.map_or(true, |event| {
            !event.kind.is_access()
                && (event.paths.is_empty() || event.paths.iter().any(|path| matters(path)))
        }) {
            signal.notify_one();
        }
    });
    let watcher = watcher.inspect_err(|cause| tracing::warn!(%cause, "cannot watch folders")).ok();
    let lease = leases.acquire(makelore_kernel::Module::Code, Kind::Service, "留意文件夹的变化");
    stream::unfold(
        (watcher, folders, changed, lease, true),
        |(mut watcher, folders, changed, lease, is_first)| async move {
            if !is_first {
                changed.notified().await;
                tokio::time::sleep(SETTLE).await;
            }
            // Each time, since a folder may have just been made, or made again.
            let rearm = move || {
                for folder in &folders {
                    let _ =
                        watcher.as_mut().map(|watcher| watcher.watch(folder, RecursiveMode::NonRecursive));
                }
                (watcher, folders)
            };
            let (watcher, folders) = blocking(rearm).await;
            Some(((), (watcher, folders, changed, lease, false)))
        },
    )
    .boxed()
}
