//! A package store: folders that never change, and one index that says which are in use. All of it blocks.
//!
//! A package is made whole in staging and moved in, and only then is the index replaced, in one step. So a
//! kill at any moment leaves the state before or the state after, and at worst a folder to sweep.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use makelore_kernel::settings::SettingsFile;
use makelore_kernel::{Error, ErrorCode, Id, Result, fs};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tokio::sync::watch;

#[derive(Clone)]
pub struct Staging(pub PathBuf);

impl Staging {
    /// It is removed when dropped, unless a store has taken it.
    pub fn folder(&self) -> Result<TempDir> {
        fs::create_private_folder(&self.0)?;
        tempfile::tempdir_in(&self.0).map_err(|cause| Error::io("创建文件夹", &self.0, &cause))
    }

    pub fn clear(&self) {
        discard(&self.0);
    }
}

pub trait Entry: Serialize + DeserializeOwned {
    /// The folders that it uses.
    fn generations(&self) -> impl Iterator<Item = &Id>;
}

pub type Packages<T> = BTreeMap<String, T>;

#[derive(Serialize, Deserialize)]
struct Index<T> {
    packages: Packages<T>,
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self { packages: Packages::new() }
    }
}

/// Keeps the folders that were in use when it was taken, for a turn that was given them.
pub struct Hold {
    _folders: Vec<Arc<()>>,
}

pub struct Store<T> {
    root: PathBuf,
    index: SettingsFile<Index<T>>,
    /// Locked for the whole of a change.
    holds: Mutex<HashMap<Id, Weak<()>>>,
    changes: watch::Sender<()>,
}

impl<T: Entry> Store<T> {
    pub fn new(root: PathBuf, changes: watch::Sender<()>) -> Self {
        Self { index: SettingsFile::new(root.join("index.json")), root, holds: Mutex::default(), changes }
    }

    pub fn folder(&self, generation: &Id) -> PathBuf {
        self.root.join(generation.as_str())
    }

    pub fn read(&self) -> Result<Packages<T>> {
        self.index.read().map(|index| index.packages).map_err(|error| match error.code {
            ErrorCode::Damaged => Error {
                message: "这台电脑上的插件记录已损坏。请重新下载或安装需要的插件，原来的记录会保留在旁边。"
                    .into(),
                ..error
            },
            _ => error,
        })
    }

    pub fn read_and_hold(&self) -> Result<(Packages<T>, Hold)> {
        let mut holds = self.holds.lock();
        let packages = self.read()?;
        let mut hold = |generation: &Id| {
            let held = holds.get(generation).and_then(Weak::upgrade).unwrap_or_default();
            holds.insert(generation.clone(), Arc::downgrade(&held));
            held
        };
        let folders = packages.values().flat_map(T::generations).map(&mut hold).collect();
        Ok((packages, Hold { _folders: folders }))
    }

    /// Takes `staged` in as a new generation, which `change` then puts to use.
    pub fn add(&self, staged: TempDir, change: impl FnOnce(&mut Packages<T>, Id)) -> Result<()> {
        let (mut holds, generation) = (self.holds.lock(), Id::random());
        make_read_only(staged.path());
        fs::rename(staged.path(), &self.folder(&generation))?;
        self.commit(&mut holds, |packages| change(packages, generation))
    }

    /// `change` gets the entry called `name`, and may take it.
    pub fn edit(&self, name: &str, change: impl FnOnce(T) -> Result<Option<T>>) -> Result<()> {
        let mut holds = self.holds.lock();
        let mut edited = self.read()?;
        let entry = edited.remove(name).ok_or_else(not_installed)?;
        edited.extend(change(entry)?.map(|entry| (name.to_owned(), entry)));
        self.commit(&mut holds, |packages| *packages = edited)
    }

    fn commit(&self, holds: &mut HashMap<Id, Weak<()>>, change: impl FnOnce(&mut Packages<T>)) -> Result<()> {
        let written = self.index.update(|index| change(&mut index.packages));
        self.changes.send_replace(());
        self.sweep_with(holds);
        written.map(drop)
    }

    pub fn sweep(&self) {
        self.sweep_with(&mut self.holds.lock());
    }

    fn sweep_with(&self, holds: &mut HashMap<Id, Weak<()>>) {
        holds.retain(|_, hold| hold.strong_count() > 0);
        let found: Vec<_> =
            self.root.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        let Ok(packages) = self.read() else { return };
        let used: Vec<_> = packages
            .values()
            .flat_map(T::generations)
            .chain(holds.keys())
            .map(|id| self.folder(id))
            .collect();
        // An index that was set aside may still be mended, and then needs the folders from before it.
        let modified = |path: &PathBuf| path.metadata().and_then(|found| found.modified()).ok();
        let set_aside =
            found.iter().filter(|path| path.extension().is_some_and(|ending| ending == "damaged"));
        let spared_until = set_aside.filter_map(modified).max();
        let unused = found.iter().filter(|path| path.is_dir() && !used.contains(path));
        unused.filter(|path| modified(path) > spared_until).for_each(|path| discard(path));
    }
}

pub fn not_installed() -> Error {
    Error::new(ErrorCode::NotFound, "这台电脑上没有这个插件。请刷新“插件”页。")
}

/// A failure only wastes room.
fn discard(path: &Path) {
    if let Err(error) = fs::remove(path) {
        tracing::warn!(%error, "cannot remove a package's folder");
    }
}

/// Against accidents: whoever has the user's rights can undo it.
fn make_read_only(folder: &Path) {
    for entry in
        walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file())
    {
        if let Ok(mut permissions) = entry.metadata().map(|metadata| metadata.permissions()) {
            permissions.set_readonly(true);
            let _ = std::fs::set_permissions(entry.path(), permissions);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Entry for Id {
        fn generations(&self) -> impl Iterator<Item = &Id> {
            std::iter::once(self)
        }
    }

    #[test]
    fn a_folder_stays_while_the_index_a_turn_or_a_damaged_index_may_need_it() {
        let root = tempfile::tempdir().unwrap();
        let store = Store::<Id>::new(root.path().join("store"), watch::Sender::new(()));
        let install = || {
            let staged = Staging(root.path().join("staging")).folder().unwrap();
            store.add(staged, |packages, generation| drop(packages.insert("a".into(), generation))).unwrap();
            store.folder(&store.read().unwrap()["a"])
        };
        let first = install();
        let turn = store.read_and_hold().unwrap();
        let second = install();
        assert!(first.is_dir() && second.is_dir());
        drop(turn);
        store.sweep();
        assert!(!first.is_dir() && second.is_dir());

        std::fs::write(root.path().join("store/index.json"), "{\"vers").unwrap();
        store.sweep();
        assert_eq!(store.edit("a", |_| Ok(None)).unwrap_err().code, ErrorCode::Damaged);
        assert!(install().is_dir() && second.is_dir());
    }
}
