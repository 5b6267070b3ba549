//! Brings pmem's earlier manifests to the current one. It only adds: what a manifest says already, it keeps.

use serde_json::{Value, json};

use crate::manifest::{self, ID_PATTERN, MOST_RELATIONS, MOST_TOKENS, Manifest, SCHEMA, WRITER};
use crate::store::scan::scan;
use crate::store::shown;
use crate::{Batch, Error, Memory, Result, card, clock};

const SCHEMAS: [&str; 3] = ["0.1", "0.2", SCHEMA];

pub struct Migration {
    pub from: String,
    /// Those that change, or would.
    pub files: Vec<String>,
    pub backup: Option<String>,
}

/// The settings that came with `schema`.
fn settings_of(schema: &str) -> Value {
    match schema {
        "0.2" => json!({
            "memory_status": { "completeness": "usable", "initialized_mode": "minimal", "dirty": false, "dirty_since": null, "dirty_reason": null },
            "source_of_truth": { "type": "markdown_cards", "path": crate::FOLDER },
            "card_policy": {
                "id_pattern": ID_PATTERN.replace("{types}", &crate::vocabulary::KINDS.map(|(kind, _)| kind).join("|")),
                "max_tokens": MOST_TOKENS.into_iter().collect::<Value>(),
                "max_sections": { "module": 8, "feature": 8, "decision": 6, "task": 6 },
                "warn_when_related_count_gt": MOST_RELATIONS,
            },
            "integrations": { "active": [] },
            "migrations": { "applied": [] },
        }),
        _ => json!({
            "runtime": { "mode": "sqlite", "db_path": ".pmem/pmem.db", "markdown_source": true },
            "rebuild": { "strategy": "content_hash" },
            "cli": { "default_format": "compact" },
        }),
    }
}

impl Manifest {
    /// Raises it to `schema` from the one before.
    pub(super) fn raise(&mut self, schema: &str) {
        ["schema_version", "protocol_version"].into_iter().for_each(|key| self.0.set_in("pmem", key, schema));
        for (parent, settings) in settings_of(schema).as_object().into_iter().flatten() {
            for (key, value) in settings.as_object().into_iter().flatten() {
                if self.get(parent, key).is_null() {
                    self.0.set_in(parent, key, value.clone());
                }
            }
        }
    }
}

impl Batch<'_> {
    fn migrate(&mut self, steps: &[&str]) -> Result<()> {
        for pair in steps.windows(2) {
            self.manifest.raise(pair[1]);
            self.manifest.0.set_in("pmem", "last_migrated_by", WRITER);
            let mut applied =
                self.manifest.get("migrations", "applied").as_array().cloned().unwrap_or_default();
            applied.push(json!({ "id": format!("core-{}-to-{}", pair[0], pair[1]), "applied_at": clock::now(), "cli_version": WRITER }));
            self.manifest.0.set_in("migrations", "applied", applied);
        }
        for file in scan(&self.memory.store.folder).into_iter().filter(|_| steps[0] == "0.1") {
            // A broken card stays as it is, and is reported as ever.
            let card = self
                .memory
                .store
                .read(&file.path)
                .ok()
                .flatten()
                .and_then(|bytes| card::read(&file.path, &bytes).card);
            if card.is_some_and(|card| card.is_exact && card.field("schema_version").is_none()) {
                self.edit_file(&file.path)?.front.set("schema_version", steps[1]);
            }
        }
        Ok(())
    }
}

impl Memory {
    pub fn migrate(&mut self, to: &str, is_dry_run: bool, backs_up: bool) -> Result<Migration> {
        self.manifest()?.check_schema()?;
        let (from, place) =
            (self.manifest()?.schema(), |schema: &str| SCHEMAS.iter().position(|known| *known == schema));
        let steps = place(&from)
            .zip(place(to))
            .filter(|(from, to)| from <= to && self.store.has(manifest::FILE))
            .map(|(from, to)| &SCHEMAS[from..=to]);
        let steps = steps.ok_or_else(|| {
            Error::invalid(format!(
                "不能从 {from} 迁移到 {to}。请确认 manifest.yml 还在；只能升到 0.2 或 {SCHEMA}。"
            ))
        })?;
        let mut plan = Batch::new(self)?;
        if steps.len() > 1 {
            plan.migrate(steps)?;
        }
        let changes = plan.into_changes()?;
        let mut migration = Migration {
            from,
            files: changes.iter().map(|change| shown(&change.path)).collect(),
            backup: None,
        };
        if is_dry_run || changes.is_empty() {
            return Ok(migration);
        }
        let name = format!("backups/{}-before-v{to}", clock::today());
        let folder = (1..)
            .map(|n| if n == 1 { name.clone() } else { format!("{name}-{n}") })
            .find(|folder| !self.store.has(folder))
            .filter(|_| backs_up);
        self.write(|batch| {
            for (folder, change) in
                folder.iter().flat_map(|folder| changes.iter().map(move |change| (folder, change)))
            {
                let store = &batch.memory.store;
                store.put(&format!("{folder}/{}", change.path), store.read(&change.path)?.as_deref())?;
            }
            batch.migrate(steps)
        })?;
        migration.backup = folder.as_deref().map(shown);
        Ok(migration)
    }
}
