//! Reads a table or a JSON file as rows with known columns. It blocks.

use std::collections::HashMap;

use serde_json::Value;

use crate::sheets::{self, Sheet, header_key};
use crate::{Error, Result, text};

pub const PROMPT: &str = "提示词";

/// Each column's names, the best first. That one is what the code asks for.
const COLUMNS: [&[&str]; 11] = [
    &[PROMPT, "prompt", "正向提示词", "提示词内容", "提示语", "描述"],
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

/// Only those that are filled.
pub type Values = HashMap<&'static str, String>;

/// Where it is, and its values or what is wrong with it.
pub type Row = (String, Result<Values, &'static str>);

/// With how good a name `header` is for it: the lower, the better.
fn column(header: &str) -> Option<(usize, &'static str)> {
    let key = header_key(header);
    COLUMNS.iter().find_map(|names| Some((names.iter().position(|name| *name == key)?, names[0])))
}

pub fn names_the_prompt(header: &str) -> bool {
    column(header).is_some_and(|(_, name)| name == PROMPT)
}

fn by_column<'a>(cells: impl Iterator<Item = (&'a String, String)>) -> Values {
    let mut known: Vec<_> = cells.filter_map(|(header, value)| Some((column(header)?, value))).collect();
    known.sort_by_key(|((rank, _), _)| *rank);
    let mut values = Values::new();
    for ((_, name), value) in known {
        values.entry(name).or_insert(value);
    }
    values.retain(|_, value| !["", "无", "/", "-", "—"].contains(&value.trim()));
    values
}

pub fn of_table(path: &str, bytes: &[u8]) -> Result<Vec<Row>> {
    let score = |cells: &[String]| {
        let has_prompt = cells.iter().any(|cell| names_the_prompt(cell));
        cells.iter().filter(|cell| has_prompt && column(cell).is_some()).count()
    };
    let (mut rows, mut has_header) = (Vec::new(), false);
    let sheets = sheets::read(bytes, score)?;
    for (sheet, at) in sheets.iter().filter_map(|sheet| Some((sheet, sheet.header_row(score)?))) {
        has_header = true;
        let name = if sheets.len() > 1 { format!("{path}“{}”", sheet.name) } else { format!("{path} ") };
        let row = |(number, cells): &(usize, Vec<String>)| {
            (format!("{name}第 {number} 行"), values_of(sheet, at, cells))
        };
        rows.extend(
            sheet.rows[at + 1..]
                .iter()
                .map(row)
                .filter(|(_, values)| !values.as_ref().is_ok_and(Values::is_empty)),
        );
    }
    // Such a quote runs to the end of the file, and takes the later rows with it.
    let has_open_quote = sheets.iter().any(|sheet| sheet.separator.is_some())
        && text::decode(bytes).matches('"').count() % 2 == 1;
    if let Some((_, last)) = rows.last_mut().filter(|_| has_open_quote)
        && last.as_ref().is_ok_and(|values| values.values().any(|value| value.trim().contains('\n')))
    {
        *last = Err("这一行有一个没有配对的英文引号（\"），从这里往后都没有导入。请改正后再导入一次。");
    }
    let advice = "没有找到表头。请在最上面加一行，至少写上“提示词”，也可以有“标题”“作者”“图片”等。";
    has_header.then_some(rows).ok_or_else(|| Error::invalid(advice))
}

fn values_of(sheet: &Sheet, header_at: usize, cells: &[String]) -> Result<Values, &'static str> {
    let (header, mut cells) = (&sheet.rows[header_at].1, cells.to_vec());
    let filled = cells.iter().rposition(|cell| !cell.trim().is_empty()).map_or(0, |last| last + 1);
    // Typed by hand, a prompt's commas have no quotes around them.
    if let Some(separator) = sheet.separator.filter(|_| filled > header.len()) {
        if !header.last().is_some_and(|last| names_the_prompt(last)) {
            return Err(
                "这一行比表头多出几格，可能是提示词里有逗号。请用英文引号把提示词括起来，或者改存为 XLSX。",
            );
        }
        cells[header.len() - 1] = cells[header.len() - 1..filled].join(&separator.to_string());
    }
    Ok(by_column(header.iter().zip(cells)))
}

pub fn of_json(path: &str, bytes: &[u8]) -> Result<Vec<Row>> {
    let json = text::decode(bytes);
    crate::bodies::Values::default().take(json.as_bytes())?;
    let value = serde_json::from_str(&json).map_err(|cause| {
        Error::invalid(format!("这个 JSON 在第 {} 行附近有错。请改正后再导入。", cause.line().max(1)))
    })?;
    let is_entry = |value: &Value| {
        value.as_object().is_some_and(|object| object.keys().any(|key| names_the_prompt(key)))
    };
    let inner_list = |value: &Value| {
        value
            .as_object()?
            .values()
            .filter_map(Value::as_array)
            .find(|list| list.iter().any(is_entry))
            .cloned()
    };
    let items = match value {
        Value::Array(items) => items,
        other => inner_list(&other).unwrap_or_else(|| vec![other]),
    };

    let row = |(item, number): (&Value, usize)| {
        let values = match item {
            Value::Object(object) => by_column(object.iter().map(|(key, value)| (key, words(value)))),
            other => [(PROMPT, words(other))].into(),
        };
        (format!("{path} 第 {number} 条"), Ok(values))
    };
    Ok(items.iter().zip(1..).take(super::entries::MOST_ENTRIES + 1).map(row).collect())
}

fn words(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Number(number) => number.to_string(),
        Value::Array(items) => items.iter().map(words).collect::<Vec<_>>().join("、"),
        Value::Null | Value::Bool(_) | Value::Object(_) => String::new(),
    }
}
