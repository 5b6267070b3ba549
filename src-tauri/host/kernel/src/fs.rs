//! File access that never leaves half a file, with errors a person can act on. All of it blocks.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, ErrorKind, Read};
use std::path::{Path, PathBuf};

use makelore_files::atomic;
pub use makelore_files::atomic::{TEMPORARY_PREFIX, beside};
pub use makelore_files::names::{is_device_name, is_forbidden_in_names};

use crate::{Error, Result};

/// `None` when the file does not exist. A project may come from anyone, so what is over 32 MB is refused.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    read_at_most(path, 32)
}

pub fn read_at_most(path: &Path, megabytes: u64) -> Result<Option<Vec<u8>>> {
    if path.metadata().is_ok_and(|found| found.len() > megabytes << 20) {
        let message =
            format!("“{}”超过了 {megabytes} MB，没有读取。请检查这个文件，把它改小或移走。", path.display());
        return Err(Error::invalid(message));
    }
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::io("读取", path, &cause)),
    }
}

/// The next line with its line feed, cut to `longest`, and how many bytes it took up. Zero at the end.
pub fn read_line(reader: &mut impl BufRead, longest: usize) -> io::Result<(Vec<u8>, usize)> {
    let mut line = Vec::new();
    let kept = reader.take(longest as u64).read_until(b'\n', &mut line)?;
    let skipped = if kept == longest && !line.ends_with(b"\n") { reader.skip_until(b'\n')? } else { 0 };
    Ok((line, kept + skipped))
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::io("创建文件夹", path, &cause))
}

/// The same, but `root` must exist.
pub fn create_below(root: &Path, path: &Path) -> Result<()> {
    makelore_files::create_below(root, path).map_err(|cause| Error::io("创建文件夹", path, &cause))
}

/// Creates a folder that other users of the computer cannot enter.
pub fn create_private_folder(path: &Path) -> Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path).map_err(|cause| Error::io("创建文件夹", path, &cause))
}

/// Replaces `path` in one step, keeping its permissions. A link at `path` is replaced, not followed.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    atomic::write(path, bytes).map_err(|cause| Error::io("写入", path, &cause))
}

/// Like [`write`], for a file that only its owner may read.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    atomic::write_private(path, bytes).map_err(|cause| Error::io("写入", path, &cause))
}

/// Like [`write`], but returns false and changes nothing if `path` is taken.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<bool> {
    match atomic::write_new(path, bytes) {
        Ok(()) => Ok(true),
        Err(cause) if cause.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(cause) => Err(Error::io("写入", path, &cause)),
    }
}

/// Creates the folder that `to` is in.
pub fn rename(from: &Path, to: &Path) -> Result<()> {
    to.parent().into_iter().try_for_each(create_private_folder)?;
    fs::rename(from, to).map_err(|cause| Error::io("移动", from, &cause))
}

/// Removes a file, or a folder and all in it, if it is there. Links are not followed.
pub fn remove(path: &Path) -> Result<()> {
    let Ok(found) = path.symlink_metadata() else { return Ok(()) };
    let removed = if found.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
    removed.map_err(|cause| Error::io("删除", path, &cause))
}

/// Where `~` or `~/…` leads. `None` for any other path.
pub fn from_home(typed: &str) -> Option<PathBuf> {
    let rest = typed.strip_prefix("~/").or((typed == "~").then_some(""))?;
    Some(std::env::home_dir()?.join(rest))
}

/// The path that a `file:` URL names. `None` for any other text.
pub fn from_file_url(typed: &str) -> Option<PathBuf> {
    url::Url::parse(typed).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
}

/// A full path as people paste it: in quotes, from `~`, or as a `file:` URL.
pub fn typed_path(typed: &str) -> Option<PathBuf> {
    // A quote at the end alone is part of the name.
    let (typed, quotes) = (typed.trim(), ['"', '\'', '“', '”']);
    let typed = typed.strip_prefix(quotes).map_or(typed, |rest| rest.strip_suffix(quotes).unwrap_or(rest));
    Some(from_file_url(typed).or_else(|| from_home(typed)).unwrap_or_else(|| typed.into()))
        .filter(|path| path.is_absolute())
}

/// `name` as a file name that every system accepts.
pub fn portable_name(name: &str) -> String {
    let name = name.replace(is_forbidden_in_names, "_");
    let name = name.trim_matches(['.', ' ']);
    // The end is kept, for the extension.
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(200))..];
    match name {
        "" => "未命名".into(),
        _ if is_device_name(name) => format!("_{name}"),
        _ => name.into(),
    }
}

/// An exclusive lock between processes. The system releases it if the holder dies.
pub struct FileLock {
    _file: File,
}

impl FileLock {
    pub fn wait(path: &Path) -> Result<Self> {
        let file = Self::open(path)?;
        file.lock().map_err(|cause| Error::io("锁定", path, &cause))?;
        Ok(Self { _file: file })
    }

    /// `None` when someone else holds it.
    pub fn try_take(path: &Path) -> Result<Option<Self>> {
        let file = Self::open(path)?;
        match file.try_lock() {
            Ok(()) => Ok(Some(Self { _file: file })),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(cause)) => Err(Error::io("锁定", path, &cause)),
        }
    }

    fn open(path: &Path) -> Result<File> {
        let opened = OpenOptions::new().create(true).truncate(false).write(true).open(path);
        opened.map_err(|cause| Error::io("写入", path, &cause))
    }
}
