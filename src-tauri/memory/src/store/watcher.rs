//! Lets a program that stays open skip the scan while nothing has changed.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::{LOCAL, Store};
use crate::Result;

/// A network drive tells nothing of what other computers write.
const TRUSTED_FOR: Duration = Duration::from_secs(30);
const PATIENCE: Duration = Duration::from_millis(50);

/// Calls `changed` with each path that changes in `folder`, for as long as it is kept.
pub fn watch(
    folder: &Path,
    is_recursive: bool,
    mut changed: impl FnMut(&Path) + Send + 'static,
) -> Option<RecommendedWatcher> {
    let whole = folder.to_owned();
    let handle = move |event: notify::Result<Event>| match event {
        Ok(event) if !event.paths.is_empty() => event.paths.iter().for_each(|path| changed(path)),
        // Some were missed.
        _ => changed(&whole),
    };
    let config = Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
    let mut watcher = RecommendedWatcher::new(handle, config).ok()?;
    let mode = if is_recursive { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
    watcher.watch(folder, mode).ok().map(|()| watcher)
}

pub struct Watcher {
    _watching: RecommendedWatcher,
    has_changed: Arc<AtomicBool>,
    /// Events come late but in order, so once this file's has come, so have all before it.
    probe: PathBuf,
    probes_seen: Receiver<PathBuf>,
    probes_made: u64,
    scanned_at: Instant,
}

impl Watcher {
    /// `None` where the system cannot watch.
    pub fn start(store: &Store) -> Result<Option<Self>> {
        let name = format!("probe-{}", crate::edit::random_suffix()?);
        let (probe, local) = (store.local(&name)?, store.folder.join(LOCAL));
        let (has_changed, (seen, probes_seen)) = (Arc::new(AtomicBool::new(true)), mpsc::channel());
        let flag = has_changed.clone();
        let watching = watch(&store.folder, true, move |path| match path.strip_prefix(&local) {
            Ok(file) if file.with_extension("") == Path::new(&name) => drop(seen.send(path.to_owned())),
            Ok(file) if !file.as_os_str().is_empty() => {}
            _ => flag.store(true, Ordering::SeqCst),
        });
        Ok(watching.map(|_watching| Self {
            _watching,
            has_changed,
            probe,
            probes_seen,
            probes_made: 0,
            scanned_at: Instant::now(),
        }))
    }

    /// After `false`, the caller scans.
    pub fn is_quiet(&mut self) -> bool {
        let is_heard = self.catch_up();
        let is_quiet = !self.has_changed.swap(false, Ordering::SeqCst)
            && is_heard
            && self.scanned_at.elapsed() < TRUSTED_FOR;
        if !is_quiet {
            self.scanned_at = Instant::now();
        }
        is_quiet
    }

    /// The scan failed, and is still due.
    pub fn doubt(&self) {
        self.has_changed.store(true, Ordering::SeqCst);
    }

    fn catch_up(&mut self) -> bool {
        self.probes_made += 1;
        let probe = self.probe.with_extension(self.probes_made.to_string());
        // Removed at once, while the other thread is still waking.
        let is_made =
            std::fs::File::create_new(&probe).map(drop).and_then(|()| std::fs::remove_file(&probe)).is_ok();
        is_made
            && std::iter::from_fn(|| self.probes_seen.recv_timeout(PATIENCE).ok()).any(|seen| seen == probe)
    }
}
