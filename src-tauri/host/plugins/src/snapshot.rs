//! The effective snapshot: what a parent conversation's turn is given, and keeps whatever changes meanwhile.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::agent::{Offer, OfferedSkill, Toolbox, Worker};
use makelore_kernel::{Error, ErrorCode, Id, Result, blocking};
use works_wire::plugins::{Manifest, PackagedSkill};

use crate::device::InstallTool;
use crate::hosted::Hosted;
use crate::official::Generation;
use crate::store::Hold;
use crate::{Plugins, acts};

impl Toolbox for Plugins {
    fn offer<'a>(self: Arc<Self>, worker: &'a Worker) -> BoxFuture<'a, Offer> {
        async move {
            let device = self.device.clone();
            let (mut offer, device_hold) = blocking(move || device.offer()).await;
            let official_hold = self.add_official(worker, &mut offer).await.unwrap_or_else(|error| {
                offer.problems.push(error);
                None
            });
            offer.tools.push(Arc::new(InstallTool::new(
                self,
                worker.project.root.clone(),
                [device_hold, official_hold],
            )));
            offer
        }
        .boxed()
    }

    /// Its data stays on the server, since the project may be in use on another computer.
    fn forget(self: Arc<Self>, _: Id) -> BoxFuture<'static, Result<()>> {
        async { Ok(()) }.boxed()
    }
}

impl Plugins {
    async fn add_official(self: &Arc<Self>, worker: &Worker, offer: &mut Offer) -> Result<Option<Hold>> {
        let assigned: BTreeSet<_> = acts::assigned(&worker.skill_ids).collect();
        if assigned.is_empty() {
            return Ok(None);
        }
        self.market.freshen(&self.kernel.leases).await;
        let (choices, store) =
            (self.projects.choices(worker.project.id.clone()).await?, self.official.clone());
        let ((delivered, hold), known) =
            (blocking(move || store.read_and_hold()).await?, self.market.known());
        for id in assigned {
            let Ok(Generation { folder, release }) = acts::usable(id, &known, delivered.get(id), &choices)
            else {
                continue;
            };
            let Manifest { name, skills, tools, .. } = &release.manifest;
            let (root, skills) = (self.official.folder(folder), skills.clone());
            match blocking(move || skills_in(&root, &skills)).await {
                Some(skills) => offer.skills.extend(skills),
                None => {
                    offer.problems.push(incomplete(name, "下载"));
                    continue;
                }
            }
            for tool in tools {
                // Two plugins may declare the same one.
                if offer.tools.iter().all(|offered| offered.definition()["name"] != tool.name) {
                    let (plugins, project) = (self.clone(), worker.project.clone());
                    offer.tools.push(Arc::new(Hosted {
                        plugins,
                        project,
                        release_id: release.id.clone(),
                        tool: tool.clone(),
                    }));
                }
            }
        }
        Ok(Some(hold))
    }
}

/// `None` if a file is gone. Blocks.
pub fn skills_in(root: &Path, skills: &[PackagedSkill]) -> Option<Vec<OfferedSkill>> {
    let offered = |PackagedSkill { name, description, path }: &PackagedSkill| {
        let file = dunce::canonicalize(root.join(path)).ok()?;
        Some(OfferedSkill { name: name.clone(), description: description.clone(), file })
    };
    skills.iter().map(offered).collect()
}

/// `how` it came to this device.
pub fn incomplete(name: &str, how: &str) -> Error {
    Error::new(
        ErrorCode::Damaged,
        format!("插件“{name}”的文件不全，这一轮没有使用它。请到“插件”页移除它，再重新{how}。"),
    )
}
