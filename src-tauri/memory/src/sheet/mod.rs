//! Front matter and the manifest, as lines of `key: value`.
//!
//! No YAML library will do: pmem's files hold what YAML refuses, such as `key: a: b`, and an edit
//! must leave every other line as it was.

mod edit;
mod scalar;
#[cfg(test)]
mod tests;

use std::ops::Range;

use serde_json::Value;

const DEEPEST: usize = 8;

#[derive(Clone)]
pub struct Sheet {
    /// Each with its own ending.
    lines: Vec<String>,
    newline: &'static str,
}

pub struct Entry {
    pub key: String,
    /// The key's line, and those below it that hold its value.
    pub lines: Range<usize>,
}

/// Each with its ending, whichever of the three it is.
pub fn lines_of(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let found = rest.bytes().position(|byte| byte == b'\n' || byte == b'\r');
        let end = found.map_or(rest.len(), |at| at + 1 + usize::from(rest[at..].starts_with("\r\n")));
        let line;
        (line, rest) = rest.split_at(end);
        Some(line).filter(|line| !line.is_empty())
    })
}

pub fn newline_of(text: &str) -> &'static str {
    let first = lines_of(text).next().unwrap_or_default();
    ["\r\n", "\r"].into_iter().find(|ending| first.ends_with(ending)).unwrap_or("\n")
}

/// A single value as text. Nothing for a list, a map or an empty one.
pub fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.trim().to_owned()).filter(|text| !text.is_empty()),
        Value::Bool(_) | Value::Number(_) => Some(value.to_string()),
        Value::Null | Value::Array(_) | Value::Object(_) => None,
    }
}

/// A list, even if it was typed without brackets.
pub fn list(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => {
            items.iter().flat_map(|item| text(item).map_or_else(|| list(item), |text| vec![text])).collect()
        }
        Value::String(typed) => {
            let items = typed
                .split([',', '，', '、', ';', '；'])
                .map(|item| item.trim().trim_matches(['[', ']', '【', '】']));
            items.filter(|item| !item.is_empty()).map(Into::into).collect()
        }
        _ => text(value).into_iter().collect(),
    }
}

fn is_blank(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#')
}

fn is_item(line: &str) -> bool {
    line.trim_start().starts_with('-')
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// A Chinese keyboard types the wide colon.
fn split_key(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.trim().split_once([':', '：'])?;
    let key = key.trim().trim_matches(['"', '\'']);
    (!key.is_empty() && !key.starts_with(['-', '[', '{'])).then(|| (key, rest.trim()))
}

impl Sheet {
    pub fn new(text: &str, newline: &'static str) -> Self {
        Self { lines: lines_of(text).map(Into::into).collect(), newline }
    }

    pub fn render(&self) -> String {
        self.lines.concat()
    }

    /// The keys at the top, and the numbers of the lines that belong to none.
    pub fn entries(&self) -> (Vec<Entry>, Vec<usize>) {
        self.entries_in(0..self.lines.len())
    }

    pub fn lines(&self) -> &[String] {
        &self.lines
    }

    /// Null if it is not there. Of two equal keys the later one counts, as in pmem.
    pub fn get(&self, key: &str) -> Value {
        self.find(0..self.lines.len(), key).map_or(Value::Null, |entry| self.value(&entry))
    }

    pub fn value(&self, entry: &Entry) -> Value {
        self.value_at(entry, 0)
    }

    fn find(&self, scope: Range<usize>, key: &str) -> Option<Entry> {
        self.entries_in(scope).0.into_iter().rfind(|entry| entry.key == key)
    }

    fn after_key(&self, entry: &Entry) -> &str {
        split_key(&self.lines[entry.lines.start]).map_or("", |(_, rest)| rest)
    }

    fn entries_in(&self, scope: Range<usize>) -> (Vec<Entry>, Vec<usize>) {
        let (mut entries, mut strays, mut at) = (Vec::new(), Vec::new(), scope.start);
        while at < scope.end {
            let line = &self.lines[at];
            let Some((key, rest)) = split_key(line).filter(|_| !is_blank(line)) else {
                strays.extend((!is_blank(line)).then_some(at));
                at += 1;
                continue;
            };
            let belongs = |next: &str| {
                let is_deeper = indent_of(next).len() > indent_of(line).len();
                match rest.chars().next() {
                    None | Some('#') => is_deeper || is_item(next) && indent_of(next) == indent_of(line),
                    Some('|' | '>') => is_deeper,
                    Some('[' | '{') if !scalar::without_comment(rest).ends_with([']', '}']) => {
                        is_deeper || next.trim_start().starts_with([']', '}'])
                    }
                    // Or else it is a key that was indented by mistake.
                    Some(_) => is_deeper && split_key(next).is_none(),
                }
            };
            let end = self.end_of(at, scope.end, belongs);
            entries.push(Entry { key: key.into(), lines: at..end });
            at = end;
        }
        (entries, strays)
    }

    /// Past the last line after `start` that `belongs`. Comments after that are the next key's.
    fn end_of(&self, start: usize, limit: usize, belongs: impl Fn(&str) -> bool) -> usize {
        let filled = (start + 1..limit).filter(|at| !is_blank(&self.lines[*at]));
        filled.take_while(|at| belongs(&self.lines[*at])).last().unwrap_or(start) + 1
    }

    /// The items of a list with dashes. Of one that spans lines, the first gives its value.
    fn items(&self, entry: &Entry) -> Vec<(Range<usize>, Value)> {
        let (mut items, mut at) = (Vec::new(), entry.lines.start + 1);
        while at < entry.lines.end {
            let Some(rest) = self.lines[at].trim().strip_prefix('-') else {
                at += 1;
                continue;
            };
            let end = self.end_of(at, entry.lines.end, |next| !is_item(next));
            items.push((at..end, scalar::read(rest.trim())));
            at = end;
        }
        items
    }

    fn value_at(&self, entry: &Entry, depth: usize) -> Value {
        let (rest, below) = (self.after_key(entry), entry.lines.start + 1..entry.lines.end);
        let lines = || self.lines[below.clone()].iter().map(|line| line.trim());
        let Some(first) = lines().find(|line| !is_blank(line)) else { return scalar::read(rest) };
        match scalar::without_comment(rest).trim_end_matches(['+', '-']) {
            "" if is_item(first) => self.items(entry).into_iter().map(|(_, value)| value).collect(),
            "" if split_key(first).is_some() && depth < DEEPEST => {
                let fields = self.entries_in(below.clone()).0.into_iter();
                Value::Object(
                    fields.map(|field| (field.key.clone(), self.value_at(&field, depth + 1))).collect(),
                )
            }
            "|" => lines().collect::<Vec<_>>().join("\n").into(),
            ">" => lines().collect::<Vec<_>>().join(" ").into(),
            _ => {
                let parts: Vec<_> = [rest].into_iter().chain(lines()).map(scalar::without_comment).collect();
                scalar::read(parts.join(" ").trim())
            }
        }
    }
}
