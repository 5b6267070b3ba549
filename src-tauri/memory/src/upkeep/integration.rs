//! Tells other agents' programs about the memory. What their files hold already stays.

use std::path::{Path, PathBuf};

use jsonc_parser::cst::CstInputValue;

use crate::manifest::parse_json;
use crate::store::Store;
use crate::{Error, Memory, Result, words};

const SERVER: &str = "makelore-memory";
const START: &str = "<!-- makelore-memory:start -->";
const END: &str = "<!-- makelore-memory:end -->";
const RULES: &str = "## 项目记忆

这个项目的记忆在 `.pmem/` 里，一张卡片一个 Markdown 文件。

- 开始之前运行 `makelore-memory recall`；要查某件事，运行 `makelore-memory ask \"问题\"`。
- 改动一处之前，用 `makelore-memory impact <id>` 看会影响什么。
- 做了决定，就用 `makelore-memory new decision \"标题\" --body \"决定和理由\"` 记下来。
- 做完之后运行 `makelore-memory update --confirm -s \"改了什么\" -n \"下一步\"`。
- 过时的卡片用 `makelore-memory forget <id>` 归档，不要删除。不要读 `sensitivity: secret` 的卡片。
";
pub const PLUGIN_FOLDER: &str = ".pmem/integrations/claude-plugin";

macro_rules! embedded {
    ($($path:literal),+ $(,)?) => {
        [$(($path, include_str!(concat!("../../../../resources/memory-plugin/", $path)))),+]
    };
}

const PLUGIN: [(&str, &str); 12] = embedded![
    ".claude-plugin/plugin.json",
    ".claude-plugin/marketplace.json",
    ".mcp.json",
    "skills/project-memory/SKILL.md",
    "agents/memory-explorer.md",
    "commands/init.md",
    "commands/bootstrap.md",
    "commands/audit.md",
    "commands/show.md",
    "commands/recent.md",
    "commands/impact.md",
    "commands/probe.md",
];

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Integration {
    ClaudeCode,
    ClaudePlugin,
    ClaudeDesktop,
    Cursor,
    #[value(alias = "codex", alias = "agents-md")]
    Agents,
}

enum Part {
    /// An entry in `mcpServers`.
    Server { name: String, command: String, arguments: Vec<String> },
    /// Between markers, in a file that is someone else's.
    Rules,
    /// Left alone once it is there, since its user may have changed it.
    Whole(String),
}

/// One file of an integration.
pub struct Piece {
    store: Store,
    file: String,
    part: Part,
}

impl Integration {
    pub const ALL: [Self; 5] =
        [Self::ClaudeCode, Self::ClaudePlugin, Self::ClaudeDesktop, Self::Cursor, Self::Agents];

    pub fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self).map(|value| value.get_name().into()).unwrap_or_default()
    }
}

impl Piece {
    pub fn path(&self) -> PathBuf {
        self.store.folder.join(&self.file)
    }

    pub fn is_in_place(&self) -> bool {
        let text = self.store.text(&self.file).unwrap_or_default();
        match &self.part {
            Part::Server { name, .. } => parse_json("", &text)
                .ok()
                .and_then(|json| json.object_value()?.object_value("mcpServers")?.get(name))
                .is_some(),
            Part::Rules => text.contains(START),
            Part::Whole(_) => !text.is_empty(),
        }
    }

    /// `None` if it needs no change.
    fn content(&self) -> Result<Option<Vec<u8>>> {
        let name = self.path().display().to_string();
        let bytes = self.store.edited(&self.file, |text, newline| match &self.part {
            Part::Server { name: server, command, arguments } => {
                with_server(&name, text, server, command, arguments)
            }
            Part::Rules => Ok(with_rules(text, newline)),
            Part::Whole(content) => Ok(if text.is_empty() { content } else { text }.into()),
        })?;
        Ok(Some(bytes).filter(|bytes| self.store.read(&self.file).ok().flatten().as_ref() != Some(bytes)))
    }
}

fn with_server(file: &str, text: &str, name: &str, command: &str, arguments: &[String]) -> Result<String> {
    let json = parse_json(file, if text.trim().is_empty() { "{}\n" } else { text })?;
    let server = json
        .object_value_or_create()
        .and_then(|root| root.object_value_or_create("mcpServers")?.object_value_or_create(name));
    let server = server.ok_or_else(|| {
        Error::invalid(format!("“{file}”里的 mcpServers 不是一个对象，没有改动它。请先改正。"))
    })?;
    // Arguments that are there may be the user's own.
    match server.get("command") {
        Some(known)
            if known
                .value()
                .and_then(|value| value.to_serde_value())
                .is_some_and(|value| value.as_str().is_some_and(|program| which::which(program).is_ok())) => {
        }
        Some(known) => known.set_value(command.into()),
        None => drop(server.append("command", command.into())),
    }
    if server.get("args").is_none() {
        server.append(
            "args",
            CstInputValue::Array(arguments.iter().map(|argument| argument.as_str().into()).collect()),
        );
    }
    Ok(json.to_string())
}

fn with_rules(text: &str, newline: &str) -> String {
    let block = format!("{START}\n{RULES}{END}").replace('\n', newline);
    match text.rsplit_once(START).and_then(|(before, rest)| Some((before, rest.split_once(END)?.1))) {
        Some((before, after)) => format!("{before}{block}{after}"),
        None if text.trim().is_empty() => block + newline,
        None => format!("{text}{}{block}{newline}", newline.repeat(2 - usize::from(text.ends_with(newline)))),
    }
}

impl Memory {
    /// `program` is where `makelore-memory` is, and `settings` the folder of the user's programs' settings.
    pub fn pieces(&self, integration: Integration, program: &Path, settings: &Path) -> Result<Vec<Piece>> {
        let (config, full_path) = (self.config()?, program.display().to_string());
        // A project's files are shared, so they hold this computer's path only where they must.
        let command = if which::which(SERVER).is_ok() { SERVER } else { &full_path };
        let piece = |file: &str, part| Piece { store: self.project(), file: file.into(), part };
        let server = |name: &str, command: &str, arguments: &[&str]| Part::Server {
            name: name.into(),
            command: command.into(),
            arguments: arguments.iter().map(|&word| word.into()).collect(),
        };
        let models = [("haiku", &config.models.exploration), ("sonnet", &config.models.write)];
        let with_models = |text: &str| {
            let line = |line: &str| {
                models
                    .iter()
                    .find_map(|(usual, chosen)| chosen.as_ref().filter(|_| line == format!("model: {usual}")))
                    .map_or(line.into(), |model| format!("model: {model}"))
            };
            Part::Whole(text.lines().map(|each| line(each) + "\n").collect())
        };
        Ok(match integration {
            Integration::Agents => vec![piece("AGENTS.md", Part::Rules)],
            Integration::ClaudeCode => {
                let own = PLUGIN.iter().filter(|(path, _)| path.ends_with(".md"));
                let own = own.map(|(path, text)| {
                    piece(
                        &format!(".claude/{}", path.replace("commands/", "commands/memory/")),
                        with_models(text),
                    )
                });
                // Some projects keep it as a link to AGENTS.md.
                let guide = if self.root.join("CLAUDE.md").is_symlink() { "AGENTS.md" } else { "CLAUDE.md" };
                [piece(".mcp.json", server(SERVER, command, &["mcp"])), piece(guide, Part::Rules)]
                    .into_iter()
                    .chain(own)
                    .collect()
            }
            Integration::ClaudePlugin => {
                let part = |path, text| {
                    if path == ".mcp.json" { server(SERVER, command, &["mcp"]) } else { with_models(text) }
                };
                PLUGIN
                    .iter()
                    .map(|(path, text)| piece(&format!("{PLUGIN_FOLDER}/{path}"), part(*path, text)))
                    .collect()
            }
            Integration::Cursor => vec![
                piece(".cursor/mcp.json", server(SERVER, command, &["mcp", "--root", "${workspaceFolder}"])),
                piece(
                    ".cursor/rules/project-memory.mdc",
                    Part::Whole(format!("---\ndescription: 项目记忆\nalwaysApply: true\n---\n\n{RULES}")),
                ),
            ],
            // It has one file for all projects, and no working folder or PATH of the user's.
            Integration::ClaudeDesktop => {
                let root = self.root.display().to_string();
                let name = format!(
                    "{SERVER}-{}-{:04x}",
                    words::slug(&config.app_name),
                    crate::index::hash(root.as_bytes()) & 0xffff
                )
                .replace("--", "-");
                let part = server(&name, &full_path, &["mcp", "--root", &root]);
                vec![Piece {
                    store: Store { folder: settings.join("Claude") },
                    file: "claude_desktop_config.json".into(),
                    part,
                }]
            }
        })
    }

    /// Gives the files that changed. None does unless all can be read.
    pub fn install(&mut self, integration: Integration, pieces: &[Piece]) -> Result<Vec<PathBuf>> {
        self.write(|batch| {
            let (contents, mut changed) =
                (pieces.iter().map(Piece::content).collect::<Result<Vec<_>>>()?, Vec::new());
            for (piece, content) in pieces.iter().zip(contents).filter(|(_, content)| content.is_some()) {
                piece.store.put(&piece.file, content.as_deref())?;
                changed.push(piece.path());
            }
            // Claude Desktop is set up for one computer, not for the project.
            if integration != Integration::ClaudeDesktop && !batch.manifest.0.lines().is_empty() {
                batch.manifest.add_to("integrations", "active", &integration.name());
            }
            Ok(changed)
        })
    }
}
