//! Text as people type and save it.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

use crate::{Error, Result};

/// By its BOM; or else UTF-8 if it is that; or else what Chinese Windows calls ANSI.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let encoding = if str::from_utf8(bytes).is_ok() { encoding_rs::UTF_8 } else { encoding_rs::GB18030 };
    encoding.decode(bytes).0
}

/// An input method left on gives full-width letters, digits and spaces.
pub fn narrow(typed: &str) -> String {
    typed.nfkc().collect::<String>().trim().to_owned()
}

/// Without the spaces that line up Chinese names in a column. Those between other words stay.
pub fn without_padding(text: &str) -> String {
    text.split_whitespace().fold(String::new(), |joined, word| {
        let is_chinese = |letter: char| matches!(letter, '\u{3400}'..='\u{9fff}' | '\u{20000}'..);
        let gap = if joined.is_empty() || joined.ends_with(is_chinese) || word.starts_with(is_chinese) {
            ""
        } else {
            " "
        };
        joined + gap + word
    })
}

/// An id that a client has made.
pub fn id(text: String) -> Result<String> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    let is_id = (1..=64).contains(&text.len()) && text.bytes().all(is_plain);
    is_id
        .then_some(text)
        .ok_or_else(|| Error::invalid("标识只能由 1 到 64 个字母、数字、“-”或“_”组成。请改正后重试。"))
}

/// One line for the field called `label`, trimmed.
pub fn line(typed: &str, label: &str, most_chars: usize) -> Result<String> {
    // They come along unseen when text is copied from a phone.
    let text = typed.replace(makelore_files::text::turns_direction, "");
    let text = text.trim();
    if !(1..=most_chars).contains(&text.chars().count()) || text.contains(char::is_control) {
        return Err(Error::invalid(format!(
            "{label}需要 1 到 {most_chars} 个字符，不能换行。请修改后重试。"
        )));
    }
    Ok(text.to_owned())
}

/// The same, or nothing.
pub fn optional_line(typed: &str, label: &str, most_chars: usize) -> Result<String> {
    if typed.trim().is_empty() { Ok(String::new()) } else { line(typed, label, most_chars) }
}

/// Any number of lines, trimmed, with `\n` between them.
pub fn paragraphs(typed: &str, label: &str, most_chars: usize) -> Result<String> {
    let mut text = typed.trim().replace("\r\n", "\n").replace('\r', "\n");
    text.retain(|sign| !sign.is_control() || "\n\t".contains(sign));
    if !(1..=most_chars).contains(&text.chars().count()) {
        return Err(Error::invalid(format!("{label}需要 1 到 {most_chars} 个字符。请修改后重试。")));
    }
    Ok(text)
}

pub fn optional_paragraphs(typed: &str, label: &str, most_chars: usize) -> Result<String> {
    if typed.trim().is_empty() { Ok(String::new()) } else { paragraphs(typed, label, most_chars) }
}

/// What a search compares: no case, and no width.
pub fn folded(text: &str) -> String {
    narrow(text).to_lowercase()
}

/// A mainland mobile number, as its eleven digits.
pub fn phone(typed: &str) -> Result<String> {
    let compact: String =
        narrow(typed).chars().filter(|sign| !sign.is_whitespace() && !"-()".contains(*sign)).collect();
    let number =
        ["+86", "0086", "86"].iter().find_map(|prefix| compact.strip_prefix(prefix)).unwrap_or(&compact);
    match number.as_bytes() {
        [b'1', b'3'..=b'9', rest @ ..] if rest.len() == 9 && rest.iter().all(u8::is_ascii_digit) => {
            Ok(number.to_owned())
        }
        _ => Err(Error::invalid("手机号应是 11 位的中国大陆号码。请检查后重试。")),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_is_taken_as_people_write_it() {
        for typed in ["13800000000", " +86 138-0000-0000", "（+86）１３８００００００００", "8613800000000"]
        {
            assert_eq!(super::phone(typed).unwrap(), "13800000000");
        }
        for typed in
            ["", "1380000000", "138000000000", "12800000000", "1380000000a", "13800000000,13900000000"]
        {
            assert!(super::phone(typed).is_err(), "{typed}");
        }
    }
}
