//! People's files: their encodings, and writing them whole. The host and `makelore-memory` share it. All of it blocks.

pub mod atomic;
pub mod names;
pub mod text;

use std::io::{self, ErrorKind};
use std::path::Path;

/// What failed and what to do next. `action` is a Chinese verb such as 读取.
pub fn explain(action: &str, path: &Path, cause: &io::Error) -> String {
    let advice = match cause.kind() {
        ErrorKind::NotFound => "它不存在。请确认它没有被移动或删除。",
        ErrorKind::PermissionDenied => "没有权限。请检查它的权限，或换一个位置。",
        ErrorKind::ReadOnlyFilesystem => "这个位置是只读的。请解除写保护后重试，或换一个位置。",
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "磁盘已满。请清理出一些空间后重试。",
        ErrorKind::IsADirectory => "它是一个文件夹。请改用一个文件。",
        ErrorKind::NotADirectory | ErrorKind::AlreadyExists => "路径中有同名的文件。请换一个名称或位置。",
        ErrorKind::InvalidFilename => "名称太长或含有不能使用的字符。请换一个名称。",
        _ => "请确认磁盘可用、文件没有被其他程序占用，然后重试。",
    };
    format!("无法{action}“{}”：{advice}", path.display())
}

/// Creates `folder` and those between it and `root`, but never `root`: a project that has been deleted is not brought back.
pub fn create_below(root: &Path, folder: &Path) -> io::Result<()> {
    let Ok(inside) = folder.strip_prefix(root) else { return std::fs::create_dir_all(folder) };
    let mut path = root.to_owned();
    inside.iter().try_for_each(|name| {
        path.push(name);
        std::fs::create_dir(&path).or_else(|cause| if path.is_dir() { Ok(()) } else { Err(cause) })
    })
}
