//! Lore's Markdown export: `<type>/<id>.md`, without times or provenance.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use super::node;
use crate::store::{self, Store};
use crate::{Error, Memory, Result};

impl Memory {
    /// `folder` is from the project's root, unless it is absolute. Gives how many files it wrote.
    pub fn export(&self, folder: &Path) -> Result<usize> {
        if folder.is_relative() && folder.iter().any(|part| part == "..") {
            return Err(Error::invalid("相对路径不能离开项目。要导出到别处，请给出完整的路径。"));
        }
        // A project may hold a link where an export is expected to go.
        let relative = folder.strip_prefix(".").unwrap_or(folder).to_string_lossy();
        let out = Store {
            folder: if folder.is_relative() { store::inside(&self.root, &relative)? } else { folder.into() },
        };
        if out.folder.iter().any(|part| part == crate::FOLDER) {
            return Err(Error::invalid("不能导出到 .pmem 里，那会多出一批重复的卡片。请换一个文件夹。"));
        }
        let cards: Vec<_> = self.all()?.into_iter().filter(|card| !card.is_candidate).collect();
        for brief in &cards {
            let (card, near, mut targets) =
                (self.card(brief)?, self.outgoing(brief)?, BTreeMap::<_, Vec<_>>::new());
            near.iter().for_each(|by| targets.entry(&*by.relation).or_default().push(by.card.lore_name()));
            let (id, title, tags) = (brief.lore_name(), serde_json::json!(card.title), card.list("tags"));
            let mut text = format!(
                "---\nid: {id}\ntype: {}\ntitle: {title}\nstatus: {}\n",
                card.kind,
                node::status(&brief.status)
            );
            let tags = (!tags.is_empty()).then(|| ("tags", tags.iter().map(String::as_str).collect()));
            for (key, items) in targets.into_iter().chain(tags) {
                let _ = writeln!(text, "{key}: [{}]", items.join(", "));
            }
            let text = format!("{text}---\n\n# {}\n\n{}", card.title, card.body).trim_end().to_owned() + "\n";
            let name =
                |part: &str| part.replace(|sign: char| !sign.is_alphanumeric() && !"._-".contains(sign), "_");
            out.put(&format!("{}/{}.md", name(&card.kind), name(id)), Some(text.as_bytes()))?;
        }
        Ok(cards.len())
    }
}
