//! One look at a project's files, with as much of their content as a memory cap allows.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

const LARGEST_FILE: u64 = 4 << 20;
const MOST_BYTES: u64 = 48 << 20;
const MOST_FILES: usize = 20_000;
/// File times come from a coarse clock, which lags by a few milliseconds.
const CLOCK_LAG: Duration = Duration::from_millis(20);
/// FAT, as on a USB stick, counts in steps of two seconds: a newer file may change again under the same stamp.
const CLOCK_STEP: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stamp {
    size: u64,
    modified: Option<SystemTime>,
    /// When it was last written, moved or, on Windows, created. `cp -p` and `unzip` cannot set this back.
    touched: Option<SystemTime>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Missing,
    Kept(Arc<[u8]>),
    /// Over a cap, or unreadable. Only its stamp shows whether it changed.
    NotKept(Stamp),
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let touched = {
            use std::os::unix::fs::MetadataExt;
            let since_epoch =
                Duration::new(metadata.ctime().max(0).cast_unsigned(), metadata.ctime_nsec() as u32);
            SystemTime::UNIX_EPOCH.checked_add(since_epoch)
        };
        #[cfg(not(unix))]
        let touched = metadata.created().ok().max(metadata.modified().ok());
        Self { size: metadata.len(), modified: metadata.modified().ok(), touched }
    }
}

impl Content {
    pub fn read(path: &Path) -> Self {
        let Some(metadata) = path.metadata().ok().filter(Metadata::is_file) else { return Self::Missing };
        let bytes = (metadata.len() <= LARGEST_FILE).then(|| std::fs::read(path).ok()).flatten();
        bytes.map_or(Self::NotKept(Stamp::of(&metadata)), |bytes| Self::Kept(bytes.into()))
    }
}

#[derive(Default)]
pub struct Scan {
    files: BTreeMap<String, (Stamp, Content)>,
    started: Option<SystemTime>,
    /// Whether there were too many files to look at them all.
    pub is_partial: bool,
}

impl Scan {
    pub fn again(&self, root: &Path) -> Self {
        let started = Some(SystemTime::now());
        let stamped = crate::files::walk(root)
            .filter_map(|(path, entry)| Some((path, Stamp::of(&entry.metadata().ok()?))));
        let mut found: Vec<_> = stamped.take(MOST_FILES + 1).collect();
        let is_partial = found.len() > MOST_FILES;
        // Small files first: the cap then falls on media, not on source code.
        found.sort_by_key(|(_, stamp)| stamp.size);
        let mut total = 0;
        let with_content = |(path, stamp): (String, Stamp)| {
            total += stamp.size;
            let known = self
                .files
                .get(&path)
                .filter(|(earlier, _)| *earlier == stamp && self.is_older(stamp, CLOCK_STEP));
            let content = match known {
                Some((_, content)) => content.clone(),
                None if total <= MOST_BYTES => Content::read(&root.join(&path)),
                None => Content::NotKept(stamp),
            };
            (path, (stamp, content))
        };
        Self { files: found.into_iter().map(with_content).collect(), started, is_partial }
    }

    /// Whether the file was last touched more than `margin` before this scan.
    fn is_older(&self, stamp: Stamp, margin: Duration) -> bool {
        stamp.touched.zip(self.started).is_some_and(|(touched, started)| touched + margin < started)
    }

    /// Each file that differs in `later`, with its content before and after.
    pub fn differences(&self, later: &Self, root: &Path) -> Vec<(String, Content, Content)> {
        let mut differences = Vec::new();
        let rules = |scan: &Self| -> Vec<_> {
            let files = scan.files.iter().filter(|(path, _)| path.ends_with(".gitignore"));
            files.map(|(path, (_, content))| (path.clone(), content.clone())).collect()
        };
        let may_have_missed = self.is_partial || rules(self) != rules(later);
        for (path, (stamp, after)) in &later.files {
            let before = match self.files.get(path) {
                Some((_, before)) if before == after => continue,
                // It only moved across the memory cap.
                Some((earlier, Content::NotKept(_))) if earlier == stamp => continue,
                Some((earlier, _)) if earlier == stamp && matches!(after, Content::NotKept(_)) => continue,
                Some((_, before)) => before.clone(),
                // It may have been there all along, unseen.
                None if may_have_missed && self.is_older(*stamp, CLOCK_LAG) => continue,
                None if self.is_partial => Content::NotKept(Stamp::default()),
                None => Content::Missing,
            };
            let after = if matches!(after, Content::NotKept(_)) {
                Content::read(&root.join(path))
            } else {
                after.clone()
            };
            differences.push((path.clone(), before, after));
        }
        // A file also drops out of a scan by becoming ignored.
        let gone = self
            .files
            .iter()
            .filter(|(path, _)| !later.files.contains_key(*path) && !root.join(path).is_file());
        differences.extend(gone.map(|(path, (_, before))| (path.clone(), before.clone(), Content::Missing)));
        // What had an earlier content comes first, in case there are too many to record.
        differences.sort_by_key(|(_, before, _)| *before == Content::Missing);
        differences
    }
}
