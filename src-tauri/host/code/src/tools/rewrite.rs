//! The `write` and `edit` tools. A file keeps its encoding, its BOM and its line ends.

use std::ops::Range;

use makelore_kernel::text::{self, Format};
use makelore_kernel::{Error, Result, fs};
use serde::Deserialize;

use super::location::Location;
use super::read;

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Replacement {
    pub old_text: String,
    pub new_text: String,
}

#[derive(Clone)]
pub enum Rewrite {
    Whole(String),
    Parts(Vec<Replacement>),
}

impl Rewrite {
    /// Blocks.
    pub fn apply(&self, file: &Location) -> Result<String> {
        let bytes = self.new_bytes(file, read::load(file)?.as_deref())?;
        file.create_parents()?;
        fs::write(&file.path, &bytes)?;
        Ok(match self {
            Self::Whole(content) => format!("已写入 {}（{} 行）。", file.shown, content.lines().count()),
            Self::Parts(parts) => format!("已修改 {}（{} 处）。", file.shown, parts.len()),
        })
    }

    fn new_bytes(&self, file: &Location, old: Option<&[u8]>) -> Result<Vec<u8>> {
        let (text, format) = match self {
            Self::Whole(content) => match old.and_then(text::decode).filter(|old| !old.text.is_empty()) {
                Some(old) => (
                    with_line_ends(content.trim_start_matches('\u{feff}'), usual_line_end(&old.text)),
                    old.format,
                ),
                None => (content.clone(), Format::default()),
            },
            Self::Parts(parts) => {
                let old = read::decode(file, old.ok_or_else(|| read::missing(file))?)?;
                if !old.exact {
                    return Err(Error::invalid(
                        "这个文件里有无法识别的字节，修改会损坏它，所以没有改动。请先用命令修复它的编码。",
                    ));
                }
                (replace(&old.text, parts)?, old.format)
            }
        };
        format.encode(&text).map_err(|letter| {
            Error::invalid(format!(
                "这个文件是 {} 编码，存不下字符“{letter}”，所以没有改动。请换成别的字符或转义写法。",
                format.name()
            ))
        })
    }
}

/// `None` for a text of one line, which has no habit to keep.
fn usual_line_end(text: &str) -> Option<&'static str> {
    let (all, with_return) = (text.matches('\n').count(), text.matches("\r\n").count());
    (all > 0).then_some(if with_return * 2 > all { "\r\n" } else { "\n" })
}

fn with_line_ends(text: &str, line_end: Option<&str>) -> String {
    line_end.map_or_else(|| text.to_owned(), |line_end| text.replace("\r\n", "\n").replace('\n', line_end))
}

/// The model sees and sends `\n`. Every part is found in the original, and only those bytes change.
fn replace(original: &str, parts: &[Replacement]) -> Result<String> {
    let plain = original.replace("\r\n", "\n");
    // Where in `plain` each line feed is that lost its carriage return.
    let shortened: Vec<_> =
        original.match_indices("\r\n").enumerate().map(|(before, (at, _))| at - before).collect();
    let in_original = |at: usize| at + shortened.partition_point(|line_feed| *line_feed < at);

    let mut changes: Vec<(Range<usize>, &str)> = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        let refuse =
            |problem| Error::invalid(format!("第 {} 处的 oldText {problem}。文件没有改动。", index + 1));
        let old = part.old_text.replace("\r\n", "\n");
        if old.is_empty() {
            return Err(refuse("是空的，请给出要替换的原文"));
        }
        let start =
            plain.find(&old).ok_or_else(|| refuse("在文件里找不到，请重新读取文件，连同空格一起原样复制"))?;
        if plain.rfind(&old) != Some(start) {
            return Err(refuse("出现了不止一次，请多带一些上下文"));
        }
        let range = in_original(start)..in_original(start + old.len());
        if changes.iter().any(|(other, _)| other.start < range.end && range.start < other.end) {
            return Err(refuse("与前面的一处重叠，请把它们合成一处"));
        }
        changes.push((range, &part.new_text));
    }
    changes.sort_by_key(|(range, _)| std::cmp::Reverse(range.start));
    let mut result = original.to_owned();
    for (range, new) in changes {
        let line_end = usual_line_end(&original[range.clone()]).or_else(|| usual_line_end(original));
        result.replace_range(range, &with_line_ends(new, line_end));
    }
    Ok(result)
}

#[cfg(test)]
mod tests {
    use super::super::location::Zone;
    use super::*;

    const GBK_SKETCH: &[u8] = b"// \xb5\xe3\xc1\xc1LED\r\ndelay(100);\r\n";

    fn result(old: &[u8], rewrite: Rewrite) -> Result<Vec<u8>> {
        rewrite.new_bytes(
            &Location { root: "".into(), path: "a".into(), zone: Zone::Project, shown: "a".into() },
            Some(old),
        )
    }

    fn edit(old: impl AsRef<[u8]>, parts: &[(&str, &str)]) -> Result<Vec<u8>> {
        let parts =
            parts.iter().map(|&(old, new)| Replacement { old_text: old.into(), new_text: new.into() });
        result(old.as_ref(), Rewrite::Parts(parts.collect()))
    }

    fn check_edit(old: impl AsRef<[u8]>, parts: &[(&str, &str)], expected: impl AsRef<[u8]>) {
        assert_eq!(edit(old, parts).unwrap(), expected.as_ref());
    }

    fn check_refused(old: impl AsRef<[u8]>, parts: &[(&str, &str)], reason: &str) {
        let message = edit(old, parts).unwrap_err().message;
        assert!(message.contains(reason), "{message}");
    }

    fn check_write(old: impl AsRef<[u8]>, content: &str, expected: impl AsRef<[u8]>) {
        assert_eq!(result(old.as_ref(), Rewrite::Whole(content.into())).unwrap(), expected.as_ref());
    }

    #[test]
    fn an_edit_changes_only_its_own_bytes() {
        check_edit("\u{feff}a\r\nb\r\n", &[("b", "B")], "\u{feff}a\r\nB\r\n");
        check_edit("a\r\nb\r\n", &[("a\nb", "A\nX\nB")], "A\r\nX\r\nB\r\n");
        check_edit("a\r\nb\r\n", &[("\nb\n", "\n")], "a\r\n");
        check_edit("a\r\nb\nc\r\nd", &[("d", "D\nE"), ("a", "A")], "A\r\nb\nc\r\nD\r\nE");
        check_edit("a\nb\n", &[("a\r\n", "A\r\n")], "A\nb\n");
        check_edit("a b", &[("a", "b"), ("b", "a")], "b a");
        check_edit(GBK_SKETCH, &[("100", "500")], b"// \xb5\xe3\xc1\xc1LED\r\ndelay(500);\r\n");
        check_edit(GBK_SKETCH, &[("点亮", "灯")], b"// \xb5\xc6LED\r\ndelay(100);\r\n");
        check_edit(b"\xff\xfea\0\r\0\n\0", &[("a", "b\nc")], b"\xff\xfeb\0\r\0\n\0c\0\r\0\n\0");
    }

    #[test]
    fn an_edit_that_could_go_wrong_is_refused() {
        check_refused("a", &[("b", "c")], "找不到");
        check_refused("aaa", &[("aa", "b")], "不止一次");
        check_refused("abc", &[("ab", "x"), ("bc", "y")], "重叠");
        check_refused("abc", &[("", "x")], "是空的");
        check_refused(GBK_SKETCH, &[("LED", "💡")], "GBK 编码，存不下字符“💡”");
        check_refused(["你好，世界a".as_bytes(), b"\xff"].concat(), &[("a", "b")], "无法识别的字节");
        check_refused(b"a\0b", &[("a", "c")], "不是文本文件");
    }

    #[test]
    fn a_write_keeps_the_habits_of_the_file_it_replaces() {
        check_write("\u{feff}a\r\n", "\u{feff}b\nc\n", "\u{feff}b\r\nc\r\n");
        check_write(GBK_SKETCH, "灯\n", b"\xb5\xc6\r\n");
        check_write("", "a\r\nb\n", "a\r\nb\n");
    }
}
