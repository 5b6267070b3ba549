//! Copies a picture or a sound into the project.

use std::path::Path;

use makelore_kernel::{Error, Result, fs};

use super::{inside, media};

const DEFAULT_FOLDER: &str = "assets";

/// Returns the file's path. Nothing is overwritten, and importing the same file again adds no copy.
pub fn import(root: &Path, folder: Option<&str>, name: &str, bytes: &[u8]) -> Result<String> {
    if media(name, bytes).is_none() {
        return Err(Error::invalid(format!(
            "“{name}”不是图片、声音或 MP4 视频。其他文件请用文件管理器复制到项目里。"
        )));
    }
    let folder = folder.unwrap_or(DEFAULT_FOLDER).trim_matches('/');
    fs::create_below(root, &inside(root, folder)?)?;
    let name = fs::portable_name(name);
    let (stem, extension) = match name.rsplit_once('.') {
        Some((stem, extension)) => (stem, extension),
        // A pasted picture may have no name at all.
        None => (name.as_str(), infer::get(bytes).map_or("mp3", |kind| kind.extension())),
    };
    let mut copy = 1;
    loop {
        let suffix = if copy == 1 { String::new() } else { format!("-{copy}") };
        let path = format!("{folder}/{stem}{suffix}.{extension}").trim_start_matches('/').to_owned();
        let file = inside(root, &path)?;
        let is_same = || {
            file.metadata().is_ok_and(|found| found.len() == bytes.len() as u64)
                && fs::read_at_most(&file, 64).is_ok_and(|found| found.as_deref() == Some(bytes))
        };
        if is_same() || fs::write_new(&file, bytes)? {
            return Ok(path);
        }
        copy += 1;
    }
}
