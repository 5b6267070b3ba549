//! A ZIP need not say how its names are encoded. Chinese Windows writes GBK, and macOS UTF-8.

use std::io::{Read, Seek};

use unicode_normalization::UnicodeNormalization;
use zip::{System, ZipArchive};

const UTF8_FLAG: u16 = 1 << 11;

/// By index, with `/` for Windows's `\`, and with the accents that macOS writes apart put together.
pub fn names(zip: &ZipArchive<impl Read + Seek>) -> Vec<String> {
    let says_utf8 =
        |index| zip.by_index_data(index).is_ok_and(|entry| entry.flags().as_u16() & UTF8_FLAG != 0);
    let is_from_windows =
        zip.by_index_data(0).is_ok_and(|entry| !matches!(entry.system(), System::Unix | System::OsDarwin));
    let raw: Vec<_> = zip.file_names_raw().enumerate().map(|(index, raw)| (raw, says_utf8(index))).collect();
    decode(&raw, is_from_windows)
}

fn decode(names: &[(&[u8], bool)], is_from_windows: bool) -> Vec<String> {
    // One program wrote them all, so each name that is plainly one or the other speaks for the rest.
    let unmarked = || {
        names
            .iter()
            .filter(|(raw, says_utf8)| !says_utf8 && !raw.is_ascii())
            .map(|(raw, _)| str::from_utf8(raw))
    };
    let is_gbk =
        unmarked().any(|name| name.is_err()) || is_from_windows && unmarked().flatten().all(looks_misread);
    let read = |&(raw, says_utf8): &(&[u8], bool)| {
        let (gbk, is_not_gbk) = encoding_rs::GB18030.decode_without_bom_handling(raw);
        let name = str::from_utf8(raw).ok().filter(|_| says_utf8 || !is_gbk || is_not_gbk).unwrap_or(&gbk);
        // Only now: a backslash is also the second byte of some characters in GBK.
        name.replace('\\', "/").nfc().collect()
    };
    names.iter().map(read).collect()
}

/// A short name in GBK can be valid UTF-8 too: 图片 reads as `ͼƬ`, and 猫 as `è`, an accent that is in no word.
fn looks_misread(name: &str) -> bool {
    let signs: Vec<char> = name.chars().collect();
    let is_accent = |sign: &char| ('À'..='ÿ').contains(sign) && sign.is_alphabetic();
    let is_in_a_word =
        |pair: &[char]| pair.iter().any(char::is_ascii_alphabetic) && pair.iter().any(is_accent);
    signs.iter().all(|sign| sign.len_utf8() < 3) && !signs.windows(2).any(is_in_a_word)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{Encoding, GBK, UTF_8};

    const WINDOWS: bool = true;
    const MAC: bool = false;

    #[track_caller]
    fn check(system: bool, encoding: &'static Encoding, says_utf8: bool, names: &[&str]) {
        let raw: Vec<_> = names.iter().map(|name| encoding.encode(name).0).collect();
        let raw: Vec<_> = raw.iter().map(|raw| (&raw[..], says_utf8)).collect();
        assert_eq!(super::decode(&raw, system), names);
    }

    #[test]
    fn a_name_is_in_either_encoding() {
        for name in [
            "猫.txt",
            "猫1.txt",
            "小猫/猫.png",
            "窗台.txt",
            "昞.txt",
            "图片1.png",
            "图a.png",
            "目录a/x",
            "学习1.txt",
        ] {
            check(WINDOWS, GBK, false, &[name]);
        }
        check(MAC, GBK, false, &["猫1.txt", "窗台.txt"]);
        for name in ["猫.txt", "café.txt", "a.txt"] {
            check(WINDOWS, UTF_8, false, &[name]);
        }
        for name in ["猫.txt", "1×1.png", "π.js"] {
            check(MAC, UTF_8, false, &[name]);
        }
        check(WINDOWS, UTF_8, false, &["π.js", "圆.js"]);
        check(WINDOWS, UTF_8, true, &["π.js"]);
        assert_eq!(super::decode(&[("cafe\u{301}\\a".as_bytes(), false)], MAC), ["café/a"]);
    }
}
