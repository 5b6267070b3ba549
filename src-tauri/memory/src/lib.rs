//! Project memory: Markdown cards in `.pmem`, which are the only truth, and an index that follows them.
//!
//! It reads and writes pmem's files, and answers Lore's tools from them. Reading is `Memory::refresh` and then
//! any method; writing is `Memory::write`. All of it blocks.

mod batch;
pub mod card;
pub mod clock;
pub mod edit;
mod error;
pub mod graph;
mod index;
pub mod journal;
pub mod lore;
pub mod manifest;
pub mod recall;
mod sheet;
mod stale;
mod store;
pub mod upkeep;
pub mod vocabulary;
pub mod words;

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

pub use batch::Batch;
use card::Card;
pub use error::{Error, ErrorKind, Result};
use index::Index;
pub use index::{Brief, Neighbour, Problem, Synced};
use journal::Journal;
pub use store::FOLDER;
use store::lock::Lock;
use store::scan::{self, scan};
use store::watcher::Watcher;
use store::{Store, undo};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Full,
    /// Nothing at all is written, and the index is in memory.
    ReadOnly,
}

pub struct Memory {
    root: PathBuf,
    store: Store,
    access: Access,
    index: Index,
    journal: OnceCell<Journal>,
    watcher: Option<Watcher>,
    /// Where the cards are, if not in the project.
    _scratch: Option<tempfile::TempDir>,
}

/// The nearest folder from `start` upwards that has memory, or Lore's. It may be above several repositories.
pub fn find_root(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| exists(folder) || lore::database_in(folder).is_some())
}

pub fn exists(root: &Path) -> bool {
    root.join(FOLDER).is_dir()
}

/// Calls `changed` whenever the memory's files do, for as long as the result is kept.
pub fn watch(root: &Path, changed: impl Fn() + Send + 'static) -> Option<Box<dyn Send>> {
    let folder = store::inside(root, FOLDER).ok()?;
    let (local, exists) = (folder.join(store::LOCAL), folder.is_dir());
    // Until it is there, its parent tells when it comes.
    let watched = if exists { folder.clone() } else { root.into() };
    let watcher = store::watcher::watch(&watched, exists, move |path| {
        if path.starts_with(&folder) && !path.starts_with(&local) {
            changed();
        }
    });
    Some(Box::new(watcher?))
}

fn name_of(root: &Path) -> String {
    root.file_name().unwrap_or(root.as_os_str()).to_string_lossy().into_owned()
}

impl Memory {
    /// Reads no card yet. A folder that cannot be written is opened read-only.
    pub fn open(root: &Path, access: Access) -> Result<Self> {
        let root = dunce::canonicalize(root).map_err(|cause| Error::io("打开", root, &cause))?;
        let store = Store { folder: store::inside(&root, FOLDER)? };
        store.check_present()?;
        let can_write = || {
            store
                .local("lock")
                .is_ok_and(|lock| std::fs::File::options().create(true).append(true).open(lock).is_ok())
        };
        let access = if access == Access::Full && can_write() { access } else { Access::ReadOnly };
        let index =
            Index::open((access == Access::Full).then(|| store.local(index::FILE)).transpose()?.as_deref())?;
        Ok(Self { root, store, access, index, journal: OnceCell::new(), watcher: None, _scratch: None })
    }

    /// For a project that has no `.pmem` and should get none: empty, or what a Lore database holds. It is read-only.
    pub fn stand_in(root: &Path, lore_database: Option<&Path>) -> Result<Self> {
        let scratch =
            tempfile::tempdir().map_err(|cause| Error::io("写入", &std::env::temp_dir(), &cause))?;
        let mut memory = Self::create(
            scratch.path(),
            &upkeep::Start { name: Some(name_of(root)), ..upkeep::Start::default() },
        )?;
        if let Some(database) = lore_database {
            memory.import_lore(database)?;
        }
        Ok(Self { root: root.into(), access: Access::ReadOnly, _scratch: Some(scratch), ..memory })
    }

    /// For a program that stays open: from now on it scans only after something has changed.
    pub fn keep_watching(&mut self) -> Result<()> {
        if self.is_writable() {
            self.watcher = Watcher::start(&self.store)?;
        }
        Ok(())
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The project's own files, with the same care.
    fn project(&self) -> Store {
        Store { folder: self.root.clone() }
    }

    /// Makes the index say what the files do.
    pub fn refresh(&mut self) -> Result<()> {
        if self.watcher.as_mut().is_some_and(Watcher::is_quiet) {
            return Ok(());
        }
        let outcome = self.refresh_by_scanning();
        self.watcher.iter().filter(|_| outcome.is_err()).for_each(Watcher::doubt);
        outcome
    }

    fn refresh_by_scanning(&mut self) -> Result<()> {
        self.manifest()?.check_schema()?;
        let is_current = |indexed| scan::fingerprint(&scan(&self.store.folder)) == Some(indexed);
        if self.index.fingerprint().ok().flatten().is_some_and(is_current)
            && !undo::is_pending(&self.store)
            && self.has_its_files()
        {
            return Ok(());
        }
        let _lock = self.lock()?;
        self.update_index(false).map(drop)
    }

    /// `work` on the latest state. An index that proves damaged on the way is made again.
    pub fn read<T>(&mut self, mut work: impl FnMut(&Self) -> Result<T>) -> Result<T> {
        self.refresh()?;
        let outcome = self.index.snapshot().and_then(|_snapshot| work(self));
        match outcome {
            Err(error) if error.kind == ErrorKind::Damaged => self.rebuild(true).and_then(|_| work(self)),
            outcome => outcome,
        }
    }

    /// Someone may have deleted `.local` since it was opened, or it may be a copy.
    fn has_its_files(&self) -> bool {
        !self.is_writable()
            || self.store.has(&format!("{}/{}", store::LOCAL, index::FILE)) && self.store.is_local_ours()
    }

    /// Indexes what has changed, or everything if `full`.
    pub fn rebuild(&mut self, full: bool) -> Result<Synced> {
        let _lock = self.lock()?;
        let synced = self.update_index(full)?;
        // It may have been changed by itself, as by a merge.
        if self.is_writable() && synced.indexed + synced.removed == 0 {
            self.update_graph_json()?;
        }
        Ok(synced)
    }

    fn lock(&mut self) -> Result<Option<Lock>> {
        self.store.check_present()?;
        self.manifest()?.check_schema()?;
        if !self.is_writable() {
            return Ok(None);
        }
        let lock = Lock::take(&self.store)?;
        if !self.has_its_files() {
            // Closed first, since SQLite removes its side files by name.
            self.index = Index::open(None)?;
            self.index = Index::open(Some(&self.store.local(index::FILE)?))?;
        }
        if !self.store.is_local_ours() {
            self.index.wipe().and_then(|()| self.store.adopt_local())?;
        }
        if !Journal::is_on_disk(&self.store) {
            self.journal.take();
        }
        undo::roll_back(&self.store).map(|()| Some(lock))
    }

    /// Under the lock.
    fn update_index(&mut self, full: bool) -> Result<Synced> {
        let found = scan(&self.store.folder);
        let synced = match self.index.update(&self.store, &found, full) {
            Err(error) if error.kind == ErrorKind::Damaged => {
                self.index.wipe().and_then(|()| self.index.update(&self.store, &found, true))?
            }
            outcome => outcome?,
        };
        if self.is_writable() && synced.indexed + synced.removed > 0 {
            self.update_graph_json()?;
        }
        Ok(synced)
    }

    /// Takes the lock, lets `work` fill a batch from the latest state, writes it whole or not at all, and indexes it.
    pub fn write<T>(&mut self, work: impl FnOnce(&mut Batch<'_>) -> Result<T>) -> Result<T> {
        self.check_writable()?;
        let mut lock = self.lock()?;
        lock.iter_mut().try_for_each(Lock::also_against_pmem)?;
        self.update_index(false)?;
        let mut batch = Batch::new(self)?;
        let result = work(&mut batch)?;
        let changes = batch.into_changes()?;
        undo::apply(&self.store, &changes)?;
        // The cards are written, and that is what counts. An index that is behind catches up at the next refresh.
        let _ = self.update_index(false);
        Ok(result)
    }

    pub fn is_writable(&self) -> bool {
        self.access == Access::Full
    }

    pub fn check_writable(&self) -> Result<()> {
        let message = "这份记忆是只读的，没有写入。请确认项目文件夹和 .pmem 存在、可以写入、里面没有链接；如果它是以只读方式打开的，请改用普通方式。";
        if self.is_writable() { Ok(()) } else { Err(Error::new(ErrorKind::Storage, message)) }
    }

    pub fn journal(&self) -> Result<&Journal> {
        match self.journal.get() {
            Some(journal) => Ok(journal),
            None => {
                Journal::open(&self.store, self.access).map(|journal| self.journal.get_or_init(|| journal))
            }
        }
    }

    /// By its id or its Lore id.
    pub fn find(&self, id: &str) -> Result<Option<Brief>> {
        self.index.find(id.trim())
    }

    pub fn get(&self, id: &str) -> Result<Brief> {
        self.find(id)?.ok_or_else(|| Error::no_card(id))
    }

    /// With the candidates, in no order.
    pub fn all(&self) -> Result<Vec<Brief>> {
        self.index.all()
    }

    /// From its file, so that a card that has just become secret is not read.
    pub fn card(&self, card: &Brief) -> Result<Card> {
        let reading = self.store.read(&card.path)?.map(|bytes| card::read(&card.path, &bytes));
        reading
            .filter(|reading| !reading.is_secret)
            .and_then(|reading| reading.card)
            .ok_or_else(|| Error::no_card(&card.id))
    }

    pub fn problems(&self) -> Result<Vec<Problem>> {
        self.index.problems()
    }

    /// What every answer carries while some card cannot be read.
    pub fn warning(&self) -> Option<String> {
        let problems = self.problems().unwrap_or_default();
        let first: Vec<_> = problems.iter().take(3).map(ToString::to_string).collect();
        (!problems.is_empty()).then(|| {
            format!("注意：记忆里有 {} 处读不了，verify 会全部列出。\n{}", problems.len(), first.join("\n"))
        })
    }

    /// Changes when any card does.
    pub fn revision(&self) -> Result<i64> {
        self.index.revision()
    }
}
