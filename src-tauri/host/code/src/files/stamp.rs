//! What tells that a file or a folder has changed, without opening it.

use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stamp {
    pub size: u64,
    modified: Option<SystemTime>,
    /// When it was last written, moved or, on Windows, created. `cp -p` and `unzip` cannot set this back.
    pub touched: Option<SystemTime>,
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        let touched = {
            use std::os::unix::fs::MetadataExt;
            let since_epoch = std::time::Duration::new(
                metadata.ctime().max(0).cast_unsigned(),
                metadata.ctime_nsec() as u32,
            );
            SystemTime::UNIX_EPOCH.checked_add(since_epoch)
        };
        #[cfg(not(unix))]
        let touched = metadata.created().ok().max(metadata.modified().ok());
        Self { size: metadata.len(), modified: metadata.modified().ok(), touched }
    }

    /// Of a link itself, not of what it leads to.
    pub fn at(path: &Path) -> Option<Self> {
        path.symlink_metadata().ok().as_ref().map(Self::of)
    }
}
