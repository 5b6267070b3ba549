//! Sending a project to school, and fetching one.

use std::fs::File;
use std::io::{BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use futures::TryStreamExt;
use makelore_kernel::archive::{self, damaged};
use makelore_kernel::job::Progress;
use makelore_kernel::works::explain;
use makelore_kernel::{Error, ErrorCode, Id, Result, blocking, fs};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use tokio::io::AsyncWriteExt;
use works_wire::saved::Locker;
use zip::ZipWriter;

use super::contents::Contents;
use super::ties::Tie;
use super::{IfNewer, SchoolSave};
use crate::Workspace;
use crate::project::registry::name_of;

pub async fn save(workspace: &Workspace, request: SchoolSave, progress: Progress) -> Result<Vec<String>> {
    let (school, id) = (&workspace.school, request.project_id);
    let _alone = school.transferring.lock().await;
    let root = workspace.on_disk(&id, |folder| Ok(folder.root().to_owned())).await?;
    let tie = school
        .ties
        .of(id.clone())
        .await?
        .unwrap_or_else(|| Tie { name: name_of(&root).trim().chars().take(80).collect(), ..Tie::default() });
    let locker = progress.unless_cancelled(school.locker()).await?;
    let (name, replaces) = destination(&locker, &tie, request.if_newer)?;

    let (top, packing) = (fs::portable_name(&name), progress.clone());
    let Packed { file, bytes, sha256, fingerprint, mut notes } =
        blocking(move || pack(&root, &top, &packing)).await?;
    if let Some(message) = locker.refusal(&name, bytes) {
        return Err(Error::new(ErrorCode::OverQuota, message));
    }
    if name == tie.name {
        // What the school has now stays ours if this try never arrives.
        let base = if request.if_newer == IfNewer::Ask { replaces.clone() } else { tie.sha256.clone() };
        school.ties.set(id.clone(), Tie { sha256: base, attempted: sha256.clone(), ..tie }).await?;
    } else {
        notes.push(format!("已另存为“{name}”。以后这个项目都会保存到它那里。"));
    }
    let (target, path, watched) = ((name.as_str(), replaces.as_str()), file.path(), &progress);
    let upload = school.works.call(|client| async move {
        watched.begin(bytes);
        let (progress, opened) =
            (watched.clone(), futures::stream::once(tokio::fs::File::open(path.to_owned())));
        let chunks =
            opened.map_ok(|file| tokio_util::io::ReaderStream::with_capacity(file, 64 << 10)).try_flatten();
        let body = reqwest::Body::wrap_stream(
            chunks.inspect_ok(move |chunk| drop(progress.advance(chunk.len() as u64))),
        );
        client.save_project(target.0, target.1, body).await
    });
    progress.unless_cancelled(upload).await?;
    if request.if_newer == IfNewer::Overwrite {
        school.ties.overwritten(name.clone()).await?;
    }
    school.ties.set(id, Tie { name, sha256, attempted: String::new(), fingerprint }).await.map(|()| notes)
}

/// The name to save under, and the hash of the copy that this replaces.
fn destination(locker: &Locker, tie: &Tie, if_newer: IfNewer) -> Result<(String, String)> {
    let Some(saved) = locker.project(&tie.name) else { return Ok((tie.name.clone(), String::new())) };
    match if_newer {
        IfNewer::Ask if !tie.is_based_on(saved) => {
            let message =
                format!("学校里已经有一份“{}”，它是从别处保存的。请选择覆盖它，或另存一份。", tie.name);
            Err(Error::new(ErrorCode::Conflict, message))
        }
        IfNewer::Ask | IfNewer::Overwrite => Ok((tie.name.clone(), saved.sha256.clone())),
        IfNewer::Copy => {
            let stem = tie.name.split("（副本 ").next().unwrap_or_default();
            let mut names = (1..).map(|number| format!("{stem}（副本 {number}）"));
            Ok((names.find(|name| locker.project(name).is_none()).unwrap_or_default(), String::new()))
        }
    }
}

struct Packed {
    file: NamedTempFile,
    bytes: u64,
    sha256: String,
    fingerprint: String,
    notes: Vec<String>,
}

fn scratch_file() -> Result<NamedTempFile> {
    NamedTempFile::new().map_err(|cause| Error::io("写入", &std::env::temp_dir(), &cause))
}

fn pack(root: &Path, top: &str, progress: &Progress) -> Result<Packed> {
    // Listed first, so that what changes while it is packed still counts as unsaved.
    let (Contents { items, note, fingerprint }, mut file) = (Contents::of(root, top), scratch_file()?);
    let path = file.path().to_owned();
    let unwritable = |cause: std::io::Error| Error::io("写入", &path, &cause);
    let mut zip = ZipWriter::new(BufWriter::new(file.as_file_mut()));
    zip.add_directory(top, archive::options()).map_err(|cause| unwritable(cause.into()))?;
    let mut notes = archive::add_items(&mut zip, &items, progress, &path)?;
    zip.finish().map_err(Into::into).and_then(|mut written| written.flush()).map_err(unwritable)?;
    notes.extend(note);

    let (mut hasher, mut buffer, mut bytes) = (Sha256::new(), vec![0; 64 << 10], 0);
    file.rewind().map_err(unwritable)?;
    while let length @ 1.. = file.read(&mut buffer).map_err(unwritable)? {
        hasher.update(&buffer[..length]);
        bytes += length as u64;
    }
    Ok(Packed { file, bytes, sha256: hex::encode(hasher.finalize()), fingerprint, notes })
}

pub async fn restore(workspace: &Workspace, saved_id: Id, progress: Progress) -> Result<Vec<String>> {
    let (school, id) = (&workspace.school, saved_id.as_str());
    let _alone = school.transferring.lock().await;
    let saved =
        progress.unless_cancelled(school.locker()).await?.projects.into_iter().find(|saved| saved.id == id);
    let name =
        saved.ok_or_else(|| Error::new(ErrorCode::NotFound, "学校里已经没有这个项目了。请刷新列表。"))?.name;
    let file = scratch_file()?;
    let download = async {
        download(
            school.works.call(|client| async move { client.download_project(id).await }).await?,
            file.path(),
            &progress,
        )
        .await
    };
    let sha256 = progress.unless_cancelled(download).await?;

    let wanted = workspace.registry.default_folder.join(fs::portable_name(&name));
    let is_beside = wanted.exists();
    let (folder, fingerprint) = blocking(move || unpack(file.into_file(), &wanted, &progress)).await?;
    let project = workspace.registry.open(&folder.to_string_lossy()).await?;
    school.ties.set(project.id, Tie { name, sha256, attempted: String::new(), fingerprint }).await?;
    let note =
        format!("这台电脑上已经有同名的文件夹，它没有被改动。学校的版本放在了“{}”。", name_of(&folder));
    Ok(is_beside.then_some(note).into_iter().collect())
}

/// Returns the file's hash, once that is known to be the server's.
async fn download(mut reply: reqwest::Response, path: &Path, progress: &Progress) -> Result<String> {
    let unwritable = |cause| Error::io("写入", path, &cause);
    let (mut file, mut hasher) = (tokio::fs::File::create(path).await.map_err(unwritable)?, Sha256::new());
    progress.begin(reply.content_length().unwrap_or_default());
    while let Some(chunk) = reply.chunk().await.map_err(|cause| explain(cause.into()))? {
        hasher.update(&chunk);
        file.write_all(&chunk).await.map_err(unwritable)?;
        progress.advance(chunk.len() as u64)?;
    }
    file.flush().await.map_err(unwritable)?;
    let (sha256, tag) = (
        hex::encode(hasher.finalize()),
        reply.headers().get(reqwest::header::ETAG).and_then(|tag| tag.to_str().ok()),
    );
    if tag.is_some_and(|tag| tag.contains(&sha256)) {
        Ok(sha256)
    } else {
        Err(damaged("its hash is not the server's"))
    }
}

/// A ZIP within the quota may still unpack to a thousand times that.
const MOST_GIGABYTES: u64 = 8;

/// Into a new folder, whole or not at all. Returns the folder and its fingerprint.
fn unpack(file: File, wanted: &Path, progress: &Progress) -> Result<(PathBuf, String)> {
    let mut zip = archive::open(file)?;
    let first = zip.file_names().next().transpose().map_err(damaged)?.unwrap_or_default();
    let top = first.split('/').next().unwrap_or_default().to_owned();
    let size = archive::unpacked_size(&mut zip);
    if size > MOST_GIGABYTES << 30 {
        return Err(Error::invalid(format!(
            "这个项目解压后超过了 {MOST_GIGABYTES} GB，没有恢复。请在管理台里下载它，再自己解压。"
        )));
    }
    progress.begin(size);
    let folder = archive::free_folder(wanted)?;
    archive::extract(&mut zip, &top, &folder, progress).inspect_err(|_| drop(fs::remove(&folder)))?;
    let fingerprint = Contents::of(&folder, "").fingerprint;
    Ok((folder, fingerprint))
}
