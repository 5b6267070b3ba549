//! Keeps keys, tokens and passwords out of logs and error details.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use parking_lot::RwLock;
use regex::Regex;
use serde::Deserialize;
use ts_rs::TS;

const MASK: &str = "***";

/// Text that is neither printed nor serialised: sending it anywhere takes a call to `expose`.
#[derive(Clone, PartialEq, Eq, Deserialize, TS)]
pub struct Secret(String);

/// Keys have no common shape, so each one in use is remembered for the life of the process.
static KNOWN: RwLock<Vec<String>> = RwLock::new(Vec::new());

impl Secret {
    /// A key that `redact` will recognise from now on.
    pub fn key(text: impl Into<String>) -> Self {
        let text = text.into();
        let mut known = KNOWN.write();
        // Masking a placeholder such as "1" would only make the text around it unreadable.
        if text.len() >= 6 && !known.contains(&text) {
            known.push(text.clone());
            known.sort_by_key(|key| std::cmp::Reverse(key.len()));
        }
        Self(text)
    }

    /// Unlike [`Secret::key`], for what is too short-lived or too ordinary to be masked everywhere.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    pub fn expose(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(MASK)
    }
}

/// Masks known keys, and whatever else looks like a credential.
pub fn redact(text: &str) -> Cow<'_, str> {
    static SHAPES: LazyLock<Regex> = LazyLock::new(|| {
        let shapes = [
            r"(?<before>bearer\s+)[a-z0-9._~+/=-]{8,}",
            r#"(?<field>(?:api[-_]?key|password|secret|token)\\?"?\s*(?:=|:\s*\\?"))[^\s"&\\]+"#,
            r"(?<scheme>://)[^/\s:@]+:[^/\s@]+(?<at>@)",
            r"\b(?:sk-|ws[adgrt]_)[a-z0-9_-]{12,}",
        ];
        Regex::new(&format!("(?i){}", shapes.join("|"))).expect("the pattern is a constant")
    });
    let mut text = SHAPES.replace_all(text, format!("${{before}}${{field}}${{scheme}}{MASK}${{at}}"));
    for key in KNOWN.read().iter() {
        if text.contains(key.as_str()) {
            text = Cow::Owned(text.replace(key.as_str(), MASK));
        }
    }
    text
}

pub fn random_bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the operating system supplies randomness");
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: &str, expected: &str) {
        assert_eq!(redact(text), expected);
    }

    #[test]
    fn credentials_are_masked_by_shape() {
        check("Authorization: Bearer abc.DEF-123456", "Authorization: Bearer ***");
        check("bad key sk-0123456789abcdef.", "bad key ***.");
        check(r#"{"refreshToken":"abc","a":1}"#, r#"{"refreshToken":"***","a":1}"#);
        check("GET /?token=abc&x=1", "GET /?token=***&x=1");
        check("via http://li:pw@proxy:8080/", "via http://***@proxy:8080/");
        check("max_tokens: 8192, task-0123456789abcdef", "max_tokens: 8192, task-0123456789abcdef");
    }

    #[test]
    fn a_key_of_any_shape_is_masked_once_used() {
        let key = Secret::key("7f3a.Zhipu");
        check("密钥7f3a.Zhipu无效", "密钥***无效");
        assert_eq!(format!("{key:?}"), "***");
    }
}
