//! Notices a model that is stuck on one failing call, and would spend the user's money on it for ever.

use std::collections::HashMap;

use crate::runtime::{Block, StoredMessage};

pub const MOST_FAILURES: u32 = 3;

/// Reads stored messages, and so also counts the calls that Pi refuses before the host sees them.
#[derive(Default)]
pub struct Repeats {
    /// Each call's name and arguments, by call id.
    calls: HashMap<String, (String, String)>,
    failures: HashMap<(String, String), u32>,
}

impl Repeats {
    /// True when `message` is one failure too many.
    pub fn is_stuck_after(&mut self, message: &StoredMessage) -> bool {
        match message {
            StoredMessage::Assistant { content, .. } => {
                for block in content {
                    if let Block::ToolCall { id, name, arguments } = block {
                        self.calls.insert(id.clone(), (name.clone(), arguments.to_string()));
                    }
                }
            }
            StoredMessage::ToolResult { tool_call_id, is_error, .. } => match self.calls.remove(tool_call_id)
            {
                Some(call) if *is_error => {
                    let count = self.failures.entry(call).or_default();
                    *count += 1;
                    return *count >= MOST_FAILURES;
                }
                // Running a failing test again after each fix is progress. Looking around is not.
                Some((name, _)) if name != "read" => self.failures.clear(),
                _ => {}
            },
            StoredMessage::User { .. } => self.failures.clear(),
            StoredMessage::Other => {}
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    /// Each word is a tool's name, with `!` if the call fails and digits for different arguments.
    fn check(calls: &str, stuck_at: Option<usize>) {
        let mut repeats = Repeats::default();
        let found = calls.split(' ').position(|word| {
            let name = word.trim_end_matches(|letter: char| !letter.is_alphabetic());
            let call = json!({ "type": "toolCall", "id": "1", "name": name, "arguments": word });
            let answer = json!({ "role": "assistant", "content": [call], "stopReason": "toolUse" });
            let result = json!({ "role": "toolResult", "toolCallId": "1", "content": "", "isError": word.ends_with('!') });
            [answer, result].into_iter().any(|message| repeats.is_stuck_after(&from_value(message).unwrap()))
        });
        assert_eq!(found, stuck_at, "{calls}");
    }

    #[test]
    fn only_the_same_failure_with_nothing_changed_is_stuck() {
        check("bash! bash! bash!", Some(2));
        check("edit! read edit! read edit!", Some(4));
        check("bash1! bash2! bash1! bash2! bash1!", Some(4));
        check("bash! edit bash! edit bash!", None);
        check("bash1! bash2! bash3!", None);
        check("bash bash bash", None);
    }
}
