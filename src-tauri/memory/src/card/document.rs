//! A card's file. What an edit does not change is written back byte for byte.

use std::ops::Range;

use makelore_files::text::Format;
use serde_json::{Map, Value};

use super::{Flaw, markdown, target_of};
use crate::sheet::{self, Sheet, lines_of, newline_of};
use crate::vocabulary::{POINTERS, relation_of};
use crate::{clock, words};

/// What Lore keeps about each edge, by `relation target`, as one line of JSON.
const NOTES: &str = "link_notes";

#[derive(Clone)]
pub struct Document {
    /// Up to the end of the first `---`.
    opening: String,
    pub(crate) front: Sheet,
    closing: String,
    /// With the heading.
    pub(super) body: String,
    format: Format,
}

impl Document {
    pub fn new(id: &str, kind: &str, title: &str) -> Self {
        let (fence, mut front) = (String::from("---\n"), Sheet::new("", "\n"));
        front.set("id", id);
        front.set("type", kind);
        let body = format!("\n# {}\n", words::one_line(title));
        Self { opening: fence.clone(), front, closing: fence, body, format: Format::default() }
    }

    /// `None` when it has no front matter.
    pub(super) fn parse(text: &str, format: Format) -> Result<Option<Self>, Flaw> {
        let mut end = 0;
        let mut lines = lines_of(text).map(|line| {
            end += line.len();
            (end - line.len()..end, line.trim_end())
        });
        let Some((opening, "---")) = lines.find(|(_, line)| !line.is_empty()) else { return Ok(None) };
        let Some((closing, _)) = lines.find(|(_, line)| *line == "---") else {
            let line = lines_of(&text[..opening.end]).count();
            return Err(Flaw::new(line, "开头的 --- 没有结束", "在字段的后面单独加一行 ---"));
        };
        Ok(Some(Self {
            opening: text[..opening.end].into(),
            front: Sheet::new(&text[opening.end..closing.start], newline_of(text)),
            closing: text[closing.clone()].into(),
            body: text[closing.end..].into(),
            format,
        }))
    }

    /// Fails with a character that the file's encoding cannot hold.
    pub fn bytes(&self) -> Result<Vec<u8>, char> {
        self.format.encode(&self.render())
    }

    pub fn render(&self) -> String {
        [&*self.opening, &self.front.render(), &self.closing, &self.body].concat()
    }

    /// The numbers of the front matter's first line and of the body's.
    pub(super) fn first_lines(&self) -> (usize, usize) {
        let front = lines_of(&self.opening).count() + 1;
        (front, front + self.front.lines().len() + 1)
    }

    pub fn field(&self, key: &str) -> Option<String> {
        sheet::text(&self.front.get(key))
    }

    pub fn list(&self, key: &str) -> Vec<String> {
        sheet::list(&self.front.get(key))
    }

    fn heading_line(&self) -> Range<usize> {
        markdown::headings(&self.body, "#").next().map_or(0..0, |(line, _)| line)
    }

    pub fn title(&self) -> String {
        let heading = markdown::headings(&self.body, "#").next().map(|(_, title)| title.to_owned());
        heading.or_else(|| self.field("title")).or_else(|| self.field("id")).unwrap_or_default()
    }

    /// The body without its heading, with `\n` for line ends.
    pub fn text(&self) -> String {
        let heading = self.heading_line();
        tidy(&[&self.body[..heading.start], &self.body[heading.end..]].concat())
    }

    pub fn set_title(&mut self, title: &str) {
        let title = words::one_line(title);
        if title != self.title() {
            self.end_front_matter();
            self.body.replace_range(self.heading_line(), &format!("# {title}{}", newline_of(&self.opening)));
            if self.field("title").is_some() {
                self.front.set("title", title);
            }
        }
    }

    pub fn set_text(&mut self, text: &str) {
        if tidy(text) != self.text() {
            self.body = format!("\n# {}\n", self.title()).replace('\n', newline_of(&self.opening));
            self.append(text, true);
        }
    }

    /// As a paragraph of its own, or as more lines of the last one.
    pub fn append(&mut self, text: &str, is_apart: bool) {
        let (newline, text) = (newline_of(&self.opening), tidy(text));
        self.end_front_matter();
        if !text.is_empty() {
            self.body.truncate(self.body.trim_end().len());
            self.body += &newline.repeat(1 + usize::from(is_apart));
        }
        for line in text.lines() {
            // Text about Git's conflicts must not pass for one.
            self.body.extend([if markdown::is_conflict_marker(line) { " " } else { "" }, line, newline]);
        }
    }

    fn end_front_matter(&mut self) {
        if !self.closing.ends_with(['\n', '\r']) {
            self.closing += newline_of(&self.opening);
        }
    }

    pub fn touch(&mut self) {
        self.front.set("updated", clock::now());
    }

    /// The keys that list `relation`, the usual one first.
    fn keys_of(relation: &str) -> impl Iterator<Item = &str> {
        (relation == "related_to").then_some("related").into_iter().chain([relation])
    }

    /// `names` are those of one card.
    pub fn has_link(&self, relation: &str, names: &[&str]) -> bool {
        Self::keys_of(relation).flat_map(|key| self.list(key)).any(|item| names.contains(&target_of(&item)))
    }

    pub fn add_link(&mut self, relation: &str, target: &str) {
        if let Some(key) = Self::keys_of(relation).next().filter(|_| !self.has_link(relation, &[target])) {
            self.front.set_list(key, &[self.list(key), vec![target.into()]].concat());
        }
    }

    pub fn remove_link(&mut self, relation: &str, names: &[&str]) {
        for key in Self::keys_of(relation) {
            let mut items = self.list(key);
            items.retain(|item| !names.contains(&target_of(item)));
            self.front.set_list(key, &items);
        }
        self.edit_notes(|notes| {
            notes.retain(|edge, _| !names.iter().any(|name| *edge == format!("{relation} {name}")))
        });
    }

    /// Rewrites every list, pointer and mention that says `old`.
    pub fn retarget(&mut self, old: &str, new: &str) {
        for entry in self.front.entries().0 {
            if relation_of(&entry.key).is_some() {
                let renamed =
                    |item: String| if target_of(&item) == old { item.replace(old, new) } else { item };
                let items: Vec<_> = self.list(&entry.key).into_iter().map(renamed).collect();
                self.front.set_list(&entry.key, &items);
            } else if POINTERS.contains(&&*entry.key) && self.field(&entry.key).as_deref() == Some(old) {
                self.front.set(&entry.key, new);
            }
        }
        self.body = markdown::retargeted(&self.body, old, new);
        let renamed = |edge: String| {
            edge.strip_suffix(&format!(" {old}")).map_or(edge.clone(), |relation| format!("{relation} {new}"))
        };
        self.edit_notes(|notes| {
            *notes = std::mem::take(notes).into_iter().map(|(edge, note)| (renamed(edge), note)).collect()
        });
    }

    pub fn notes(&self) -> Map<String, Value> {
        self.front.get(NOTES).as_object().cloned().unwrap_or_default()
    }

    pub fn edit_notes(&mut self, edit: impl FnOnce(&mut Map<String, Value>)) {
        let mut notes = self.notes();
        edit(&mut notes);
        if notes.is_empty() { self.front.remove(NOTES) } else { self.front.set(NOTES, notes) }
    }
}

/// With `\n` for line ends, and no empty lines around it.
fn tidy(text: &str) -> String {
    let text = if text.contains('\r') { &text.replace("\r\n", "\n").replace('\r', "\n") } else { text };
    let first = text.len() - text.trim_start().len();
    text[text[..first].rfind('\n').map_or(0, |at| at + 1)..].trim_end().to_owned()
}
