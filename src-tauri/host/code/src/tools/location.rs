//! Where a path from the model really leads.

use std::path::{Component, Path, PathBuf};

use makelore_kernel::{Error, Result, fs};

use crate::project::ProjectFolder;

const MOST_LINKS: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Project,
    /// `.makelore` or `.git`, where a write can change what runs later.
    Protected,
    Outside,
}

/// A path with every link followed, whether or not the file exists yet.
#[derive(Clone, Debug)]
pub struct Location {
    pub path: PathBuf,
    pub zone: Zone,
    /// Relative inside the project, and absolute outside it.
    pub shown: String,
    pub(super) root: PathBuf,
}

impl Location {
    /// `root` is canonical. Blocks.
    pub fn resolve(root: &Path, typed: &str) -> Result<Self> {
        let path = fs::from_home(typed).unwrap_or_else(|| root.join(typed));
        let path = follow_links(&path, &mut 0)
            .ok_or_else(|| Error::invalid(format!("“{typed}”里的链接形成了循环。请换一个路径。")))?;
        Ok(match path.strip_prefix(root) {
            Ok(inside) => {
                let zone = if inside.iter().any(|name| is_protected(&name.to_string_lossy())) {
                    Zone::Protected
                } else {
                    Zone::Project
                };
                let shown = inside.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/");
                Self {
                    zone,
                    shown: if shown.is_empty() { ".".into() } else { shown },
                    path,
                    root: root.into(),
                }
            }
            Err(_) => {
                Self { zone: Zone::Outside, shown: path.display().to_string(), path, root: root.into() }
            }
        })
    }

    /// A project that has been deleted is not brought back as an empty one. Blocks.
    pub fn create_parents(&self) -> Result<()> {
        ProjectFolder::check_present_at(&self.root)?;
        self.path.parent().into_iter().try_for_each(|folder| fs::create_below(&self.root, folder))
    }
}

/// Windows and macOS ignore case; Windows also trailing dots, spaces and `:stream`.
fn is_protected(name: &str) -> bool {
    let name = name.split(':').next().unwrap_or(name).trim_end_matches(['.', ' ']);
    [".git", ".makelore"].iter().any(|protected| name.eq_ignore_ascii_case(protected))
}

/// Unlike `canonicalize`, this follows a link whose target is missing, as a write would.
fn follow_links(path: &Path, links_followed: &mut usize) -> Option<PathBuf> {
    let mut real = PathBuf::new();
    for component in path.components() {
        match component {
            Component::Prefix(_) | Component::RootDir => real.push(component),
            Component::CurDir => {}
            Component::ParentDir => drop(real.pop()),
            Component::Normal(name) => {
                let next = real.join(name);
                real = match std::fs::read_link(&next) {
                    Ok(_) if *links_followed == MOST_LINKS => return None,
                    Ok(target) => {
                        *links_followed += 1;
                        follow_links(&real.join(target), links_followed)?
                    }
                    // Gives the name as it is on disk, in place of a short name or another case.
                    Err(_) => dunce::canonicalize(&next).unwrap_or(next),
                };
            }
        }
    }
    Some(real)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_path_is_judged_by_where_it_leads() {
        let folder = tempfile::tempdir().unwrap();
        let parent = folder.path().canonicalize().unwrap();
        let root = parent.join("我的 项目");
        for path in ["我的 项目/.git", "我的 项目/src", "我的 项目2/deep"] {
            std::fs::create_dir_all(parent.join(path)).unwrap();
        }
        for (link, target) in [
            ("out", "../我的 项目2/deep"),
            ("dangling", "../new.txt"),
            ("hooks", ".git"),
            ("code", "src"),
            ("loop", "loop"),
        ] {
            symlink(target, root.join(link)).unwrap();
        }
        let check = |typed: &str, zone, real: &str| {
            let location = Location::resolve(&root, typed).unwrap();
            assert_eq!((location.zone, location.path), (zone, parent.join(real)), "{typed}");
        };
        check("new/dir/../a.txt", Zone::Project, "我的 项目/new/a.txt");
        check("code/a.js", Zone::Project, "我的 项目/src/a.js");
        check(".gitignore", Zone::Project, "我的 项目/.gitignore");
        check(root.join("a").to_str().unwrap(), Zone::Project, "我的 项目/a");
        check("../我的 项目2/a", Zone::Outside, "我的 项目2/a");
        check("out/../a", Zone::Outside, "我的 项目2/a");
        check("missing/../out/a", Zone::Outside, "我的 项目2/deep/a");
        check("dangling", Zone::Outside, "new.txt");
        check("hooks/pre-commit", Zone::Protected, "我的 项目/.git/pre-commit");
        check("src/.MakeLore./x", Zone::Protected, "我的 项目/src/.MakeLore./x");
        assert!(Location::resolve(&root, "loop").is_err());
    }
}
