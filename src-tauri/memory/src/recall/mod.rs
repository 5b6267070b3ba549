//! What an agent is told: an overview to start from, and answers to questions. Each fits a budget of tokens.

mod ask;
mod overview;

use makelore_files::text::shortened;
use serde::{Deserialize, Serialize};

use crate::{Brief, Error, Result, words};
pub use ask::{Answer, Hit};
pub use overview::Overview;

pub const USUAL_BUDGET: usize = 2000;
/// What the emptiest JSON needs.
const LEAST_BUDGET: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Compact,
    Json,
    /// Files to read, one on a line.
    Paths,
    /// With the cards' text.
    Pack,
}

pub trait Reply: Sized {
    fn render(&self, format: Format) -> String;

    /// Gives up what matters least. `excess` is in tokens. False when nothing more can go.
    fn shrink(&mut self, format: Format, excess: usize) -> bool;

    fn within(mut self, budget: usize, format: Format) -> Result<String> {
        if budget < LEAST_BUDGET {
            return Err(Error::invalid(format!("budget 至少要 {LEAST_BUDGET}。请调大它。")));
        }
        loop {
            let text = self.render(format);
            // One is kept for the line's end.
            let excess = (words::tokens(&text) + 1).saturating_sub(budget);
            if excess == 0 || !self.shrink(format, excess) {
                return Ok(text);
            }
        }
    }
}

/// A card in a reply.
#[derive(Serialize)]
pub struct Item {
    pub id: String,
    #[serde(rename = "type")]
    pub kind: String,
    pub title: String,
    pub status: String,
    pub file: String,
    /// What it begins with, or the part that matched.
    pub excerpt: String,
    /// Why it may be out of date.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stale: Option<String>,
    #[serde(skip)]
    body: String,
}

impl Item {
    fn new(card: &Brief, stale: Option<&String>, body: &str) -> Self {
        Self {
            id: card.id.clone(),
            kind: card.kind.clone(),
            title: shortened(&card.title, 120),
            status: card.status.clone(),
            file: card.file(),
            excerpt: card.summary.clone(),
            stale: stale.cloned(),
            body: shortened(body, 20_000),
        }
    }

    fn as_text(&self, format: Format, reason: Option<&str>) -> String {
        let status = (self.status != "active").then(|| self.status.clone());
        let remarks = status
            .into_iter()
            .chain(self.stale.iter().map(|why| format!("可能过时：{why}")))
            .chain(reason.map(Into::into));
        let remarks = remarks.map(|remark| format!("（{remark}）")).collect::<String>();
        match format {
            Format::Pack => {
                format!("\n## {} [{}]{remarks}\n{}\n\n{}", self.title, self.id, self.file, self.body)
            }
            _ => format!("- {} [{}]{remarks}\n  {}", self.title, self.id, self.excerpt).trim_end().into(),
        }
    }

    fn shrink(&mut self) -> bool {
        halve(&mut self.body, 40) | halve(&mut self.excerpt, 20) | halve(&mut self.title, 20)
    }
}

/// False if it has no more than `least` characters.
fn halve(text: &mut String, least: usize) -> bool {
    let length = text.chars().count();
    if length > least.max(2) {
        *text = shortened(text, length / 2);
    }
    length > least.max(2)
}

/// Takes as many from the end as save `excess` tokens, but leaves `least`. Gives how many.
fn drop_last<T: Serialize>(items: &mut Vec<T>, least: usize, format: Format, excess: usize) -> usize {
    let (before, mut saved) = (items.len(), 0);
    while items.len() > least && saved < excess {
        // Text is quick to render again, and so goes one at a time.
        let json =
            items.pop().filter(|_| format == Format::Json).and_then(|item| serde_json::to_string(&item).ok());
        saved += json.map_or(excess, |json| words::tokens(&json));
    }
    before - items.len()
}

fn note_of_omitted(omitted: usize) -> Option<String> {
    (omitted > 0).then(|| format!("（篇幅有限，还有 {omitted} 张卡片没有列出）"))
}
