//! Reads a tool's JSON arguments while they stream in, so that the user sees a file, not JSON.

/// Only for show: the tool itself gets the arguments as Pi parsed them.
#[derive(Default)]
pub struct ArgumentReader {
    /// The key whose value comes next, or is being read.
    key: Option<String>,
    /// The string being read, or else the last one, which a colon turns into a key.
    string: String,
    in_string: bool,
    /// What has come since a backslash.
    escape: Option<String>,
    /// The path, once it is complete.
    pub subject: String,
}

impl ArgumentReader {
    /// Returns the content in `fragment` that is worth showing as it arrives.
    pub fn feed(&mut self, fragment: &str) -> String {
        let mut shown = String::new();
        for letter in fragment.chars() {
            let Some(decoded) = self.step(letter) else { continue };
            match self.key.as_deref() {
                Some("content" | "newText" | "command") => shown.push(decoded),
                Some("path") | None => self.string.push(decoded),
                Some(_) => {}
            }
        }
        shown
    }

    /// The next character of a string, if `letter` completes one.
    fn step(&mut self, letter: char) -> Option<char> {
        if let Some(mut escape) = self.escape.take() {
            escape.push(letter);
            // A high surrogate needs the `\uXXXX` after it.
            let is_pair =
                ["ud8", "ud9", "uda", "udb"].iter().any(|high| escape.to_lowercase().starts_with(high));
            let length = if is_pair {
                11
            } else if escape.starts_with('u') {
                5
            } else {
                1
            };
            if escape.len() < length {
                self.escape = Some(escape);
                return None;
            }
            return serde_json::from_str(&format!("\"\\{escape}\"")).ok();
        }
        match (self.in_string, letter) {
            (true, '\\') => self.escape = Some(String::new()),
            (true, '"') => {
                self.in_string = false;
                if self.key.as_deref() == Some("path") {
                    self.subject = std::mem::take(&mut self.string);
                }
            }
            (true, _) => return Some(letter),
            (false, '"') => (self.in_string, self.string) = (true, String::new()),
            (false, ':') => self.key = Some(std::mem::take(&mut self.string)),
            (false, ',' | '{') => self.key = None,
            (false, _) => {}
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(json: &str, subject: &str, shown: &str) {
        let mut reader = ArgumentReader::default();
        let fed: String = json.chars().map(|letter| reader.feed(&letter.to_string())).collect();
        assert_eq!((reader.subject.as_str(), fed.as_str()), (subject, shown));
    }

    #[test]
    fn arguments_read_a_character_at_a_time() {
        check(r#"{"path": "蛇.html", "content": "<a b=\"c\">,{:\n"}"#, "蛇.html", "<a b=\"c\">,{:\n");
        check(r#"{"content":"\u86c7\ud83d\udc0d","path":"a\\b"}"#, "a\\b", "蛇🐍");
        check(r#"{"path":"a","edits":[{"oldText":"x","newText":"y"}]}"#, "a", "y");
        check(r#"{"timeout":5,"command":"ls"}"#, "", "ls");
        check(r#"{"path":"unfini"#, "", "");
    }
}
