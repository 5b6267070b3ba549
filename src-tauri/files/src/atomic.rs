//! Writing that never leaves half a file.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

/// Of what is written beside its place, and then renamed.
pub const TEMPORARY_PREFIX: &str = ".makelore-";
const STAGED: &str = ".staged";
/// For where a lock cannot tell.
const ABANDONED_AFTER: Duration = Duration::from_secs(10 * 60);

/// Replaces `path` in one step, keeping its permissions. A link at `path` is replaced, not followed.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, 0o666, permissions_of(path))
}

/// For a file that only its owner may read.
pub fn write_private(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, 0o600, None)
}

/// Fails with `AlreadyExists` if `path` is taken.
pub fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    stage(path, bytes, 0o666, None)?.persist_noclobber(path)?;
    Ok(())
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
    let folder = folder_for(path, kept.as_ref())?;
    sweep_once(folder);
    #[cfg(target_os = "linux")]
    if let Some(file) = stage_unnamed(folder, bytes, new_mode, kept.clone())? {
        return Ok(file);
    }
    let mut file = temporary(path, STAGED, new_mode, kept)?;
    fill(file.as_file_mut(), bytes)?;
    Ok(file)
}

fn fill(file: &mut fs::File, bytes: &[u8]) -> io::Result<()> {
    // It shows that the writer is alive. On Windows it would also keep readers out.
    if cfg!(unix) {
        let _ = file.try_lock();
    }
    file.write_all(bytes)?;
    file.sync_all()
}

/// It gets its name only once it is whole, so a kill seldom leaves anything. `None` where the file system cannot do that.
#[cfg(target_os = "linux")]
fn stage_unnamed(
    folder: &Path,
    bytes: &[u8],
    new_mode: u32,
    kept: Option<fs::Permissions>,
) -> io::Result<Option<tempfile::NamedTempFile>> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
    let Ok(mut file) = open(folder, flags, Mode::from_raw_mode(new_mode)).map(fs::File::from) else {
        return Ok(None);
    };
    kept.into_iter().try_for_each(|permissions| file.set_permissions(permissions))?;
    fill(&mut file, bytes)?;
    let unnamed = format!("/proc/self/fd/{}", file.as_raw_fd());
    let name = |path: &Path| Ok(linkat(CWD, &unnamed, CWD, path, AtFlags::SYMLINK_FOLLOW)?);
    let named = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).suffix(STAGED).make_in(folder, name).ok();
    Ok(named.map(|named| tempfile::NamedTempFile::from_parts(file, named.into_temp_path())))
}

/// Removes what killed writers have left, at this process's first write to the folder.
fn sweep_once(folder: &Path) {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if !SWEPT.lock().is_ok_and(|mut swept| swept.insert(folder.into())) {
        return;
    }
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let name = entry.file_name();
        let is_ours =
            name.to_str().is_some_and(|name| name.starts_with(TEMPORARY_PREFIX) && name.ends_with(STAGED));
        if is_ours && is_abandoned(&entry) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_abandoned(entry: &fs::DirEntry) -> bool {
    let Some(found) = entry.metadata().ok().filter(fs::Metadata::is_file) else { return false };
    // An empty one may not have been locked yet.
    let has_lost_its_writer = || {
        cfg!(unix)
            && found.len() > 0
            && fs::File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok())
    };
    found.modified().ok().and_then(|at| at.elapsed().ok()) > Some(ABANDONED_AFTER) || has_lost_its_writer()
}

fn folder_for<'a>(path: &'a Path, kept: Option<&fs::Permissions>) -> io::Result<&'a Path> {
    // Renaming would get around the protection.
    if kept.is_some_and(fs::Permissions::readonly) {
        return Err(ErrorKind::PermissionDenied.into());
    }
    Ok(path.parent().ok_or(ErrorKind::IsADirectory)?)
}

#[cfg_attr(windows, expect(unused_variables))]
fn temporary(
    path: &Path,
    suffix: &str,
    new_mode: u32,
    kept: Option<fs::Permissions>,
) -> io::Result<tempfile::NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(new_mode));
    let file =
        builder.prefix(TEMPORARY_PREFIX).suffix(suffix).tempfile_in(folder_for(path, kept.as_ref())?)?;
    if let Some(permissions) = kept {
        file.as_file().set_permissions(permissions)?;
    }
    Ok(file)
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
    fn only_what_a_killed_writer_left_is_swept() {
        let folder = tempfile::tempdir().unwrap();
        let leave = |name: &str, bytes: &[u8], minutes: u64| {
            let mut file = fs::File::create(folder.path().join(format!(".makelore-{name}"))).unwrap();
            fill(&mut file, bytes).unwrap();
            file.set_modified(std::time::SystemTime::now() - Duration::from_secs(minutes * 60)).unwrap();
            file
        };
        leave("killed.staged", b"a", 0);
        leave("old.staged", b"", 11);
        leave("begun.staged", b"", 0);
        leave("backup", b"a", 11);
        let _alive = leave("alive.staged", b"a", 0);
        write(&folder.path().join("a"), b"").unwrap();
        let left: BTreeSet<_> =
            fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        let expected = [".makelore-alive.staged", ".makelore-backup", ".makelore-begun.staged", "a"];
        assert_eq!(left, expected.map(Into::into).into());
    }

    #[test]
    fn a_rewrite_keeps_and_respects_permissions() {
        check_rewrite(0o755, "new");
        check_rewrite(0o600, "new");
        check_rewrite(0o444, "old");
    }
}
