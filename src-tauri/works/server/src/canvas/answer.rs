//! What the design agent is told, and how its answer is read.

use serde::Deserialize;
use serde_json::{Map, Value, json};
use works_wire::canvas::{Decision, Field, FieldValue, Form, Question, Run, RunStatus};

use super::fields::{self, Values};
use super::form::Action;
use crate::database::to_name;

const INSTRUCTIONS: &str = include_str!("agent.md");
const MOST_CHOICES: usize = 6;

/// `runs` end with the one to answer. The form is the memory of what came before them.
pub fn messages(form: &Form, runs: &[Run]) -> Vec<Value> {
    let describe = |(field, state): (&Field, &works_wire::canvas::FieldState)| {
        let value = if *field == Field::Reference {
            json!(state.value.as_ref().map(|_| "用户选了一张图"))
        } else {
            json!(state.value)
        };
        let waiting = state
            .suggestion
            .as_ref()
            .filter(|_| *field != Field::Reference)
            .map(|suggestion| &suggestion.value);
        (
            to_name(field),
            json!({ "value": value, "locked": state.decision == Decision::Locked, "undecidedSuggestion": waiting }),
        )
    };
    let medium = Values(form).medium();
    let shown: Map<_, _> = form
        .fields
        .iter()
        .filter(|(field, state)| fields::applies(**field, medium) || state.decision == Decision::Locked)
        .map(describe)
        .collect();
    let mut messages = vec![
        json!({ "role": "system", "content": format!("{INSTRUCTIONS}\n# 现在的表单\n\n{}", Value::Object(shown)) }),
    ];
    for run in runs.iter().filter(|run| matches!(run.status, RunStatus::Done | RunStatus::Running)) {
        messages.push(json!({ "role": "user", "content": run.said }));
        if run.status == RunStatus::Done {
            // In the shape that is asked for, since models follow their own example.
            messages.push(json!({ "role": "assistant", "content": json!({ "reply": run.reply, "question": run.question }).to_string() }));
        }
    }
    messages
}

pub struct Answer {
    pub reply: String,
    pub question: Option<Question>,
    pub actions: Vec<Action>,
}

#[derive(Deserialize)]
struct Written {
    reply: String,
    extracted: Option<Vec<Proposal>>,
    suggestions: Option<Vec<Proposal>>,
    question: Option<Question>,
}

#[derive(Deserialize)]
struct Proposal {
    field: Field,
    /// Required, so that forgetting it does not empty a field.
    #[serde(deserialize_with = "Option::deserialize")]
    value: Option<FieldValue>,
    #[serde(default)]
    reason: String,
}

/// From its first brace, past any thinking aloud and a code fence.
fn object_in(text: &str) -> Option<&str> {
    let text = if text.trim_start().starts_with("<think>") { text.split_once("</think>")?.1 } else { text };
    Some(&text[text.find('{')?..])
}

impl Answer {
    /// All of it is sound, or none of it counts. The error is for the model, to try again.
    pub fn read(text: &str) -> Result<Self, String> {
        let mut values = serde_json::Deserializer::from_str(object_in(text).ok_or("没有 json 对象")?)
            .into_iter::<Written>();
        let written = values.next().ok_or("没有 json 对象")?.map_err(|cause| cause.to_string())?;
        let check = |proposal: &Proposal| match proposal.field {
            Field::Reference => Err("reference 只能由用户选择".to_owned()),
            field => fields::check(field, proposal.value.clone())
                .map_err(|error| format!("{}：{error}", to_name(field))),
        };
        let extracted =
            written.extracted.iter().flatten().map(|proposal| check(proposal).map(Action::Extract));
        let suggested = written
            .suggestions
            .iter()
            .flatten()
            .map(|proposal| Ok(Action::Suggest(check(proposal)?, proposal.reason.trim().into())));
        let actions = extracted.chain(suggested).collect::<Result<_, String>>()?;
        let mut question = written.question.filter(|question| !question.text.trim().is_empty());
        question.iter_mut().for_each(|question| question.choices.truncate(MOST_CHOICES));
        if written.reply.trim().is_empty() && question.is_none() {
            return Err("reply 是空的".into());
        }
        Ok(Self { reply: written.reply.trim().into(), question, actions })
    }
}

/// As much of `reply` as has arrived.
pub fn reply_so_far(text: &str) -> String {
    let string =
        || Some(object_in(text)?.split_once("\"reply\"")?.1.trim_start().strip_prefix(':')?.trim_start());
    let Some(string) = string() else { return String::new() };
    let parse = |json: &str| serde_json::Deserializer::from_str(json).into_iter::<String>().next()?.ok();
    // It may stop inside an escape, of which a surrogate pair is the longest.
    let ends = (string.len().saturating_sub(12)..=string.len()).rev().filter(|end| *end > 0);
    ends.filter_map(|end| string.get(..end))
        .find_map(|start| parse(&format!("{start}\"")))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_only_grows_as_it_arrives() {
        let whole =
            r#"<think>{"reply": "不"}</think>```json {"reply" : "猫\n\"\ud83d\udc31\\", "extracted": []}```"#;
        let steps: Vec<_> = whole.char_indices().map(|(end, _)| reply_so_far(&whole[..end])).collect();
        assert!(steps.windows(2).all(|pair| pair[1].starts_with(&pair[0])), "{steps:?}");
        assert_eq!([steps.last().unwrap(), &Answer::read(whole).unwrap().reply], ["猫\n\"🐱\\"; 2]);
    }

    #[test]
    fn one_flaw_spoils_the_answer() {
        let with = |flaw: &str| {
            format!(r#"{{"reply": "好", "extracted": [{{"field": "subject", "value": "猫"}}{flaw}]}}"#)
        };
        assert_eq!(Answer::read(&with("")).unwrap().actions.len(), 1);
        for flaw in [
            r#"{"field": "count", "value": 40}"#,
            r#"{"field": "price", "value": 0}"#,
            r#"{"field": "style"}"#,
            r#"{"field": "reference", "value": "a"}"#,
        ] {
            assert!(Answer::read(&with(&format!(",{flaw}"))).is_err(), "{flaw}");
        }
        assert!(
            ["", "好的！", r#"{"reply": "说到一"#, r#"{"reply": " "}"#]
                .iter()
                .all(|text| Answer::read(text).is_err())
        );
    }

    #[test]
    fn fuzz_an_answer_is_whole_or_refused() {
        let sample = r#"<think>嗯</think>{"reply":"好\ud83d\ude00\n的","extracted":[{"field":"subject","value":"猫"}],"question":{"text":"几张？","choices":["1"]}}"#;
        assert!(Answer::read(sample).is_ok());
        makelore_fuzz::check(&[sample], |bytes| {
            let text = String::from_utf8_lossy(bytes);
            assert!(reply_so_far(&text).len() <= text.len());
            assert!(
                Answer::read(&text)
                    .map_or(true, |answer| !answer.reply.is_empty() || answer.question.is_some())
            );
        });
    }
}
