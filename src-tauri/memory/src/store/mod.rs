//! The `.pmem` folder. It may come from anyone, so no link in it is followed and no path leaves it.

pub mod lock;
pub mod scan;
pub mod undo;
pub mod watcher;

use std::fs;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::path::{Component, Path, PathBuf};

use makelore_files::{atomic, text};

use crate::{Error, ErrorKind, Result};

pub const FOLDER: &str = ".pmem";
/// What belongs to this computer, and not in Git.
pub const LOCAL: &str = ".local";
const IDENTITY: &str = ".local/identity";
pub const LARGEST_CARD: u64 = 4 << 20;

pub struct Store {
    pub folder: PathBuf,
}

/// A path in the folder, as it is from the project's root.
pub fn shown(path: &str) -> String {
    format!("{FOLDER}/{path}")
}

/// `relative` has `/` between its parts. The result need not exist.
pub fn inside(folder: &Path, relative: &str) -> Result<PathBuf> {
    let mut path = folder.to_owned();
    for part in Path::new(relative).components() {
        path.push(part);
        if !matches!(part, Component::Normal(_)) || path.is_symlink() {
            return Err(Error::invalid(format!(
                "“{}”是一个链接，可能指向项目以外，所以没有使用它。请换成真正的文件或文件夹。",
                path.display()
            )));
        }
    }
    Ok(path)
}

impl Store {
    pub fn path(&self, relative: &str) -> Result<PathBuf> {
        inside(&self.folder, relative)
    }

    pub fn has(&self, relative: &str) -> bool {
        self.folder.join(relative).symlink_metadata().is_ok()
    }

    /// `None` when there is no such file.
    pub fn read(&self, relative: &str) -> Result<Option<Vec<u8>>> {
        let path = self.path(relative)?;
        // It repeats every card.
        let largest = if relative.ends_with("graph.json") { 64 * LARGEST_CARD } else { LARGEST_CARD };
        let largest = if relative.starts_with(".local/") { u64::MAX } else { largest };
        match path.metadata() {
            Err(cause) if [NotFound, NotADirectory].contains(&cause.kind()) => Ok(None),
            // Reading a pipe would never end.
            Ok(found) if !found.is_file() || found.len() > largest => Err(Error::invalid(format!(
                "“{}”不是普通文件，或者超过了 {} MB。请拆分或移走它。",
                path.display(),
                largest >> 20
            ))),
            _ => fs::read(&path).map(Some).map_err(|cause| Error::io("读取", &path, &cause)),
        }
    }

    /// Empty when there is no such file.
    pub fn text(&self, relative: &str) -> Result<String> {
        Ok(self
            .read(relative)?
            .and_then(|bytes| text::decode(&bytes))
            .map(|decoded| decoded.text)
            .unwrap_or_default())
    }

    /// Whole or not at all, with the folders that it needs. `None` removes it.
    pub fn put(&self, relative: &str, bytes: Option<&[u8]>) -> Result<()> {
        let path = self.path(relative)?;
        let outcome = match bytes {
            Some(bytes) => self.create_parents(&path).and_then(|()| atomic::write(&path, bytes)),
            None if self.has(relative) => fs::remove_file(&path),
            None => Ok(()),
        };
        outcome.map_err(|cause| Error::io(bytes.map_or("删除", |_| "写入"), &path, &cause))
    }

    /// An export's folder, or another program's, may be new at any depth. A project's must be there.
    fn create_parents(&self, path: &Path) -> std::io::Result<()> {
        let folder = path.parent().unwrap_or(&self.folder);
        match self.folder.parent().filter(|_| self.folder.ends_with(crate::FOLDER)) {
            Some(project) => makelore_files::create_below(project, folder),
            None => fs::create_dir_all(folder),
        }
    }

    /// The file after `edit`, in its own encoding. `edit` also gets its line ending.
    pub fn edited(
        &self,
        relative: &str,
        edit: impl FnOnce(&str, &'static str) -> Result<String>,
    ) -> Result<Vec<u8>> {
        let (name, earlier) =
            (self.folder.join(relative).display().to_string(), self.read(relative)?.unwrap_or_default());
        let decoded =
            text::decode(&earlier).filter(|decoded| decoded.exact).ok_or_else(|| unfaithful(&name))?;
        let text = edit(&decoded.text, crate::sheet::newline_of(&decoded.text))?;
        decoded.format.encode(&text).map_err(|sign| unencodable(&name, sign))
    }

    /// A file of this computer's. Its folder is made if `.pmem` is still there.
    pub fn local(&self, name: &str) -> Result<PathBuf> {
        let rules = format!("{LOCAL}/.gitignore");
        if !self.has(&rules) {
            self.check_present()?;
            self.put(&rules, Some(b"*\n"))?;
        }
        self.path(&format!("{LOCAL}/{name}"))
    }

    /// What tells this `.local` from a copy of it, and cannot be known in advance.
    fn local_identity(&self) -> String {
        let found = self.folder.join(LOCAL).symlink_metadata().ok();
        #[cfg(unix)]
        let inode = found.as_ref().map_or(0, std::os::unix::fs::MetadataExt::ino);
        #[cfg(not(unix))]
        let inode = 0;
        let created =
            found.and_then(|found| found.created().ok()?.duration_since(std::time::UNIX_EPOCH).ok());
        format!("{inode} {}\n", created.unwrap_or_default().as_nanos())
    }

    /// Whether `.local` was made here. One that came with a project could hold an index of cards that do not exist.
    pub fn is_local_ours(&self) -> bool {
        self.text(IDENTITY).is_ok_and(|known| known == self.local_identity())
    }

    pub fn adopt_local(&self) -> Result<()> {
        undo::discard(self)?;
        self.put(IDENTITY, Some(self.local_identity().as_bytes()))
    }

    pub fn check_present(&self) -> Result<()> {
        let missing = || {
            format!(
                "“{}”里还没有项目记忆。请先开启它（makelore-memory init）。",
                self.folder.parent().unwrap_or(&self.folder).display()
            )
        };
        if self.folder.is_dir() { Ok(()) } else { Err(Error::new(ErrorKind::NotFound, missing())) }
    }
}

pub fn unfaithful(name: &str) -> Error {
    Error::invalid(format!(
        "“{name}”里有无法识别的字节，改写会损坏它，所以没有改动。请先用 UTF-8 编码重新保存它。"
    ))
}

pub fn unencodable(name: &str, sign: char) -> Error {
    Error::invalid(format!(
        "“{name}”的编码存不下“{sign}”，所以没有改动。请去掉这个字符，或先把文件另存为 UTF-8。"
    ))
}
