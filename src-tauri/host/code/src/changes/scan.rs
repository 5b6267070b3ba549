//! One look at a project's files, with as much of their content as a memory cap allows.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use rayon::prelude::*;

use crate::files::Stamp;
use crate::files::walk::{self, Found, Outline, RULES_FILE};

const LARGEST_FILE: u64 = 4 << 20;
const MOST_BYTES: u64 = 48 << 20;
/// File times come from a coarse clock, which lags by a few milliseconds.
const CLOCK_LAG: Duration = Duration::from_millis(20);
/// FAT, as on a USB stick, counts in steps of two seconds: a newer file may change again under the same stamp.
pub(super) const CLOCK_STEP: Duration = Duration::from_secs(2);

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Missing,
    Kept(Arc<[u8]>),
    /// Over a cap, or unreadable. Only its stamp shows whether it changed.
    NotKept(Stamp),
}

impl Content {
    pub fn read(path: &Path) -> Self {
        let Some(metadata) = path.metadata().ok().filter(Metadata::is_file) else { return Self::Missing };
        let bytes = (metadata.len() <= LARGEST_FILE).then(|| std::fs::read(path).ok()).flatten();
        bytes.map_or(Self::NotKept(Stamp::of(&metadata)), |bytes| Self::Kept(bytes.into()))
    }
}

struct File {
    stamp: Stamp,
    /// `None` over a cap, or if it is unreadable.
    bytes: Option<Arc<[u8]>>,
}

impl File {
    fn content(&self) -> Content {
        self.bytes.clone().map_or(Content::NotKept(self.stamp), Content::Kept)
    }

    /// Whether it has its content just if it is on that side of the memory cap.
    fn fits(&self, too_large: u64) -> bool {
        self.bytes.is_some() == (self.stamp.size < too_large)
    }

    /// Without content on both sides, as when it has moved across the memory cap, only the stamp can tell.
    fn is_same_as(&self, other: &Self) -> bool {
        match (&self.bytes, &other.bytes) {
            (Some(one), Some(other)) => Arc::ptr_eq(one, other) || one == other,
            (None, _) | (_, None) => self.stamp == other.stamp,
        }
    }
}

/// Scans share it for as long as nothing in it changes.
struct Folder {
    outline: Arc<Outline>,
    /// In the order of their names.
    files: Vec<(String, File)>,
}

fn find<'a>(folder: Option<&'a Arc<Folder>>, name: &str) -> Option<&'a File> {
    let files = &folder?.files;
    files.binary_search_by(|(other, _)| other.as_str().cmp(name)).ok().map(|index| &files[index].1)
}

/// A project's latest scan. The next one rereads only what differs from it, whichever turn it is for.
#[derive(Default)]
pub struct Scanner(Mutex<Arc<Scan>>);

impl Scanner {
    pub fn scan(&self, root: &Path) -> Arc<Scan> {
        let mut latest = self.0.lock();
        *latest = Arc::new(latest.again(root));
        latest.clone()
    }
}

#[derive(Default)]
pub struct Scan {
    /// By their paths, which are empty or end with `/`.
    folders: BTreeMap<String, Arc<Folder>>,
    started: Option<SystemTime>,
    /// Whether there were too many files to look at them all.
    pub is_partial: bool,
}

impl Scan {
    fn again(&self, root: &Path) -> Self {
        let started = Some(SystemTime::now());
        let Found { folders: listed, unchanged, is_partial } = walk::again(
            root,
            |path| self.if_unchanged(root, path),
            |_, _, entry| Some(Stamp::of(&entry.metadata().ok()?)),
        );
        let unchanged: Vec<_> = unchanged.into_iter().map(|path| (&self.folders[&path], path)).collect();
        let old_sizes =
            unchanged.iter().flat_map(|(folder, _)| &folder.files).map(|(_, file)| file.stamp.size);
        let new_sizes = listed.iter().flat_map(|folder| &folder.files).map(|(_, stamp)| stamp.size);
        let too_large =
            first_size_not_kept(old_sizes.chain(new_sizes).collect(), MOST_BYTES).min(LARGEST_FILE + 1);

        let carry_over = |(folder, path): (&Arc<Folder>, String)| {
            if folder.files.iter().all(|(_, file)| file.fits(too_large)) {
                return (path, folder.clone());
            }
            let files = folder.files.iter().map(|(name, file)| (name.clone(), file.stamp)).collect();
            self.with_contents(root, walk::Folder { path, outline: folder.outline.clone(), files }, too_large)
        };
        let read = listed.into_par_iter().map(|folder| self.with_contents(root, folder, too_large));
        Self { folders: read.chain(unchanged.into_par_iter().map(carry_over)).collect(), started, is_partial }
    }

    /// Saves listing the folder, which takes as long as looking at all its files. Windows does both in one go.
    fn if_unchanged(&self, root: &Path, path: &str) -> Option<Arc<Outline>> {
        // The top of a FAT disk has no times to go by.
        let is_reliable = cfg!(unix) && !self.is_partial && !path.is_empty();
        let Folder { outline, files } = &**self.folders.get(path).filter(|_| is_reliable)?;
        let place = root.join(path);
        let is_unchanged = |(name, stamp): (&str, Stamp)| {
            self.is_older(stamp, CLOCK_STEP) && Stamp::at(&place.join(name)) == Some(stamp)
        };
        let files = files.iter().map(|(name, file)| (name.as_str(), file.stamp));
        outline.rests_on().chain(files).all(is_unchanged).then(|| outline.clone())
    }

    fn with_contents(
        &self,
        root: &Path,
        listed: walk::Folder<Stamp>,
        too_large: u64,
    ) -> (String, Arc<Folder>) {
        let walk::Folder { path, outline, files } = listed;
        let (earlier, place) = (self.folders.get(&path), root.join(&path));
        let read = |(name, stamp): (String, Stamp)| {
            let known = find(earlier, &name).filter(|known| known.stamp == stamp && known.fits(too_large));
            let bytes = match known.filter(|_| self.is_older(stamp, CLOCK_STEP)) {
                Some(known) => known.bytes.clone(),
                None if stamp.size >= too_large => None,
                None => match Content::read(&place.join(&name)) {
                    Content::Kept(bytes) => Some(bytes),
                    Content::NotKept(_) => None,
                    Content::Missing => return None,
                },
            };
            Some((name, File { stamp, bytes }))
        };
        (path, Arc::new(Folder { outline, files: files.into_iter().filter_map(read).collect() }))
    }

    /// Whether the file was last touched more than `margin` before this scan.
    fn is_older(&self, stamp: Stamp, margin: Duration) -> bool {
        stamp.touched.zip(self.started).is_some_and(|(touched, started)| touched + margin < started)
    }

    /// The files of the folders that `other` does not share: each one's path, itself, and its match in `other`.
    fn beside<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (String, &'a File, Option<&'a File>)> {
        self.folders.iter().flat_map(|(path, folder)| {
            let others = other.folders.get(path);
            let is_shared = others.is_some_and(|others| Arc::ptr_eq(folder, others));
            let files = if is_shared { &[] } else { &folder.files[..] };
            files.iter().map(move |(name, file)| (format!("{path}{name}"), file, find(others, name)))
        })
    }

    /// Each file that differs in `later`, with its content before and after.
    pub fn differences(&self, later: &Self, root: &Path) -> Vec<(String, Content, Content)> {
        let changes_rules = |(path, file, other): (String, &File, Option<&File>)| {
            path.ends_with(RULES_FILE) && !other.is_some_and(|other| other.is_same_as(file))
        };
        let may_have_missed =
            self.is_partial || self.beside(later).chain(later.beside(self)).any(changes_rules);
        let mut differences = Vec::new();
        for (path, after, before) in later.beside(self) {
            let before = match before {
                Some(before) if before.is_same_as(after) => continue,
                Some(before) => before.content(),
                // It may have been there all along, unseen.
                None if may_have_missed && self.is_older(after.stamp, CLOCK_LAG) => continue,
                None if self.is_partial => Content::NotKept(Stamp::default()),
                None => Content::Missing,
            };
            let after = after.bytes.clone().map_or_else(|| Content::read(&root.join(&path)), Content::Kept);
            differences.push((path, before, after));
        }
        // A file also drops out of a scan by becoming ignored.
        let gone =
            self.beside(later).filter(|(path, _, after)| after.is_none() && !root.join(path).is_file());
        differences.extend(gone.map(|(path, before, _)| (path, before.content(), Content::Missing)));
        // What had an earlier content comes first, in case there are too many to record.
        differences.sort_by_key(|(_, before, _)| *before == Content::Missing);
        differences
    }
}

/// Small files come first, so that the cap falls on media and not on source code.
pub(super) fn first_size_not_kept(mut sizes: Vec<u64>, cap: u64) -> u64 {
    let fits = |room: &mut u64, size: u64| room.checked_sub(size).map(|left| *room = left).is_some();
    let mut room = cap;
    if sizes.iter().all(|size| fits(&mut room, *size)) {
        return u64::MAX;
    }
    sizes.sort_unstable();
    room = cap;
    sizes.into_iter().find(|size| !fits(&mut room, *size)).unwrap_or(u64::MAX)
}
