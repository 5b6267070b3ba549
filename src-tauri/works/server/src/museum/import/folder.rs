//! The files of an import, whether it is a ZIP or one file alone. All of it blocks.

use std::io::{Cursor, Read};
use std::sync::Arc;

use axum::body::Bytes;
use makelore_unzip::{Listing, Refusal};
use works_wire::canvas::Asset;
use zip::ZipArchive;

use crate::{Error, Result};

const MOST_FILES: usize = 5000;
const MOST_MEGABYTES: u64 = 200;

/// Cheap to clone.
#[derive(Clone)]
pub struct Folder {
    content: Content,
    /// Each file's index and its path, with `/` between the parts, in the order of the paths.
    pub files: Arc<[(usize, String)]>,
}

#[derive(Clone)]
enum Content {
    Alone(Bytes),
    Zip(ZipArchive<Cursor<Bytes>>),
}

impl Folder {
    pub fn open(name: String, bytes: Bytes) -> Result<Self> {
        let alone = Self { content: Content::Alone(bytes.clone()), files: [(0, name)].into() };
        if bytes.starts_with(b"Rar!") || bytes.starts_with(b"7z\xbc\xaf") {
            return Err(Error::invalid("不能导入 RAR 或 7z 压缩包。请先解压，再导入那个文件夹。"));
        }
        if !bytes.starts_with(b"PK\x03\x04") && !bytes.starts_with(b"PK\x05\x06") {
            return Ok(alone);
        }
        let zip =
            makelore_unzip::directory(Cursor::new(bytes), Listing::Short).map_err(
                |refusal| match refusal {
                    Refusal::Damaged(cause) => {
                        Error::invalid("这个文件打不开，可能不完整。请重新压缩或保存后再试。").detail(cause)
                    }
                    _ => too_much(),
                },
            )?;
        // An XLSX is a ZIP too.
        if zip.index_for_name("[Content_Types].xml").is_some() {
            return Ok(alone);
        }
        let sizes = (0..zip.len()).filter_map(|index| Some(zip.by_index_data(index).ok()?.size()));
        if zip.len() > MOST_FILES || sizes.fold(0, u64::saturating_add) > MOST_MEGABYTES << 20 {
            return Err(too_much());
        }

        let mut files: Vec<_> = makelore_unzip::names(&zip).into_iter().enumerate().collect();
        files.retain(|(_, path)| !path.ends_with('/') && !path.split('/').any(is_litter));
        files.sort_by(|one, other| one.1.cmp(&other.1));
        Ok(Self { content: Content::Zip(zip), files: files.into() })
    }

    pub fn is_one_file(&self) -> bool {
        matches!(self.content, Content::Alone(_))
    }

    pub fn read(&self, index: usize) -> Result<Bytes> {
        let mut zip = match &self.content {
            Content::Alone(bytes) => return within_limit(bytes.clone()),
            Content::Zip(zip) => zip.clone(),
        };
        let unreadable =
            || Error::invalid("读不出这个文件，压缩包可能设了密码或已损坏。请先解压，再导入那个文件夹。");
        let (entry, mut bytes) = (zip.by_index(index).map_err(|_| unreadable())?, Vec::new());
        let most = entry.size().min(Asset::LARGEST_UPLOAD as u64) + 1;
        entry.take(most).read_to_end(&mut bytes).map_err(|_| unreadable())?;
        within_limit(bytes.into())
    }
}

fn too_much() -> Error {
    Error::invalid(format!(
        "一次最多导入 {MOST_FILES} 个文件，解压后最多 {MOST_MEGABYTES} MB。请分几次导入。"
    ))
}

fn within_limit(bytes: Bytes) -> Result<Bytes> {
    if bytes.len() > Asset::LARGEST_UPLOAD {
        return Err(Error::invalid("文件超过了 20 MB。请把它缩小后再导入。"));
    }
    Ok(bytes)
}

/// What systems and office programs leave beside people's files.
fn is_litter(name: &str) -> bool {
    name.starts_with("~$")
        || name.starts_with('.') && name != "."
        || ["__MACOSX", "Thumbs.db", "desktop.ini"].iter().any(|litter| name.eq_ignore_ascii_case(litter))
}
