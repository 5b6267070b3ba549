//! Which files are part of a work, and a copy of them that the user and their agents cannot change under the build.

use std::path::{Path, PathBuf};

use makelore_kernel::archive::name_in;
use makelore_kernel::{Error, Result, fs};
use makelore_site::archive::{Budget, Part};
use walkdir::{DirEntry, WalkDir};

use super::Report;

/// History, packages, conversations, memory, tokens, and what systems leave behind.
const PRIVATE: [&str; 11] = [
    ".git",
    "node_modules",
    ".makelore",
    ".pmem",
    ".npmrc",
    ".venv",
    "__pycache__",
    "__MACOSX",
    ".DS_Store",
    "Thumbs.db",
    "desktop.ini",
];

/// Each with its path in the work, in order of that.
pub type Files = Vec<(String, PathBuf)>;

fn is_env_file(name: &str) -> bool {
    let name = name.to_lowercase();
    name == ".envrc" || name.starts_with(".env.") || name.ends_with(".env")
}

fn is_left_out(path: &str, part: Part) -> bool {
    let is_private = |name: &str| {
        is_env_file(name)
            || name.starts_with("._")
            || name.starts_with(fs::TEMPORARY_PREFIX)
            || PRIVATE.iter().any(|private| name.eq_ignore_ascii_case(private))
    };
    // An earlier build.
    path.split('/').any(is_private) || part == Part::Source && path.split('/').next() == Some("dist")
}

/// A link counts as what it leads to, unless that is outside `root` or is itself left out.
pub fn list(root: &Path, part: Part) -> Result<Files> {
    let root = dunce::canonicalize(root)
        .map_err(|_| Error::invalid("构建没有产生任何文件。请检查 Vite 的配置里有没有改动输出的位置。"))?;
    let (mut files, mut budget, mut skipped) = (Files::new(), Budget::new(part), Vec::new());
    let mut unfollowed = Vec::new();
    let is_wanted = |entry: &DirEntry| {
        let path = name_in(&root, entry.path());
        let stays_inside = || {
            let target = dunce::canonicalize(entry.path()).ok();
            target.is_some_and(|target| {
                target.starts_with(&root) && !is_left_out(&name_in(&root, &target), part)
            })
        };
        let is_kept = !is_left_out(&path, part);
        let is_wanted = is_kept && (!entry.path_is_symlink() || stays_inside());
        skipped.extend(
            (!is_wanted && (is_kept || is_env_file(&entry.file_name().to_string_lossy()))).then_some(path),
        );
        is_wanted
    };
    for entry in WalkDir::new(&root).min_depth(1).follow_links(true).into_iter().filter_entry(is_wanted) {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let path = name_in(&root, entry.path());
                budget.admit(&path, entry.metadata().map_or(0, |found| found.len()))?;
                files.push((path, entry.into_path()));
            }
            Ok(_) => {}
            // One that leads nowhere, or round in a circle.
            Err(cause) if cause.path().is_some_and(Path::is_symlink) => {
                unfollowed.extend(cause.path().map(|link| name_in(&root, link)))
            }
            Err(cause) => {
                let place = cause.path().unwrap_or(&root).to_owned();
                return Err(Error::io("读取", &place, &cause.into()));
            }
        }
    }
    budget.finish()?;
    skipped.extend(unfollowed.into_iter().filter(|path| !is_left_out(path, part)));
    skipped.sort();
    if !skipped.is_empty() {
        let more = if skipped.len() > 5 { " 等" } else { "" };
        Report::Note(format!(
            "没有包含 .env 文件和指向别处的链接：{}{more}。",
            skipped[..skipped.len().min(5)].join("、")
        ))
        .send();
    }
    files.sort();
    Ok(files)
}

pub fn take(project: &Path, folder: &Path) -> Result<Files> {
    let copy = |(path, original): (String, PathBuf)| {
        let copy = folder.join(&path);
        copy.parent().into_iter().try_for_each(fs::create_folder)?;
        // Not its permissions: npm rewrites a lock file, also a read-only one's copy.
        let mut from =
            std::fs::File::open(&original).map_err(|cause| Error::io("读取", &original, &cause))?;
        let copied = std::fs::File::create(&copy).and_then(|mut to| std::io::copy(&mut from, &mut to));
        copied.map_err(|cause| Error::io("写入", &copy, &cause)).map(|_| (path, copy))
    };
    list(project, Part::Source)?.into_iter().map(copy).collect()
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    #[test]
    fn nothing_private_is_listed_under_any_name() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("我的 游戏");
        let files = [
            "../秘密",
            "a.js",
            "图/dist/猫.png",
            "dist/a.js",
            ".env",
            "图/.ENV.local",
            ".git/config",
            ".pmem/a.md",
            "图/node_modules/a",
        ];
        for path in files.map(|path| root.join(path)) {
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, "").unwrap();
        }
        let links = [
            ("b.js", "a.js"),
            ("素材", "图"),
            ("外", "../秘密"),
            ("上", ".."),
            ("环境", ".env"),
            ("库", ".git"),
            ("圈", "."),
            ("断", "无"),
        ];
        for (link, target) in links {
            std::os::unix::fs::symlink(target, root.join(link)).unwrap();
        }
        let listed: Vec<_> = list(&root, Part::Source).unwrap().into_iter().map(|(path, _)| path).collect();
        assert_eq!(listed, ["a.js", "b.js", "图/dist/猫.png", "素材/dist/猫.png"]);
    }
}
