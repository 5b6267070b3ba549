//! What is in a ZIP that someone has made, on Windows, on macOS or by a website. The server and the host
//! both judge by this, so a curator hears what a pupil's import would say. It reads only the directory.

mod directory;
mod names;

use std::collections::{HashMap, HashSet};
use std::io::{Read, Seek};

use zip::{CompressionMethod, ZipArchive};

pub use directory::{Listing, directory};
pub use names::names;

pub const MOST_FILES: usize = 20_000;
pub const MOST_GIGABYTES: u64 = 2;
/// In bytes, as most file systems count.
const LONGEST_NAME: usize = 255;
const DEEPEST: usize = 50;

/// What a package manager makes again, and what would not work on another computer anyway.
pub const REMADE: [&str; 3] = ["node_modules", ".venv", "__pycache__"];
const LITTER: [&str; 4] = ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"];

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("这不是完整的 ZIP 文件，可能没有下载完或已损坏。请重新下载或压缩后再试。")]
    Damaged(String),
    #[error("不能打开 RAR 或 7z 压缩包。请先解压，再压缩成 ZIP。")]
    OtherFormat,
    #[error("这个 ZIP 里没有项目文件。请换一个。")]
    Empty,
    #[error("这个 ZIP 设了密码。请先解压，再不设密码重新压缩。")]
    Encrypted,
    #[error("ZIP 里的“{0}”指向项目文件夹以外，这不安全。请向作者要一份新的。")]
    Escape(String),
    #[error("ZIP 里的“{0}”名称是空白的，或含有不能使用的字符。请改名，重新压缩后再试。")]
    BadName(String),
    #[error("ZIP 里的“{0}”是一个链接，它可能指向项目以外。请去掉它，重新压缩后再试。")]
    Link(String),
    #[error("ZIP 里的“{0}”用了不支持的压缩方式。请先解压，再用系统自带的功能压缩。")]
    Method(String),
    #[error("ZIP 里有两项都叫“{0}”。请改名或去掉一个，重新压缩后再试。")]
    Twice(String),
    #[error("ZIP 里有两项完全同名。请先解压，再重新压缩。")]
    Repeated,
    #[error("ZIP 里“{0}”的名称太长，或者层级太深。请改短，重新压缩后再试。")]
    LongName(String),
    #[error("这个 ZIP 里的文件和文件夹超过了 {MOST_FILES} 个。请自己解压，再用“打开文件夹”打开。")]
    TooMany,
    #[error("这个 ZIP 解压后超过了 {MOST_GIGABYTES} GB。请自己解压，再用“打开文件夹”打开。")]
    TooLarge,
}

#[derive(Debug, PartialEq)]
pub enum Kind {
    Folder,
    File {
        is_program: bool,
    },
    Link,
    /// Compressed by something other than Deflate.
    Unreadable,
}

#[derive(Debug)]
pub struct Entry {
    pub index: usize,
    /// From the project's folder, with `/` between its parts. None is empty, `.` or `..`.
    pub path: String,
    pub kind: Kind,
    /// As the ZIP claims.
    pub bytes: u64,
}

pub struct Contents {
    pub entries: Vec<Entry>,
    /// The one folder that held everything, and is left out of the paths.
    pub wrapper: Option<String>,
    /// Those of [`REMADE`] that were left out.
    pub skipped: Vec<&'static str>,
    /// `entries` has only the last of those with the very same name.
    has_repeats: bool,
}

pub fn open<R: Read + Seek>(mut file: R) -> Result<(ZipArchive<R>, Contents), Refusal> {
    let mut head = [0; 4];
    if file.rewind().and_then(|()| file.read_exact(&mut head)).is_ok()
        && [b"Rar!", b"7z\xbc\xaf"].contains(&&head)
    {
        return Err(Refusal::OtherFormat);
    }
    let zip = directory(file, Listing::Long)?;
    let (mut entries, mut skipped) = (Vec::new(), Vec::new());
    for (index, name) in names(&zip).into_iter().enumerate() {
        let entry = zip.by_index_data(index).map_err(|cause| Refusal::Damaged(cause.to_string()))?;
        let parts = parts_of(&name)?;
        if let Some(remade) = REMADE.into_iter().find(|remade| parts.contains(remade)) {
            skipped.extend((!skipped.contains(&remade)).then_some(remade));
            continue;
        }
        if parts.is_empty() || parts.iter().any(|part| is_litter(part)) {
            continue;
        }
        let kind = match entry.compression() {
            _ if entry.encrypted() => return Err(Refusal::Encrypted),
            _ if entry.is_symlink() => Kind::Link,
            _ if name.ends_with('/') => Kind::Folder,
            CompressionMethod::Stored | CompressionMethod::Deflated => {
                Kind::File { is_program: entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0) }
            }
            _ => Kind::Unreadable,
        };
        entries.push(Entry { index, path: parts.join("/"), kind, bytes: entry.size() });
    }
    if entries.iter().all(|entry| entry.kind == Kind::Folder) {
        return Err(Refusal::Empty);
    }
    let wrapper = unwrap(&mut entries);
    let has_repeats = zip.has_duplicate_names();
    Ok((zip, Contents { entries, wrapper, skipped, has_repeats }))
}

/// What systems leave beside people's files. macOS also writes `._` files outside `__MACOSX`.
fn is_litter(name: &str) -> bool {
    name.starts_with("._") || LITTER.iter().any(|litter| name.eq_ignore_ascii_case(litter))
}

fn parts_of(name: &str) -> Result<Vec<&str>, Refusal> {
    let parts: Vec<_> = name.split('/').filter(|part| !["", "."].contains(part)).collect();
    let has_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    if parts.iter().any(|part| part.trim().is_empty() || part.contains('\0')) {
        return Err(Refusal::BadName(shown(name)));
    }
    // Windows drops dots and spaces from the end of a name, so `.. ` is `..` there.
    let climbs = |part: &&str| part.trim_matches(['.', ' ']).is_empty();
    // Some websites begin with an entry for `/` itself.
    if has_drive || name.starts_with('/') && !parts.is_empty() || parts.iter().any(climbs) {
        return Err(Refusal::Escape(shown(name)));
    }
    Ok(parts)
}

fn unwrap(entries: &mut Vec<Entry>) -> Option<String> {
    let top = entries.first()?.path.split('/').next()?.to_owned();
    let prefix = format!("{top}/");
    let is_top = |entry: &Entry| entry.path == top && entry.kind == Kind::Folder;
    if !entries.iter().all(|entry| is_top(entry) || entry.path.starts_with(&prefix)) {
        return None;
    }
    entries.retain(|entry| !is_top(entry));
    entries.iter_mut().for_each(|entry| drop(entry.path.drain(..prefix.len())));
    Some(top)
}

/// For a message.
fn shown(name: &str) -> String {
    name.chars().filter(|sign| !sign.is_control()).take(80).collect()
}

impl Contents {
    pub fn files(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.kind != Kind::Folder)
    }

    pub fn bytes(&self) -> u64 {
        self.files().map(|entry| entry.bytes).fold(0, u64::saturating_add)
    }

    /// Whether it can be unpacked as a project.
    pub fn check(&self) -> Result<(), Refusal> {
        if self.entries.len() > MOST_FILES {
            return Err(Refusal::TooMany);
        }
        if self.bytes() > MOST_GIGABYTES << 30 {
            return Err(Refusal::TooLarge);
        }
        if self.has_repeats {
            return Err(Refusal::Repeated);
        }
        let (mut files, mut folders) = (HashMap::new(), HashSet::new());
        for Entry { path, kind, .. } in &self.entries {
            if path.split('/').count() > DEEPEST || path.split('/').any(|part| part.len() > LONGEST_NAME) {
                return Err(Refusal::LongName(shown(path)));
            }
            // Windows and macOS ignore case, and a project should open on any classmate's computer.
            let name = path.to_lowercase();
            folders.extend(name.match_indices('/').map(|(end, _)| name[..end].to_owned()));
            match kind {
                Kind::Link => return Err(Refusal::Link(shown(path))),
                Kind::Unreadable => return Err(Refusal::Method(shown(path))),
                Kind::Folder => _ = folders.insert(name),
                Kind::File { .. } if files.contains_key(&name) => return Err(Refusal::Twice(shown(path))),
                Kind::File { .. } => _ = files.insert(name, path),
            }
        }
        let also_a_folder = files.into_iter().find(|(name, _)| folders.contains(name));
        also_a_folder.map_or(Ok(()), |(_, path)| Err(Refusal::Twice(shown(path))))
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use zip::write::SimpleFileOptions;

    use super::*;

    /// A name that ends with `@` is a link. The result is the wrapper, if any, and then each path.
    #[track_caller]
    fn check(names: &[&str], expected: Result<&[&str], Refusal>) {
        let (mut zip, options) = (zip::ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default());
        for name in names {
            match name.strip_suffix('@') {
                Some(link) => zip.add_symlink(link, "/etc", options).unwrap(),
                None => zip.start_file(*name, options).unwrap(),
            }
        }
        let found = open(zip.finish().unwrap()).and_then(|(_, contents)| {
            contents.check()?;
            let wrapper = contents.wrapper.map(|name| format!("[{name}]"));
            Ok(wrapper
                .into_iter()
                .chain(contents.entries.into_iter().map(|entry| entry.path))
                .collect::<Vec<_>>())
        });
        assert_eq!(found, expected.map(|paths| paths.iter().map(ToString::to_string).collect()));
    }

    #[test]
    fn one_wrapping_folder_and_litter_are_left_out() {
        check(&["蛇/", "蛇/a", "蛇/图/b", "__MACOSX/蛇/._a", ".DS_Store"], Ok(&["[蛇]", "a", "图/b"]));
        check(&["蛇\\", "蛇\\图\\b", "蛇\\node_modules\\.bin\\vite@"], Ok(&["[蛇]", "图/b"]));
        check(&["/", "./a/b", "./ab"], Ok(&["a/b", "ab"]));
        check(&["a"], Ok(&["a"]));
        check(&["a/", "__MACOSX/b"], Err(Refusal::Empty));
    }

    #[test]
    fn nothing_leaves_the_folder() {
        for name in ["../a", "a/../../b", "/etc/a", "C:/a", "c:a", "a/.. /b", "__MACOSX/../../a"] {
            check(&["ok", name], Err(Refusal::Escape(name.into())));
        }
        check(&["..\\a"], Err(Refusal::Escape("../a".into())));
        check(&["a/ /b"], Err(Refusal::BadName("a/ /b".into())));
        check(&["a", "b@"], Err(Refusal::Link("b".into())));
    }

    #[test]
    fn no_entry_replaces_another() {
        check(&["c", "a/b", "a\\b"], Err(Refusal::Twice("a/b".into())));
        check(&["a.txt", "A.TXT"], Err(Refusal::Twice("A.TXT".into())));
        check(&["a/b", "a"], Err(Refusal::Twice("a".into())));
    }
}
