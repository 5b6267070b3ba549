//! The little of Markdown that memory needs: headings, and `[[id]]`.

use std::ops::Range;

use crate::sheet::lines_of;

/// The lines outside fenced code, each with its number and where it begins.
fn prose(text: &str) -> impl Iterator<Item = (usize, usize, &str)> {
    let (mut fence, mut end) = (None, 0);
    lines_of(text).enumerate().filter_map(move |(number, line)| {
        end += line.len();
        let mark = ["```", "~~~"].into_iter().find(|mark| line.trim_start().starts_with(mark));
        let is_prose = fence.is_none() && mark.is_none();
        if fence.is_none() {
            fence = mark;
        } else if fence == mark {
            fence = None;
        }
        is_prose.then_some((number, end - line.len(), line))
    })
}

/// Each heading that begins with `marks`, with the place of its line.
pub fn headings<'a>(text: &'a str, marks: &'a str) -> impl Iterator<Item = (Range<usize>, &'a str)> {
    prose(text).filter_map(move |(_, start, line)| {
        let rest = line.strip_prefix(marks)?;
        // People leave out the space before Chinese.
        let is_heading = rest.starts_with(|next: char| next.is_whitespace() || !next.is_ascii());
        (is_heading && !rest.trim().is_empty()).then(|| (start..start + line.len(), rest.trim()))
    })
}

/// Each `##` heading, with the place of what is below it.
pub fn sections(text: &str) -> Vec<(&str, Range<usize>)> {
    let found: Vec<_> = headings(text, "##").collect();
    let ends = found.iter().skip(1).map(|(line, _)| line.start).chain([text.len()]);
    found.iter().zip(ends).map(|((line, name), end)| (*name, line.end..end)).collect()
}

/// The place of what is below the `##` heading called `name`.
pub fn section(text: &str, name: &str) -> Option<Range<usize>> {
    sections(text).into_iter().find(|(found, _)| found.eq_ignore_ascii_case(name)).map(|(_, place)| place)
}

/// The place of each id in `[[id]]` or `[[id|words]]` outside code, with its line's number.
pub fn mentions(text: &str) -> Vec<(usize, Range<usize>)> {
    let mut found = Vec::new();
    for (number, start, line) in prose(text) {
        let (mut backticks, mut counted) = (0, 0);
        for (at, _) in line.match_indices("[[") {
            backticks += line[std::mem::replace(&mut counted, at)..at].matches('`').count();
            let rest = &line[at + 2..];
            let length =
                rest.find(|sign: char| !sign.is_alphanumeric() && !"._-".contains(sign)).unwrap_or(0);
            if length > 0
                && backticks % 2 == 0
                && (rest[length..].starts_with("]]") || rest[length..].starts_with('|'))
            {
                found.push((number, start + at + 2..start + at + 2 + length));
            }
        }
    }
    found
}

/// With each mention of `old` saying `new`.
pub fn retargeted(text: &str, old: &str, new: &str) -> String {
    let mut result = text.to_owned();
    for (_, place) in mentions(text).into_iter().rev().filter(|(_, place)| text[place.clone()] == *old) {
        result.replace_range(place, new);
    }
    result
}

/// The text without headings, comments and code, a line at a time.
pub fn plain_lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = prose(text).map(|(.., line)| line.trim());
    let lines = lines.filter(|line| !line.starts_with('#') && !line.starts_with("<!--"));
    lines
        .map(|line| line.trim_start_matches("- ").trim_start_matches("* "))
        .filter(|line| line.contains(char::is_alphanumeric))
}

/// Git's. `=======` alone also underlines a heading.
pub fn is_conflict_marker(line: &str) -> bool {
    let rest = line.strip_prefix("<<<<<<<").or_else(|| line.strip_prefix(">>>>>>>"));
    rest.is_some_and(|rest| rest.chars().next().is_none_or(char::is_whitespace))
}
