//! Finds API keys, which anyone with a work's link could read and spend.

use std::borrow::Cow;

use regex::bytes::Regex;

/// Shorter ones are placeholders, such as a local model's.
const SHORTEST_KNOWN: usize = 16;

const SHAPES: [&str; 8] = [
    // OpenAI, Anthropic, DeepSeek, DashScope, Kimi, OpenRouter and many more.
    r"\bsk-[A-Za-z0-9_-]{0,40}?[A-Za-z0-9]{20,}",
    // Zhipu.
    r"\b[0-9a-f]{32}\.[A-Za-z0-9]{16}\b",
    // Aliyun, Tencent Cloud, Volcengine and AWS.
    r"\b(?:LTAI[A-Za-z0-9]{12,20}|AKID[A-Za-z0-9]{32}|AKLT[A-Za-z0-9]{40,46}|AKIA[A-Z0-9]{16})\b",
    r"\bAIza[A-Za-z0-9_-]{35}\b",
    r"\b(?:gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{60,})",
    // Works Square's own tokens.
    r"\bws[adgr]_[0-9a-f_]{32,}",
    r"-----BEGIN [A-Z ]*PRIVATE KEY-----(?:\s|\\[rn])*[A-Za-z0-9+/]{32}",
    // One with no shape of its own, such as Ark's, where it is named as a key.
    r#"(?i)(?:api[_-]?key["'`]?\s*[:=]\s*["'`]|bearer )(?<named>[a-z0-9][a-z0-9._-]{31,})"#,
];

pub struct Finder {
    shapes: Regex,
    known: Option<Regex>,
}

impl Finder {
    pub fn new(known: &[String]) -> Self {
        let known: Vec<_> =
            known.iter().filter(|key| key.len() >= SHORTEST_KNOWN).map(|key| regex::escape(key)).collect();
        let shapes = SHAPES.map(|shape| format!("(?-u:{shape})")).join("|");
        Self {
            shapes: Regex::new(&shapes).expect("the pattern is a constant"),
            known: Regex::new(&known.join("|")).ok().filter(|_| !known.is_empty()),
        }
    }

    /// The line of the first key.
    pub fn line_in(&self, content: &[u8]) -> Option<usize> {
        // Notepad's "Unicode".
        let is_wide = content.starts_with(b"\xff\xfe") || content.starts_with(b"\xfe\xff");
        let content: Cow<[u8]> = if is_wide {
            content.iter().copied().filter(|byte| *byte != 0).collect()
        } else {
            content.into()
        };
        let by_shape =
            self.shapes.captures_iter(&content).filter_map(|found| found.name("named").or(found.get(0)));
        let found = by_shape
            .into_iter()
            .find(|found| looks_random(found.as_bytes()))
            .or_else(|| self.known.as_ref()?.find(&content))?;
        Some(content[..found.start()].iter().filter(|byte| **byte == b'\n').count() + 1)
    }
}

/// Unlike `sk-xxxxxxxx…` and `your-api-key-goes-here`.
fn looks_random(text: &[u8]) -> bool {
    let kinds: std::collections::HashSet<_> = text.iter().collect();
    let is_mixed = text.iter().filter(|byte| byte.is_ascii_uppercase()).count() > 3
        && text.iter().any(u8::is_ascii_lowercase);
    kinds.len() >= 12 && (is_mixed || text.iter().any(u8::is_ascii_digit))
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEX: &str = "9f86d081884c7d659a2feaa0c55ad015";

    #[track_caller]
    fn check(content: impl AsRef<[u8]>, expected: Option<usize>) {
        assert_eq!(
            Finder::new(&["ollama".into(), "本校.的(密钥)-0001".into()]).line_in(content.as_ref()),
            expected
        );
    }

    #[test]
    fn a_key_is_found_by_its_shape_its_name_or_itself() {
        check(format!("// 密钥\r\nconst k='sk-{HEX}'"), Some(2));
        check(format!("密钥是sk-or-v1-{HEX}"), Some(1));
        check(format!("{HEX}.{}", &HEX[..16]), Some(1));
        check(r#"{apiKey:"9f86d081-884c-7d65-9a2f-eaa0c55ad015"}"#, Some(1));
        check("\n\n本校.的(密钥)-0001", Some(3));
        let wide: Vec<_> = format!("\u{feff}\nsk-{HEX}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        check(wide, Some(2));
    }

    #[test]
    fn placeholders_and_ordinary_code_pass() {
        check(format!("sk-{}", "x".repeat(32)), None);
        check(format!("task-{HEX} .sk-fading-circle-before-12 ollama {HEX}"), None);
        check(r#"apiKey: "please-put-your-own-api-key-in-this-place""#, None);
    }
}
