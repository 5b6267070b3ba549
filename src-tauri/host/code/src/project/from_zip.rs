//! 从 ZIP 导入: a new project from a ZIP that may come from anyone. It is judged before anything is
//! written, and the project's folder appears whole or not at all.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use makelore_kernel::bridge::{Api, Events};
use makelore_kernel::job::{self, JobEvent, Progress};
use makelore_kernel::lease::Kind as LeaseKind;
use makelore_kernel::{Error, ErrorCode, Id, Module, Result, archive, blocking, fs};
use makelore_unzip::{Contents, Entry, Kind, Refusal};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use zip::ZipArchive;

use super::folder::valid_folder_name;
use super::registry::NewProject;
use crate::Workspace;

const STAGING_PREFIX: &str = ".makelore-import-";
const ABANDONED_AFTER: Duration = Duration::from_secs(60 * 60);

#[derive(Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum ZipSource {
    Path {
        path: String,
    },
    /// One that Learning has saved.
    Download {
        download_id: Id,
    },
}

#[derive(Deserialize, TS)]
struct ZipRef {
    source: ZipSource,
}

#[derive(Serialize, TS)]
struct ZipSummary {
    /// For the project.
    name: String,
    files: usize,
    bytes: u64,
    notes: Vec<String>,
}

#[derive(Deserialize, TS)]
struct ZipImport {
    #[serde(flatten)]
    project: NewProject,
    source: ZipSource,
}

pub fn declare(api: Api<Workspace>) -> Api<Workspace> {
    api.command("projects.inspectZip", inspect).stream("projects.importZip", import)
}

async fn inspect(workspace: Arc<Workspace>, ZipRef { source }: ZipRef) -> Result<ZipSummary> {
    let Opened { stem, contents, .. } = blocking(move || Opened::from(&workspace, source)).await?;
    let names = contents
        .wrapper
        .iter()
        .chain([&stem])
        .map(|name| fs::portable_name(name).chars().take(60).collect::<String>());
    Ok(ZipSummary {
        name: names
            .filter_map(|name| valid_folder_name(&name).ok())
            .next()
            .unwrap_or_else(|| "导入的项目".into()),
        files: contents.files().count(),
        bytes: contents.bytes(),
        notes: notes(&contents),
    })
}

async fn import(
    workspace: Arc<Workspace>,
    ZipImport { project, source }: ZipImport,
) -> Result<Events<JobEvent>> {
    let lease = workspace.engine.kernel.leases.acquire(Module::Code, LeaseKind::Work, "导入项目");
    Ok(job::run(lease, |progress| async move {
        let owner = workspace.clone();
        let fill = move |folder: &Path| Opened::from(&owner, source)?.unpack(folder, &progress);
        Ok(workspace.registry.create_with(project, fill).await?.1.unwrap_or_default())
    }))
}

fn notes(contents: &Contents) -> Vec<String> {
    let skipped = format!("{} 不会导入：它们在安装依赖或运行时会重新生成。", contents.skipped.join("、"));
    (!contents.skipped.is_empty()).then_some(skipped).into_iter().collect()
}

fn refuse(refusal: Refusal) -> Error {
    match &refusal {
        Refusal::Damaged(cause) => Error::new(ErrorCode::Damaged, refusal.to_string()).detail(cause),
        _ => Error::invalid(refusal.to_string()),
    }
}

fn damaged(cause: impl ToString) -> Error {
    refuse(Refusal::Damaged(cause.to_string()))
}

/// All of it blocks.
struct Opened {
    zip: ZipArchive<BufReader<File>>,
    contents: Contents,
    stem: String,
}

impl Opened {
    fn from(workspace: &Workspace, source: ZipSource) -> Result<Self> {
        let path = match source {
            ZipSource::Download { download_id } => workspace.engine.kernel.downloads.find(&download_id)?,
            // Opening a pipe would wait for ever.
            ZipSource::Path { path } => {
                fs::typed_path(&path).filter(|path| path.is_file()).ok_or_else(|| {
                    Error::invalid(
                        "找不到这个文件。请填写 ZIP 的完整路径；如果它已经解压成文件夹，请用“打开文件夹”。",
                    )
                })?
            }
        };
        let name = Path::new(path.file_name().unwrap_or_default());
        let file = File::open(&path).map_err(|cause| Error::io("读取", name, &cause))?;
        let (zip, contents) = makelore_unzip::open(BufReader::new(file)).map_err(refuse)?;
        contents.check().map_err(refuse)?;
        Ok(Self { zip, contents, stem: name.with_extension("").display().to_string() })
    }

    /// `folder` is missing or empty. Returns notes for the user.
    fn unpack(mut self, folder: &Path, progress: &Progress) -> Result<Vec<String>> {
        let parent = folder.parent().unwrap_or(folder);
        fs::create_folder(parent)?;
        remove_abandoned(parent);
        let staging = tempfile::Builder::new()
            .prefix(STAGING_PREFIX)
            .tempdir_in(parent)
            .map_err(|cause| Error::io("写入", parent, &cause))?;
        // One level down, so that it gets the usual permissions and not a temporary folder's.
        let (root, mut buffer) = (staging.path().join("project"), vec![0; 64 << 10]);
        progress.begin(self.contents.bytes());
        for entry in &self.contents.entries {
            let relative =
                archive::enclosed(&entry.path).ok_or_else(|| refuse(Refusal::Escape(entry.path.clone())))?;
            let unwritable = |cause: io::Error| match cause.kind() {
                // Two names that differ only in case, on a disk that ignores it.
                io::ErrorKind::AlreadyExists => refuse(Refusal::Twice(entry.path.clone())),
                _ => Error::io("写入", &folder.join(&relative), &cause),
            };
            progress.advance(0)?;
            let Some(mut file) = create(root.join(&relative), entry).map_err(unwritable)? else { continue };
            let (mut content, mut written) = (self.zip.by_index(entry.index).map_err(damaged)?, 0);
            // Reading to the end is what checks an entry's CRC.
            while let length @ 1.. = content.read(&mut buffer).map_err(damaged)? {
                written += length as u64;
                // The limits were judged by what it claims.
                if written > entry.bytes {
                    return Err(damaged("an entry is larger than it claims"));
                }
                file.write_all(&buffer[..length]).map_err(unwritable)?;
                progress.advance(length as u64)?;
            }
        }
        // Windows renames onto no folder, however empty.
        let _ = std::fs::remove_dir(folder);
        std::fs::rename(&root, folder).map_err(|cause| Error::io("创建文件夹", folder, &cause))?;
        Ok(notes(&self.contents))
    }
}

/// Removes what a host that was killed while unpacking has left in `parent`.
fn remove_abandoned(parent: &Path) {
    for entry in parent.read_dir().into_iter().flatten().flatten() {
        // A newer one may be another computer's, on a shared drive.
        let age = entry.metadata().and_then(|found| found.modified()).ok().and_then(|at| at.elapsed().ok());
        if entry.file_name().to_string_lossy().starts_with(STAGING_PREFIX) && age > Some(ABANDONED_AFTER) {
            let _ = fs::remove(&entry.path());
        }
    }
}

/// `None` for a folder.
#[cfg_attr(windows, expect(unused_variables))]
fn create(path: PathBuf, entry: &Entry) -> io::Result<Option<File>> {
    let Kind::File { is_program } = entry.kind else { return std::fs::create_dir_all(path).map(|()| None) };
    path.parent().into_iter().try_for_each(std::fs::create_dir_all)?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, if is_program { 0o777 } else { 0o666 });
    options.write(true).create_new(true).open(path).map(Some)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn only_an_old_import_is_swept_away() {
        let parent = tempfile::tempdir().unwrap();
        for (name, hours) in [(".makelore-import-old", 2), (".makelore-import-new", 0), ("作品", 2)] {
            let (folder, age) = (parent.path().join(name), ABANDONED_AFTER * hours);
            fs::create_folder(&folder.join("project")).unwrap();
            File::open(folder).unwrap().set_modified(std::time::SystemTime::now() - age).unwrap();
        }
        remove_abandoned(parent.path());
        let mut left: Vec<_> =
            parent.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name()).collect();
        left.sort();
        assert_eq!(left, [".makelore-import-new", "作品"]);
    }
}
