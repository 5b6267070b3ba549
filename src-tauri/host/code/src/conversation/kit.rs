//! What a turn works with. It is put together before the turn, and nothing changes it during it.

use std::path::PathBuf;
use std::sync::Arc;

use makelore_kernel::agent::{Tool, Worker};
use makelore_kernel::{Error, Result};
use serde_json::Value;

use super::{Conversation, prompt};
use crate::project::{Agent, catalog};
use crate::runtime::SessionSpec;
use crate::skills::{self, Skill};
use crate::tools;

pub struct Kit {
    pub spec: SessionSpec,
    /// The agent's skills, which it may read without asking.
    pub skill_folders: Vec<PathBuf>,
    /// Other features' tools, with their definitions.
    guests: Vec<(Value, Arc<dyn Tool>)>,
    /// Why a tool is missing.
    pub problems: Vec<Error>,
}

impl Kit {
    pub fn guest(&self, name: &str) -> Option<Arc<dyn Tool>> {
        self.guests.iter().find(|(definition, _)| definition["name"] == name).map(|(_, tool)| tool.clone())
    }

    /// For a sub-agent: the same model, the named tools of our own, and no skill or extension.
    pub fn for_child(&self, history_file: PathBuf, system_prompt: String, names: &[&str]) -> Self {
        let tools = tools::definitions(|name| names.contains(&name));
        let spec =
            SessionSpec { history_file, system_prompt, tools, extensions: Vec::new(), ..self.spec.clone() };
        Self { spec, skill_folders: Vec::new(), guests: Vec::new(), problems: Vec::new() }
    }

    pub fn offers(&self, name: &str) -> bool {
        self.spec.tools.iter().any(|definition| definition["name"] == name)
    }
}

impl Conversation {
    pub(super) async fn kit(&self) -> Result<Kit> {
        let (agent, model) = self.project.cast(self.id.clone()).await?;
        let (mut guests, mut problems, mut briefings) = (Vec::new(), Vec::new(), Vec::new());
        let (mut offered_skills, mut extensions) = (Vec::new(), Vec::new());
        if let Some(project) = self.project.as_open() {
            // A conversation outlives its agent, and device packages are for every one.
            let (id, name, skill_ids) = match agent.clone() {
                Some(Agent { id, name, skill_ids, .. }) => (id, name, skill_ids),
                None => (catalog::default_agent_id(), "智能体".into(), Vec::new()),
            };
            let (conversation_id, has_begun) =
                (self.id.clone(), !self.live.lock().timeline.nodes().is_empty());
            let worker =
                Worker { project, conversation_id, has_begun, agent_id: id, agent_name: name, skill_ids };
            let offers = self.project.engine.toolboxes().into_iter().map(|toolbox| toolbox.offer(&worker));
            for offer in futures::future::join_all(offers).await {
                guests.extend(offer.tools.into_iter().map(|tool| (tool.definition(), tool)));
                problems.extend(offer.problems);
                briefings.extend(offer.briefing);
                offered_skills.extend(offer.skills);
                extensions.extend(offer.extensions);
                self.live.lock().news.extend(offer.news);
            }
        }
        let mut tools = tools::definitions(|name| match name {
            // Only where someone can answer.
            "ask_user" => self.project.owner.is_user(),
            "web_search" => model.search.is_some(),
            _ => true,
        });
        tools.extend(guests.iter().map(|(definition, _)| definition.clone()));

        let (id, project) = (self.id.clone(), self.project.clone());
        let on_disk = self.project.on_disk(move |folder| {
            let mut skills = skills::all(&project.engine.paths.skills);
            skills.retain(|skill| agent.as_ref().is_some_and(|agent| agent.skill_ids.contains(&skill.id)));
            let skills: Vec<_> = skills.into_iter().map(Skill::offered).chain(offered_skills).collect();
            let spec = SessionSpec {
                cwd: folder.root().to_owned(),
                history_file: folder.history_path(&id)?,
                attachments_dir: folder.data_path("attachments")?,
                system_prompt: prompt::system_prompt(
                    folder.root(),
                    agent.as_ref(),
                    &skills,
                    project.trust().mode,
                ) + &prompt::briefings(&briefings),
                tools,
                extensions,
                proxy: project.engine.kernel.http.proxy_for(&model.base_url),
                model,
            };
            let skill_folders =
                skills.iter().filter_map(|skill| Some(skill.file.parent()?.to_owned())).collect();
            Ok(Kit { spec, skill_folders, guests, problems })
        });
        on_disk.await
    }
}
