//! `manifest.yml`, as pmem has it, and `config.json`, as Lore has it.

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::CstRootNode;
use serde::Serialize;
use serde_json::Value;

use crate::sheet::{self, Sheet};
use crate::store::FOLDER;
use crate::vocabulary::{KINDS, NO_CARDS, folder_of};
use crate::{Error, ErrorKind, Memory, Result};

pub const FILE: &str = "manifest.yml";
pub const SCHEMA: &str = "0.3";
pub const WRITER: &str = concat!("makelore-memory ", env!("CARGO_PKG_VERSION"));
pub const ID_PATTERN: &str = r"^({types})\.[a-z0-9._-]+$";
pub const MOST_TOKENS: [(&str, u64); 5] =
    [("module", 1200), ("feature", 1000), ("decision", 800), ("task", 600), ("trace", 1000)];
pub const MOST_RELATIONS: u64 = 12;

pub struct Manifest(pub(crate) Sheet);

impl Manifest {
    pub fn get(&self, parent: &str, key: &str) -> Value {
        self.0.get(parent)[key].clone()
    }

    pub fn text(&self, parent: &str, key: &str) -> Option<String> {
        sheet::text(&self.get(parent, key))
    }

    pub fn list(&self, parent: &str, key: &str) -> Vec<String> {
        sheet::list(&self.get(parent, key))
    }

    /// The first version said nothing of it.
    pub fn schema(&self) -> String {
        self.text("pmem", "schema_version").unwrap_or_else(|| "0.1".into())
    }

    pub fn check_schema(&self) -> Result<()> {
        let (schema, numbers) = (self.schema(), |text: &str| {
            text.split('.').map_while(|part| part.parse().ok()).take(2).collect::<Vec<u32>>()
        });
        if numbers(&schema) > numbers(SCHEMA) {
            let message = format!(
                "“{FOLDER}/{FILE}”的格式版本是 {schema}，当前只支持到 {SCHEMA}。请升级 Makelore 后再打开；文件没有被改动。"
            );
            return Err(Error::new(ErrorKind::NewerVersion, message));
        }
        Ok(())
    }

    pub fn kinds(&self) -> Vec<String> {
        let mut kinds = self.list("schema", "card_types");
        KINDS.iter().for_each(|(kind, _)| add(&mut kinds, kind));
        kinds
    }

    pub fn folder_of(&self, kind: &str) -> String {
        let is_usable = |folder: &String| !folder.contains('.') && !NO_CARDS.contains(&&**folder);
        sheet::text(&self.get("schema", "type_dirs")[kind])
            .filter(is_usable)
            .unwrap_or_else(|| folder_of(kind))
    }

    /// Gives the most tokens and the most sections for a type, where it has limits.
    pub fn limits(&self) -> impl Fn(&str) -> (Option<u64>, Option<u64>) + use<> {
        let (tokens, sections) =
            (self.get("card_policy", "max_tokens"), self.get("card_policy", "max_sections"));
        let usual = |kind: &str| MOST_TOKENS.iter().find(|(known, _)| *known == kind).map(|(_, most)| *most);
        move |kind| (tokens[kind].as_u64().or(usual(kind)), sections[kind].as_u64())
    }

    /// Tells pmem of `kind`. Every built-in type is added with it, so that two branches make the same change.
    pub fn register(&mut self, kind: &str) {
        let glob_of = |manifest: &Self, kind: &str| format!("{FOLDER}/{}/**/*.md", manifest.folder_of(kind));
        let mut globs = self.list("source_of_truth", "card_globs");
        if globs.contains(&glob_of(self, kind)) {
            return;
        }
        let (mut kinds, mut folders) =
            (self.kinds(), self.get("schema", "type_dirs").as_object().cloned().unwrap_or_default());
        add(&mut kinds, kind);
        for kind in &kinds {
            add(&mut globs, &glob_of(self, kind));
            folders.entry(kind).or_insert(self.folder_of(kind).into());
        }
        let pattern = self
            .text("card_policy", "id_pattern")
            .unwrap_or_else(|| ID_PATTERN.replace("{types}", "project"));
        // A pattern of another shape is its owner's business.
        if let Some((listed, rest)) = pattern
            .strip_prefix("^(")
            .and_then(|rest| rest.split_once(')'))
            .filter(|_| !pattern.contains("{types}"))
        {
            let mut listed: Vec<_> = listed.split('|').map(Into::into).collect();
            kinds.iter().for_each(|kind| add(&mut listed, kind));
            self.0.set_in("card_policy", "id_pattern", format!("^({}){rest}", listed.join("|")));
        }
        self.0.set_in("source_of_truth", "card_globs", globs);
        self.0.set_in("schema", "card_types", kinds);
        self.0.set_in("schema", "type_dirs", folders);
    }

    pub fn add_to(&mut self, parent: &str, key: &str, item: &str) {
        let mut items = self.list(parent, key);
        add(&mut items, item);
        self.0.set_in(parent, key, items);
    }
}

pub(crate) fn add(list: &mut Vec<String>, item: &str) {
    if !list.iter().any(|known| known == item) {
        list.push(item.into());
    }
}

#[derive(Serialize)]
pub struct Config {
    /// What cards are written in.
    pub language: String,
    pub app_name: String,
    pub models: Models,
}

#[derive(Serialize)]
pub struct Models {
    pub exploration: Option<String>,
    pub write: Option<String>,
}

/// JSON as editors allow it, with comments and trailing commas.
pub(crate) fn parse_json(name: &str, text: &str) -> Result<CstRootNode> {
    let broken = |line| {
        Error::invalid(format!("{name}:{line}：这不是正确的 JSON，没有改动它。请先改正，或者把它移走。"))
    };
    CstRootNode::parse(text, &ParseOptions::default())
        .map_err(|cause| broken(cause.line_display()).detail(cause))
}

impl Memory {
    pub fn manifest(&self) -> Result<Manifest> {
        let text = self.store.text(FILE)?;
        Ok(Manifest(Sheet::new(&text, sheet::newline_of(&text))))
    }

    /// A `config.json` that cannot be read costs only its settings, and `verify` reports it.
    pub fn config(&self) -> Result<Config> {
        let (written, manifest) = (self.config_json().unwrap_or_default(), self.manifest()?);
        let field = |value: &Value| sheet::text(value).map(|text| crate::words::one_line(&text));
        Ok(Config {
            language: field(&written["language"])
                .or(manifest.text("project", "language"))
                .unwrap_or_else(|| "zh-CN".into()),
            app_name: field(&written["app_name"])
                .or(manifest.text("project", "name"))
                .unwrap_or_else(|| crate::name_of(&self.root)),
            models: Models {
                exploration: field(&written["models"]["exploration"]),
                write: field(&written["models"]["write"]),
            },
        })
    }

    pub fn config_json(&self) -> Result<Value> {
        let (files, project) =
            ([FOLDER, ".lore", ".dt"].map(|folder| format!("{folder}/config.json")), self.project());
        let Some(file) = files.iter().find(|file| project.has(file)) else { return Ok(Value::Null) };
        Ok(parse_json(file, &project.text(file)?)?.to_serde_value().unwrap_or_default())
    }
}
