//! Finds the files that may be cards, without opening one. Every command begins with this.

use std::fs::{DirEntry, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::vocabulary::NO_CARDS;

/// A file this young may change again within one tick of its disk's clock, so only its content tells.
const YOUNG: Duration = Duration::from_secs(2);
const WORTH_A_THREAD: usize = 256;

pub struct Found {
    /// From `.pmem`.
    pub path: String,
    /// Changes when the file does. `None` where that cannot be relied on.
    pub stamp: Option<i64>,
}

pub fn scan(folder: &Path) -> Vec<Found> {
    let (mut found, mut to_visit, now) = (Vec::new(), vec![String::new()], SystemTime::now());
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    while let Some(prefix) = to_visit.pop() {
        let Ok(entries) = folder.join(&prefix).read_dir() else {
            // Reading it will say why.
            found.extend(prefix.strip_suffix('/').map(|path| Found { path: path.into(), stamp: None }));
            continue;
        };
        let mut files = Vec::new();
        for entry in entries.flatten() {
            let (name, Ok(kind)) = (entry.file_name(), entry.file_type()) else { continue };
            let name = name.to_string_lossy();
            if name.starts_with('.') || prefix.is_empty() && NO_CARDS.contains(&&*name) {
                continue;
            }
            if kind.is_dir() {
                to_visit.push([&*prefix, &name, "/"].concat());
            } else if kind.is_symlink() || is_markdown(&name) {
                files.push(([&*prefix, &name].concat(), entry));
            }
        }
        let share = files.len().div_ceil(cores).max(WORTH_A_THREAD);
        std::thread::scope(|threads| {
            let mut shares = files.chunks_mut(share);
            let own = shares.next();
            let others: Vec<_> = shares.map(|share| threads.spawn(move || stamped(share, now))).collect();
            found.extend(own.into_iter().flat_map(|share| stamped(share, now)));
            found.extend(
                others
                    .into_iter()
                    .flat_map(|other| other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
            );
        });
    }
    found
}

/// Notepad adds `.txt`, and Windows hides that it did.
fn is_markdown(name: &str) -> bool {
    let name = name.strip_suffix(".txt").unwrap_or(name);
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("md"))
}

fn stamped(files: &mut [(String, DirEntry)], now: SystemTime) -> Vec<Found> {
    let stamp = |(path, entry): &mut (String, DirEntry)| Found {
        stamp: entry.metadata().ok().and_then(|metadata| stamp_of(path, &metadata, now)),
        path: std::mem::take(path),
    };
    files.iter_mut().map(stamp).collect()
}

fn stamp_of(path: &str, metadata: &Metadata, now: SystemTime) -> Option<i64> {
    let modified = metadata.modified().ok()?;
    // Unlike the time of modification, no program can set this back.
    #[cfg(unix)]
    let touched = {
        use std::os::unix::fs::MetadataExt;
        SystemTime::UNIX_EPOCH
            + Duration::new(metadata.ctime().try_into().ok()?, metadata.ctime_nsec().try_into().ok()?)
    };
    #[cfg(not(unix))]
    let touched = metadata.created().map_or(modified, |created| created.max(modified));
    let age = now.duration_since(touched).unwrap_or_else(|ahead| ahead.duration());
    let mut hasher = DefaultHasher::new();
    (path, metadata.len(), modified, touched).hash(&mut hasher);
    (age > YOUNG).then(|| hasher.finish().cast_signed())
}

/// The same for as long as no file changes, comes or goes.
pub fn fingerprint(found: &[Found]) -> Option<i64> {
    found.iter().try_fold(0, |sum: i64, file| Some(sum.wrapping_add(file.stamp?)))
}
