//! 扫描项目: a sub-agent reads the project and proposes cards. They are candidates until the user accepts them.

use std::sync::Arc;

use makelore_kernel::agent::{Errand, Headway, OpenProject};
use makelore_kernel::lease::Kind;
use makelore_kernel::text::shortened;
use makelore_kernel::{Error, Id, Module};
use serde::Serialize;
use tokio_util::sync::DropGuard;
use ts_rs::TS;

use crate::{Memories, tools};

const TASK: &str = "请读这个项目，为它的记忆提议卡片。先用 read 看根文件夹和 README，再读最重要的源文件，最多读 40 个。\
用 memory_propose 逐张提议，一共不超过 15 张：先是主要的模块，再是从代码和文档里看得出的决定、规则和风险。\
每张只讲一件事，写清它是什么、为什么，并列出依据的文件。提议之前用 memory_ask 查一下，已经有的不要重复。\
只写你真的读到的，不要写入密码和密钥。最后用一两句话总结。";

pub struct Scan {
    pub shown: MemoryScan,
    /// Tells this scan from a later one of the same project.
    id: Id,
    /// Dropping it stops the scan.
    running: Option<DropGuard>,
}

#[derive(Clone, Default, PartialEq, Serialize, TS)]
pub struct MemoryScan {
    phase: MemoryScanPhase,
    model: String,
    /// What it is reading.
    step: String,
    steps: usize,
    proposed: usize,
    tokens: u64,
    conclusion: String,
    error: Option<Error>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum MemoryScanPhase {
    #[default]
    Running,
    Done,
    Cancelled,
    Failed,
}

impl Memories {
    /// While one runs, asking again starts no other.
    pub(crate) fn start_scan(
        self: Arc<Self>,
        project: OpenProject,
        account_id: Id,
        model_id: String,
        language: &str,
    ) {
        let (id, stopped) = (Id::random(), project.closed.child_token());
        let mut scans = self.scans.lock();
        if scans.get(&project.id).is_some_and(|scan| scan.running.is_some()) {
            return;
        }
        let shown = MemoryScan { model: model_id.clone(), ..MemoryScan::default() };
        scans.insert(
            project.id.clone(),
            Scan { shown, id: id.clone(), running: Some(stopped.clone().drop_guard()) },
        );
        drop(scans);
        self.changes.send_replace(());

        let (memories, project_id) = (self.clone(), project.id.clone());
        let update = move |change: &dyn Fn(&mut Scan)| {
            memories
                .scans
                .lock()
                .get_mut(&project_id)
                .filter(|scan| scan.id == id)
                .into_iter()
                .for_each(change);
            memories.changes.send_replace(());
        };
        let (on_proposal, on_headway) = (update.clone(), update.clone());
        let errand = Errand {
            project_id: project.id,
            account_id,
            task: format!("{TASK}卡片的语言：{}。", shortened(language, 20)),
            tools: tools::for_explorer(project.root, &model_id, move || {
                on_proposal(&|scan| scan.shown.proposed += 1)
            }),
            model_id,
            report: Box::new(move |headway| {
                on_headway(&|Scan { shown, .. }| match &headway {
                    Headway::Step { subject } => {
                        (shown.step, shown.steps) = (subject.clone(), shown.steps + 1)
                    }
                    Headway::Spent { tokens } => shown.tokens += tokens,
                });
            }),
        };
        self.setup.leases.acquire(Module::Code, Kind::Work, "扫描项目").run(async move {
            let outcome = stopped.run_until_cancelled(self.setup.explorers.explore(errand)).await;
            update(&|Scan { shown, running, .. }| {
                *running = None;
                match &outcome {
                    Some(Ok(said)) => {
                        (shown.phase, shown.conclusion) = (MemoryScanPhase::Done, shortened(said, 600))
                    }
                    Some(Err(error)) => {
                        (shown.phase, shown.error) = (MemoryScanPhase::Failed, Some(error.clone()))
                    }
                    None => shown.phase = MemoryScanPhase::Cancelled,
                }
            });
        });
    }

    /// Cancels one that runs, and forgets one that has ended.
    pub(crate) fn stop_scan(&self, project: &Id) {
        let mut scans = self.scans.lock();
        if scans.get_mut(project).is_some_and(|scan| scan.running.take().is_none()) {
            scans.remove(project);
        }
        self.changes.send_replace(());
    }
}
