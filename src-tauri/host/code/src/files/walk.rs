//! Finds the files that are the user's own work, on every core. Needs no Git, and follows no link.
//!
//! It runs before and after every command. `ignore`'s own walker looks each file up by its whole path, and
//! tries to open rules in every folder.

use std::fs::DirEntry;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use makelore_kernel::{fs, text};
use parking_lot::Mutex;
use rayon::ScopeFifo;

use super::PRIVATE;

pub const RULES_FILE: &str = ".gitignore";
/// Made by tools. Skipped even where no `.gitignore` says so.
const GENERATED: [&str; 4] = ["node_modules", "__pycache__", ".venv", ".pio"];
const MOST_FILES: usize = 100_000;
const MOST_RULES_MEGABYTES: u64 = 1;

pub struct Found<T> {
    /// Those that hold a file, in no order.
    pub folders: Vec<Folder<T>>,
    /// Whether there were too many files to look at them all. The deepest are then left out.
    pub is_partial: bool,
}

pub struct Folder<T> {
    /// From the root: empty, or ending with `/`.
    pub path: String,
    /// In the order of their names.
    pub files: Vec<(String, T)>,
}

/// What `describe` makes of each file. It is given the folder's path and the file's name, and may leave the file out.
pub fn walk<T: Send>(root: &Path, describe: impl Fn(&str, &str, &DirEntry) -> Option<T> + Sync) -> Found<T> {
    walk_at_most(root, MOST_FILES, &describe)
}

/// The `/`-separated path of each file, in no order.
pub fn paths(root: &Path) -> impl Iterator<Item = String> {
    let folders = walk(root, |_, _, _| Some(())).folders.into_iter();
    folders
        .flat_map(|Folder { path, files }| files.into_iter().map(move |(name, ())| [&*path, &name].concat()))
}

type Describe<'a, T> = &'a (dyn Fn(&str, &str, &DirEntry) -> Option<T> + Sync);

fn walk_at_most<T: Send>(root: &Path, most: usize, describe: Describe<'_, T>) -> Found<T> {
    let walk = Walk { root, most, describe, seen: AtomicUsize::new(0), folders: Mutex::default() };
    rayon::in_place_scope_fifo(|scope| walk.visit(scope, String::new(), Rules::default()));
    Found { is_partial: walk.seen.into_inner() > most, folders: walk.folders.into_inner() }
}

struct Walk<'a, T> {
    root: &'a Path,
    most: usize,
    describe: Describe<'a, T>,
    seen: AtomicUsize,
    folders: Mutex<Vec<Folder<T>>>,
}

impl<T: Send> Walk<'_, T> {
    fn visit<'walk>(&'walk self, scope: &ScopeFifo<'walk>, path: String, mut rules: Rules) {
        if self.seen.load(Ordering::Relaxed) > self.most {
            return;
        }
        let Ok(listing) = self.root.join(&path).read_dir() else { return };
        let named =
            |entry: DirEntry| Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?, entry));
        let mut entries: Vec<_> = listing.flatten().filter_map(named).take(self.most + 1).collect();
        let is_cut_short = entries.len() > self.most;
        if let Some((.., entry)) = entries.iter().find(|(name, kind, _)| name == RULES_FILE && kind.is_file())
        {
            rules.add(&path, &entry.path());
        }
        let mut whole = path.clone();
        entries.retain(|(name, kind, _)| {
            whole.replace_range(path.len().., name);
            let is_skipped = PRIVATE.iter().chain(&GENERATED).any(|skipped| skipped == name)
                || rules.ignore(&whole, kind.is_dir());
            if kind.is_dir() && !is_skipped {
                let (inner, rules) = (format!("{whole}/"), rules.clone());
                scope.spawn_fifo(move |scope| self.visit(scope, inner, rules));
            }
            kind.is_file() && !is_skipped
        });

        let seen_before =
            self.seen.fetch_add(if is_cut_short { self.most + 1 } else { entries.len() }, Ordering::Relaxed);
        let describe = |(name, _, entry): (String, _, DirEntry)| {
            (self.describe)(&path, &name, &entry).map(|description| (name, description))
        };
        let mut files = Vec::with_capacity(entries.len());
        files.extend(entries.into_iter().take(self.most.saturating_sub(seen_before)).filter_map(describe));
        files.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
        if !files.is_empty() {
            self.folders.lock().push(Folder { path, files });
        }
    }
}

/// The `.gitignore` files from the root down, each with the length of its folder's path.
#[derive(Clone, Default)]
struct Rules(Vec<(usize, Arc<Gitignore>)>);

impl Rules {
    /// A line that is no pattern costs only that line.
    fn add(&mut self, folder: &str, file: &Path) {
        let bytes = fs::read_at_most(file, MOST_RULES_MEGABYTES).ok().flatten();
        let Some(decoded) = bytes.and_then(|bytes| text::decode(&bytes)) else { return };
        let mut builder = GitignoreBuilder::new(".");
        decoded.text.lines().for_each(|line| _ = builder.add_line(None, line));
        self.0.extend(builder.build().map(|rules| (folder.len(), Arc::new(rules))));
    }

    /// The nearest file that says anything of `path` decides.
    fn ignore(&self, path: &str, is_folder: bool) -> bool {
        let mut verdicts =
            self.0.iter().rev().map(|(start, rules)| rules.matched(&path[*start..], is_folder));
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
            let root = folder_with(&files.split(' ').map(|path| (path, &b""[..])).collect::<Vec<_>>());
            let Found { folders, is_partial } = walk_at_most(root.path(), most, &|_, _, _| Some(()));
            (folders.iter().map(|folder| folder.files.len()).sum::<usize>(), is_partial)
        };
        assert_eq!(outcome("a b/a b/b b/c", 4), (4, false));
        assert_eq!(outcome("a b/a b/b b/c", 3), (3, true));
        assert_eq!(outcome("a b c d e", 3), (3, true));
    }
}
