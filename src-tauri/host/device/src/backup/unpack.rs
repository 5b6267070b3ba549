//! Unpacking a backup beside the data that it will replace. All of it blocks.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use makelore_kernel::account::DATABASE_FILE;
use makelore_kernel::archive::{enclosed, entries, extract, free_folder, unpacked_size};
use makelore_kernel::job::Progress;
use makelore_kernel::{Error, Result, fs};
use rusqlite::Connection;
use zip::ZipArchive;

use super::format::{Backup, PackedProject, damaged};
use super::swap;
use crate::{SERVER_FOLDER, Setup};

/// Unless it is committed, dropping it removes all that it wrote.
pub struct Staged {
    pub folders: Vec<String>,
    pub notes: Vec<String>,
    data: PathBuf,
    scratch: tempfile::TempDir,
    new_projects: Vec<PathBuf>,
}

impl Staged {
    pub fn path_of(&self, folder: &str) -> PathBuf {
        self.scratch.path().join(folder)
    }

    pub fn commit(mut self) -> Result<Vec<String>> {
        swap::schedule(&self.data, self.scratch.path())?;
        self.new_projects.clear();
        Ok(std::mem::take(&mut self.notes))
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        self.new_projects.iter().for_each(|folder| drop(fs::remove(folder)));
    }
}

pub fn stage(
    setup: &Setup,
    backup: Backup,
    secret_files: &BTreeMap<String, Vec<u8>>,
    progress: &Progress,
) -> Result<Staged> {
    let Backup { mut zip, manifest } = backup;
    let scratch =
        tempfile::tempdir_in(&setup.data).map_err(|cause| Error::io("写入", &setup.data, &cause))?;
    let mut staged = Staged {
        folders: manifest.folders.clone(),
        notes: Vec::new(),
        data: setup.data.clone(),
        scratch,
        new_projects: Vec::new(),
    };
    progress.begin(unpacked_size(&mut zip));

    for folder in &manifest.folders {
        extract(&mut zip, &format!("data/{folder}"), &staged.path_of(folder), progress)?;
    }
    for (name, bytes) in secret_files.iter().filter(|_| manifest.is_whole()) {
        fs::write_private(
            &staged.path_of(SERVER_FOLDER).join(enclosed(name).ok_or_else(|| damaged(name))?),
            bytes,
        )?;
    }
    for project in &manifest.projects {
        if holds_all(&mut zip, project)? {
            continue;
        }
        let folder = free_folder(
            &setup.projects_root.join(enclosed(&project.place).ok_or_else(|| damaged(&project.place))?),
        )?;
        staged.new_projects.push(folder.clone());
        extract(&mut zip, &project.entry, &folder, progress)?;
        let database =
            Connection::open(staged.path_of(&project.account).join(DATABASE_FILE)).map_err(damaged)?;
        setup.projects.relocate(&database, &project.id, &folder)?;
        if folder != project.path {
            let kept = if project.path.is_dir() { "；原来的文件夹没有被改动" } else { "" };
            staged.notes.push(format!("项目“{}”恢复到了“{}”{kept}。", project.name(), folder.display()));
        }
    }
    Ok(staged)
}

/// Whether the project's own folder still has every file as the backup does.
fn holds_all(zip: &mut ZipArchive<File>, project: &PackedProject) -> Result<bool> {
    for (index, relative) in entries(zip, &project.entry)? {
        let (entry, path) = (zip.by_index_raw(index).map_err(damaged)?, project.path.join(relative));
        let is_same_size = path.metadata().is_ok_and(|found| found.is_file() && found.len() == entry.size());
        if !(entry.is_dir() || is_same_size && crc_of(&path) == Some(entry.crc32())) {
            return Ok(false);
        }
    }
    Ok(project.path.is_dir())
}

fn crc_of(path: &Path) -> Option<u32> {
    let (mut file, mut hasher, mut buffer) =
        (File::open(path).ok()?, crc32fast::Hasher::new(), vec![0; 64 << 10]);
    while let length @ 1.. = file.read(&mut buffer).ok()? {
        hasher.update(&buffer[..length]);
    }
    Some(hasher.finalize())
}
