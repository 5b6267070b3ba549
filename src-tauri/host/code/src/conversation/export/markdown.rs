use comrak::nodes::NodeValue;
use comrak::{Arena, Options, escape_commonmark_inline as escape};

use super::Exchange;

pub fn render(title: &str, exchanges: &[Exchange]) -> String {
    let mut blocks = vec![format!("# {}", escape(title))];
    for Exchange { question, pictures, steps, answer, remark } in exchanges {
        blocks.extend(["## 我".into(), verbatim(question)]);
        blocks.extend(pictures.iter().map(|picture| format!("（图片：{}）", escape(&picture.name))));
        blocks.push("## 智能体".into());
        blocks.push(steps.iter().map(|step| format!("- {}", escape(step))).collect::<Vec<_>>().join("\n"));
        blocks.push(with_fence_closed(answer));
        blocks.extend(remark.iter().map(|remark| format!("> {}", escape(remark))));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

/// What the user typed is not Markdown, and their pasted code must keep its indentation.
fn verbatim(text: &str) -> String {
    if !text.contains('\n') {
        return escape(text.trim());
    }
    let longest_run = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}")
}

/// An answer that was cut off inside a code block would swallow the rest of the file.
fn with_fence_closed(answer: &str) -> String {
    let arena = Arena::new();
    let last_block = comrak::parse_document(&arena, answer, &Options::default()).last_child();
    match last_block.map(|block| block.data().value.clone()) {
        Some(NodeValue::CodeBlock(code)) if code.fenced && !code.closed => {
            format!(
                "{}\n{}",
                answer.trim_end(),
                char::from(code.fence_char).to_string().repeat(code.fence_length)
            )
        }
        _ => answer.trim_end().to_owned(),
    }
}
