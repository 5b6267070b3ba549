//! Vite projects, and the dependencies that ship with the app so that a template's needs no network. All of it blocks.

use std::path::Path;

use serde_json::Value;
use walkdir::WalkDir;

use crate::{Error, Result, fs, text};

/// In the templates' folder. Every template has the same dependencies as this one.
const SHIPPED: &str = "game";
const MODULES: &str = "node_modules";

/// `null` for a file that is missing or is not JSON.
pub fn read_json(path: &Path) -> Value {
    parse(path).and_then(|parsed| parsed.ok()).unwrap_or_default()
}

fn parse(path: &Path) -> Option<serde_json::Result<Value>> {
    let bytes = path.is_file().then(|| fs::read(path).ok()?)??;
    Some(serde_json::from_str(&text::decode(&bytes).map(|decoded| decoded.text).unwrap_or_default()))
}

/// Fails if npm's manifest or lock file is there and is not JSON.
pub fn check_syntax(root: &Path) -> Result<()> {
    ["package.json", "package-lock.json"].iter().try_for_each(|name| match parse(&root.join(name)) {
        Some(Err(cause)) => Err(Error::invalid(format!(
            "{name} 第 {} 行的格式不对。请改正它，或让智能体修复。",
            cause.line()
        ))
        .detail(cause)),
        _ => Ok(()),
    })
}

pub fn is_project(root: &Path) -> bool {
    let manifest = read_json(&root.join("package.json"));
    ["dependencies", "devDependencies"].iter().any(|list| manifest[list]["vite"].is_string())
        && root.join("index.html").is_file()
}

/// Gives a project that has no packages yet the shipped ones, if it has locked the same Vite. npm then fetches
/// only what it has added.
pub fn seed(templates: &Path, root: &Path) -> Result<()> {
    let locked = |folder: &Path| {
        read_json(&folder.join("package-lock.json"))["packages"]["node_modules/vite"]["integrity"].take()
    };
    let (shipped, modules) = (templates.join(SHIPPED), root.join(MODULES));
    let wanted = locked(root);
    if modules.symlink_metadata().is_ok() || wanted.is_null() || wanted != locked(&shipped) {
        return Ok(());
    }
    // Half of them would pass for all.
    let partial = tempfile::Builder::new().prefix(fs::TEMPORARY_PREFIX).tempdir_in(root);
    let partial = partial.map_err(|cause| Error::io("写入", root, &cause))?;
    copy_tree(&shipped.join(MODULES), &partial.path().join(MODULES), &[])?;
    fs::rename(&partial.path().join(MODULES), &modules)
}

/// For folders of our own, whose links stay inside them. `left_out` are names.
pub fn copy_tree(from: &Path, to: &Path, left_out: &[&str]) -> Result<()> {
    let incomplete = |cause| {
        Error::new(crate::ErrorCode::Unavailable, "Makelore 的安装不完整，缺少项目模板的文件。请重新安装。")
            .detail(cause)
    };
    let is_wanted = |entry: &walkdir::DirEntry| !left_out.iter().any(|name| entry.file_name() == *name);
    for entry in WalkDir::new(from).into_iter().filter_entry(is_wanted) {
        let entry = entry.map_err(incomplete)?;
        let copy = to.join(entry.path().strip_prefix(from).map_err(Error::internal)?);
        let made = match entry.file_type() {
            kind if kind.is_dir() || entry.depth() == 0 => std::fs::create_dir_all(&copy),
            #[cfg(unix)]
            kind if kind.is_symlink() => {
                std::fs::read_link(entry.path()).and_then(|target| std::os::unix::fs::symlink(target, &copy))
            }
            _ => std::fs::copy(entry.path(), &copy).map(drop),
        };
        made.map_err(|cause| Error::io("写入", &copy, &cause))?;
    }
    Ok(())
}
