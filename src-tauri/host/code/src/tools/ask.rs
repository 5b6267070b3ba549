//! The `ask_user` tool: a question above the composer, which the run waits for.

use makelore_kernel::{Error, Result};
use serde::Deserialize;

use crate::timeline::{Answer, Question};

#[derive(Debug, Deserialize)]
pub struct Ask {
    kind: Kind,
    pub title: String,
    #[serde(default)]
    pub options: Vec<String>,
    #[serde(default)]
    initial: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Kind {
    Select,
    Confirm,
    Input,
    Editor,
}

impl Ask {
    pub fn titled(self, title: String) -> Self {
        Self { title, ..self }
    }

    pub fn into_question(self) -> Result<Question> {
        let Self { kind, title, options, initial } = self;
        Ok(match kind {
            Kind::Select if options.is_empty() => {
                return Err(Error::invalid("select 需要 options。请给出选项，或改用 input。"));
            }
            Kind::Select => Question::Select { title, options },
            Kind::Confirm => Question::Confirm { title },
            Kind::Input => Question::Input { title, initial },
            Kind::Editor => Question::Editor { title, initial },
        })
    }
}

/// What the model is told.
pub fn reply(answer: Answer) -> String {
    match answer {
        Answer::Allow | Answer::AllowAlways => "用户回答：是".into(),
        Answer::Deny => "用户回答：否".into(),
        Answer::Text { text } => format!("用户回答：{text}"),
        Answer::Cancel => "用户跳过了这个问题，没有回答。".into(),
    }
}
