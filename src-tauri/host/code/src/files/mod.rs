//! The project's files as the user browses them. All of it blocks.

pub mod deliverables;
mod import;
pub mod links;
mod stamp;
pub mod walk;

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use makelore_kernel::{Error, ErrorCode, Result, text};
use serde::Serialize;
use ts_rs::TS;

use crate::search::fold;
use crate::tools::{Location, Zone};
pub use import::import;
pub use stamp::Stamp;

/// Never shown, and never looked into.
const PRIVATE: [&str; 2] = [".git", ".makelore"];
const MOST_LISTED: usize = 2000;
const MOST_FOUND: usize = 30;
const PREVIEW_BYTES: u64 = 256 << 10;
const LARGEST_MEDIA: u64 = 64 << 20;

#[derive(Serialize, TS)]
pub struct FolderListing {
    folder: String,
    /// Folders first. Empty for a folder that is gone.
    entries: Vec<FolderEntry>,
    truncated: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FolderEntry {
    name: String,
    is_folder: bool,
    size: u64,
    modified_at: u64,
}

#[derive(Debug, PartialEq, Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum FilePreview {
    Text { text: String, truncated: bool },
    Image { mime: &'static str },
    Audio { mime: &'static str },
    Video { mime: &'static str },
    Other { size: u64 },
}

/// Where `path` really is, provided that this is inside the project.
pub fn inside(root: &Path, path: &str) -> Result<PathBuf> {
    let location = Location::resolve(root, &format!("./{path}"))?;
    if location.zone == Zone::Project {
        return Ok(location.path);
    }
    Err(Error::new(
        ErrorCode::Forbidden,
        format!("“{path}”指向项目文件之外，这里不能使用。请在文件管理器里打开它。"),
    ))
}

pub fn list(root: &Path, folder: String) -> FolderListing {
    let found =
        inside(root, &folder).ok().and_then(|path| path.read_dir().ok()).into_iter().flatten().flatten();
    let describe = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok().filter(|name| !PRIVATE.contains(&name.as_str()))?;
        let metadata = entry.path().metadata().ok()?;
        Some(FolderEntry {
            name,
            is_folder: metadata.is_dir(),
            size: metadata.len(),
            modified_at: modified_at(&metadata),
        })
    };
    let mut entries: Vec<_> = found.filter_map(describe).collect();
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
    let truncated = entries.len() > MOST_LISTED;
    entries.truncate(MOST_LISTED);
    FolderListing { folder, entries, truncated }
}

/// Paths that contain `query`: first those whose name begins with it, and short before long.
pub fn search(root: &Path, query: &str) -> Vec<String> {
    let query = fold(query.trim()).replace('\\', "/");
    let rank = |path: String| {
        let folded = fold(&path);
        let in_name = folded.rsplit('/').next()?.find(&query).map_or(2, |at| at.min(1));
        folded.contains(&query).then(|| (in_name, path.matches('/').count(), path))
    };
    let mut found: Vec<_> = walk::paths(root).filter_map(rank).collect();
    found.sort();
    found.into_iter().take(MOST_FOUND).map(|(_, _, path)| path).collect()
}

pub fn preview(root: &Path, path: &str) -> Result<FilePreview> {
    let (start, size) = read_whole_lines(root, path, PREVIEW_BYTES)?;
    if let Some(media) = media(path, &start) {
        return Ok(if size > LARGEST_MEDIA { FilePreview::Other { size } } else { media });
    }
    let truncated = size > PREVIEW_BYTES;
    Ok(text::decode(&start)
        .map_or(FilePreview::Other { size }, |decoded| FilePreview::Text { text: decoded.text, truncated }))
}

pub fn read(root: &Path, path: &str) -> Result<Vec<u8>> {
    match read_start(root, path, LARGEST_MEDIA)? {
        (bytes, ..=LARGEST_MEDIA) => Ok(bytes),
        _ => Err(Error::invalid(format!("“{path}”超过了 64 MB，无法在这里预览。请用其他程序打开。"))),
    }
}

/// Like `read_start`, but a longer file is cut at a line end, so that no character is cut in half.
fn read_whole_lines(root: &Path, path: &str, most: u64) -> Result<(Vec<u8>, u64)> {
    let (mut start, size) = read_start(root, path, most)?;
    if size > most {
        let line_end = start.iter().rposition(|byte| *byte == b'\n');
        let cut_letter = str::from_utf8(&start).err().filter(|error| error.error_len().is_none());
        start.truncate(line_end.or(cut_letter.map(|error| error.valid_up_to())).unwrap_or(start.len()));
    }
    Ok((start, size))
}

fn modified_at(metadata: &std::fs::Metadata) -> u64 {
    let since = metadata.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    since.unwrap_or_default().as_millis() as u64
}

/// The first bytes of a file, and its size.
fn read_start(root: &Path, path: &str, most: u64) -> Result<(Vec<u8>, u64)> {
    let file = inside(root, path)?;
    let size = file.metadata().ok().filter(std::fs::Metadata::is_file).ok_or_else(|| not_found(path))?.len();
    let mut start = Vec::new();
    let read = std::fs::File::open(&file).and_then(|opened| opened.take(most).read_to_end(&mut start));
    read.map(|_| (start, size)).map_err(|cause| Error::io("读取", &file, &cause))
}

fn not_found(path: &str) -> Error {
    Error::new(ErrorCode::NotFound, format!("找不到“{path}”，它可能已被移动或删除。请在“文件”里找找看。"))
}

/// A picture or a sound, by its signature.
fn media(name: &str, start: &[u8]) -> Option<FilePreview> {
    if name.to_lowercase().ends_with(".svg")
        && text::decode(start).is_some_and(|svg| svg.text.contains("<svg"))
    {
        return Some(FilePreview::Image { mime: "image/svg+xml" });
    }
    // Some signatures are two letters, with which a note may begin too.
    let is_words = str::from_utf8(start).is_ok_and(|words| !words.contains('\0'));
    let mime = infer::get(start).filter(|_| !is_words).map(|kind| kind.mime_type());
    match mime {
        Some(mime) if mime.starts_with("image/") => Some(FilePreview::Image { mime }),
        Some(mime) if mime.starts_with("audio/") => Some(FilePreview::Audio { mime }),
        // Recorders write sound in containers that are named for video.
        Some("video/mp4") if name.to_lowercase().ends_with(".m4a") => {
            Some(FilePreview::Audio { mime: "audio/mp4" })
        }
        Some(mime @ ("video/mp4" | "video/webm")) => Some(FilePreview::Video { mime }),
        // An MP3 with no tag begins with a frame, whose second byte varies with the sample rate.
        None if matches!(start, [0xff, 0xe2..=0xfb, ..]) => Some(FilePreview::Audio { mime: "audio/mpeg" }),
        _ => None,
    }
}

#[cfg(test)]
mod tests;
