//! What a Markdown file in `.pmem` says, or why it cannot be read.

mod document;
pub mod markdown;

use std::collections::HashSet;

use makelore_files::text::{self, shortened};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::sheet::{self, lines_of};
use crate::vocabulary::{KINDS, POINTERS, relation_of};
pub use document::Document;

pub struct Card {
    pub id: String,
    pub kind: String,
    pub title: String,
    /// Without the heading.
    pub body: String,
    pub links: Vec<Link>,
    pub document: Document,
    fields: Map<String, Value>,
    /// Whether writing it again would keep every byte.
    pub(crate) is_exact: bool,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub relation: String,
    /// A card's id, or its Lore id.
    pub target: String,
    pub origin: Origin,
    pub line: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Listed,
    /// `[[id]]` in the body.
    Mentioned,
    Inferred,
    /// It names a card, and is no edge.
    Pointer,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Flaw {
    pub code: String,
    pub line: usize,
    pub message: String,
    pub fix: String,
}

impl Flaw {
    pub fn new(line: usize, message: &str, fix: &str) -> Self {
        Self { code: "broken_card".into(), line, message: message.into(), fix: fix.into() }
    }

    /// The first of Git's markers in `text`.
    pub fn conflict_in(text: &str) -> Option<Self> {
        let line = lines_of(text).position(markdown::is_conflict_marker)? + 1;
        let fix = "留下正确的内容，删掉 <<<<<<<、======= 和 >>>>>>> 这几行";
        Some(Self {
            code: "conflict_marker".into(), ..Self::new(line, "这里有没解决的合并冲突", fix)
        })
    }
}

#[derive(Default)]
pub struct Reading {
    pub card: Option<Card>,
    /// Of a broken card too, so that they stay taken and links to it do not seem to dangle.
    pub id: Option<String>,
    pub lore_id: Option<String>,
    pub id_line: usize,
    pub is_secret: bool,
    pub flaws: Vec<Flaw>,
}

impl From<Flaw> for Reading {
    fn from(flaw: Flaw) -> Self {
        Self { flaws: vec![flaw], ..Self::default() }
    }
}

/// `path` is from `.pmem`.
pub fn read(path: &str, bytes: &[u8]) -> Reading {
    let Some(decoded) = text::decode(bytes) else {
        return Flaw::new(1, "这不是文本文件", "用 UTF-8 编码重新保存它").into();
    };
    let conflict = Flaw::conflict_in(&decoded.text);
    let (folder, name) = path.split_once('/').unwrap_or(("", path));
    // Elsewhere, a file with no id is only a note.
    let must_be_card =
        KINDS.iter().any(|(_, known)| *known == folder) && !name.to_lowercase().ends_with("readme.md");
    let no_id = || Flaw::new(1, "这张卡片没有 id", "在文件开头的两行 --- 之间写上 id 和 type");
    let document = match Document::parse(&decoded.text, decoded.format) {
        Ok(Some(document)) => document,
        Ok(None) => return conflict.or(must_be_card.then(no_id)).map(Into::into).unwrap_or_default(),
        Err(flaw) => return conflict.unwrap_or(flaw).into(),
    };
    let mut reading = examine(document, decoded.exact);
    if conflict.is_some() || reading.id.is_none() {
        let no_id = (must_be_card || !folder.is_empty()).then(no_id);
        (reading.card, reading.flaws) = (None, conflict.or(no_id).into_iter().collect());
    }
    reading
}

fn examine(document: Document, is_exact: bool) -> Reading {
    let ((entries, strays), (front_line, body_line)) = (document.front.entries(), document.first_lines());
    let (mut reading, mut fields, mut links) = (Reading::default(), Map::new(), Vec::new());
    // At any depth, since it may have been indented by mistake.
    let says_secret = |line: &String| {
        line.to_lowercase().replace(['"', '\'', ' '], "").replace('：', ":").contains("sensitivity:secret")
    };
    reading.is_secret =
        document.front.lines().iter().any(|line| !line.trim_start().starts_with('#') && says_secret(line));
    for at in strays {
        // A slip of the pen must not give a secret away.
        reading.is_secret |= document.front.lines()[at].to_lowercase().contains("secret");
        reading.flaws.push(Flaw::new(front_line + at, "看不懂这一行，没有读取它", "把它写成“名称: 值”"));
    }
    for entry in entries {
        let (value, line) = (document.front.value(&entry), front_line + entry.lines.start);
        let listed = relation_of(&entry.key).map(|relation| (relation, Origin::Listed));
        if let Some((relation, origin)) =
            listed.or(POINTERS.contains(&&*entry.key).then_some((&*entry.key, Origin::Pointer)))
        {
            let link = |item: String| Link {
                relation: relation.into(),
                target: target_of(&item).into(),
                origin,
                line,
            };
            links.extend(sheet::list(&value).into_iter().map(link));
        }
        if entry.key == "id" {
            reading.id_line = line;
        }
        reading.is_secret |= entry.key.eq_ignore_ascii_case("sensitivity")
            && crate::words::fold(&value.to_string()).contains("secret");
        fields.insert(entry.key, value);
    }
    let field = |key: &str| fields.get(key).and_then(sheet::text);
    (reading.id, reading.lore_id) = (field("id"), field("lore_id"));
    let Some(id) = reading.id.clone() else { return reading };
    let kind = field("type").unwrap_or_else(|| {
        reading.flaws.push(Flaw::new(reading.id_line, "这张卡片没有 type", "加一行，比如 type: decision"));
        id.split_once('.').map_or("doc", |(kind, _)| kind).into()
    });
    for (at, place) in markdown::mentions(&document.body) {
        let (target, line) = (document.body[place].into(), body_line + at);
        links.push(Link { relation: "references".into(), target, origin: Origin::Mentioned, line });
    }
    let steps = links
        .iter()
        .filter(|link| kind == "task" && link.relation == "related_to" && link.target.starts_with("module."));
    let steps: Vec<_> = steps
        .map(|link| Link { relation: "next_step_of".into(), origin: Origin::Inferred, ..link.clone() })
        .collect();
    links.extend(steps);
    let mut seen = HashSet::new();
    links.retain(|link| seen.insert((link.relation.clone(), link.target.clone())));
    let (title, body) = (document.title(), document.text());
    Reading { card: Some(Card { id, kind, title, body, links, document, fields, is_exact }), ..reading }
}

/// Obsidian's users write `[[id]]` in lists too.
fn target_of(item: &str) -> &str {
    item.trim_matches(['[', ']'])
}

/// A source file as the index knows it: no line, and `/` between its parts.
pub fn source_path(written: &str) -> String {
    if written.contains("://") {
        return String::new();
    }
    let path = written.split_once(':').filter(|(drive, _)| drive.len() > 1).map_or(written, |(path, _)| path);
    let parts = path
        .split("#L")
        .next()
        .unwrap_or(path)
        .trim()
        .split(['/', '\\'])
        .filter(|part| !["", "."].contains(part));
    parts.collect::<Vec<_>>().join("/")
}

impl Card {
    pub fn value(&self, key: &str) -> &Value {
        self.fields.get(key).unwrap_or(&Value::Null)
    }

    pub fn field(&self, key: &str) -> Option<String> {
        sheet::text(self.value(key))
    }

    pub fn list(&self, key: &str) -> Vec<String> {
        sheet::list(self.value(key))
    }

    /// pmem's `source_files` and Lore's `source_ref`.
    pub fn sources(&self) -> Vec<String> {
        let mut paths = Vec::new();
        for path in self
            .list("source_files")
            .into_iter()
            .chain(self.field("source_ref"))
            .map(|written| source_path(&written))
        {
            if !path.is_empty() && !paths.contains(&path) {
                paths.push(path);
            }
        }
        paths
    }

    pub fn summary(&self) -> String {
        let first_lines = || markdown::plain_lines(&self.body).take(3).collect::<Vec<_>>().join(" ");
        shortened(&self.field("summary").unwrap_or_else(first_lines), 120)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fuzz_a_card_that_reads_keeps_its_bytes_and_survives_an_edit() {
        let sample = "---\r\nid: module.蛇\r\ntype: module\r\ntags: [游戏, 'a b']\r\nsummary: >\r\n  两行\r\n  文字\r\ndepends_on:\r\n  - decision.格子 # 注释\r\n\
                      source_files: [\"src/a.js\"]\r\n---\r\n\r\n# 贪吃蛇\r\n\r\n见 [[task.计分]]。\r\n\r\n```\r\n# 代码\r\n```\r\n";
        makelore_fuzz::check(&[sample, &sample.replace('\r', "")], |bytes| {
            let Reading { card, flaws, .. } = read("modules/a.md", bytes);
            let Some(mut card) = card else { return assert!(!flaws.is_empty()) };
            assert!(!card.is_exact || card.document.bytes().is_ok_and(|written| written == bytes));
            let (summary, sources) = (card.summary(), card.sources());
            assert!(summary.len() + sources.len() <= 4 * bytes.len());
            card.document.add_link("depends_on", "module.new");
            card.document.append("more", true);
            let again = read("modules/a.md", card.document.render().as_bytes()).card.expect("still a card");
            assert!(
                again.id == card.id
                    && again.document.has_link("depends_on", &["module.new"])
                    && again.body.ends_with("more")
            );
        });
    }
}
