//! Text files as people save them: UTF-8, UTF-16 or a legacy encoding, with or without a BOM.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, GB18030, GBK, UTF_8, UTF_16BE, UTF_16LE};

/// How a file's text was stored, so that it can be stored the same way again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    encoding: &'static Encoding,
    bom: bool,
}

#[derive(Debug)]
pub struct Decoded {
    /// Line ends are as they were in the file.
    pub text: String,
    pub format: Format,
    /// Whether encoding `text` again gives the very same bytes.
    pub exact: bool,
}

impl Default for Format {
    fn default() -> Self {
        Self { encoding: UTF_8, bom: false }
    }
}

impl Format {
    pub fn name(self) -> &'static str {
        self.encoding.name()
    }

    /// Fails with the first character that the encoding cannot hold.
    pub fn encode(self, text: &str) -> Result<Vec<u8>, char> {
        let text = if self.bom { &format!("\u{feff}{text}") } else { text };
        if self.encoding == UTF_16LE {
            return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        }
        if self.encoding == UTF_16BE {
            return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        let (bytes, _, unmappable) = self.encoding.encode(text);
        let cannot_hold = |letter: &char| self.encoding.encode(letter.encode_utf8(&mut [0; 4])).2;
        match unmappable.then(|| text.chars().find(cannot_hold)).flatten() {
            Some(letter) => Err(letter),
            None => Ok(bytes.into_owned()),
        }
    }
}

/// `None` when the bytes are not text.
pub fn decode(bytes: &[u8]) -> Option<Decoded> {
    let (encoding, bom_length) = match Encoding::for_bom(bytes) {
        Some(found) => found,
        None if bytes.contains(&0) => return None,
        None => (guess(bytes), 0),
    };
    let text = encoding.decode_without_bom_handling(&bytes[bom_length..]).0.into_owned();
    let gives_back = |format: &Format| format.encode(&text).is_ok_and(|encoded| encoded == bytes);
    let format = Format { encoding, bom: bom_length > 0 };
    // The two share a decoder, so only encoding tells them apart.
    let wider = (encoding == GBK).then_some(Format { encoding: GB18030, bom: false });
    let exact = std::iter::once(format).chain(wider).find(gives_back);
    Some(Decoded { text, format: exact.unwrap_or(format), exact: exact.is_some() })
}

/// Decodes a command's output, where each line may come from another program. Never fails.
pub fn decode_output(bytes: &[u8]) -> String {
    let lines = bytes.split_inclusive(|byte| *byte == b'\n');
    lines.map(|line| if is_utf8(line) { UTF_8 } else { GB18030 }.decode(line).0).collect()
}

/// Allows for a cut or a flaw: legacy text seldom forms long UTF-8 sequences by chance.
fn is_utf8(bytes: &[u8]) -> bool {
    let (mut wide, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        wide += chunk.valid().chars().filter(|letter| letter.len_utf8() > 2).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    wide >= broken * 2 && !is_gbk_in_disguise(bytes)
}

/// A few GBK words, such as 状态 and 目录, happen to be valid UTF-8 for letters that nobody uses.
fn is_gbk_in_disguise(bytes: &[u8]) -> bool {
    let Ok(text) = str::from_utf8(bytes) else { return false };
    let letters = || text.chars().filter(|letter| !letter.is_ascii());
    let fits_gb2312 = |letter: char| letter.len_utf8() == 2 && letter as u32 & 0x3f >= 0x21;
    let is_in_use = |letter| matches!(letter, '\u{a1}'..='ı' | 'Š'..='ž' | 'Ρ'..='ο' | 'С'..='п');
    letters().all(fits_gb2312) && !letters().all(is_in_use)
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    if is_utf8(bytes) {
        return UTF_8;
    }
    if is_gbk_in_disguise(bytes) {
        return GBK;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // A few characters could be anything; for our users they are most likely GBK.
    detector.guess(Some(b"cn"), Utf8Detection::Deny)
}

/// Whether `sign` makes the text after it run the other way, including what is not its author's.
pub fn turns_direction(sign: char) -> bool {
    matches!(sign, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Whether Markdown's tables can be read in little memory. Each short row is padded to its header's width.
pub fn has_modest_tables(markdown: &str) -> bool {
    let widest = markdown.lines().map(|line| line.matches('|').count()).max().unwrap_or(0);
    widest.saturating_mul(markdown.lines().count()) <= 100_000
}

/// At most `most_chars` characters of `text`, and an ellipsis if there were more.
pub fn shortened(text: &str, most_chars: usize) -> String {
    text.char_indices()
        .nth(most_chars)
        .map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(bytes: &[u8], text: &str, name: &str) {
        let decoded = decode(bytes).unwrap();
        assert_eq!((decoded.text.as_str(), decoded.format.name(), decoded.exact), (text, name, true));
        assert_eq!(decoded.format.encode(text).unwrap(), bytes);
    }

    #[test]
    fn text_comes_back_byte_for_byte() {
        check(b"", "", "UTF-8");
        check("café\n".as_bytes(), "café\n", "UTF-8");
        check("\u{feff}点亮\r\n".as_bytes(), "点亮\r\n", "UTF-8");
        check(b"\xff\xfe\xb9\x70a\0", "点a", "UTF-16LE");
        check(b"\xfe\xff\x70\xb9\0a", "点a", "UTF-16BE");
        check(b"// \xb5\xe3\xc1\xc1LED\r\n", "// 点亮LED\r\n", "GBK");
        check(b"\xb5\xc6", "灯", "GBK");
        check(b"// \xd7\xb4\xcc\xac", "// 状态", "GBK");
        check(b"\xc4\xbf\xc2\xbc", "目录", "GBK");
        for text in ["25°C ±1 5µs", "λ = 5", "да", "שלום", "مرحبا", "nǐ hǎo"] {
            check(text.as_bytes(), text, "UTF-8");
        }
        check(&GB18030.encode("点亮𠮷字").0, "点亮𠮷字", "gb18030");
    }

    #[test]
    fn flawed_utf8_is_readable_but_not_exact() {
        let decoded = decode(&["你好，世界".as_bytes(), b"\xe4\xb8"].concat()).unwrap();
        assert_eq!((decoded.text.as_str(), decoded.exact), ("你好，世界\u{fffd}", false));
    }

    #[test]
    fn output_may_mix_encodings() {
        assert_eq!(
            decode_output(&["编译中\n".as_bytes(), b"\xb4\xed\xce\xf3\r\n"].concat()),
            "编译中\n错误\r\n"
        );
    }

    #[test]
    fn binary_is_not_text() {
        assert!(decode(b"\x89PNG\r\n\x1a\n\0\0").is_none());
    }

    #[test]
    fn a_character_the_encoding_lacks_is_named() {
        assert_eq!(decode(b"\xb5\xe3\xc1\xc1").unwrap().format.encode("点亮💡"), Err('💡'));
    }
}
