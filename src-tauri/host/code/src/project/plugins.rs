//! Which plugins a project has enabled, as stored in `.makelore/project.json`.

use futures::FutureExt;
use futures::future::BoxFuture;
use futures::stream::BoxStream;
use makelore_kernel::plugins::{PluginChoices, ProjectPlugins};
use makelore_kernel::{Error, ErrorCode, Id, Result};
use serde::{Deserialize, Serialize};

use super::records::{Record, Records};
use super::{Agent, ProjectFolder};
use crate::ProjectsOf;

const KEY_FIELD: &str = "key";

#[derive(Serialize, Deserialize)]
struct Switch {
    id: Id,
    enabled: bool,
}

impl Record for Switch {
    const FILE: &'static str = Agent::FILE;
    const LIST: &'static str = "plugins";

    fn id(&self) -> &Id {
        &self.id
    }
}

impl ProjectsOf {
    async fn change(
        &self,
        project: Id,
        work: impl FnOnce(&ProjectFolder) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        self.0.get()?.project(&project).await?.change(work).await
    }
}

impl ProjectPlugins for ProjectsOf {
    fn choices(&self, project: Id) -> BoxFuture<'_, Result<PluginChoices>> {
        let read = |folder: &ProjectFolder| {
            let (switches, agents) = (Records::<Switch>::load(folder)?, Records::<Agent>::load(folder)?);
            Ok(PluginChoices {
                key: switches.field(KEY_FIELD),
                enabled: switches
                    .readable()
                    .filter(|switch| switch.enabled)
                    .map(|switch| switch.id)
                    .collect(),
                agents: agents.readable().map(|agent| (agent.id, agent.skill_ids)).collect(),
            })
        };
        async move { self.0.get()?.on_disk(&project, read).await }.boxed()
    }

    fn changes(&self, project: Id) -> BoxFuture<'_, Result<BoxStream<'static, ()>>> {
        async move { Ok(self.0.get()?.project(&project).await?.view_changes()) }.boxed()
    }

    fn enable(&self, project: Id, id: Id, enabled: bool) -> BoxFuture<'_, Result<()>> {
        let switch = move |switches: &mut Records<Switch>| switches.put(&Switch { id, enabled });
        self.change(project, |folder| Records::update(folder, switch)).boxed()
    }

    fn assign(&self, project: Id, agent: Id, skill_id: String, assigned: bool) -> BoxFuture<'_, Result<()>> {
        let assign = move |agents: &mut Records<Agent>| {
            let gone = || Error::new(ErrorCode::NotFound, "找不到这个智能体。请先在项目设置里保存它。");
            let mut agent = agents.get(&agent).ok_or_else(gone)?;
            agent.skill_ids.retain(|id| *id != skill_id);
            agent.skill_ids.extend(assigned.then_some(skill_id));
            agents.put(&agent)
        };
        self.change(project, |folder| Records::update(folder, assign)).boxed()
    }

    fn key(&self, project: Id) -> BoxFuture<'_, Result<Id>> {
        // Looked for again under the lock, so that two first uses agree.
        let make = |records: &mut Records<Switch>| {
            let key = records.field(KEY_FIELD).unwrap_or_else(Id::random);
            records.set_field(KEY_FIELD, key.as_str().into());
            Ok(key)
        };
        let find = move |folder: &ProjectFolder| {
            Records::<Switch>::load(folder)?
                .field(KEY_FIELD)
                .map_or_else(|| Records::update(folder, make), Ok)
        };
        async move { self.0.get()?.on_disk(&project, find).await }.boxed()
    }
}
