//! Reads a conversation from Pi's history file, a page at a time from the end, without Node. Blocks.
//!
//! Makelore never rewinds a history, so the order of the file is the order of the conversation.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use makelore_kernel::text::parse_javascript_json;
use makelore_kernel::{Error, Result, fs};

use super::{HistoryPage, Projection, Timeline};
use crate::runtime::{Entry, StoredMessage};

/// A page is whole turns, and at least this many nodes unless it is the first.
pub const LATEST_NODES: usize = 120;
pub const EARLIER_NODES: usize = 100;
const FIRST_UNKNOWN_VERSION: u32 = 4;
const BLOCK_BYTES: u64 = 256 * 1024;
/// A longer one counts as damaged.
const LONGEST_LINE: usize = 32 << 20;
/// A page ends here even in the middle of a turn.
const MOST_ENTRIES: usize = 20_000;
const MOST_PAGE_BYTES: usize = 64 << 20;

/// The page that ends at the byte `before`, or at the end of the file.
pub fn read_page(path: &Path, before: Option<u64>) -> Result<HistoryPage> {
    if let Some((_, Entry::Session { version: Some(found @ FIRST_UNKNOWN_VERSION..) })) =
        entries_from(path, 0).next()
    {
        return Err(Error::newer_version(path.display(), found, FIRST_UNKNOWN_VERSION - 1));
    }
    match File::open(path).and_then(|file| read(file, before)) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(HistoryPage::default()),
        page => page.map_err(|cause| Error::io("读取", path, &cause)),
    }
}

fn read(file: File, before: Option<u64>) -> io::Result<HistoryPage> {
    let length = file.metadata()?.len();
    let wanted = if before.is_some() { EARLIER_NODES } else { LATEST_NODES };
    let mut lines = LinesBackward { file, start: before.unwrap_or(length).min(length), unread: Vec::new() };
    // `None` stands for a line that cannot be read.
    let mut entries: Vec<Option<Entry>> = Vec::new();
    let (mut nodes, mut bytes, mut page_start, mut earlier) = (0, 0, None, None);
    while let Some((offset, line)) = lines.next()? {
        let entry = parse_javascript_json::<Entry>(&line).ok();
        let shown = nodes_in(entry.as_ref());
        if page_start.is_none() {
            (nodes, bytes) = (nodes + shown, bytes + line.len());
            let starts_turn =
                matches!(entry, Some(Entry::Message { message: StoredMessage::User { .. }, .. }));
            let is_full = entries.len() >= MOST_ENTRIES || bytes > MOST_PAGE_BYTES;
            page_start = (starts_turn && nodes >= wanted || is_full).then_some(offset);
            entries.push(entry);
        } else if shown > 0 {
            // Only now is it known that more than the file's header lies before the page.
            earlier = page_start;
            break;
        }
    }

    let (mut timeline, mut projection) =
        (Timeline::default(), Projection::new(format!("h{}", earlier.unwrap_or(0))));
    for entry in entries.into_iter().rev() {
        match entry {
            Some(entry) => projection.entry(&mut timeline, entry),
            None => projection.notice(
                &mut timeline,
                "这里有一条记录已损坏，无法显示。其余内容不受影响。",
                projection.at,
            ),
        }
    }
    let error = projection.unfinished().filter(|_| before.is_none());
    projection.end_turn(&mut timeline, error, projection.at);
    Ok(HistoryPage { earlier, ..timeline.page })
}

fn nodes_in(entry: Option<&Entry>) -> usize {
    match entry {
        Some(Entry::Message { message: StoredMessage::Assistant { content, .. }, .. }) => {
            content.len().max(1)
        }
        Some(Entry::Message { message: StoredMessage::User { .. }, .. } | Entry::Compaction { .. })
        | None => 1,
        Some(Entry::Message { .. } | Entry::Session { .. } | Entry::Other) => 0,
    }
}

/// The entries that can be read from the byte `start` on, each with the bytes that it takes up.
pub fn entries_from(path: &Path, mut start: u64) -> impl Iterator<Item = (Range<u64>, Entry)> + use<> {
    let mut file = File::open(path)
        .and_then(|mut file| file.seek(SeekFrom::Start(start)).map(|_| BufReader::new(file)))
        .ok();
    let lines = std::iter::from_fn(move || {
        let (line, length) =
            fs::read_line(file.as_mut()?, LONGEST_LINE).ok().filter(|(_, length)| *length > 0)?;
        let length = length as u64;
        start += length;
        Some((start - length..start, line))
    });
    lines.filter_map(|(range, line)| Some((range, parse_javascript_json(&line).ok()?)))
}

/// What the user said first.
pub fn first_message(path: &Path) -> Option<String> {
    entries_from(path, 0).find_map(|(_, entry)| match entry {
        Entry::Message { message: StoredMessage::User { content, .. }, .. } => Some(content.into_text()),
        _ => None,
    })
}

struct LinesBackward {
    file: File,
    /// Where `unread` begins in the file.
    start: u64,
    unread: Vec<u8>,
}

impl LinesBackward {
    /// The previous line that is not blank, and where it begins.
    fn next(&mut self) -> io::Result<Option<(u64, Vec<u8>)>> {
        loop {
            self.unread.truncate(self.unread.trim_ascii_end().len());
            if let Some(end) = self.unread.iter().rposition(|byte| *byte == b'\n') {
                return Ok(Some((self.start + end as u64 + 1, self.unread.split_off(end + 1))));
            }
            if self.start == 0 {
                return Ok((!self.unread.is_empty()).then(|| (0, std::mem::take(&mut self.unread))));
            }
            if self.unread.len() >= LONGEST_LINE {
                // No entry ends so.
                self.unread = b"?".into();
            }
            // Doubling keeps one enormous line from costing quadratic time.
            let length = BLOCK_BYTES.max(self.unread.len() as u64).min(self.start);
            self.start -= length;
            let mut block = vec![0; length as usize];
            self.file.seek(SeekFrom::Start(self.start))?;
            self.file.read_exact(&mut block)?;
            block.append(&mut self.unread);
            self.unread = block;
        }
    }
}
