//! File access that never leaves half a file, with errors a person can act on. All of it blocks.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// Of what is written beside its place, and then renamed.
pub const TEMPORARY_PREFIX: &str = ".makelore-";

/// `None` when the file does not exist.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(bytes)),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::io("读取", path, &cause)),
    }
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).map_err(|cause| Error::io("创建文件夹", path, &cause))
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
    replace(path, bytes, 0o666, permissions_of(path)).map_err(|cause| Error::io("写入", path, &cause))
}

/// Like [`write`], for a file that only its owner may read.
pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes, 0o600, None).map_err(|cause| Error::io("写入", path, &cause))
}

/// Like [`write`], but returns false and changes nothing if `path` is taken.
pub fn write_new(path: &Path, bytes: &[u8]) -> Result<bool> {
    match stage(path, bytes, 0o666, None).and_then(|file| Ok(file.persist_noclobber(path)?)) {
        Ok(_) => Ok(true),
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

/// Whether some system refuses `letter` in a file's name.
pub fn is_forbidden_in_names(letter: char) -> bool {
    letter.is_control() || r#"/\:*?"<>|"#.contains(letter)
}

/// Whether Windows takes `name` for a device, as it does `aux.c`.
pub fn is_device_name(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    ["CON", "PRN", "AUX", "NUL"].contains(&stem.as_str())
        || matches!(stem.as_bytes(), [b'C', b'O', b'M', b'1'..=b'9'] | [b'L', b'P', b'T', b'1'..=b'9'])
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
    let typed = typed.trim().trim_matches(['"', '\'', '“', '”']);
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

fn replace(path: &Path, bytes: &[u8], new_mode: u32, kept: Option<fs::Permissions>) -> io::Result<()> {
    stage(path, bytes, new_mode, kept)?.persist(path)?;
    Ok(())
}

/// An empty temporary file that can take the place of `path`, with its permissions.
pub fn beside(path: &Path, suffix: &str) -> io::Result<tempfile::NamedTempFile> {
    temporary(path, suffix, 0o666, permissions_of(path))
}

fn permissions_of(path: &Path) -> Option<fs::Permissions> {
    fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.permissions())
}

/// A complete temporary file beside `path`.
fn stage(
    path: &Path,
    bytes: &[u8],
    new_mode: u32,
    kept: Option<fs::Permissions>,
) -> io::Result<tempfile::NamedTempFile> {
    let mut file = temporary(path, "", new_mode, kept)?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    Ok(file)
}

#[cfg_attr(windows, expect(unused_variables))]
fn temporary(
    path: &Path,
    suffix: &str,
    new_mode: u32,
    kept: Option<fs::Permissions>,
) -> io::Result<tempfile::NamedTempFile> {
    // Renaming would get around the protection.
    if kept.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(new_mode));
    let file = builder
        .prefix(TEMPORARY_PREFIX)
        .suffix(suffix)
        .tempfile_in(path.parent().ok_or(ErrorKind::IsADirectory)?)?;
    if let Some(permissions) = kept {
        file.as_file().set_permissions(permissions)?;
    }
    Ok(file)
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

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn check_rewrite(mode: u32, expected: &str) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("脚本 1.sh");
        fs::write(&path, "old").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        assert_eq!(write(&path, b"new").is_ok(), expected == "new");
        assert_eq!(fs::read_to_string(&path).unwrap(), expected);
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, mode);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn a_rewrite_keeps_and_respects_permissions() {
        check_rewrite(0o755, "new");
        check_rewrite(0o600, "new");
        check_rewrite(0o444, "old");
    }
}
