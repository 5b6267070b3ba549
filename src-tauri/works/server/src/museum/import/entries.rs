//! Finds the prompts in a folder, and each one's picture. It blocks.

use std::collections::HashSet;

use works_wire::canvas::Medium;
use works_wire::museum::{ExhibitFields, ImportProblem};

use super::folder::Folder;
use super::rows::{self, PROMPT, Row, Values};
use crate::museum::store::LONGEST_TITLE;
use crate::{Error, Result, text};

pub const MOST_ENTRIES: usize = 1000;
const PICTURES: [&str; 6] = ["png", "jfif", "jpg", "jpeg", "webp", "gif"];
/// A text file with one of these in its name is about the folder, unless a picture has its name.
const NOTES: [&str; 5] = ["readme", "license", "licence", "说明", "授权"];
const EMBEDDED: &str =
    "嵌在表格里的图片不会导入。请把它们另存为文件，把文件名写进“图片”一列，再导入整个文件夹。";

pub struct Entry {
    pub place: String,
    /// Not yet checked.
    pub fields: ExhibitFields,
    /// Its index in the folder.
    pub picture: Option<usize>,
}

struct Picture<'a> {
    index: usize,
    path: &'a str,
    folded: String,
}

pub fn find(folder: &Folder) -> Result<(Vec<Entry>, Vec<ImportProblem>)> {
    let (pictures, others): (Vec<_>, Vec<_>) =
        folder.files.iter().partition(|(_, path)| PICTURES.contains(&&*split(path).1));
    let pictures: Vec<_> = pictures
        .into_iter()
        .map(|(index, path)| Picture { index: *index, path, folded: text::folded(path) })
        .collect();
    let (mut entries, mut problems, mut count) = (Vec::new(), Vec::new(), 0);
    let mut complain = |place: &str, message: &str| {
        problems.push(ImportProblem { place: place.into(), message: message.into() })
    };
    for (index, path) in others {
        let rows = match rows_of(folder, *index, path, &pictures) {
            Err(error) if folder.is_one_file() => return Err(error),
            rows => rows.inspect_err(|error| complain(path, &error.to_string())).unwrap_or_default(),
        };
        count += rows.len();
        if count > MOST_ENTRIES {
            return Err(Error::invalid(format!("一次最多导入 {MOST_ENTRIES} 条提示词。请分几次导入。")));
        }
        for (place, values) in rows {
            let Ok(values) = values.inspect_err(|message| complain(&place, message)) else { continue };
            // WPS keeps a picture in a cell as this formula.
            let named = values
                .get("图片")
                .map(|name| name.trim())
                .filter(|name| !name.is_empty() && !name.contains("DISPIMG("));
            match named.map(|name| picture_named(&pictures, path, name).ok_or(name)).transpose() {
                Ok(picture) => entries.push(Entry { place, fields: fields_of(values), picture }),
                Err(name) => complain(
                    &place,
                    &format!("找不到图片“{name}”。请把图片文件和表格放在同一个文件夹里，导入整个文件夹。"),
                ),
            }
        }
    }
    let used: HashSet<_> = entries.iter().filter_map(|entry| entry.picture).collect();
    for picture in pictures.iter().filter(|picture| !used.contains(&picture.index)) {
        complain(
            picture.path,
            "这张图片没有对应的提示词。请在它旁边放一个同名的 .txt 文件，或者把它写进表格的“图片”一列。",
        );
    }
    if entries.is_empty() && problems.is_empty() {
        return Err(Error::invalid(
            "里面没有找到提示词。请放入有“提示词”一列的表格，或者每条一个 .txt 文件。",
        ));
    }
    Ok((entries, problems))
}

fn rows_of(folder: &Folder, index: usize, path: &str, pictures: &[Picture<'_>]) -> Result<Vec<Row>> {
    let (stem, extension) = split(path);
    match &*extension {
        "csv" | "tsv" | "xlsx" | "xls" => {
            let bytes = folder.read(index)?;
            let has_pictures = bytes.starts_with(b"PK") && bytes.windows(9).any(|name| name == b"xl/media/");
            let note = has_pictures.then(|| (path.into(), Err(EMBEDDED)));
            Ok(rows::of_table(path, &bytes)?.into_iter().chain(note).collect())
        }
        "json" => rows::of_json(path, &folder.read(index)?),
        "txt" => {
            let bytes = folder.read(index)?;
            // With extensions hidden, people type a second one.
            let stem = stem.strip_suffix(".txt").unwrap_or(stem);
            let (text, title) = (text::decode(&bytes), file_name(stem));
            let beside = pictures.iter().find(|picture| split(&picture.folded).0 == text::folded(stem));
            // Excel saves "Unicode text" as a table with tabs.
            let first_line = text.trim_start().lines().next().unwrap_or_default();
            if beside.is_none()
                && first_line
                    .split('\t')
                    .any(|cell| !cell.contains(['：', ':']) && rows::names_the_prompt(cell))
            {
                return rows::of_table(path, &bytes);
            }
            let is_note = beside.is_none()
                && !folder.is_one_file()
                && NOTES.iter().any(|word| title.to_lowercase().contains(word));
            let picture = beside.map(|picture| file_name(picture.path)).unwrap_or_default();
            let values = [
                ("标题", title.chars().take(LONGEST_TITLE).collect()),
                (PROMPT, text.into_owned()),
                ("图片", picture.into()),
            ];
            Ok((!is_note).then(|| (path.into(), Ok(values.into()))).into_iter().collect())
        }
        _ => {
            Err(Error::invalid("不认识这种文件。请使用 CSV、XLSX、JSON 或 TXT，图片请用 PNG、JPEG 或 WebP。"))
        }
    }
}

/// A path without its extension, and that in lower case.
fn split(path: &str) -> (&str, String) {
    path.rsplit_once('.').map_or((path, String::new()), |(stem, extension)| (stem, extension.to_lowercase()))
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}

/// From the folder of the file that names it; or else the only picture of that name below that folder, with or
/// without its extension. Another folder's `1.png` is someone else's.
fn picture_named(pictures: &[Picture<'_>], from: &str, name: &str) -> Option<usize> {
    let (name, from) = (text::folded(name).replace('\\', "/"), text::folded(from));
    let folder = &from[..from.len() - file_name(&from).len()];
    let mut parts: Vec<_> = folder.split_terminator('/').collect();
    for part in name.split('/').filter(|part| *part != ".") {
        if part == ".." {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    let (path, name) = (parts.join("/"), file_name(&name));
    let only = |is_it: &dyn Fn(&str) -> bool| {
        let mut found = pictures.iter().filter(|picture| is_it(&picture.folded));
        found.next().filter(|_| found.next().is_none()).map(|picture| picture.index)
    };
    only(&|folded| folded == path).or_else(|| {
        only(&|folded| folded.starts_with(folder) && [folded, split(folded).0].map(file_name).contains(&name))
    })
}

fn fields_of(mut values: Values) -> ExhibitFields {
    let prompt = values.remove(PROMPT).unwrap_or_default();
    // A cell may have been broken into lines to fit its column.
    let mut line =
        |column| values.remove(column).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    let opening = || {
        prompt
            .trim()
            .split(['，', '。', ',', '\n', '\r', '\t'])
            .find(|words| !words.trim().is_empty())
            .unwrap_or_default()
            .chars()
            .take(20)
            .collect()
    };
    let is_video = {
        let medium = text::folded(&line("媒介"));
        ["视频", "动画", "video"].iter().any(|word| medium.contains(word))
    };
    ExhibitFields {
        title: Some(line("标题")).filter(|title| !title.is_empty()).unwrap_or_else(opening),
        medium: if is_video { Medium::Video } else { Medium::Image },
        scene: line("场景"),
        style: line("风格"),
        subject: line("主体"),
        author: line("作者"),
        source: line("来源"),
        licence: line("许可证"),
        picture_rights: line("素材授权"),
        prompt,
    }
}
