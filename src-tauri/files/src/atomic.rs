//! Writing that never leaves half a file.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

/// Of what is written beside its place, and then renamed.
pub const TEMPORARY_PREFIX: &str = ".makelore-";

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
