//! One writer at a time, among our processes and pmem's.

use std::fs::{self, File};
use std::io::ErrorKind::AlreadyExists;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Store;
use crate::{Error, Result};

/// pmem's own limits.
const PATIENCE: Duration = Duration::from_secs(3);
const ABANDONED_AFTER: Duration = Duration::from_secs(60);

/// The system releases it if the holder dies.
pub struct Lock {
    /// It is not empty while we also hold pmem's lock, so the next holder knows if we died with that.
    file: File,
    pmem: PathBuf,
    holds_pmem: bool,
}

impl Lock {
    pub fn take(store: &Store) -> Result<Self> {
        let path = store.local("lock")?;
        let opened = File::options().create(true).truncate(false).write(true).open(&path);
        let file = opened
            .and_then(|file| file.lock().map(|()| file))
            .map_err(|cause| Error::io("锁定", &path, &cause))?;
        let holds_pmem = file.metadata().is_ok_and(|found| found.len() > 0);
        let mut lock = Self { file, pmem: store.folder.join(".lock"), holds_pmem };
        lock.release_pmem();
        Ok(lock)
    }

    /// pmem's lock is a folder.
    pub fn also_against_pmem(&mut self) -> Result<()> {
        let started = Instant::now();
        while let Err(cause) = self.try_pmem() {
            if cause.kind() != AlreadyExists {
                return Err(Error::io("锁定", &self.pmem, &cause));
            }
            let age = self
                .pmem
                .symlink_metadata()
                .and_then(|found| found.modified())
                .ok()
                .and_then(|at| at.elapsed().ok());
            if age > Some(ABANDONED_AFTER) && fs::remove_dir_all(&self.pmem).is_ok() {
                continue;
            }
            if started.elapsed() > PATIENCE {
                return Err(Error::conflict(
                    "pmem 正在写入记忆，这次没有写入。请稍后重试；如果它没有在运行，请删除 .pmem/.lock。",
                ));
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        self.holds_pmem = true;
        Ok(())
    }

    /// The note comes first, or a kill in between would leave a lock that nobody knows for ours.
    fn try_pmem(&self) -> std::io::Result<()> {
        if self.pmem.symlink_metadata().is_ok() {
            return Err(AlreadyExists.into());
        }
        self.file.set_len(1)?;
        fs::create_dir(&self.pmem).inspect_err(|_| drop(self.file.set_len(0)))
    }

    /// One that stays is taken for abandoned after a minute.
    fn release_pmem(&mut self) {
        if std::mem::take(&mut self.holds_pmem) {
            let _ = fs::remove_dir(&self.pmem);
            let _ = self.file.set_len(0);
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        self.release_pmem();
    }
}
