//! Finds the prompts in a folder: in tables, in JSON, and in text files beside pictures. It blocks.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use works_wire::canvas::Medium;
use works_wire::museum::{ExhibitFields, ImportProblem};

use super::folder::Folder;
use crate::museum::store::LONGEST_TITLE;
use crate::sheets::{self, header_key};
use crate::{Error, Result, text};

const MOST_ENTRIES: usize = 1000;
const PICTURES: [&str; 5] = ["png", "jpg", "jpeg", "webp", "gif"];
/// A text file of one of these names is about the folder, unless a picture has its name.
const NOTES: [&str; 5] = ["readme", "license", "licence", "说明", "使用说明"];

/// Each column's names. The first is the one that the code asks for.
const COLUMNS: [&[&str]; 11] = [
    &["提示词", "prompt", "提示语", "描述"],
    &["标题", "title", "名称", "name"],
    &["媒介", "medium", "类型"],
    &["场景", "scene", "使用场景"],
    &["风格", "style"],
    &["主体", "subject"],
    &["作者", "author"],
    &["来源", "source", "出处"],
    &["许可证", "licence", "license", "许可", "许可协议"],
    &["素材授权", "picturerights", "图片授权"],
    &["图片", "picture", "image", "图片文件", "文件名"],
];

pub struct Entry {
    pub place: String,
    /// Not yet checked.
    pub fields: ExhibitFields,
    /// Its index in the folder.
    pub picture: Option<usize>,
}

/// An entry as its file has it: where it is, and its values by column.
type Row = (String, HashMap<&'static str, String>);

pub fn find(folder: &Folder) -> Result<(Vec<Entry>, Vec<ImportProblem>)> {
    let is_picture = |(_, path): &&(usize, String)| PICTURES.contains(&&*split(path).1);
    let (pictures, others): (Vec<_>, Vec<_>) = folder.files.iter().partition(is_picture);
    let pictures: Vec<_> =
        pictures.into_iter().map(|(index, path)| (*index, path, text::folded(path))).collect();
    let (mut entries, mut problems) = (Vec::new(), Vec::new());
    let mut complain =
        |place: &str, message: String| problems.push(ImportProblem { place: place.into(), message });
    for (index, path) in others {
        let rows = match rows_of(folder, *index, path, &pictures) {
            Err(error) if folder.is_one_file() => return Err(error),
            rows => rows.inspect_err(|error| complain(path, error.to_string())).unwrap_or_default(),
        };
        for (place, values) in rows {
            let named = values.get("图片").map(|name| name.trim()).filter(|name| !name.is_empty());
            match named.map(|name| picture_named(&pictures, path, name).ok_or(name)).transpose() {
                Ok(picture) => entries.push(Entry { place, fields: fields_of(values), picture }),
                Err(name) => complain(
                    &place,
                    format!("找不到图片“{name}”。请把它和表格放在同一个文件夹里，导入整个文件夹。"),
                ),
            }
        }
        if entries.len() > MOST_ENTRIES {
            return Err(Error::invalid(format!("一次最多导入 {MOST_ENTRIES} 条提示词。请分几次导入。")));
        }
    }
    let used: HashSet<_> = entries.iter().filter_map(|entry| entry.picture).collect();
    for (_, path, _) in pictures.iter().filter(|(index, ..)| !used.contains(index)) {
        complain(
            path,
            "这张图片没有对应的提示词。请在它旁边放一个同名的 .txt 文件，或者把它写进表格的“图片”一列。"
                .into(),
        );
    }
    if entries.is_empty() && problems.is_empty() {
        return Err(Error::invalid(
            "里面没有找到提示词。请放入有“提示词”一列的表格，或者每条一个 .txt 文件。",
        ));
    }
    Ok((entries, problems))
}

/// Each one's index, its path, and that folded.
type Pictures<'a> = [(usize, &'a String, String)];

fn rows_of(folder: &Folder, index: usize, path: &str, pictures: &Pictures<'_>) -> Result<Vec<Row>> {
    let (stem, extension) = split(path);
    match &*extension {
        "csv" | "tsv" | "xlsx" | "xls" => table_rows(path, &folder.read(index)?),
        "json" => json_rows(path, &folder.read(index)?),
        "txt" => {
            let (bytes, title) = (folder.read(index)?, stem.rsplit('/').next().unwrap_or_default());
            // Excel saves "Unicode text" as a table with tabs.
            if let Some(rows) =
                table_rows(path, &bytes).ok().filter(|rows| rows.iter().any(|(_, values)| values.len() > 1))
            {
                return Ok(rows);
            }
            let beside = pictures.iter().find(|(.., folded)| split(folded).0 == text::folded(stem));
            let picture = beside.and_then(|(_, path, _)| path.rsplit('/').next()).unwrap_or_default();
            let is_note = beside.is_none() && NOTES.contains(&&*title.to_lowercase());
            let title = title.chars().take(LONGEST_TITLE).collect();
            let values =
                [("标题", title), ("提示词", text::decode(&bytes).into_owned()), ("图片", picture.into())];
            Ok((!is_note).then(|| (path.into(), values.into())).into_iter().collect())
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

fn column(header: &str) -> Option<&'static str> {
    let key = header_key(header);
    COLUMNS.iter().find(|names| names.contains(&&*key)).map(|names| names[0])
}

/// Where two have one meaning, the first that is filled counts.
fn by_column<'a>(
    cells: impl DoubleEndedIterator<Item = (&'a String, String)>,
) -> HashMap<&'static str, String> {
    let filled = cells.rev().filter(|(_, value)| !value.trim().is_empty());
    filled.filter_map(|(header, value)| Some((column(header)?, value))).collect()
}

fn table_rows(path: &str, bytes: &[u8]) -> Result<Vec<Row>> {
    let score = |cells: &[String]| {
        let known: Vec<_> = cells.iter().filter_map(|cell| column(cell)).collect();
        if known.contains(&"提示词") { known.len() } else { 0 }
    };
    let (mut rows, mut has_header) = (Vec::new(), false);
    let sheets = sheets::read(bytes, score)?;
    for (sheet, at) in sheets.iter().filter_map(|sheet| Some((sheet, sheet.header_row(score)?))) {
        has_header = true;
        let name = if sheets.len() > 1 { format!("{path}“{}”", sheet.name) } else { format!("{path} ") };
        let row = |(number, cells): &(usize, Vec<String>)| {
            (format!("{name}第 {number} 行"), by_column(sheet.rows[at].1.iter().zip(cells.iter().cloned())))
        };
        rows.extend(sheet.rows[at + 1..].iter().map(row).filter(|(_, values)| !values.is_empty()));
    }
    let advice = "没有找到表头。请在最上面加一行，至少写上“提示词”，也可以有“标题”“作者”“图片”等。";
    has_header.then_some(rows).ok_or_else(|| Error::invalid(advice))
}

fn json_rows(path: &str, bytes: &[u8]) -> Result<Vec<Row>> {
    let value = serde_json::from_str(&text::decode(bytes)).map_err(|cause| {
        Error::invalid(format!("这个 JSON 在第 {} 行附近有错。请改正后再导入。", cause.line().max(1)))
    })?;
    let items = match value {
        Value::Array(items) => items,
        // One prompt, or a list under some name.
        other => {
            match other.as_object().filter(|object| !object.keys().any(|key| column(key) == Some("提示词")))
            {
                Some(object) => object.values().find_map(Value::as_array).cloned().unwrap_or_default(),
                None => vec![other],
            }
        }
    };
    let words = |value: &Value| match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        _ => String::new(),
    };
    let row = |(item, number): (&Value, usize)| {
        let values = match item {
            Value::Object(object) => by_column(object.iter().map(|(key, value)| (key, words(value)))),
            other => [("提示词", words(other))].into(),
        };
        (format!("{path} 第 {number} 条"), values)
    };
    Ok(items.iter().zip(1..).map(row).collect())
}

/// From the folder of the file that names it; or else the only picture of that name, with or without its extension.
fn picture_named(pictures: &Pictures<'_>, from: &str, name: &str) -> Option<usize> {
    let name = text::folded(name).replace('\\', "/");
    let folder =
        from.rsplit_once('/').map(|(folder, _)| format!("{}/", text::folded(folder))).unwrap_or_default();
    let path = format!("{folder}{}", name.trim_start_matches("./"));
    let last = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
    let only = |is_it: &dyn Fn(&str) -> bool| {
        let mut found = pictures.iter().filter(|(.., folded)| is_it(folded));
        found.next().filter(|_| found.next().is_none()).map(|(index, ..)| *index)
    };
    only(&|folded| folded == path)
        .or_else(|| only(&|folded| last(folded) == last(&name)))
        .or_else(|| only(&|folded| last(split(folded).0) == last(&name)))
}

fn fields_of(mut values: HashMap<&'static str, String>) -> ExhibitFields {
    let prompt = values.remove("提示词").unwrap_or_default();
    // A cell may have been broken into lines to fit its column.
    let mut line =
        |column| values.remove(column).unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    let opening = || {
        prompt
            .trim()
            .split(['，', '。', ',', '\n', '\r', '\t'])
            .next()
            .unwrap_or_default()
            .chars()
            .take(20)
            .collect()
    };
    let is_video = ["视频", "video"].contains(&&*text::folded(&line("媒介")));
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
