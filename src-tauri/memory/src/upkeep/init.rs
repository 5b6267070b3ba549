//! A new memory, and its first guesses from the project's folders.

use std::collections::BTreeMap;
use std::path::Path;

use makelore_files::text::shortened;

use crate::card::markdown;
use crate::edit::{Change, NewCard, Provenance};
use crate::manifest::{self, SCHEMA, WRITER};
use crate::{Access, Error, Memory, Result, store, words};

/// Folders whose subfolders are the modules.
const HOLDERS: [&str; 8] = ["src", "lib", "app", "apps", "packages", "crates", "services", "modules"];
const CODE: &str =
    "c cc cpp cs css dart go h html ino java js jsx kt lua mjs php py rb rs svelte swift ts tsx vue";
const MOST_FILES: usize = 50_000;
const MOST_MODULES: usize = 30;

#[derive(Default)]
pub struct Start {
    pub name: Option<String>,
    pub description: Option<String>,
    pub stage: Option<String>,
    pub next: Option<String>,
    pub is_guided: bool,
}

impl Memory {
    /// Makes what is missing of a memory, and leaves what is there.
    pub fn create(root: &Path, start: &Start) -> Result<Self> {
        let folder = store::inside(root, crate::FOLDER)?;
        match std::fs::create_dir(&folder) {
            Err(cause) if !folder.is_dir() => return Err(Error::io("创建文件夹", &folder, &cause)),
            _ => {}
        }
        let mut memory = Self::open(root, Access::Full)?;
        memory.write(|batch| {
            if batch.memory.store.has(manifest::FILE) {
                return Ok(());
            }
            let (config, line) = (batch.memory.config()?, |text: &Option<String>| {
                words::one_line(text.as_deref().unwrap_or_default())
            });
            let name = Some(line(&start.name)).filter(|name| !name.is_empty()).unwrap_or(config.app_name);
            let settings = [
                ("pmem", "created_by", WRITER),
                ("project", "name", &name),
                ("project", "language", &config.language),
                ("project", "status", "active"),
                ("memory_status", "completeness", "incomplete"),
                ("memory_status", "initialized_mode", if start.is_guided { "guided" } else { "minimal" }),
            ];
            settings.into_iter().for_each(|(parent, key, value)| batch.manifest.0.set_in(parent, key, value));
            ["0.2", SCHEMA].into_iter().for_each(|schema| batch.manifest.raise(schema));
            batch.manifest.register("module");
            let pages = [
                (
                    "index.md",
                    format!(
                        "# {name}\n\nName: {name}\nStage: {}\n\n## Current Focus\n{}\n",
                        line(&start.stage),
                        line(&start.description)
                    ),
                ),
                ("state.md", "# 现状\n\n## Recent Changes\n".into()),
                ("next.md", format!("# 下一步\n\n## Recommended Next Step\n{}\n", line(&start.next))),
            ];
            for (path, text) in pages {
                if !batch.memory.store.has(path) {
                    batch.put(path, Some(text.into()));
                }
            }
            Ok(())
        })?;
        Ok(memory)
    }

    pub fn is_started(root: &Path) -> bool {
        root.join(crate::FOLDER).join(manifest::FILE).exists()
    }

    /// Proposes a card for the project and one for each folder of code, with no model. Gives how many.
    pub fn propose_from_folders(&mut self) -> Result<usize> {
        let mut modules = BTreeMap::<String, Vec<String>>::new();
        for (path, _) in self.project_files().take(MOST_FILES) {
            let parts: Vec<_> = path.split('/').collect();
            let depth =
                (1 + parts.iter().take(2).rposition(|part| HOLDERS.contains(part)).map_or(0, |at| at + 1))
                    .min(parts.len() - 1);
            if depth > 0
                && path
                    .rsplit_once('.')
                    .is_some_and(|(_, extension)| CODE.split(' ').any(|code| code == extension))
            {
                modules.entry(parts[..depth].join("/")).or_default().push(parts[depth..].join("/"));
            }
        }
        let mut modules: Vec<_> = modules.into_iter().collect();
        modules.sort_by_key(|(_, files)| std::cmp::Reverse(files.len()));
        let readme = ["README.md", "readme.md", "说明.md"].into_iter().find_map(|name| {
            Some((name, self.project().text(name).ok().filter(|text| !text.trim().is_empty())?))
        });
        let mut proposals = Vec::new();
        if let Some((name, text)) = &readme {
            let about = shortened(&markdown::plain_lines(text).take(3).collect::<Vec<_>>().join("\n"), 400);
            proposals.push(("project", self.config()?.app_name, about, (*name).to_owned()));
        }
        for (folder, mut files) in modules.into_iter().take(MOST_MODULES) {
            files.sort();
            let body = format!(
                "{folder} 里有 {} 个源文件，比如 {}。它负责什么，还有待补充。",
                files.len(),
                files[..files.len().min(5)].join("、")
            );
            proposals.push(("module", folder.clone(), body, folder));
        }
        self.write(|batch| {
            for (kind, title, body, source) in &proposals {
                let provenance = Some(Provenance {
                    source: "scan".into(),
                    confidence: Some("low".into()),
                    ..Provenance::default()
                });
                let content = Change {
                    title: Some(title.clone()),
                    body: Some(body.clone()),
                    source_files: Some(vec![source.clone()]),
                    provenance,
                    ..Change::default()
                };
                batch.add(NewCard { kind: (*kind).into(), is_candidate: true, seed: None, content })?;
            }
            Ok(proposals.len())
        })
    }
}
