//! Cuts a model's streamed answer into sentences that can be spoken, and takes out what must not be.

use std::sync::LazyLock;

use regex::Regex;

/// The faces that the firmware has.
pub const EMOTIONS: [&str; 21] = [
    "neutral",
    "happy",
    "laughing",
    "funny",
    "sad",
    "angry",
    "crying",
    "loving",
    "embarrassed",
    "surprised",
    "shocked",
    "thinking",
    "winking",
    "cool",
    "relaxed",
    "delicious",
    "kissy",
    "confident",
    "sleepy",
    "silly",
    "confused",
];

const THOUGHTS: [(&str, &str); 2] = [("<think>", "</think>"), ("<thinking>", "</thinking>")];
const MACHINERY: [(&str, &str); 2] = [("<tool_call>", "</tool_call>"), ("```", "```")];
/// The first sentence may end at a comma after so many characters, since the user is waiting for it.
const FIRST_CLAUSE: usize = 8;
const LONG_CLAUSE: usize = 60;
const LONGEST_SENTENCE: usize = 200;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a constant")
}

static TAG: LazyLock<Regex> = LazyLock::new(|| pattern(r"[\[【(（]\s*([A-Za-z]+)\s*[\]】)）]"));
static LINK: LazyLock<Regex> = LazyLock::new(|| pattern(r"!?\[([^\]]*)\]\([^)]*\)"));
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) ^\s*(?:[\#>]+|[-+*]\s|\[[a-z]+\]) | https?://[!-~]+ | </?[a-z][a-z_]*\s*/?> | -{3,} | [*`~|$\\] | _{2,} | \b_|_\b
          | [\p{Extended_Pictographic}\p{Emoji_Modifier}\u200d\ufe0f\p{Cc}]",
    )
});
/// Between numbers, these two signs are no markup.
static ARITHMETIC: LazyLock<Regex> = LazyLock::new(|| pattern(r"([\d)）%℃]) ?([*~]) ?([\d(（])"));

#[derive(Debug, PartialEq)]
pub struct Sentence {
    pub text: String,
    pub emotion: Option<&'static str>,
}

#[derive(Default)]
pub struct Sentences {
    written: String,
    /// Of what is visible of `written`, in bytes.
    taken: usize,
    has_spoken: bool,
    /// From a tag that had no words after it yet.
    emotion: Option<&'static str>,
}

impl Sentences {
    pub fn push(&mut self, text: &str) -> Vec<Sentence> {
        self.written += text;
        self.cut(false)
    }

    pub fn finish(&mut self) -> Vec<Sentence> {
        self.cut(true)
    }

    fn cut(&mut self, is_all: bool) -> Vec<Sentence> {
        let (visible, mut sentences) =
            (without(&self.written, &[&THOUGHTS[..], &MACHINERY].concat(), true), Vec::new());
        while let Some(rest) = visible.get(self.taken..).filter(|rest| !rest.is_empty())
            && let Some(length) = self.end_of_sentence(rest).or(is_all.then_some(rest.len()))
        {
            self.taken += length;
            let text = self.speakable(&rest[..length]);
            if text.contains(char::is_alphanumeric) {
                self.has_spoken = true;
                sentences.push(Sentence { text, emotion: self.emotion.take() });
            }
        }
        sentences
    }

    fn end_of_sentence(&self, text: &str) -> Option<usize> {
        let clause = if self.has_spoken { LONG_CLAUSE } else { FIRST_CLAUSE };
        // A tag is no part of how long the clause is.
        let tag_length =
            TAG.find(text).filter(|tag| tag.start() < 2).map_or(0, |tag| tag.as_str().chars().count());
        let ends = |(count, (at, sign)): (usize, (usize, char))| {
            let (before, after) = (&text[..at], &text[at + sign.len_utf8()..]);
            let is_spaced = after.starts_with(char::is_whitespace);
            let is_end = match sign {
                '。' | '！' | '？' | '；' | '\n' => true,
                // Not in an address, a number or a list's numbering.
                '!' | '?' | ';' => is_spaced || !before.ends_with(|last: char| last.is_ascii()),
                '.' => {
                    is_spaced
                        && before.contains(char::is_alphabetic)
                        && !["Mr", "Mrs", "Ms", "Dr"].iter().any(|title| before.ends_with(title))
                }
                '，' | '：' => count >= clause + tag_length,
                ',' => is_spaced && count >= 3 * clause + tag_length,
                _ => count >= LONGEST_SENTENCE,
            };
            let closing = after.len() - after.trim_start_matches(['”', '’', '」', '）', '！', '？']).len();
            is_end.then_some(at + sign.len_utf8() + closing)
        };
        text.char_indices().enumerate().find_map(ends)
    }

    fn speakable(&mut self, text: &str) -> String {
        let text = LINK.replace_all(text, "$1");
        let untagged = TAG.replace_all(&text, |tag: &regex::Captures<'_>| {
            let known = EMOTIONS.into_iter().find(|emotion| emotion.eq_ignore_ascii_case(&tag[1]));
            self.emotion = known.or(self.emotion);
            if known.is_some() { String::new() } else { tag[0].to_owned() }
        });
        let spell = |found: &regex::Captures<'_>| {
            format!("{}{}{}", &found[1], if &found[2] == "*" { '×' } else { '～' }, &found[3])
        };
        // Twice, since a digit may be on both sides of one.
        let text = ARITHMETIC.replace_all(&ARITHMETIC.replace_all(&untagged, spell), spell).into_owned();
        MARKUP.replace_all(&text, "").trim().trim_start_matches(['”', '’', '」', '）']).into()
    }
}

/// For a model that puts its reasoning in its answer.
pub fn without_thoughts(text: &str) -> String {
    without(text, &THOUGHTS, false)
}

/// Takes out each block, and all that follows one that is still open. So more text only ever adds to the result.
fn without(text: &str, blocks: &[(&str, &str)], hides_json: bool) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(sign) = rest.chars().next() {
        if let Some((inside, close)) =
            blocks.iter().find_map(|(open, close)| Some((rest.strip_prefix(open)?, close)))
        {
            rest = inside.split_once(close).map_or("", |(_, after)| after);
        } else if hides_json && sign == '{' && rest[1..].trim_start().starts_with('"') {
            let mut values = serde_json::Deserializer::from_str(rest).into_iter::<serde::de::IgnoredAny>();
            rest = if matches!(values.next(), Some(Ok(_))) { &rest[values.byte_offset()..] } else { "" };
        } else if hides_json && sign == '{' && rest[1..].trim().is_empty() {
            break;
        } else {
            kept.push(sign);
            rest = &rest[sign.len_utf8()..];
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whole, and a character at a time. An emotion is shown before its sentence.
    #[track_caller]
    fn check(written: &str, expected: &[&str]) {
        for parts in [vec![written.to_owned()], written.chars().map(String::from).collect()] {
            let mut sentences = Sentences::default();
            let mut found: Vec<_> = parts.iter().flat_map(|part| sentences.push(part)).collect();
            found.extend(sentences.finish());
            let shown = |sentence: Sentence| {
                sentence.emotion.map(|emotion| format!("{emotion} ")).unwrap_or_default() + &sentence.text
            };
            assert_eq!(found.into_iter().map(shown).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn it_is_cut_where_a_speaker_would_breathe() {
        check(
            "你好，小明！今天我们来讲一个很长的故事，好吗",
            &["你好，小明！", "今天我们来讲一个很长的故事，好吗"],
        );
        check("今天我们来讲一个故事，好吗？", &["今天我们来讲一个故事，", "好吗？"]);
        check("Pi is 3.14. Ask Mr. Li! OK?", &["Pi is 3.14.", "Ask Mr. Li!", "OK?"]);
        check(&"啊".repeat(250), &[&"啊".repeat(201), &"啊".repeat(49)]);
    }

    #[test]
    fn a_tag_becomes_a_face() {
        check(
            "[happy]\n太好了！【Sad】可惜。[excited]真的 (apple)。",
            &["happy 太好了！", "sad 可惜。", "真的 (apple)。"],
        );
    }

    #[test]
    fn only_words_are_spoken() {
        check("<think>先想想。\n</think>是五。", &["是五。"]);
        check(
            "好。<tool_call>{\"a\": \"。\"}</tool_call>{\n \"name\": {\"b\": \"。\"}}行。```py\nx。",
            &["好。", "行。"],
        );
        check(
            "# 标题\n- **注意：**3*4😀\n---\n1. 看[这里](http://a.b/?c)\n",
            &["标题", "注意：3×4", "1. 看这里"],
        );
        check("要3~5天~。2*3*4和(1+2)*3。", &["要3～5天。", "2×3×4和(1+2)×3。"]);
        check("集合{1}。", &["集合{1}。"]);
    }

    #[test]
    fn fuzz_what_is_spoken_is_short_and_plain() {
        let answer = "<think>想一想</think>[happy]你好，**小明**！3*4 是 12。看[这里](https://a.cn)：\n```c\nint a;\n```\n1. 好的😀";
        makelore_fuzz::check(&[answer], |bytes| {
            let mut sentences = Sentences::default();
            let pieces: Vec<char> = String::from_utf8_lossy(bytes).chars().collect();
            let mut spoken: Vec<_> =
                pieces.chunks(7).flat_map(|piece| sentences.push(&String::from_iter(piece))).collect();
            spoken.extend(sentences.finish());
            for Sentence { text, .. } in spoken {
                assert!(
                    text.chars().count() <= 2 * LONGEST_SENTENCE && !text.contains(['`', '\0']),
                    "{text:?}"
                );
            }
        });
    }
}
