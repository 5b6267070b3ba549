//! Whether an installed package is whole. Nothing stands in for a missing part: the system's own Node or Python
//! would work differently, and fail later and less clearly. All of it blocks.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use makelore_kernel::{Error, ErrorCode, Result};
use sha2::{Digest, Sha256};

/// In the resources. A line is `<sha256>  <path>`, or `program  <name>`: signing changes a program's bytes.
pub const MANIFEST: &str = "packaged";
const MOST_NAMED: usize = 10;

pub struct Installation {
    files: Vec<Shipped>,
}

struct Shipped {
    path: PathBuf,
    sha256: Option<String>,
}

impl Installation {
    pub fn read(programs: &Path, resources: &Path) -> Result<Self> {
        let manifest = resources.join(MANIFEST);
        let unreadable = || incomplete("缺失或损坏", &[&manifest]);
        let shipped = |line: &str| match line.split_once("  ")? {
            ("program", name) => Some(Shipped { path: programs.join(name), sha256: None }),
            (sha256, path) => Some(Shipped { path: resources.join(path), sha256: Some(sha256.into()) }),
        };
        let text = std::fs::read_to_string(&manifest).map_err(|_| unreadable())?;
        Ok(Self { files: text.lines().map(shipped).collect::<Option<_>>().ok_or_else(unreadable)? })
    }

    /// Quick enough for every start: it lists each folder once, since on Windows opening a file wakes the virus scanner.
    pub fn require_present(&self) -> Result<()> {
        let mut listings = HashMap::<&Path, HashSet<OsString>>::new();
        self.require("缺失", |Shipped { path, .. }| {
            path.parent().zip(path.file_name()).is_some_and(|(folder, name)| {
                let list =
                    || folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
                listings.entry(folder).or_insert_with(|| list().collect()).contains(name)
            })
        })
    }

    /// Reads every file, and returns how many there are.
    pub fn verify(&self) -> Result<usize> {
        self.require("缺失或损坏", |Shipped { path, sha256 }| match sha256 {
            Some(sha256) => {
                std::fs::read(path).is_ok_and(|bytes| hex::encode(Sha256::digest(bytes)) == *sha256)
            }
            None => path.is_file(),
        })?;
        Ok(self.files.len())
    }

    fn require<'a>(&'a self, fault: &str, mut is_sound: impl FnMut(&'a Shipped) -> bool) -> Result<()> {
        let faulty: Vec<_> =
            self.files.iter().filter(|file| !is_sound(file)).map(|file| &file.path).collect();
        if faulty.is_empty() { Ok(()) } else { Err(incomplete(fault, &faulty)) }
    }
}

fn incomplete(fault: &str, files: &[&PathBuf]) -> Error {
    let message = format!(
        "Makelore 的安装不完整：有 {} 个文件{}，可能被杀毒软件清理了。请重新安装，你的数据不受影响。",
        files.len(),
        fault
    );
    let named: Vec<_> = files.iter().take(MOST_NAMED).map(|file| file.to_string_lossy()).collect();
    Error::new(ErrorCode::Unavailable, message).detail(named.join("\n"))
}
