//! The plugins page: the catalog, the library, this device and one project, in one list. It only reads.

use std::collections::HashSet;

use makelore_kernel::plugins::PluginChoices;
use makelore_kernel::{Error, Id, Result, blocking};
use serde::Serialize;
use ts_rs::TS;
use works_wire::plugins::{PackagedSkill, Release};

use crate::acts::{self, Act, LOCAL, OFFICIAL, RETAINED};
use crate::device::Installed;
use crate::market::{ChangedKey, Known};
use crate::official::Delivered;
use crate::{Plugins, data};

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PluginBoard {
    plugins: Vec<Plugin>,
    /// The server has not answered yet, and what it said last time is shown.
    loading: bool,
    problems: Vec<SourceProblem>,
    changed_key: Option<ChangedKey>,
}

#[derive(Serialize, TS)]
struct SourceProblem {
    source: PluginSource,
    error: Error,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum PluginSource {
    Catalog,
    Library,
    Store,
    Device,
    Project,
}

#[derive(Serialize, TS)]
struct Plugin {
    id: String,
    name: String,
    summary: String,
    skills: Vec<PackagedSkill>,
    #[serde(flatten)]
    standing: Standing,
}

#[derive(Serialize, TS)]
#[serde(tag = "source", rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Standing {
    Official {
        /// Their labels.
        tools: Vec<String>,
        has_data: bool,
        in_library: bool,
        latest: Option<PluginVersion>,
        installed: Option<PluginVersion>,
        /// What a rollback gives.
        previous: Option<PluginVersion>,
        enabled: bool,
        agent_ids: Vec<Id>,
        missing: Option<Act>,
    },
    Local {
        version: Option<String>,
        origin: String,
        digest: String,
        installed_at: u64,
        extensions: Vec<String>,
        enabled: bool,
        set_aside: Option<Error>,
    },
    /// Only the project names it: it is withdrawn, or another server's.
    Retained { enabled: bool, agent_ids: Vec<Id> },
}

#[derive(Serialize, TS)]
struct PluginVersion {
    version: String,
    sha256: String,
    bytes: u64,
    withdrawn: bool,
}

impl Plugins {
    pub(crate) async fn board(&self, project: Option<Id>) -> PluginBoard {
        let choices = match project {
            Some(project) => self.projects.choices(project).await,
            None => Ok(PluginChoices::default()),
        };
        let (store, device) = (self.official.clone(), self.device.clone());
        let (delivered, local) = blocking(move || (store.read(), device.store.read())).await;
        let known = self.market.known();
        let failures = [
            (PluginSource::Catalog, known.catalog.problem.clone()),
            (PluginSource::Library, known.library.problem.clone()),
            (PluginSource::Store, failure(&delivered)),
            (PluginSource::Device, failure(&local)),
            (PluginSource::Project, failure(&choices)),
        ];
        let (delivered, choices) = (delivered.unwrap_or_default(), choices.unwrap_or_default());

        let mut seen = HashSet::new();
        let from_server = known.catalog.iter().map(|release| &release.manifest.plugin_id);
        let ids =
            from_server.chain(known.library.iter().map(|entry| &entry.plugin_id)).chain(delivered.keys());
        let mut plugins: Vec<_> = ids
            .filter(|id| seen.insert(id.as_str()))
            .map(|id| official(id, &known, delivered.get(id), &choices))
            .collect();
        plugins.extend(
            local.unwrap_or_default().into_iter().map(|(name, installed)| on_device(name, installed)),
        );
        let assigned = choices.agents.iter().flat_map(|(_, skill_ids)| acts::assigned(skill_ids));
        let named = choices.enabled.iter().map(Id::as_str).chain(assigned);
        plugins.extend(named.filter(|id| seen.insert(id)).map(|id| retained(id, &choices)));

        let problems =
            failures.into_iter().filter_map(|(source, error)| Some(SourceProblem { source, error: error? }));
        PluginBoard {
            plugins,
            loading: known.is_loading(),
            problems: problems.collect(),
            changed_key: known.changed_key,
        }
    }
}

fn failure<T>(outcome: &Result<T>) -> Option<Error> {
    outcome.as_ref().err().cloned()
}

fn agents_with(plugin_id: &str, choices: &PluginChoices) -> Vec<Id> {
    let having =
        choices.agents.iter().filter(|(_, skill_ids)| acts::assigned(skill_ids).any(|id| id == plugin_id));
    having.map(|(agent, _)| agent.clone()).collect()
}

fn official(id: &str, known: &Known, delivered: Option<&Delivered>, choices: &PluginChoices) -> Plugin {
    let (latest, installed) = (known.latest(id), delivered.map(|delivered| &delivered.current.release));
    let version = |release: &Release| PluginVersion {
        version: release.manifest.version.clone(),
        sha256: release.sha256.clone(),
        bytes: release.bytes,
        withdrawn: known.has_withdrawn(release),
    };
    let (manifest, agent_ids) =
        (installed.or(latest).map(|release| &release.manifest), agents_with(id, choices));
    let name = manifest.map(|manifest| &manifest.name).or(known.acquired(id).map(|entry| &entry.name));
    Plugin {
        id: format!("{OFFICIAL}{id}"),
        name: name.cloned().unwrap_or_default(),
        summary: manifest.map(|manifest| manifest.summary.clone()).unwrap_or_default(),
        skills: manifest.map(|manifest| manifest.skills.clone()).unwrap_or_default(),
        standing: Standing::Official {
            tools: manifest
                .iter()
                .flat_map(|manifest| &manifest.tools)
                .map(|tool| tool.label.clone())
                .collect(),
            has_data: manifest.is_some_and(data::opens_data),
            in_library: known.acquired(id).is_some(),
            latest: latest.map(version),
            installed: installed.map(version),
            previous: delivered
                .and_then(|delivered| delivered.previous.as_ref())
                .map(|previous| version(&previous.release)),
            enabled: acts::is_enabled(id, choices),
            missing: acts::usable(id, known, delivered, choices)
                .err()
                .or(agent_ids.is_empty().then_some(Act::Assignment)),
            agent_ids,
        },
    }
}

fn on_device(name: String, Installed { package, installed_at, enabled, set_aside, .. }: Installed) -> Plugin {
    Plugin {
        id: format!("{LOCAL}{name}"),
        name,
        summary: package.summary,
        skills: package.skills,
        standing: Standing::Local {
            version: package.version,
            origin: package.origin,
            digest: package.digest,
            installed_at,
            extensions: package.extensions,
            enabled,
            set_aside,
        },
    }
}

fn retained(id: &str, choices: &PluginChoices) -> Plugin {
    Plugin {
        id: format!("{RETAINED}{id}"),
        name: id.into(),
        summary: String::new(),
        skills: Vec::new(),
        standing: Standing::Retained {
            enabled: acts::is_enabled(id, choices),
            agent_ids: agents_with(id, choices),
        },
    }
}
