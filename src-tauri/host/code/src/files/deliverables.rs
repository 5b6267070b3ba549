//! What a project has produced: pages, slides, pictures and documents. All of it blocks.

use std::collections::HashMap;
use std::io::{Cursor, Read};
use std::path::Path;
use std::sync::LazyLock;

use makelore_kernel::text::{self, shortened};
use makelore_kernel::{Error, Result};
use quick_xml::events::Event;
use regex::Regex;
use serde::Serialize;
use ts_rs::TS;

const MOST_LISTED: usize = 500;
const START_BYTES: u64 = 32 << 10;
/// Of all the parts of a document that are read.
const LARGEST_UNPACKED: u64 = 32 << 20;
/// These steer the work, and are not its result.
const WORKING_FILES: [&str; 10] = [
    "agents.md",
    "agents.md.txt",
    "claude.md",
    "task_plan.md",
    "findings.md",
    "progress.md",
    "requirements.txt",
    "cmakelists.txt",
    "robots.txt",
    "license.txt",
];

#[derive(Serialize, TS)]
pub struct Deliverables {
    /// Newest first.
    items: Vec<Deliverable>,
    truncated: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Deliverable {
    path: String,
    kind: Kind,
    title: String,
    size: u64,
    modified_at: u64,
    viewer: Viewer,
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DeliverableKind")]
enum Kind {
    Page,
    Slides,
    Image,
    Document,
}

#[derive(Clone, Copy, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "DeliverableViewer")]
enum Viewer {
    Browser,
    File,
    Outline,
    None,
}

pub fn list(root: &Path) -> Deliverables {
    let describe = |folder: &str, name: &str, entry: &std::fs::DirEntry| {
        let path = [folder, name].concat();
        let lower = name.to_lowercase();
        // Office keeps a `~$` file beside each open document.
        let is_hidden = path.split('/').any(|name| name.starts_with('.')) || name.starts_with("~$");
        let (kind, viewer) = match lower.rsplit_once('.')?.1 {
            _ if is_hidden || WORKING_FILES.contains(&lower.as_str()) => return None,
            "html" | "htm" => (Kind::Page, Viewer::Browser),
            "png" | "jpg" | "jpeg" | "webp" | "gif" | "svg" | "bmp" => (Kind::Image, Viewer::File),
            "md" | "markdown" | "txt" | "csv" => (Kind::Document, Viewer::File),
            "pdf" => (Kind::Document, Viewer::Browser),
            "docx" => (Kind::Document, Viewer::Outline),
            "pptx" => (Kind::Slides, Viewer::Outline),
            "doc" | "xls" | "xlsx" | "wps" | "odt" => (Kind::Document, Viewer::None),
            "ppt" | "odp" => (Kind::Slides, Viewer::None),
            _ => return None,
        };
        let metadata = entry.metadata().ok()?;
        Some(Deliverable {
            path,
            kind,
            title: name.to_owned(),
            size: metadata.len(),
            modified_at: super::modified_at(&metadata),
            viewer,
        })
    };
    let folders = super::walk::walk(root, describe).folders.into_iter();
    let mut items: Vec<_> = folders.flat_map(|folder| folder.files).map(|(_, item)| item).collect();
    // A game's thousand sprites must not push its page off the list.
    items.sort_by_key(|item| (item.kind == Kind::Image, std::cmp::Reverse(item.modified_at)));
    let truncated = items.len() > MOST_LISTED;
    items.truncate(MOST_LISTED);
    items.sort_by(|one, other| (other.modified_at, &one.path).cmp(&(one.modified_at, &other.path)));
    items.iter_mut().for_each(|item| item.look_inside(root));
    Deliverables { items, truncated }
}

impl Deliverable {
    fn look_inside(&mut self, root: &Path) {
        static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
            [
                r"(?is)<title[^>]*>(.*?)</title>",
                r"(?mR)^#[ \t]+(.+)$",
                r#"(?i)content="frontend-slides"|<(?:section|div)[^>]*class=["'](?:[^"']* )?slide[ "']"#,
            ]
            .map(|pattern| Regex::new(pattern).expect("the pattern is a constant"))
        });
        let [title, heading, slide] = &*PATTERNS;
        let is_page = self.kind == Kind::Page;
        if !is_page && !self.path.to_lowercase().ends_with(".md") {
            return;
        }
        let Ok((start, _)) = super::read_whole_lines(root, &self.path, START_BYTES) else { return };
        let Some(text::Decoded { text, .. }) = text::decode(&start) else { return };
        if is_page && slide.is_match(&text) {
            self.kind = Kind::Slides;
        }
        if let Some(found) = if is_page { title } else { heading }.captures(&text) {
            let found = found[1].split_whitespace().collect::<Vec<_>>().join(" ");
            if !found.is_empty() {
                self.title = shortened(quick_xml::escape::unescape(&found).as_deref().unwrap_or(&found), 80);
            }
        }
    }
}

/// The paragraphs of a Word document, or of each slide of a PowerPoint one.
pub fn outline(root: &Path, path: &str) -> Result<Vec<Vec<String>>> {
    let unreadable = || {
        Error::invalid(format!("读不出“{path}”的内容，它可能已损坏或设了密码。请用 Office 或 WPS 打开它。"))
    };
    let mut archive =
        makelore_unzip::directory(Cursor::new(super::read(root, path)?), makelore_unzip::Listing::Short)
            .map_err(|cause| unreadable().detail(cause))?;
    let mut budget = LARGEST_UNPACKED;
    let mut part = |name: &str| {
        let mut xml = Vec::new();
        budget -= archive.by_name(name).ok()?.take(budget).read_to_end(&mut xml).ok()? as u64;
        Some(text::decode(&xml)?.text)
    };
    let parts: Vec<_> = match part("word/document.xml") {
        Some(document) => vec![paragraphs(&document)],
        None => {
            let [deck, links] = ["ppt/presentation.xml", "ppt/_rels/presentation.xml.rels"]
                .map(|name| part(name).unwrap_or_default());
            let targets: HashMap<_, _> = attributes(&links, "Relationship", "Id")
                .into_iter()
                .zip(attributes(&links, "Relationship", "Target"))
                .collect();
            let slides = attributes(&deck, "sldId", "r:id")
                .into_iter()
                .take(MOST_LISTED)
                .filter_map(|id| targets.get(&id));
            slides
                .filter_map(|target| {
                    part(&target.strip_prefix('/').map_or_else(|| format!("ppt/{target}"), str::to_owned))
                })
                .map(|xml| paragraphs(&xml))
                .collect()
        }
    };
    Some(parts).filter(|parts| !parts.is_empty()).ok_or_else(unreadable)
}

/// One attribute of each such element, in order.
fn attributes(xml: &str, element: &str, name: &str) -> Vec<String> {
    let (mut reader, mut all) = (quick_xml::Reader::from_str(xml), Vec::new());
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) if tag.local_name().as_ref() == element => {
                all.push(
                    tag.try_get_attribute(name)
                        .ok()
                        .flatten()
                        .map(|found| found.value.into_owned())
                        .unwrap_or_default(),
                );
            }
            Ok(Event::Eof) | Err(_) => return all,
            Ok(_) => {}
        }
    }
}

/// Both formats keep their words in `t` elements, inside `p` elements.
fn paragraphs(xml: &str) -> Vec<String> {
    let (mut reader, mut all, mut current) = (quick_xml::Reader::from_str(xml), Vec::new(), String::new());
    let mut words_start = 0;
    loop {
        let before = reader.buffer_position() as usize;
        match reader.read_event() {
            Ok(Event::Start(tag)) if tag.local_name().as_ref() == "t" => {
                words_start = reader.buffer_position() as usize
            }
            Ok(Event::End(tag)) if tag.local_name().as_ref() == "t" => {
                let words = xml.get(words_start..before).unwrap_or_default();
                current += quick_xml::escape::unescape(words).as_deref().unwrap_or(words);
            }
            Ok(Event::Start(tag) | Event::Empty(tag)) if tag.local_name().as_ref() == "br" => {
                current.push('\n')
            }
            Ok(Event::End(tag)) if tag.local_name().as_ref() == "p" => {
                all.extend(Some(std::mem::take(&mut current)).filter(|words| !words.trim().is_empty()));
            }
            Ok(Event::Eof) | Err(_) => return all,
            Ok(_) => {}
        }
    }
}
