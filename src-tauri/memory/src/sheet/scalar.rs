//! What stands on one line after a key or a dash.

use serde_json::Value;

use super::DEEPEST;

/// Each character that is outside quotes. A quote opens only where a value begins.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let has_structure = text.starts_with(['"', '\'', '[', '{']);
    let (mut quote, mut is_escaped, mut last) = (None, false, ',');
    text.char_indices().filter(move |&(_, sign)| {
        let was_quoted = quote.is_some();
        match quote {
            Some(_) if is_escaped => is_escaped = false,
            Some('"') if sign == '\\' => is_escaped = true,
            Some(open) if sign == open => quote = None,
            None if has_structure && "\"'".contains(sign) && "[{,，:'".contains(last) => quote = Some(sign),
            _ => {}
        }
        if !sign.is_whitespace() {
            last = sign;
        }
        !was_quoted && quote.is_none()
    })
}

pub fn without_comment(text: &str) -> &str {
    let opens = |&(at, sign): &(usize, char)| {
        sign == '#' && text[..at].chars().next_back().is_none_or(char::is_whitespace)
    };
    let value = text[..unquoted(text).find(opens).map_or(text.len(), |(at, _)| at)].trim_end();
    // As in `[a, #b]`.
    let cuts_a_list = text.starts_with('[') && text.ends_with(']') && !value.ends_with(']');
    if cuts_a_list { text } else { value }
}

pub fn read(text: &str) -> Value {
    read_at(without_comment(text), 0)
}

fn read_at(text: &str, depth: usize) -> Value {
    let between =
        |open: char, close: char| text.strip_prefix(open)?.strip_suffix(close).filter(|_| depth < DEEPEST);
    if let Some(inside) = between('"', '"') {
        // pmem only strips the quotes, so a path from Windows may have bare backslashes.
        serde_json::from_str(text).unwrap_or_else(|_| inside.into())
    } else if let Some(inside) = between('\'', '\'') {
        inside.replace("''", "'").into()
    } else if between('[', ']').is_some() {
        parts(text).map(|part| read_at(part, depth + 1)).collect()
    } else if between('{', '}').is_some() {
        let field =
            |part| super::split_key(part).map(|(key, value)| (key.to_owned(), read_at(value, depth + 1)));
        serde_json::from_str(text).unwrap_or_else(|_| Value::Object(parts(text).filter_map(field).collect()))
    } else if ["", "~", "null"].contains(&text) {
        Value::Null
    } else {
        // Only what would be written the same way again, so that `007` and `1.10` stay as they are.
        let may_be_typed = text.len() < 20
            && text.starts_with(|first: char| first.is_ascii_digit() || "tf-".contains(first));
        let typed = may_be_typed.then(|| serde_json::from_str::<Value>(text).ok()).flatten();
        typed.filter(|value| super::text(value).as_deref() == Some(text)).unwrap_or_else(|| text.into())
    }
}

/// What commas part between the outermost brackets.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut start, mut parts) = (0, 1, Vec::new());
    for (at, sign) in unquoted(text) {
        match sign {
            '[' | '{' => depth += 1,
            ']' | '}' => depth -= 1,
            ',' | '，' | '、' if depth == 1 => {
                parts.push(&text[std::mem::replace(&mut start, at + sign.len_utf8())..at])
            }
            _ => {}
        }
    }
    parts.into_iter().chain(text.get(start..text.len() - 1)).map(str::trim).filter(|part| !part.is_empty())
}

/// Whether pmem, YAML and we all read `text` as itself without quotes.
pub fn is_plain(text: &str) -> bool {
    !text.starts_with(|first: char| "-?:,[]{}#&*!|>'\"%@`".contains(first))
        && !text.ends_with(':')
        && !text.contains(": ")
        && !text.contains(char::is_control)
        && text == text.trim()
        && read(text) == text
}

/// Whether it needs no quotes between brackets either.
pub fn fits_in_brackets(text: &str) -> bool {
    is_plain(text) && !text.contains([',', '，', '、', '[', ']', '{', '}', '"', '\''])
}

/// On one line.
pub fn write(value: &Value) -> String {
    match value {
        Value::String(text) if is_plain(text) => text.clone(),
        Value::Array(items) => {
            let item = |item: &Value| {
                item.as_str()
                    .filter(|text| fits_in_brackets(text))
                    .map_or_else(|| item.to_string(), Into::into)
            };
            format!("[{}]", items.iter().map(item).collect::<Vec<_>>().join(", "))
        }
        _ => value.to_string(),
    }
}
