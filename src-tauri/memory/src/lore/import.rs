//! Brings in a Lore database: nodes, edges, their times and metadata, the call log and `config.json`.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use rusqlite::Connection;
use serde::Serialize;
use serde_json::Value;

use super::node::{self, Metadata, NewNode};
use crate::journal::{self, Call};
use crate::{Batch, Error, Memory, Result, clock, edit, sheet, store};

/// Every node that has been imported, so that one that is then renamed or deleted does not come back.
const SEEN: &str = "lore-imported.txt";

#[derive(Default, Serialize)]
pub struct Imported {
    pub nodes: usize,
    pub edges: usize,
    pub calls: usize,
    /// Nodes that have a card already, which is never overwritten.
    pub present: usize,
    pub notes: Vec<String>,
}

fn rows(database: &Connection, table: &str) -> rusqlite::Result<Vec<Value>> {
    database
        .prepare(&format!("SELECT * FROM {table} ORDER BY rowid"))?
        .query_map([], journal::as_object)?
        .collect()
}

fn text(row: &Value, column: &str) -> String {
    sheet::text(&row[column]).unwrap_or_default()
}

/// What is no JSON object is kept as it is, under a key of its own.
fn metadata(row: &Value) -> Metadata {
    let parse = |json: &str| {
        serde_json::from_str::<Option<Metadata>>(json).map_or_else(
            |_| Metadata::from_iter([("unreadable".into(), json.into())]),
            Option::unwrap_or_default,
        )
    };
    row["metadata_json"].as_str().map(parse).unwrap_or_default()
}

impl Memory {
    /// How the manifest names `database`. One from elsewhere has no path there, which would be this computer's.
    fn import_key(&self, database: &Path) -> String {
        let database = dunce::canonicalize(database).unwrap_or_else(|_| database.into());
        let inside =
            database.strip_prefix(&self.root).unwrap_or(Path::new(database.file_name().unwrap_or_default()));
        inside.display().to_string().replace('\\', "/")
    }

    pub fn has_imported(&self, database: &Path) -> Result<bool> {
        Ok(self.manifest()?.list("lore", "imported_from").contains(&self.import_key(database)))
    }

    /// The database that `path` is, or that is in it.
    pub fn lore_database_at(path: &Path) -> Result<PathBuf> {
        let found = [path.into(), path.join("lore.db"), path.join("graph.db")]
            .into_iter()
            .find(|path: &PathBuf| path.is_file());
        let missing = || {
            Error::invalid(format!(
                "“{}”里没有 Lore 的数据库。请给出 lore.db 或 graph.db 的路径。",
                path.display()
            ))
        };
        found.or_else(|| super::database_in(path)).ok_or_else(missing)
    }

    /// The database is only read. Importing it again adds what is new.
    pub fn import_lore(&mut self, database: &Path) -> Result<Imported> {
        let (connection, _copy) = journal::open_copy(database)?;
        let unreadable = |cause| {
            Error::invalid(format!(
                "“{}”不是 Lore 的数据库，或者已损坏。请确认路径后重试。",
                database.display()
            ))
            .detail(cause)
        };
        let (nodes, edges) = (
            rows(&connection, "nodes").map_err(unreadable)?,
            rows(&connection, "edges").map_err(unreadable)?,
        );
        let (key, beside) = (self.import_key(database), store::Store { folder: database.with_file_name("") });
        let mut report = self.write(|batch| {
            if !batch.memory.store.has("config.json") {
                batch.put("config.json", beside.read("config.json")?);
            }
            batch.manifest.add_to("lore", "imported_from", &key);
            let report = batch.import(&nodes, &edges)?;
            if report.nodes > 0 {
                batch.becomes_usable();
            }
            Ok(report)
        })?;
        let call = |row: Value| {
            let origin = Some(["id", "timestamp", "tool"].map(|column| text(&row, column)).join(" "));
            let filled: Metadata =
                row.as_object()?.clone().into_iter().filter(|(_, value)| !value.is_null()).collect();
            Some(Call { origin, ..serde_json::from_value(filled.into()).ok()? })
        };
        // The earliest Lore kept no log.
        let calls: Vec<_> =
            rows(&connection, "audit_log").unwrap_or_default().into_iter().filter_map(call).collect();
        report.calls = self.journal()?.log(&calls)?;
        Ok(report)
    }
}

impl Batch<'_> {
    fn import(&mut self, nodes: &[Value], edges: &[Value]) -> Result<Imported> {
        // Each node's file, and its card's id.
        let (mut report, mut cards) = (Imported::default(), HashMap::new());
        let seen = self.memory.store.text(SEEN)?;
        let (mut seen, mut gone): (BTreeSet<_>, _) =
            (seen.lines().map(str::to_owned).collect(), BTreeSet::new());
        for row in nodes {
            let (lore_id, title, kind) = (text(row, "id"), text(row, "title"), text(row, "type"));
            if let Some(path) = self.memory.index.holders(&lore_id)?.pop() {
                let card =
                    self.memory.store.read(&path)?.and_then(|bytes| crate::card::read(&path, &bytes).card);
                let is_same = |card: &crate::card::Card| {
                    card.title == crate::words::one_line(&title)
                        && card.body.trim() == text(row, "body").replace("\r\n", "\n")
                };
                if !card.as_ref().is_some_and(is_same) {
                    report.notes.push(format!(
                        "“{lore_id}”已经有卡片 {}，内容和数据库里的不同；保留了卡片。",
                        store::shown(&path)
                    ));
                }
                cards.extend(card.map(|card| (lore_id, (path, card.id))));
                report.present += 1;
                continue;
            }
            if !seen.insert(lore_id.clone()) {
                gone.insert(lore_id);
                continue;
            }
            let wanted = format!("{kind}.{lore_id}");
            let mut id = wanted.clone();
            while self.is_taken(&id)? {
                id += "-lore";
            }
            report.notes.extend((id != wanted).then(|| format!("{wanted} 已经是另一张卡片了，所以“{lore_id}”导入为 {id}。如果是同一件事，请把它们合成一张。")));
            let folder = (!edit::is_valid_kind(&kind)).then_some("docs");
            let (body, status, metadata) =
                (row["body"].as_str().map(Into::into), sheet::text(&row["status"]), Some(metadata(row)));
            let title = if title.is_empty() { lore_id.clone() } else { title };
            let time = |column| sheet::text(&row[column]).unwrap_or_else(clock::now);
            let document = NewNode { id: lore_id.clone(), kind, title, body, status, metadata }.document(
                &id,
                &time("created_at"),
                &time("updated_at"),
            );
            cards.insert(lore_id, (self.create(document, folder), id));
            report.nodes += 1;
        }
        report.notes.extend((!gone.is_empty()).then(|| format!("有 {} 个节点导入过，后来被改名或删除了，所以没有再导入。还想要它们，请删掉 .pmem/{SEEN} 后重试。", gone.len())));
        self.put(SEEN, Some(seen.into_iter().map(|id| id + "\n").collect::<String>().into()));
        for row in
            edges.iter().filter(|row| ["from_id", "to_id"].iter().all(|end| !gone.contains(&text(row, end))))
        {
            let (from, to, relation) = (text(row, "from_id"), text(row, "to_id"), text(row, "relation"));
            let Some((path, _)) =
                cards.get(&from).filter(|_| crate::vocabulary::RELATIONS.contains(&&*relation))
            else {
                report.notes.push(format!(
                    "没有导入“{from} {relation} {to}”：起点没有可用的卡片，或者不认识这种关系。"
                ));
                continue;
            };
            let (document, target) = (self.edit_file(path)?, cards.get(&to).map_or(&to, |(_, id)| id));
            if !document.has_link(&relation, &[&to, target]) {
                node::link(document, &relation, target, &text(row, "created_at"), metadata(row));
                report.edges += 1;
            }
        }
        Ok(report)
    }
}
