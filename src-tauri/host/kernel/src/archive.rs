//! Folders into ZIP files and out again. A ZIP may come from anyone. All of it blocks.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use crate::job::Progress;
use crate::{Error, ErrorCode, Result, fs};

pub struct Item {
    pub name: String,
    pub source: PathBuf,
    /// A project's file may vanish or be locked while it is packed. Our own may not.
    pub is_essential: bool,
}

/// Dated now, in UTC: without a date, an entry shows as from 1980.
pub fn options() -> SimpleFileOptions {
    let now = jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now());
    let [month, day, hour, minute] =
        [now.month(), now.day(), now.hour(), now.minute()].map(i8::cast_unsigned);
    let date = DateTime::from_date_and_time(now.year().cast_unsigned(), month, day, hour, minute, 0)
        .unwrap_or_default();
    SimpleFileOptions::default().compression_method(CompressionMethod::Deflated).last_modified_time(date)
}

pub fn add(zip: &mut ZipWriter<impl Write + Seek>, name: &str, content: &[u8]) -> io::Result<()> {
    zip.start_file(name, options())?;
    zip.write_all(content)
}

/// A project's files and folders, named below `top`, and a note if some had to be skipped.
pub fn list_project(
    root: &Path,
    top: &str,
    is_left_out: impl Fn(&Path) -> bool,
) -> (Vec<Item>, Option<String>) {
    let wanted = |found: &walkdir::DirEntry| {
        !makelore_unzip::REMADE.iter().any(|name| found.file_name() == *name) && !is_left_out(found.path())
    };
    let (mut items, mut skipped) = (Vec::new(), 0);
    for found in WalkDir::new(root).min_depth(1).sort_by_file_name().into_iter().filter_entry(wanted) {
        match found.ok().filter(|found| found.file_type().is_file() || found.file_type().is_dir()) {
            Some(found) => items.push(Item {
                name: format!("{top}/{}", name_in(root, found.path())),
                source: found.into_path(),
                is_essential: false,
            }),
            None => skipped += 1,
        }
    }
    (
        items,
        (skipped > 0)
            .then(|| format!("“{}”里有 {skipped} 个链接或无法读取的文件夹，已跳过。", root.display())),
    )
}

/// Returns a note for each file that could not be read. `target` is what `zip` writes to.
pub fn add_items(
    zip: &mut ZipWriter<impl Write + Seek>,
    items: &[Item],
    progress: &Progress,
    target: &Path,
) -> Result<Vec<String>> {
    let files = items.iter().filter_map(|item| item.source.metadata().ok()).filter(|found| found.is_file());
    progress.begin(files.map(|file| file.len()).sum());
    let unwritable = |cause: io::Error| Error::io("写入", target, &cause);
    let (mut notes, mut buffer) = (Vec::new(), vec![0; 64 << 10]);
    for Item { name, source, is_essential } in items {
        if source.is_dir() {
            zip.add_directory(name, options()).map_err(|cause| unwritable(cause.into()))?;
            continue;
        }
        let unreadable = |cause: io::Error| Error::io("读取", source, &cause);
        let (metadata, mut file) = match File::open(source).and_then(|file| Ok((file.metadata()?, file))) {
            Ok(opened) => opened,
            Err(cause) if *is_essential => return Err(unreadable(cause)),
            Err(_) => {
                notes.push(format!("“{}”无法读取，已跳过。", source.display()));
                continue;
            }
        };
        let options = options().large_file(metadata.len() > u64::from(u32::MAX / 2));
        #[cfg(unix)]
        let options =
            options.unix_permissions(std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()));
        zip.start_file(name, options).map_err(|cause| unwritable(cause.into()))?;
        while let length @ 1.. = file.read(&mut buffer).map_err(unreadable)? {
            zip.write_all(&buffer[..length]).map_err(unwritable)?;
            progress.advance(length as u64)?;
        }
    }
    Ok(notes)
}

/// `path` from `root`, with `/` between its parts. A name in GBK, from an old ZIP, is read as that.
pub fn name_in(root: &Path, path: &Path) -> String {
    let parts = path.strip_prefix(root).unwrap_or(path).iter();
    let readable = |part: &std::ffi::OsStr| match part.to_str() {
        Some(text) => text.to_owned(),
        None => encoding_rs::GB18030.decode(part.as_encoded_bytes()).0.into_owned(),
    };
    parts.map(readable).collect::<Vec<_>>().join("/")
}

/// `name` as a path that cannot leave the folder it is joined to. What this system forbids in a name is replaced.
pub fn enclosed(name: &str) -> Option<PathBuf> {
    let part = |part: &str| match part {
        "" | "." | ".." => None,
        _ if cfg!(windows) => Some(for_windows(part)),
        _ => Some(part.to_owned()),
    };
    name.split('/').map(part).collect()
}

/// Windows would drop a dot or a space from the end, and `.. ` would then climb.
fn for_windows(name: &str) -> String {
    let before = if fs::is_device_name(name) { "_" } else { "" };
    let after = if name.ends_with(['.', ' ']) { "_" } else { "" };
    format!("{before}{}{after}", name.replace(fs::is_forbidden_in_names, "_"))
}

/// A backup, or a project that was saved to school.
pub fn open(file: File) -> Result<ZipArchive<File>> {
    makelore_unzip::directory(file, makelore_unzip::Listing::Whole)
        .map_err(|refusal| damaged(format!("{refusal:?}")))
}

pub fn unpacked_size(zip: &mut ZipArchive<File>) -> u64 {
    (0..zip.len()).filter_map(|index| Some(zip.by_index_raw(index).ok()?.size())).fold(0, u64::saturating_add)
}

/// The entries below `prefix`, with their paths from there.
pub fn entries(zip: &ZipArchive<File>, prefix: &str) -> Result<Vec<(usize, PathBuf)>> {
    let prefix = format!("{prefix}/");
    let mut found = Vec::new();
    for (index, name) in zip.file_names().enumerate() {
        let name = name.map_err(damaged)?;
        if let Some(rest) = name.strip_prefix(&prefix).filter(|rest| !rest.is_empty()) {
            found.push((index, enclosed(rest.trim_end_matches('/')).ok_or_else(|| damaged(&name))?));
        }
    }
    Ok(found)
}

/// Makes only files and folders, so no link can lead a later entry elsewhere.
pub fn extract(zip: &mut ZipArchive<File>, prefix: &str, folder: &Path, progress: &Progress) -> Result<()> {
    fs::create_private_folder(folder)?;
    let mut buffer = vec![0; 64 << 10];
    for (index, relative) in entries(zip, prefix)? {
        let (mut entry, path) = (zip.by_index(index).map_err(damaged)?, folder.join(relative));
        if entry.is_dir() {
            fs::create_folder(&path)?;
            continue;
        }
        path.parent().into_iter().try_for_each(fs::create_folder)?;
        let unwritable = |cause| Error::io("写入", &path, &cause);
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(
            &mut options,
            entry.unix_mode().unwrap_or(0o644) & 0o777 | 0o600,
        );
        let mut file = options.write(true).create(true).truncate(true).open(&path).map_err(unwritable)?;
        let mut room = entry.size();
        // Reading to the end is what checks an entry's CRC.
        while let length @ 1.. = entry.read(&mut buffer).map_err(damaged)? {
            room = room.checked_sub(length as u64).ok_or_else(|| damaged("larger than it claims"))?;
            file.write_all(&buffer[..length]).map_err(unwritable)?;
            progress.advance(length as u64)?;
        }
    }
    Ok(())
}

/// Creates `wanted`, or a folder beside it if that is taken.
pub fn free_folder(wanted: &Path) -> Result<PathBuf> {
    wanted.parent().into_iter().try_for_each(fs::create_folder)?;
    let name = wanted.file_name().unwrap_or_default().display();
    let mut candidates = (1..).map(|number| wanted.with_file_name(format!("{name}（恢复 {number}）")));
    let mut folder = wanted.to_owned();
    loop {
        match std::fs::create_dir(&folder) {
            Ok(()) => return Ok(dunce::canonicalize(&folder).unwrap_or(folder)),
            Err(cause) if cause.kind() == std::io::ErrorKind::AlreadyExists => {
                folder = candidates.next().unwrap_or(folder)
            }
            Err(cause) => return Err(Error::io("创建文件夹", &folder, &cause)),
        }
    }
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorCode::Damaged, "这份存档已经损坏。请重试，或换一份；现有的数据没有被改动。").detail(cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_leaves_its_folder() {
        for name in ["", "/etc/a", "../a", "a/../../b", "a//b", "./a"] {
            assert_eq!(enclosed(name), None, "{name}");
        }
        assert_eq!(enclosed("我的 项目/.git/a..b"), Some("我的 项目/.git/a..b".into()));
    }

    #[test]
    fn windows_gets_names_that_it_keeps() {
        let names = ["aux.c", "第1题?.md", ".. ", "等等.", ".git", "auxiliary"];
        assert_eq!(names.map(for_windows), ["_aux.c", "第1题_.md", ".. _", "等等._", ".git", "auxiliary"]);
    }
}
