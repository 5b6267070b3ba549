//! A `SKILL.md`, in whatever encoding it was saved.

use makelore_files::text::{decode, shortened};
use serde::Deserialize;
use works_wire::Flaw;
use works_wire::plugins::PackagedSkill;

pub const SKILL_FILE: &str = "SKILL.md";
/// It is in every prompt.
const LONGEST_DESCRIPTION: usize = 1024;
const LONGEST_NAME: usize = 64;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct FrontMatter {
    pub name: Option<String>,
    pub description: String,
    pub metadata: Metadata,
}

#[derive(Default, Deserialize)]
pub struct Metadata {
    pub title: Option<String>,
    pub default: Option<String>,
}

/// Of a path in a package.
pub fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Notepad adds `.txt`, and Windows hides that it did.
pub fn is_skill_file(name: &str) -> bool {
    [SKILL_FILE, "SKILL.md.txt"].iter().any(|usual| name.eq_ignore_ascii_case(usual))
}

/// `path` names the file in a message.
pub fn text_of(path: &str, bytes: &[u8]) -> Result<String, Flaw> {
    let not_text = || Flaw(format!("“{path}”不是文本文件。请用文本编辑器把它保存为 UTF-8 后重试。"));
    Ok(decode(bytes).ok_or_else(not_text)?.text)
}

impl FrontMatter {
    pub fn read(path: &str, bytes: &[u8]) -> Result<Self, Flaw> {
        let text = text_of(path, bytes)?.replace("\r\n", "\n").replace('\r', "\n");
        // One that was copied from a chat begins with its fence.
        let mut lines = text.lines().skip_while(|line| line.trim().is_empty() || line.starts_with("```"));
        let is_edge = |line: &str| line.trim_end() == "---";
        let has_begun = lines.next().is_some_and(is_edge);
        let yaml: Vec<_> = lines.take_while(|line| has_begun && !is_edge(line)).collect();
        let parsed = serde_saphyr::from_str::<Self>(&yaml.join("\n")).ok();
        let front =
            parsed.filter(|front| !front.description.is_empty()).unwrap_or_else(|| Self::loosely(&yaml));
        let description = one_line(&front.description, LONGEST_DESCRIPTION);
        if description.is_empty() {
            return Err(Flaw(format!(
                "“{path}”的开头缺少说明。请在两行“---”之间写上 name: 名称 和 description: 什么时候使用它，然后重试。"
            )));
        }
        let name = front.name.map(|name| one_line(&name, LONGEST_NAME)).filter(|name| !name.is_empty());
        Ok(Self { name, description, ..front })
    }

    /// For what people write that is not YAML: a colon within the description, or a Chinese one after its key.
    fn loosely(lines: &[&str]) -> Self {
        let indent = |line: &str| line.len() - line.trim_start().len();
        let value = |key: &str| {
            let has_key = |(index, line): (usize, &&str)| {
                let (found, first) = line.split_once([':', '：'])?;
                found.trim().eq_ignore_ascii_case(key).then(|| (index, first.trim().to_owned()))
            };
            let (index, first) = lines.iter().enumerate().find_map(has_key)?;
            let more = lines[index + 1..]
                .iter()
                .take_while(|line| line.trim().is_empty() || indent(line) > indent(lines[index]));
            let first =
                if first.trim_matches(['|', '>', '-', '+']).is_empty() { String::new() } else { first };
            let whole = more.fold(first, |text, line| text + " " + line.trim());
            let unquoted = |quote| whole.trim().strip_prefix(quote)?.strip_suffix(quote);
            Some(unquoted('"').or(unquoted('\'')).unwrap_or(whole.trim()).to_owned())
        };
        Self {
            name: value("name"),
            description: value("description").unwrap_or_default(),
            metadata: Metadata { title: value("title"), default: None },
        }
    }

    /// With no name of its own, it has its folder's, or else `package`.
    pub fn packaged(&self, path: &str, package: &str) -> PackagedSkill {
        let name = self.name.as_deref().or(path.rsplit('/').nth(1)).unwrap_or(package);
        PackagedSkill {
            name: one_line(name, LONGEST_NAME),
            description: self.description.clone(),
            path: path.into(),
        }
    }
}

pub fn one_line(text: &str, most_chars: usize) -> String {
    let words =
        text.split(|sign: char| sign.is_whitespace() || sign.is_control()).filter(|word| !word.is_empty());
    shortened(&words.collect::<Vec<_>>().join(" "), most_chars)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(bytes: impl AsRef<[u8]>, expected: Option<(&str, &str)>) {
        let skill = FrontMatter::read("a", bytes.as_ref()).map(|front| front.packaged("灯/SKILL.md", "包"));
        assert_eq!(skill.as_ref().ok().map(|skill| (&*skill.name, &*skill.description)), expected);
    }

    #[test]
    fn a_skill_is_read_as_people_write_it() {
        check("\u{feff}\r\n---\r\nname: led\r\ndescription: 点亮\r\n---\r\n正文", Some(("led", "点亮")));
        check(b"---\ndescription: \xb5\xe3\xc1\xc1\n---\n", Some(("灯", "点亮")));
        check("---\rdescription: |\r  一\r  二\r---\r", Some(("灯", "一 二")));
        check("---\nname: led\ndescription: Use when: asked\n---\n", Some(("led", "Use when: asked")));
        check("---\nname：led\ndescription：点亮\n---\n", Some(("led", "点亮")));
        check(
            "```md\n---\nName: \"led\"\nDescription: Use when: asked,\n  or later\n---\n```",
            Some(("led", "Use when: asked, or later")),
        );
        check("---\ndescription: >\n  一\n  二\nmetadata:\n---\n", Some(("灯", "一 二")));
        for bytes in
            ["", "# 标题\ndescription: 正文里的", "---\nname: a\n---\ndescription: 正文里的", "\0\0\x01"]
        {
            check(bytes, None);
        }
    }
}
