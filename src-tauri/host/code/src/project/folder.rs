//! A project's folder, and the `.makelore` inside it. All of it blocks.

use std::path::{Path, PathBuf};

use makelore_kernel::fs::{self, FileLock};
use makelore_kernel::text::required_text;
use makelore_kernel::{Error, ErrorCode, Id, Result};

/// Canonical. It may come from a classmate, so nothing in it is trusted.
#[derive(Clone, Debug)]
pub struct ProjectFolder(PathBuf);

impl ProjectFolder {
    pub fn open(path: &Path) -> Result<Self> {
        let root =
            dunce::canonicalize(path).ok().filter(|root| root.is_dir()).ok_or_else(|| missing(path))?;
        if root.to_str().is_none() {
            return Err(Error::invalid(format!("文件夹“{}”的名称里有乱码。请先给它改名。", root.display())));
        }
        Ok(Self(root))
    }

    pub fn root(&self) -> &Path {
        &self.0
    }

    pub fn check_present(&self) -> Result<()> {
        Self::check_present_at(&self.0)
    }

    pub fn check_present_at(root: &Path) -> Result<()> {
        if root.is_dir() { Ok(()) } else { Err(missing(root)) }
    }

    /// A path below `.makelore`. A link there would let a project aim our writes at any file.
    pub fn data_path(&self, relative: &str) -> Result<PathBuf> {
        self.check_present()?;
        let mut path = self.0.clone();
        for name in [".makelore"].into_iter().chain(relative.split('/')).filter(|name| !name.is_empty()) {
            path.push(name);
            if path.symlink_metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
                let message =
                    format!("“{}”是链接或特殊文件，为了安全不会使用它。请删除它后重试。", path.display());
                return Err(Error::new(ErrorCode::Forbidden, message));
            }
        }
        Ok(path)
    }

    /// Like `data_path`, and makes the folders above it. Merely opening a project writes nothing.
    pub fn writable_path(&self, relative: &str) -> Result<PathBuf> {
        let (path, ignore) = (self.data_path(relative)?, self.data_path(".gitignore")?);
        path.parent().map(|folder| fs::create_below(&self.0, folder)).transpose()?;
        if !ignore.exists() {
            fs::write(&ignore, b"*\n")?;
        }
        Ok(path)
    }

    pub fn history_path(&self, conversation: &Id) -> Result<PathBuf> {
        self.data_path(&format!("sessions/{conversation}.jsonl"))
    }

    /// Held during a run, since a second process that appended would fork the history.
    pub fn lock_history(&self, conversation: &Id) -> Result<FileLock> {
        let busy = "这个对话正在另一个 Makelore 里运行。请等它结束，或新建一个对话。";
        let path = self.writable_path(&format!("sessions/{conversation}.lock"))?;
        FileLock::try_take(&path)?.ok_or(Error::new(ErrorCode::Conflict, busy))
    }

    /// The conversations that have a history, listed or not.
    pub fn histories(&self) -> Vec<Id> {
        let entries = self.data_path("sessions").ok().and_then(|folder| folder.read_dir().ok());
        let names =
            entries.into_iter().flatten().flatten().filter_map(|entry| entry.file_name().into_string().ok());
        names.filter_map(|name| name.strip_suffix(".jsonl")?.to_owned().try_into().ok()).collect()
    }
}

fn missing(path: &Path) -> Error {
    let message = format!(
        "找不到项目文件夹“{}”。如果它被移动或改名了，请重新指定位置；如果在 U 盘上，请先插好。",
        path.display()
    );
    Error::new(ErrorCode::ProjectMissing, message)
}

/// A name that every system accepts for a folder, since projects travel between computers.
pub fn valid_folder_name(typed: &str) -> Result<String> {
    let name = required_text(typed, "项目名称", 60)?;
    if name.contains(fs::is_forbidden_in_names) {
        Err(Error::invalid(r#"项目名称不能包含 / \ : * ? " < > | 这些符号。请去掉后重试。"#))
    } else if fs::is_device_name(&name) || name.starts_with('.') || name.ends_with('.') {
        Err(Error::invalid("项目名称不能以句点开头或结尾，也不能是 CON、NUL 这样的系统保留名。请换一个。"))
    } else {
        Ok(name)
    }
}

/// A folder as people paste it: quoted, with `~`, or as a `file:` URL.
pub fn typed_path(typed: &str) -> Result<PathBuf> {
    fs::typed_path(typed)
        .ok_or_else(|| Error::invalid("这不是完整的文件夹路径。请选择文件夹，或粘贴它的完整路径。"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn project_names_work_on_every_system() {
        assert_eq!(valid_folder_name(" 我的 项目(1)？ ").unwrap(), "我的 项目(1)？");
        assert_eq!(valid_folder_name("console.v2").unwrap(), "console.v2");
        for refused in
            [" ", "..", "a/b", "a\\b", "a?", "a\nb", "nul", "Com1.txt", ".git", "a.", &"长".repeat(61)]
        {
            assert!(valid_folder_name(refused).is_err(), "{refused}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn pasted_paths() {
        assert_eq!(typed_path(" \"/a/张 三\"\n").unwrap(), Path::new("/a/张 三"));
        assert_eq!(typed_path("file:///a/%E5%BC%A0%20b").unwrap(), Path::new("/a/张 b"));
        assert_eq!(typed_path("/a/Students'").unwrap(), Path::new("/a/Students'"));
        assert!(typed_path("a/b").is_err());
    }
}
