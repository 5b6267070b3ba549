//! A whole conversation as one file, to hand in or to keep. Blocks.

mod html;
mod markdown;

use makelore_kernel::{Id, Result};
use serde::Deserialize;
use ts_rs::TS;

use crate::attachments::Attachment;
use crate::project::{ProjectFolder, catalog};
use crate::timeline::{Node, NodeKind, NodeStatus, history};

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum ExportFormat {
    Markdown,
    Html,
}

/// What a reader sees of a turn. Thinking and tools' output are left out.
#[derive(Default)]
struct Exchange {
    question: String,
    pictures: Vec<Attachment>,
    /// One line each, as plain text.
    steps: Vec<String>,
    /// Markdown.
    answer: String,
    /// An error or a notice that ended the turn.
    remark: Option<String>,
}

pub fn export(folder: &ProjectFolder, conversation: &Id, format: ExportFormat) -> Result<Vec<u8>> {
    let title = catalog::find(folder, conversation)?.shown_title();
    let path = folder.history_path(conversation)?;
    let mut pages = vec![history::read_page(&path, None)?];
    while let Some(before) = pages.last().and_then(|page| page.earlier) {
        pages.push(history::read_page(&path, Some(before))?);
    }
    let exchanges = exchanges(pages.into_iter().rev().flat_map(|page| page.nodes));
    let text = match format {
        ExportFormat::Markdown => markdown::render(&title, &exchanges),
        ExportFormat::Html => {
            html::render(&title, &exchanges, |picture| crate::attachments::read(folder, &picture.id).ok())
        }
    };
    Ok(text.into_bytes())
}

fn exchanges(nodes: impl Iterator<Item = Node>) -> Vec<Exchange> {
    let one_line = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let mut exchanges = Vec::new();
    for Node { kind, text, status, .. } in nodes {
        match (kind, exchanges.last_mut()) {
            (NodeKind::User { attachments }, _) => {
                exchanges.push(Exchange { question: text, pictures: attachments, ..Exchange::default() })
            }
            (NodeKind::Text, Some(Exchange { answer, .. })) => {
                *answer = format!("{answer}\n\n{text}").trim_start_matches('\n').to_owned()
            }
            (NodeKind::Tool { tool }, Some(Exchange { answer, steps, .. })) => {
                // Words that a step follows were part of the work, not its conclusion.
                steps.extend(Some(one_line(&std::mem::take(answer))).filter(|words| !words.is_empty()));
                let outcome = match status {
                    NodeStatus::Done => "",
                    NodeStatus::Failed => "（未成功）",
                    NodeStatus::Active | NodeStatus::Stopped => "（未完成）",
                };
                steps.push(format!("{} {}{outcome}", tool.label, one_line(&tool.subject)));
            }
            (NodeKind::Error { .. } | NodeKind::Notice, Some(exchange)) => {
                exchange.remark = Some(one_line(&text))
            }
            (NodeKind::Thinking | NodeKind::Retry | NodeKind::Compaction, _) | (_, None) => {}
        }
    }
    exchanges
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> [Exchange; 1] {
        let picture = Attachment {
            id: format!("{}.png", "a".repeat(32)).try_into().unwrap(),
            name: "\"><b>.png".into(),
            mime: String::new(),
        };
        [Exchange {
            question: "# <script>*a*\n```".into(),
            pictures: vec![picture],
            steps: vec!["运行命令 echo <b>".into()],
            answer: "含**「重点」**内容 <script>x</script> [点](javascript:x) ![图](https://a.cn/1.png)\n\n```js\nlet a".into(),
            remark: Some("已中止。".into()),
        }]
    }

    #[test]
    fn in_html_nothing_runs_and_nothing_is_fetched() {
        let page = html::render("</title>", &sample(), |_| Some(b"png".to_vec()));
        for wanted in [
            "<title>&lt;/title&gt;</title>",
            "# &lt;script&gt;*a*",
            "含<strong>「重点」</strong>内容",
            "src=\"data:image/png;base64,cG5n\"",
            "已中止。",
        ] {
            assert!(page.contains(wanted), "{wanted} is not in {page}");
        }
        for unwanted in ["<script", "<b>", "javascript:", "src=\"https"] {
            assert!(!page.contains(unwanted), "{unwanted} is in {page}");
        }
    }

    #[test]
    fn in_markdown_the_users_text_stays_text_and_an_open_fence_ends_with_its_answer() {
        let page =
            comrak::markdown_to_html(&markdown::render("*标题*", &sample()), &comrak::Options::default());
        for wanted in [
            "<h1>*标题*</h1>",
            "# &lt;script&gt;*a*\n```\n</code>",
            "<li>运行命令 echo &lt;b&gt;</li>",
            "<blockquote>\n<p>已中止。",
        ] {
            assert!(page.contains(wanted), "{wanted} is not in {page}");
        }
    }
}
