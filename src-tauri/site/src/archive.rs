//! A work's two archives, source and build. All of it blocks.

use std::collections::HashSet;
use std::io::{self, Read, Seek, Write};

use makelore_unzip::{Listing, Refusal};
use sha2::{Digest, Sha256};
use works_wire::Flaw;
use works_wire::works::{ArchiveListing, ListedFile};
use zip::ZipArchive;

pub const FORMAT: u32 = 1;
pub const ENTRY: &str = "index.html";
/// These are for each archive.
pub const MOST_ARCHIVE_BYTES: u64 = 30 << 20;
const MOST_UNPACKED_BYTES: u64 = 100 << 20;
const MOST_FILE_BYTES: u64 = 25 << 20;
const MOST_FILES: usize = 2000;
const LONGEST_PATH: usize = 240;

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Source,
    Build,
}

impl Part {
    pub fn title(self) -> &'static str {
        match self {
            Self::Source => "源代码",
            Self::Build => "构建结果",
        }
    }

    pub fn too_large(self) -> Flaw {
        let [packed, unpacked] = [MOST_ARCHIVE_BYTES, MOST_UNPACKED_BYTES].map(|bytes| bytes >> 20);
        Flaw(format!(
            "作品的{}太大了：最多 {MOST_FILES} 个文件、{unpacked} MB，压缩后最多 {packed} MB。请删掉用不到的文件，或压缩图片和声音。",
            self.title()
        ))
    }
}

/// Counts an archive's files against the limits, one at a time, before any is read.
pub struct Budget {
    part: Part,
    /// Without case, as Windows and macOS see them.
    paths: HashSet<String>,
    bytes: u64,
    has_entry: bool,
}

impl Budget {
    pub fn new(part: Part) -> Self {
        Self { part, paths: HashSet::new(), bytes: 0, has_entry: false }
    }

    pub fn admit(&mut self, path: &str, bytes: u64) -> Result<(), Flaw> {
        let shown: String = path.chars().filter(|sign| !sign.is_control()).take(80).collect();
        if path.len() > LONGEST_PATH || !path.split('/').all(makelore_files::names::is_portable) {
            return Err(Flaw(format!(
                "“{shown}”的路径太长，或含有不能用在文件名里的字符。请给它改名后重试。"
            )));
        }
        if !self.paths.insert(path.to_lowercase()) {
            return Err(Flaw(format!("有两个文件都叫“{shown}”（不区分大小写）。请给其中一个改名后重试。")));
        }
        if bytes > MOST_FILE_BYTES {
            return Err(Flaw(format!(
                "“{shown}”超过了 {} MB。请压缩它，或把它移出项目。",
                MOST_FILE_BYTES >> 20
            )));
        }
        self.bytes += bytes;
        self.has_entry |= path == ENTRY;
        (self.paths.len() <= MOST_FILES && self.bytes <= MOST_UNPACKED_BYTES)
            .then_some(())
            .ok_or_else(|| self.part.too_large())
    }

    pub fn finish(self) -> Result<(), Flaw> {
        let lacks_entry = self.part == Part::Build && !self.has_entry;
        if lacks_entry {
            Err(Flaw("构建结果里没有 index.html。请确认项目的首页叫这个名字。".into()))
        } else {
            Ok(())
        }
    }
}

/// The size and SHA-256 of all that `content` gives.
pub fn measure(mut content: impl Read) -> io::Result<(u64, String)> {
    struct Hashing(Sha256);
    impl Write for Hashing {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.update(bytes);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut hashing = Hashing(Sha256::new());
    Ok((io::copy(&mut content, &mut hashing)?, hex::encode(hashing.0.finalize())))
}

/// Computes everything again, and holds only if `listing` says exactly that.
pub fn verify(part: Part, mut archive: impl Read + Seek, listing: &ArchiveListing) -> Result<(), Flaw> {
    let differs = || Flaw(format!("作品的{}和它的清单不一致，可能在路上损坏了。请重新提交。", part.title()));
    let whole = archive.rewind().and_then(|()| measure(&mut archive)).map_err(|_| differs())?;
    if whole.0 > MOST_ARCHIVE_BYTES {
        return Err(part.too_large());
    }
    if whole != (listing.bytes, listing.sha256.clone()) {
        return Err(differs());
    }
    let mut zip = match makelore_unzip::directory(archive, Listing::Short) {
        Err(Refusal::TooMany) => return Err(part.too_large()),
        zip => zip.ok().filter(|zip| !zip.has_duplicate_names()).ok_or_else(differs)?,
    };
    let (mut budget, mut found) = (Budget::new(part), Vec::new());
    for index in 0..zip.len() {
        let file = zip.by_index(index).ok().filter(|file| !file.is_symlink()).ok_or_else(differs)?;
        if file.is_dir() {
            continue;
        }
        let (path, claimed) =
            (String::from_utf8(file.name_raw().into()).map_err(|_| differs())?, file.size());
        budget.admit(&path, claimed)?;
        // One that unpacks to more than it claims is not read on.
        let (bytes, sha256) = measure(file.take(claimed + 1))
            .ok()
            .filter(|(bytes, _)| *bytes == claimed)
            .ok_or_else(differs)?;
        found.push(ListedFile { path, bytes, sha256 });
    }
    budget.finish()?;
    let mut listed = listing.files.clone();
    listed.sort();
    found.sort();
    (found == listed).then_some(()).ok_or_else(differs)
}

/// From an archive that has been verified. `None` if it has no such file.
pub fn read(zip: &mut ZipArchive<impl Read + Seek>, path: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    zip.by_name(path)
        .ok()
        .filter(|file| file.is_file())?
        .take(MOST_FILE_BYTES)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(bytes)
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    /// A name that ends with `@` is a link.
    fn packed(names: &[&str]) -> (Vec<u8>, ArchiveListing) {
        let (mut zip, options) =
            (zip::ZipWriter::new(Cursor::new(Vec::new())), zip::write::SimpleFileOptions::default());
        let mut files = Vec::new();
        for name in names {
            let path = name.trim_end_matches('@');
            match name.ends_with('@') {
                true => zip.add_symlink(path, "内容", options).unwrap(),
                false => {
                    zip.start_file(path, options).map(|()| zip.write_all("内容".as_bytes()).unwrap()).unwrap()
                }
            }
            let (bytes, sha256) = measure("内容".as_bytes()).unwrap();
            files.push(ListedFile { path: path.into(), bytes, sha256 });
        }
        let archive = zip.finish().unwrap().into_inner();
        let (bytes, sha256) = measure(&archive[..]).unwrap();
        (archive, ArchiveListing { sha256, bytes, files })
    }

    #[track_caller]
    fn check(names: &[&str], change: fn(&mut ArchiveListing), expected: Option<&str>) {
        let (archive, mut listing) = packed(names);
        change(&mut listing);
        match (verify(Part::Build, Cursor::new(archive), &listing), expected) {
            (Err(Flaw(message)), Some(part)) => assert!(message.contains(part), "{message}"),
            (outcome, expected) => assert_eq!((outcome, expected), (Ok(()), None)),
        }
    }

    #[test]
    fn a_listing_must_say_exactly_what_is_there() {
        let names = [ENTRY, "图/猫 1.png"];
        check(&names, |listing| listing.files.reverse(), None);
        let lies: [fn(&mut ArchiveListing); 6] = [
            |listing| listing.sha256 = "0".repeat(64),
            |listing| listing.bytes += 1,
            |listing| listing.files[1].sha256 = "0".repeat(64),
            |listing| listing.files[1].bytes = 0,
            |listing| listing.files.truncate(1),
            |listing| listing.files.push(listing.files[0].clone()),
        ];
        lies.into_iter().for_each(|lie| check(&names, lie, Some("不一致")));
    }

    #[test]
    fn an_honest_listing_does_not_excuse_a_path() {
        for path in ["../a", "/a", "a/./b", "a//b", "a\\b", "C:a", &"长".repeat(81)] {
            check(&[ENTRY, path], |_| {}, Some("路径"));
        }
        check(&[ENTRY, "a@"], |_| {}, Some("不一致"));
        check(&[ENTRY, "INDEX.html"], |_| {}, Some("两个文件"));
        check(&["Index.html"], |_| {}, Some("没有 index.html"));
    }

    #[test]
    fn the_limits_are_exact() {
        let admitted = |bytes| {
            let mut budget = Budget::new(Part::Source);
            (0..3000).take_while(|index| budget.admit(&index.to_string(), bytes).is_ok()).count()
        };
        assert_eq!([0, 25 << 20, (25 << 20) + 1].map(admitted), [2000, 4, 0]);
    }
}
