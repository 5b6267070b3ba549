//! The `read` tool. It also lists folders, so that looking around needs no command and no approval.

use std::fs;

use makelore_kernel::text::{self, Decoded};
use makelore_kernel::{Error, Result};

use super::location::Location;
use super::{MOST_BYTES, MOST_LINES, Outcome};
use crate::attachments;
use crate::project::ProjectFolder;

const LARGEST_FILE: u64 = 32 << 20;

/// `None` when there is no file. Blocks.
pub fn load(file: &Location) -> Result<Option<Vec<u8>>> {
    // Reading a pipe or a device might never end.
    if fs::metadata(&file.path).is_ok_and(|found| !found.is_file() || found.len() > LARGEST_FILE) {
        return Err(Error::invalid(format!(
            "“{}”不是普通文件，或者超过了 32 MB。请改用命令处理。",
            file.shown
        )));
    }
    makelore_kernel::fs::read(&file.path)
}

pub fn missing(file: &Location) -> Error {
    Error::invalid(format!("“{}”不存在。可以先读取它所在的文件夹，看看有哪些文件。", file.shown))
}

pub fn decode(file: &Location, bytes: &[u8]) -> Result<Decoded> {
    text::decode(bytes).ok_or_else(|| {
        Error::invalid(format!("“{}”不是文本文件（{} 字节）。请改用命令处理。", file.shown, bytes.len()))
    })
}

/// Blocks.
pub fn read(
    folder: &ProjectFolder,
    file: &Location,
    offset: Option<usize>,
    limit: Option<usize>,
) -> Result<Outcome> {
    let text = if file.path.is_dir() {
        list(file)?
    } else {
        let bytes = load(file)?.ok_or_else(|| missing(file))?;
        if attachments::is_picture(&bytes) {
            let picture = attachments::store(
                folder,
                &file.path.file_name().unwrap_or_default().to_string_lossy(),
                &bytes,
            )?;
            let mut outcome = Outcome::from(format!("已读取图片 {}。", file.shown));
            outcome.details.attachments.push(picture);
            return Ok(outcome);
        }
        decode(file, &bytes)?.text
    };
    excerpt(
        &text.replace("\r\n", "\n"),
        offset.unwrap_or(1).max(1),
        limit.unwrap_or(MOST_LINES).clamp(1, MOST_LINES),
    )
    .map(Outcome::from)
}

fn list(folder: &Location) -> Result<String> {
    let entries = fs::read_dir(&folder.path).map_err(|cause| Error::io("读取", &folder.path, &cause))?;
    let line = |entry: fs::DirEntry| {
        format!("{}{}\n", entry.file_name().display(), if entry.path().is_dir() { "/" } else { "" })
    };
    let mut lines: Vec<_> =
        entries.flatten().filter(|entry| entry.file_name() != ".makelore").map(line).collect();
    lines.sort();
    Ok(lines.concat())
}

fn excerpt(text: &str, first: usize, limit: usize) -> Result<String> {
    let total = text.split_inclusive('\n').count();
    if total == 0 {
        return Ok("（空）".into());
    }
    if first > total {
        return Err(Error::invalid(format!("一共只有 {total} 行。请把 offset 改小。")));
    }
    let (mut shown, mut last) = (String::new(), first - 1);
    for line in text.split_inclusive('\n').skip(first - 1).take(limit) {
        if shown.len() + line.len() > MOST_BYTES {
            if shown.is_empty() {
                let start = &line[..line.floor_char_boundary(MOST_BYTES)];
                return Ok(format!("{start}\n\n[第 {first} 行太长，只显示了开头。共 {total} 行。]"));
            }
            break;
        }
        shown += line;
        last += 1;
    }
    if last < total {
        shown += &format!("\n[以上是第 {first}–{last} 行，共 {total} 行。用 offset={} 继续读取。]", last + 1);
    }
    Ok(shown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_excerpt_says_where_to_go_on() {
        assert_eq!(excerpt("a\nb\nc", 1, 9).unwrap(), "a\nb\nc");
        assert_eq!(
            excerpt("a\nb\nc", 2, 1).unwrap(),
            "b\n\n[以上是第 2–2 行，共 3 行。用 offset=3 继续读取。]"
        );
        assert_eq!(excerpt("", 1, 9).unwrap(), "（空）");
        assert!(excerpt("a\n", 2, 9).is_err());
        assert!(
            excerpt(&"长".repeat(MOST_BYTES), 1, 9)
                .unwrap()
                .ends_with("长\n\n[第 1 行太长，只显示了开头。共 1 行。]")
        );
    }
}
