//! The four acts that bring an official plugin to an agent. Each is kept by its own authority (the server, the
//! package store, the project, the agent), and none sets off another.

use makelore_kernel::plugins::PluginChoices;
use makelore_kernel::{Error, ErrorCode, Id, Result};
use serde::Serialize;
use ts_rs::TS;

use crate::Plugins;
use crate::market::Known;
use crate::official::{Delivered, Generation};

/// How an agent's `skillIds` names an official plugin, and the page too.
pub const OFFICIAL: &str = "official:";
pub const LOCAL: &str = "local:";
pub const RETAINED: &str = "retained:";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PluginAct")]
pub enum Act {
    Library,
    Delivery,
    Project,
    Assignment,
}

/// The release that a project may use, or the first act that it lacks.
pub fn usable<'a>(
    plugin_id: &str,
    known: &Known,
    delivered: Option<&'a Delivered>,
    choices: &PluginChoices,
) -> Result<&'a Generation, Act> {
    known.acquired(plugin_id).ok_or(Act::Library)?;
    let current = delivered.map(|delivered| &delivered.current);
    let current = current.filter(|current| !known.has_withdrawn(&current.release)).ok_or(Act::Delivery)?;
    is_enabled(plugin_id, choices).then_some(current).ok_or(Act::Project)
}

pub fn is_enabled(plugin_id: &str, choices: &PluginChoices) -> bool {
    choices.enabled.iter().any(|id| id.as_str() == plugin_id)
}

/// The plugins among an agent's skills.
pub fn assigned(skill_ids: &[String]) -> impl Iterator<Item = &str> {
    skill_ids.iter().filter_map(|id| id.strip_prefix(OFFICIAL))
}

impl Plugins {
    /// A project can always let go of a plugin.
    pub(crate) async fn enable_in_project(
        &self,
        project: Id,
        plugin_id: String,
        enabled: bool,
    ) -> Result<()> {
        let is_acquired = || self.market.known().acquired(&plugin_id).is_some();
        // It may have been acquired on another computer.
        if enabled && !is_acquired() && self.market.ask_library().await.map(|_| !is_acquired())? {
            return Err(Error::new(ErrorCode::Conflict, "你还没有获取这个插件。请先点“免费获取”。"));
        }
        self.projects.enable(project, plugin_id.try_into()?, enabled).await
    }

    pub(crate) async fn assign(&self, project: Id, agent: Id, plugin_id: &str, assigned: bool) -> Result<()> {
        if assigned && !is_enabled(plugin_id, &self.projects.choices(project.clone()).await?) {
            return Err(Error::new(ErrorCode::Conflict, "这个项目还没有启用这个插件。请先在项目中启用它。"));
        }
        self.projects.assign(project, agent, format!("{OFFICIAL}{plugin_id}"), assigned).await
    }
}
