//! Local files as a model links to them.

use std::path::{Path, PathBuf};

use makelore_kernel::{Error, Result, fs};
use percent_encoding::percent_decode_str;
use url::Url;

use super::not_found;
use crate::tools::Location;

/// The existing file or folder that `link` names, relative or absolute, as a path or a `file:` URL.
pub fn target(root: &Path, link: &str) -> Result<PathBuf> {
    let without_query = link.split(['?', '#']).next().unwrap_or(link);
    let spellings = match fs::from_file_url(link) {
        Some(path) => vec![path.to_string_lossy().into_owned()],
        None => vec![link.to_owned(), percent_decode_str(without_query).decode_utf8_lossy().into_owned()],
    };
    // On Windows, merely looking at a network path sends the user's credentials there.
    let is_local =
        |path: &&String| !path.replace('\\', "/").starts_with("//") || Path::new(path).starts_with(root);
    let located = spellings.iter().filter(is_local).filter_map(|path| Location::resolve(root, path).ok());
    located.map(|location| location.path).find(|path| path.exists()).ok_or_else(|| not_found(link))
}

/// Only a page is opened. Any other file might be a program.
pub fn page(root: &Path, link: &str) -> Result<Url> {
    let path = target(root, link)?;
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let url = Url::from_file_path(&path)
        .ok()
        .filter(|_| path.is_file() && (extension == "html" || extension == "htm"));
    url.ok_or_else(|| {
        Error::invalid(format!("“{link}”不是网页文件。请用“在文件夹中显示”找到它，再自己打开。"))
    })
}
