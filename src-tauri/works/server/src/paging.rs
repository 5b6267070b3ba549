//! Lists that run from the newest item back, a page at a time.

use works_wire::Page;

use crate::{Error, Result};

pub const PAGE_SIZE: usize = 50;

/// The last item of the page before: its time, and a key that breaks ties.
pub struct Cursor {
    pub time: i64,
    pub key: String,
}

impl Cursor {
    /// An empty one is for the first page.
    pub fn parse(text: &str) -> Result<Self> {
        if text.is_empty() {
            return Ok(Self { time: i64::MAX, key: String::new() });
        }
        let parsed = text
            .split_once('.')
            .and_then(|(time, key)| Some(Self { time: time.parse().ok()?, key: key.into() }));
        parsed.ok_or_else(|| Error::invalid("cursor 不是上一页给出的值。请从第一页重新读取。"))
    }
}

/// `items` were asked for with a limit of one more than a page, which tells whether more follow.
pub fn page<T>(items: Vec<T>, cursor_of: impl Fn(&T) -> Cursor) -> Page<T> {
    page_of(PAGE_SIZE, items, cursor_of)
}

pub fn page_of<T>(size: usize, mut items: Vec<T>, cursor_of: impl Fn(&T) -> Cursor) -> Page<T> {
    let has_more = items.len() > size;
    items.truncate(size);
    let next =
        items.last().filter(|_| has_more).map(cursor_of).map(|Cursor { time, key }| format!("{time}.{key}"));
    Page { items, next }
}
