//! Holds a work lease while a run or a task is open, whichever screen the user is on. The embedded
//! server does the work, so the computer must stay awake and quitting must ask.

use std::sync::Arc;
use std::time::Duration;

use makelore_kernel::lease::Kind;
use makelore_kernel::{Id, Module, Result};
use works_wire::canvas::{Medium, Run, RunStatus, Task, TaskStatus, Workspace};

use crate::{Canvas, may_pass};

const PAUSE: Duration = Duration::from_secs(3);
/// A server that stays away goes on by itself, and is no reason to keep this computer awake.
const MOST_FAILURES: u32 = 20;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Work {
    workspace_id: Id,
    id: Id,
    is_task: bool,
}

impl Canvas {
    /// After a restart the embedded server carries on, whether or not Canvas is opened. A school's needs nothing of us.
    pub(crate) fn resume(self: &Arc<Self>) {
        if self.scope.works.0.address().is_some() {
            return;
        }
        let canvas = self.clone();
        self.kernel.leases.acquire(Module::Canvas, Kind::Service, "查找没有生成完的作品").run(async move {
            if let Some(Err(error)) = canvas.closed.run_until_cancelled(canvas.find_open_work()).await {
                tracing::warn!(%error, "cannot look for open work");
            }
        });
    }

    async fn find_open_work(self: &Arc<Self>) -> Result<()> {
        let works = &self.scope.works;
        for busy in works.call(|client| async move { client.busy_workspaces().await }).await? {
            let id = busy.id.as_str();
            let workspace = works.call(|client| async move { client.workspace(id).await }).await?;
            self.see_all_through(&busy.id.try_into()?, &workspace);
        }
        Ok(())
    }

    pub(crate) fn see_all_through(self: &Arc<Self>, id: &Id, workspace: &Workspace) {
        workspace.runs.iter().for_each(|run| self.see_run_through(id, run));
        workspace.tasks.iter().for_each(|task| self.see_task_through(id, task));
    }

    pub(crate) fn see_run_through(self: &Arc<Self>, workspace_id: &Id, run: &Run) {
        if run.status == RunStatus::Running {
            self.see_through(workspace_id, &run.id, false);
        }
    }

    pub(crate) fn see_task_through(self: &Arc<Self>, workspace_id: &Id, task: &Task) {
        if is_moving(task) {
            self.see_through(workspace_id, &task.id, true);
        }
    }

    fn see_through(self: &Arc<Self>, workspace_id: &Id, id: &str, is_task: bool) {
        let Ok(id) = Id::try_from(id.to_owned()) else { return };
        let work = Work { workspace_id: workspace_id.clone(), id, is_task };
        if !self.underway.lock().insert(work.clone()) {
            return;
        }
        let (canvas, reason) = (self.clone(), if is_task { "正在生成作品" } else { "设计师正在回答" });
        self.kernel.leases.acquire(Module::Canvas, Kind::Work, reason).run(async move {
            canvas.closed.run_until_cancelled(canvas.await_end(&work)).await;
            canvas.underway.lock().remove(&work);
        });
    }

    async fn await_end(&self, work: &Work) {
        let mut failures = 0;
        while failures < MOST_FAILURES {
            match self.is_still_open(work).await {
                Ok(true) => failures = 0,
                Err(error) if may_pass(error.code) => {
                    failures += 1;
                    tokio::time::sleep(PAUSE).await;
                }
                Ok(false) | Err(_) => return,
            }
        }
    }

    /// Each query waits on the server, for a bounded time.
    async fn is_still_open(&self, work: &Work) -> Result<bool> {
        let (works, workspace_id, id) = (&self.scope.works, work.workspace_id.as_str(), work.id.as_str());
        if !work.is_task {
            let run = works.call(|client| async move { client.await_run(workspace_id, id).await }).await?;
            return Ok(run.status == RunStatus::Running);
        }
        let task = works.call(|client| async move { client.await_task(workspace_id, id).await }).await?;
        let is_watched = self.watched.lock().contains(&work.workspace_id);
        if let Some((desktop, news)) = self.kernel.desktop.as_ref().zip(news(&task)).filter(|_| !is_watched) {
            desktop.notify("Makelore Canvas", news);
        }
        Ok(is_moving(&task))
    }
}

/// One that waits for an administrator may wait all day.
fn is_moving(task: &Task) -> bool {
    task.status.is_open() && task.problem.is_none()
}

fn news(task: &Task) -> Option<&'static str> {
    match task.status {
        TaskStatus::Done if task.quote.medium == Medium::Video => Some("视频生成好了。"),
        TaskStatus::Done => Some("图片生成好了。"),
        TaskStatus::Partial => Some("有一部分作品生成好了，其余的没有成功。请回来看看。"),
        TaskStatus::Failed | TaskStatus::Unknown => Some("这次没有生成出作品，没有扣点。请回来看看原因。"),
        TaskStatus::Queued
        | TaskStatus::Generating
        | TaskStatus::Saving
        | TaskStatus::Cancelling
        | TaskStatus::Cancelled => None,
    }
}
