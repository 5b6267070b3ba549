//! Text as search sees it. Chinese has no spaces, so each pair of neighbouring characters is a term.

use unicode_normalization::UnicodeNormalization;

fn is_cjk(sign: char) -> bool {
    matches!(sign, '\u{3041}'..='\u{30fa}' | 'ー' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'..='\u{323af}')
}

/// Most of Chinese text: what NFKC and lower case both leave as it is.
fn is_settled(sign: char) -> bool {
    matches!(sign, '\u{4e00}'..='\u{9fff}' | '、' | '。' | '〈'..='】' | '‘'..='”')
}

/// NFKC, which is slow, on only the stretches that it could change.
fn normalized(text: &str) -> String {
    let (mut done, mut pending) = (String::with_capacity(text.len()), String::new());
    for sign in text.chars() {
        let sign =
            if ('！'..='～').contains(&sign) { char::from((u32::from(sign) - 0xfee0) as u8) } else { sign };
        if sign.is_ascii() || is_settled(sign) {
            if !pending.is_empty() {
                done.extend(pending.drain(..).nfkc());
            }
            done.push(sign);
        } else {
            // An accent joins the letter before it.
            if pending.is_empty() {
                pending.extend(done.pop());
            }
            pending.push(sign);
        }
    }
    done.extend(pending.nfkc());
    done
}

fn lower(text: &str) -> String {
    if text.chars().all(|sign| sign.is_ascii() || is_settled(sign)) {
        text.to_ascii_lowercase()
    } else {
        text.to_lowercase().replace('ß', "ss").replace('ς', "σ")
    }
}

/// The same for any case, width and spacing.
pub fn fold(text: &str) -> String {
    lower(&normalized(text)).split_whitespace().collect::<Vec<_>>().join(" ")
}

enum Run<'a> {
    Cjk(&'a str),
    Word(&'a str),
}

fn runs(mut rest: &str) -> impl Iterator<Item = Run<'_>> {
    std::iter::from_fn(move || {
        rest = rest.trim_start_matches(|sign: char| !is_cjk(sign) && !sign.is_alphanumeric());
        let is_chinese = is_cjk(rest.chars().next()?);
        let belongs =
            |sign: char| if is_cjk(sign) { is_chinese } else { !is_chinese && sign.is_alphanumeric() };
        let mut end = rest.find(|sign| !belongs(sign)).unwrap_or(rest.len());
        // C++ and C# are not C.
        if end == 1 {
            end += ["++", "#"].into_iter().find(|mark| rest[1..].starts_with(mark)).map_or(0, str::len);
        }
        let run;
        (run, rest) = rest.split_at(end);
        Some(if is_chinese { Run::Cjk(run) } else { Run::Word(run) })
    })
}

fn pairs(run: &str) -> impl Iterator<Item = &str> {
    run.char_indices()
        .zip(run.char_indices().skip(1))
        .map(|((start, _), (at, second))| &run[start..at + second.len_utf8()])
}

/// The word, and its parts if it is like `OrderPaid`.
fn with_parts(word: &str, mut take: impl FnMut(&str)) {
    take(&lower(word));
    let (bytes, mut start) = (word.as_bytes(), 0);
    for at in
        (1..bytes.len()).filter(|at| bytes[at - 1].is_ascii_lowercase() && bytes[*at].is_ascii_uppercase())
    {
        take(&lower(&word[std::mem::replace(&mut start, at)..at]));
    }
    if start > 0 {
        take(&lower(&word[start..]));
    }
}

/// The terms of a text, with spaces between them.
pub fn for_index(text: &str) -> String {
    let mut terms = String::with_capacity(text.len() * 2);
    let mut take = |term: &str| terms.extend([term, " "]);
    for run in runs(&normalized(text)) {
        match run {
            // With the last one by itself, every character begins a term.
            Run::Cjk(run) => pairs(run).chain(run.rmatches(|_: char| true).take(1)).for_each(&mut take),
            Run::Word(word) => with_parts(word, &mut take),
        }
    }
    terms
}

/// More would only be slow.
const MOST_TERMS: usize = 128;

/// An FTS5 query for any term of `question`. With `unfinished`, a word may be only the start of one.
pub fn for_query(question: &str, unfinished: bool) -> String {
    let mut terms = Vec::new();
    let mut take = |term: &str, is_prefix: bool| {
        let term = format!("\"{term}\"{}", if is_prefix { "*" } else { "" });
        if terms.len() < MOST_TERMS && !terms.contains(&term) {
            terms.push(term);
        }
    };
    for run in runs(&normalized(question)) {
        match run {
            Run::Cjk(run) if run.chars().nth(1).is_none() => take(run, true),
            Run::Cjk(run) => pairs(run).for_each(|pair| take(pair, false)),
            Run::Word(word) => with_parts(word, |part| take(part, unfinished)),
        }
    }
    terms.join(" OR ")
}

/// The longest pieces of `question` that occur in `text`, to say why it matched.
pub fn shared(question: &str, text: &str) -> Vec<String> {
    let (text, mut pieces) = (lower(&normalized(text)), Vec::<String>::new());
    for run in runs(&normalized(question)).take(MOST_TERMS) {
        match run {
            Run::Cjk(run) if text.contains(run) => pieces.push(run.into()),
            Run::Cjk(run) => {
                let mut goes_on = false;
                for pair in pairs(run).take(MOST_TERMS) {
                    let occurs = text.contains(pair);
                    match pieces.last_mut().filter(|_| goes_on && occurs) {
                        Some(piece) => piece.extend(pair.chars().skip(1)),
                        None => pieces.extend(occurs.then(|| pair.into())),
                    }
                    goes_on = occurs;
                }
            }
            Run::Word(word) => with_parts(word, |part| {
                // The index drops English endings.
                let stem = &part[..part.floor_char_boundary(part.len().saturating_sub(3).max(4))];
                pieces.extend(text.contains(stem).then(|| part.into()));
            }),
        }
    }
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
    pieces.dedup();
    pieces
}

/// An estimate. A Chinese character is a whole token, where four English letters make one.
pub fn tokens(text: &str) -> usize {
    // By each character's first byte, which tells its length.
    let quarters = |byte: u8| match byte {
        b'a'..=b'z' | b'A'..=b'Z' | b' ' => 1,
        0x80..=0xbf => 0,
        0xe0..=0xef => 4,
        0xf0.. => 8,
        _ => 2,
    };
    text.bytes().map(quarters).sum::<usize>().div_ceil(4)
}

/// The Latin words of a title, for an id. It may be empty.
pub fn slug(title: &str) -> String {
    let title = fold(title);
    let words =
        title.split(|sign: char| !sign.is_ascii_alphanumeric()).filter(|word| (1..=16).contains(&word.len()));
    words.take(4).collect::<Vec<_>>().join("-")
}

pub fn one_line(text: &str) -> String {
    text.split(['\r', '\n']).map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_ignore_case_width_and_spaces() {
        assert_eq!(for_index("用ＳＱＬite存账本。"), "用 sqlite 存账 账本 本 ");
        assert_eq!(for_index("OrderPaid, C++ cafe\u{301} Straße"), "orderpaid order paid c++ café strasse ");
        assert_eq!(for_query("锁 \"幂等性\" OR", false), r#""锁"* OR "幂等" OR "等性" OR "or""#);
    }

    #[test]
    fn the_shortcuts_agree_with_unicode() {
        let text: String = ('\u{2000}'..='\u{3100}')
            .chain('\u{ff00}'..='\u{ffef}')
            .chain("ｅ\u{301}中\u{301}".chars())
            .collect();
        assert_eq!(normalized(&text), text.nfkc().collect::<String>());
    }

    #[test]
    fn a_match_is_explained_in_whole_phrases() {
        assert_eq!(
            shared("网关回调为什么要幂等 retries", "网关回调必须幂等，可以 Retry"),
            ["网关回调", "retries", "幂等"]
        );
    }

    #[test]
    fn chinese_is_not_counted_as_four_characters_a_token() {
        assert_eq!((tokens("回调必须幂等。"), tokens("idempotent calls")), (7, 4));
    }
}
