//! Changes one key's lines, and no other.

use std::ops::Range;

use serde_json::Value;

use super::{Entry, Sheet, indent_of, is_blank, scalar};

impl Sheet {
    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        self.put(0..self.lines.len(), "", key, &value.into());
    }

    /// An empty list is not written at all.
    pub fn set_list(&mut self, key: &str, items: &[String]) {
        if super::list(&self.get(key)) != items {
            if items.is_empty() { self.remove(key) } else { self.set(key, items) }
        }
    }

    pub fn set_in(&mut self, parent: &str, key: &str, value: impl Into<Value>) {
        let (end, heading) = (self.lines.len(), format!("{parent}:"));
        let scope = match self.find(0..end, parent) {
            Some(entry) if is_blank(self.after_key(&entry)) => entry.lines,
            // What was in braces goes below it.
            Some(entry) => {
                let fields = self.value(&entry).as_object().cloned().unwrap_or_default();
                let fields = fields.iter().map(|(key, value)| format!("  {key}: {}", scalar::write(value)));
                self.splice(entry.lines, [heading].into_iter().chain(fields).collect())
            }
            None => self.splice(end..end, vec![heading]),
        };
        let scope = scope.start + 1..scope.end;
        let first = self.lines[scope.clone()].iter().find(|line| !is_blank(line));
        let indent = first.map_or("  ", |line| indent_of(line)).to_owned();
        self.put(scope, &indent, key, &value.into());
    }

    pub fn remove(&mut self, key: &str) {
        while let Some(entry) = self.find(0..self.lines.len(), key) {
            self.lines.drain(entry.lines);
        }
    }

    /// Gives where the new lines are.
    fn splice(&mut self, place: Range<usize>, lines: Vec<String>) -> Range<usize> {
        if let Some(before) =
            self.lines[..place.start].last_mut().filter(|line| !line.ends_with(['\n', '\r']))
        {
            *before += self.newline;
        }
        let (placed, newline) = (place.start..place.start + lines.len(), self.newline);
        self.lines.splice(place, lines.into_iter().map(|line| line + newline));
        placed
    }

    fn put(&mut self, scope: Range<usize>, indent: &str, key: &str, value: &Value) {
        let earlier = self.find(scope.clone(), key);
        let (mut was_inline, mut comment) = (false, String::new());
        if let Some(entry) = &earlier {
            let rest = self.after_key(entry);
            was_inline = !is_blank(rest);
            comment = format!(" {}", rest[scalar::without_comment(rest).len()..].trim()).trim_end().into();
            match value {
                _ if self.value(entry) == *value => return,
                Value::Array(items)
                    if !items.is_empty()
                        && !was_inline
                        && self.value(entry).is_array()
                        && !self.items(entry).is_empty() =>
                {
                    return self.put_items(entry, items);
                }
                _ => {}
            }
        }
        // pmem keeps the quotes of an item after a dash, and parts one in brackets at each comma.
        let suits_dashes = |items: &[Value]| {
            let texts = || items.iter().filter_map(Value::as_str);
            let stays_inline =
                was_inline && texts().all(scalar::fits_in_brackets) && !items.iter().any(Value::is_object);
            !items.is_empty() && texts().all(scalar::is_plain) && !stays_inline
        };
        let lines = match value {
            Value::Array(items) if suits_dashes(items) => {
                let items = items.iter().map(|item| format!("{indent}  - {}", scalar::write(item)));
                [format!("{indent}{key}:{comment}")].into_iter().chain(items).collect()
            }
            _ => vec![format!("{indent}{key}: {}{comment}", scalar::write(value))],
        };
        self.splice(earlier.map_or(scope.end..scope.end, |entry| entry.lines), lines);
    }

    /// The items that stay keep their lines, and the comments between them stay.
    fn put_items(&mut self, entry: &Entry, wanted: &[Value]) {
        let (earlier, mut kept) = (self.items(entry), 0);
        let indent = indent_of(&self.lines[earlier[0].0.start]).to_owned();
        let mut unwanted = Vec::new();
        for (lines, value) in &earlier {
            match wanted.get(kept) {
                Some(next) if next == value => kept += 1,
                // In its place, as when a card is renamed.
                Some(next)
                    if lines.len() == 1
                        && !wanted.contains(value)
                        && earlier.iter().all(|(_, other)| other != next) =>
                {
                    let rest = self.lines[lines.start].trim()[1..].trim();
                    let comment = &rest[scalar::without_comment(rest).len()..];
                    let line = format!("{indent}- {} {}", scalar::write(next), comment.trim());
                    self.splice(lines.clone(), vec![line.trim_end().into()]);
                    kept += 1;
                }
                _ => unwanted.push(lines.clone()),
            }
        }
        let added = wanted[kept..].iter().map(|item| format!("{indent}- {}", scalar::write(item)));
        self.splice(entry.lines.end..entry.lines.end, added.collect());
        unwanted.into_iter().rev().for_each(|lines| drop(self.lines.drain(lines)));
    }
}
