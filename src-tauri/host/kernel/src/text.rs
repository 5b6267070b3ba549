//! Text as people type it, and as files and programs give it.

use std::borrow::Cow;
use std::sync::LazyLock;

pub use makelore_files::text::{Decoded, Format, decode, decode_output, has_modest_tables, shortened};
use regex::{Captures, Regex};
use serde::de::DeserializeOwned;

use crate::Error;

/// Without escape sequences and control characters.
pub fn without_terminal_codes(text: &str) -> Cow<'_, str> {
    static CODES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(\x07|\x1b\\)|[\x00-\x08\x1b]")
            .expect("the pattern is a constant")
    });
    CODES.replace_all(text, "")
}

/// What was typed in the field called `label`, trimmed.
pub fn required_text(typed: &str, label: &str, most_chars: usize) -> crate::Result<String> {
    // Chinese text is set apart from Latin letters.
    let label = if label.ends_with(|letter: char| letter.is_ascii()) { &format!("{label} ") } else { label };
    match typed.trim() {
        "" => Err(Error::invalid(format!("{label}不能为空。请填写后重试。"))),
        text if text.chars().count() > most_chars => {
            Err(Error::invalid(format!("{label}最多 {most_chars} 个字符。请缩短后重试。")))
        }
        text => Ok(text.to_owned()),
    }
}

/// Parses what JavaScript wrote. Its strings may hold half an emoji, which Rust's cannot.
pub fn parse_javascript_json<T: DeserializeOwned>(line: &[u8]) -> serde_json::Result<T> {
    static ESCAPES: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)").expect("the pattern is a constant")
    });
    serde_json::from_slice(line).or_else(|_| {
        let text = String::from_utf8_lossy(line);
        let mend = |found: &Captures<'_>| found.get(1).map_or(&found[0], |_| "\u{fffd}").to_owned();
        serde_json::from_str(&ESCAPES.replace_all(text.trim_start_matches('\u{feff}'), mend))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn half_an_emoji_costs_one_character() {
        assert_eq!(
            parse_javascript_json::<String>(br#""\ud83d|\ud83d\udc0d|\\ud83d|\udc0d""#).unwrap(),
            "\u{fffd}|🐍|\\ud83d|\u{fffd}"
        );
    }
}
