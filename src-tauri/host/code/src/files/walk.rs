//! Finds the files that are the user's own work, on every core. Needs no Git, and follows no link.
//!
//! It runs before and after every command. `ignore`'s own walker cannot pass over a folder that has not changed.

use std::fs::{DirEntry, Metadata};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use makelore_kernel::{fs, text};
use parking_lot::Mutex;
use rayon::ScopeFifo;

use super::{PRIVATE, Stamp};

pub const RULES_FILE: &str = ".gitignore";
/// Made by tools. Skipped even where no `.gitignore` says so.
const GENERATED: [&str; 4] = ["node_modules", "__pycache__", ".venv", ".pio"];
const MOST_FILES: usize = 100_000;
const MOST_RULES_MEGABYTES: u64 = 1;

pub struct Found<T> {
    /// In no order.
    pub folders: Vec<Folder<T>>,
    /// The paths of those that were not listed again.
    pub unchanged: Vec<String>,
    /// Whether there were too many files to look at them all. The deepest are then left out.
    pub is_partial: bool,
}

pub struct Folder<T> {
    /// From the root: empty, or ending with `/`.
    pub path: String,
    /// In the order of their names.
    pub files: Vec<(String, T)>,
    pub outline: Arc<Outline>,
}

/// What a later walk needs to pass through a folder without listing it.
pub struct Outline {
    stamp: Stamp,
    rules_stamp: Option<Stamp>,
    /// Of the rules from further up.
    outer_fingerprint: u64,
    rules: Rules,
    inner_paths: Vec<String>,
    files: usize,
}

impl Outline {
    /// It holds for as long as these names in the folder have these stamps. The first is the folder itself.
    pub fn rests_on(&self) -> impl Iterator<Item = (&str, Stamp)> {
        [("", self.stamp)].into_iter().chain(self.rules_stamp.map(|stamp| (RULES_FILE, stamp)))
    }
}

/// What `describe` makes of each file. It is given the folder's path and the file's name, and may leave the file out.
pub fn walk<T: Send>(root: &Path, describe: impl Fn(&str, &str, &DirEntry) -> Option<T> + Sync) -> Found<T> {
    again(root, |_| None, describe)
}

/// The same, except for each folder that `if_unchanged` vouches for by giving its earlier outline.
pub fn again<T: Send>(
    root: &Path,
    if_unchanged: impl Fn(&str) -> Option<Arc<Outline>> + Sync,
    describe: impl Fn(&str, &str, &DirEntry) -> Option<T> + Sync,
) -> Found<T> {
    Walk::run(root, MOST_FILES, &if_unchanged, &describe)
}

/// The `/`-separated path of each file, in no order.
pub fn paths(root: &Path) -> impl Iterator<Item = String> {
    let folders = walk(root, |_, _, _| Some(())).folders.into_iter();
    folders.flat_map(|Folder { path, files, .. }| {
        files.into_iter().map(move |(name, ())| [&*path, &name].concat())
    })
}

type Describe<'a, T> = &'a (dyn Fn(&str, &str, &DirEntry) -> Option<T> + Sync);
type IfUnchanged<'a> = &'a (dyn Fn(&str) -> Option<Arc<Outline>> + Sync);

struct Walk<'a, T> {
    root: &'a Path,
    most: usize,
    if_unchanged: IfUnchanged<'a>,
    describe: Describe<'a, T>,
    seen: AtomicUsize,
    found: Mutex<Found<T>>,
}

impl<'a, T: Send> Walk<'a, T> {
    fn run(
        root: &'a Path,
        most: usize,
        if_unchanged: IfUnchanged<'a>,
        describe: Describe<'a, T>,
    ) -> Found<T> {
        let found = Mutex::new(Found { folders: Vec::new(), unchanged: Vec::new(), is_partial: false });
        let walk = Self { root, most, if_unchanged, describe, seen: AtomicUsize::new(0), found };
        rayon::in_place_scope_fifo(|scope| walk.visit(scope, String::new(), &Rules::default()));
        Found { is_partial: walk.seen.into_inner() > most, ..walk.found.into_inner() }
    }

    fn visit<'walk>(&'walk self, scope: &ScopeFifo<'walk>, path: String, outer: &Rules) {
        if self.seen.load(Ordering::Relaxed) > self.most {
            return;
        }
        let known = (self.if_unchanged)(&path).filter(|known| known.outer_fingerprint == outer.fingerprint);
        let outline = if let Some(outline) = known {
            self.seen.fetch_add(outline.files, Ordering::Relaxed);
            self.found.lock().unchanged.push(path);
            outline
        } else {
            let Some(folder) = self.list(path, outer) else { return };
            let outline = folder.outline.clone();
            self.found.lock().folders.push(folder);
            outline
        };
        for inner in outline.inner_paths.clone() {
            let outline = outline.clone();
            scope.spawn_fifo(move |scope| self.visit(scope, inner, &outline.rules));
        }
    }

    /// Each stamp is taken before what it stands for is read.
    fn list(&self, path: String, outer: &Rules) -> Option<Folder<T>> {
        let place = self.root.join(&path);
        let stamp = Stamp::at(&place.join(""))?;
        let rules_file = place.join(RULES_FILE);
        let rules_stamp =
            rules_file.symlink_metadata().ok().filter(Metadata::is_file).as_ref().map(Stamp::of);
        let rules = rules_stamp.and_then(|_| outer.with(&path, &rules_file)).unwrap_or_else(|| outer.clone());

        let (mut whole, mut inner_paths) = (path.clone(), Vec::new());
        let own_file = |entry: DirEntry| {
            let (name, kind) = (entry.file_name().into_string().ok()?, entry.file_type().ok()?);
            whole.replace_range(path.len().., &name);
            if PRIVATE.iter().chain(&GENERATED).any(|skipped| *skipped == name)
                || rules.ignore(&whole, kind.is_dir())
            {
                return None;
            }
            inner_paths.extend(kind.is_dir().then(|| format!("{whole}/")));
            kind.is_file().then_some((name, entry))
        };
        let entries: Vec<_> =
            place.read_dir().ok()?.flatten().filter_map(own_file).take(self.most + 1).collect();

        let count = entries.len();
        let room = self.most.saturating_sub(self.seen.fetch_add(count, Ordering::Relaxed));
        let describe = |(name, entry): (String, DirEntry)| {
            (self.describe)(&path, &name, &entry).map(|description| (name, description))
        };
        let mut files: Vec<_> = entries.into_iter().take(room).filter_map(describe).collect();
        files.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
        let outer_fingerprint = outer.fingerprint;
        let outline = Outline { stamp, rules_stamp, outer_fingerprint, rules, inner_paths, files: count };
        Some(Folder { path, files, outline: Arc::new(outline) })
    }
}

#[derive(Clone, Default)]
struct Rules {
    /// The `.gitignore` files from the root down, each with the length of its folder's path.
    files: Vec<(usize, Arc<Gitignore>)>,
    fingerprint: u64,
}

impl Rules {
    /// A line that is no pattern costs only that line.
    fn with(&self, folder: &str, file: &Path) -> Option<Self> {
        let text = text::decode(&fs::read_at_most(file, MOST_RULES_MEGABYTES).ok()??)?.text;
        let (mut builder, mut hasher) = (GitignoreBuilder::new("."), DefaultHasher::new());
        text.lines().for_each(|line| _ = builder.add_line(None, line));
        (self.fingerprint, folder, text).hash(&mut hasher);
        let own = (folder.len(), Arc::new(builder.build().ok()?));
        Some(Self { files: self.files.iter().cloned().chain([own]).collect(), fingerprint: hasher.finish() })
    }

    /// The nearest file that says anything of `path` decides.
    fn ignore(&self, path: &str, is_folder: bool) -> bool {
        let mut verdicts =
            self.files.iter().rev().map(|(start, rules)| rules.matched(&path[*start..], is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folder_with(files: &[(&str, &[u8])]) -> tempfile::TempDir {
        let root = tempfile::tempdir().unwrap();
        for (path, bytes) in files {
            fs::create_folder(root.path().join(path).parent().unwrap()).unwrap();
            std::fs::write(root.path().join(path), bytes).unwrap();
        }
        root
    }

    fn check(rules: &[(&str, &[u8])], files: &str, expected: &str) {
        let files = files.split(' ').map(|path| (path, &b""[..]));
        let root = folder_with(&files.chain(rules.iter().copied()).collect::<Vec<_>>());
        let mut found: Vec<_> = paths(root.path()).filter(|path| !path.ends_with(RULES_FILE)).collect();
        found.sort();
        assert_eq!(found.join(" "), expected);
    }

    #[test]
    fn rules_mean_what_they_mean_to_git() {
        check(&[], ".env .git/a .makelore/a 源码/node_modules/a 源码/a", ".env 源码/a");
        check(&[(".gitignore", b"*.log\n!keep.log\n")], "a.log b/a.log b/keep.log", "b/keep.log");
        check(&[(".gitignore", b"/a\nout/\n")], "a b/a b/out c/out/a", "b/a b/out");
        check(&[("源码/.gitignore", b"/a\nb/c\n")], "a b/c 源码/a 源码/b/a 源码/b/c", "a b/c 源码/b/a");
        check(&[(".gitignore", b"*.o\nout\n"), ("b/.gitignore", b"!*.o\n")], "a.o b/a.o b/out/a.o", "b/a.o");
    }

    #[test]
    fn rules_are_read_as_people_save_them() {
        check(&[(".gitignore", b"\xef\xbb\xbfa\r\nb\r\n")], "a b c", "c");
        check(
            &[(".gitignore", b"# \xb1\xe0\xd2\xeb\xca\xe4\xb3\xf6\r\n\xca\xe4\xb3\xf6/\r\n")],
            "c 输出/a",
            "c",
        );
        check(&[(".gitignore", b"\xff\xfea\0\r\0\n\0")], "a c", "c");
        check(&[(".gitignore", b"[z-a]\na")], "a c", "c");
    }

    #[cfg(unix)]
    #[test]
    fn no_link_is_followed() {
        let (root, outside) = (folder_with(&[("a", b"")]), folder_with(&[("rules", b"a")]));
        std::os::unix::fs::symlink(outside.path(), root.path().join("b")).unwrap();
        std::os::unix::fs::symlink(outside.path().join("rules"), root.path().join(RULES_FILE)).unwrap();
        assert_eq!(paths(root.path()).collect::<Vec<_>>(), ["a"]);
    }

    #[test]
    fn it_says_when_there_were_too_many() {
        let outcome = |files: &str, most| {
            let root = folder_with(&files.split(' ').map(|path| (path, &b"*.jpg"[..])).collect::<Vec<_>>());
            let Found { folders, is_partial, .. } =
                Walk::run(root.path(), most, &|_| None, &|_, _, _| Some(()));
            (folders.iter().map(|folder| folder.files.len()).sum::<usize>(), is_partial)
        };
        assert_eq!(outcome("a b/a b/b b/c", 4), (4, false));
        assert_eq!(outcome("a b/a b/b b/c", 3), (3, true));
        assert_eq!(outcome("a b c d e", 3), (3, true));
        assert_eq!(outcome(".gitignore a b/a 1.jpg 2.jpg 3.jpg 4.jpg", 3), (3, false));
    }
}
