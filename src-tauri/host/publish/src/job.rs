//! A `ReleaseJob`: its state, and its life from the start until all that it made is gone.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use makelore_kernel::lease::Kind;
use makelore_kernel::publishing::{Finding, Screen};
use makelore_kernel::{Error, ErrorCode, Id, Module, Result, blocking, fs};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use crate::Publishing;
use crate::steps::Order;

#[derive(Clone, Serialize, TS)]
pub struct ReleaseJob {
    id: Id,
    goal: Goal,
    pub status: Status,
    pub stage: Stage,
    /// The end of what npm and Vite have written.
    pub log: String,
    pub error: Option<Error>,
    /// For the composer, when an agent could mend it.
    repair: Option<String>,
    /// What was left out or skipped.
    pub notes: Vec<String>,
    pub preflight: Vec<PreflightView>,
    /// The one that it submitted.
    pub version: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ReleaseGoal")]
pub enum Goal {
    Submit,
    Export,
}

#[derive(Clone, Copy, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ReleaseJobStatus")]
pub enum Status {
    Running,
    /// For the user, since the preflight has found something.
    Waiting,
    Done,
    Failed,
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ReleaseStage")]
pub enum Stage {
    Snapshot,
    Install,
    Build,
    Pack,
    Preflight,
    Upload,
}

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PreflightView {
    pub device: Screen,
    pub has_screenshot: bool,
    pub findings: Vec<Finding>,
}

impl ReleaseJob {
    pub fn has_ended(&self) -> bool {
        !matches!(self.status, Status::Running | Status::Waiting)
    }

    fn repair_request(&self) -> Option<String> {
        let (what, evidence) = match (self.status, &self.error) {
            (Status::Waiting, _) => ("发布前的预检发现了问题".to_owned(), self.findings()),
            // The project's own fault, and not the server's or the disk's.
            (Status::Failed, Some(error))
                if error.code == ErrorCode::InvalidInput && self.stage != Stage::Upload =>
            {
                // The rest of it is advice to the user.
                let cause = error.message.split_inclusive('。').next().unwrap_or_default();
                (format!("发布时出了问题：{cause}"), error.detail.clone().unwrap_or_default())
            }
            _ => return None,
        };
        let evidence = if evidence.is_empty() { evidence } else { format!("\n\n````text\n{evidence}\n````") };
        Some(format!("{what}{evidence}\n\n请找出原因并修复，改完后用 npm run build 确认能构建。"))
    }

    fn findings(&self) -> String {
        let lines = self.preflight.iter().flat_map(|PreflightView { device, findings, .. }| {
            let device = if *device == Screen::Phone { "手机" } else { "电脑" };
            findings.iter().map(move |finding| format!("[{device}] {}", finding.text))
        });
        lines.collect::<Vec<_>>().join("\n")
    }
}

pub struct Job {
    state: watch::Sender<ReleaseJob>,
    /// Its feature's.
    progress: watch::Sender<()>,
    cancelled: CancellationToken,
    pub go_on: Notify,
    pub screenshots: Mutex<Vec<(Screen, Vec<u8>)>>,
    pub exported: Mutex<Option<Vec<u8>>>,
    /// All that it writes is in here.
    pub folder: PathBuf,
}

impl Job {
    pub fn state(&self) -> ReleaseJob {
        self.state.borrow().clone()
    }

    pub fn edit(&self, change: impl FnOnce(&mut ReleaseJob)) {
        self.state.send_modify(|state| {
            change(state);
            state.repair = state.repair_request();
        });
        self.progress.send_replace(());
    }

    /// Once it has ended, and cleaned up.
    pub async fn ending(&self) -> ReleaseJob {
        let _ = self.state.subscribe().wait_for(ReleaseJob::has_ended).await;
        self.state()
    }

    pub async fn cancel(&self) {
        self.cancelled.cancel();
        self.ending().await;
    }
}

/// Ends a job whose task was dropped, as at a shutdown, so that nobody waits for it.
struct Ending(Arc<Job>);

impl Drop for Ending {
    fn drop(&mut self) {
        if !self.0.state().has_ended() {
            self.0.edit(|state| state.status = Status::Cancelled);
        }
    }
}

impl Publishing {
    pub(crate) fn job_of(&self, project: &Id) -> Option<Arc<Job>> {
        self.jobs.lock().get(project).cloned()
    }

    pub(crate) fn start(self: &Arc<Self>, order: Order) -> Result<Arc<Job>> {
        let (mut jobs, id) = (self.jobs.lock(), Id::random());
        if jobs.get(&order.project.id).is_some_and(|job| !job.state().has_ended()) {
            return Err(Error::new(
                ErrorCode::Conflict,
                "这个项目正在构建或等你决定。请等它结束，或者先取消。",
            ));
        }
        let state = ReleaseJob {
            id: id.clone(),
            goal: if order.submission.is_some() { Goal::Submit } else { Goal::Export },
            status: Status::Running,
            stage: Stage::Snapshot,
            log: String::new(),
            error: None,
            repair: None,
            notes: Vec::new(),
            preflight: Vec::new(),
            version: None,
        };
        let job = Arc::new(Job {
            state: watch::Sender::new(state),
            progress: self.progress.clone(),
            cancelled: order.project.closed.child_token(),
            go_on: Notify::new(),
            screenshots: Mutex::default(),
            exported: Mutex::default(),
            // Short, for Windows's limit on paths.
            folder: self.setup.scratch().join(&id.as_str()[..8]),
        });
        jobs.insert(order.project.id.clone(), job.clone());
        self.progress.send_replace(());
        let (this, ending) = (self.clone(), Ending(job.clone()));
        let work = self.work_lease();
        self.setup.kernel.leases.acquire(Module::Code, Kind::Service, "发布任务").run(async move {
            let job = &ending.0;
            let outcome = job.cancelled.run_until_cancelled(this.carry_out(job, order, work)).await;
            remove_when_free(job.folder.clone()).await;
            this.doubts.send_replace(());
            job.edit(|state| {
                if outcome.is_none() && state.stage == Stage::Upload {
                    state
                        .notes
                        .push("取消时已经在上传了，服务器可能已经收到。请以作品现在的状态为准。".into());
                }
                (state.status, state.error) = match outcome {
                    Some(Ok(())) => (Status::Done, None),
                    Some(Err(error)) => (Status::Failed, Some(error)),
                    None => (Status::Cancelled, None),
                }
            });
        });
        Ok(job)
    }
}

/// A browser that has been told to end may write for a moment longer.
async fn remove_when_free(folder: PathBuf) {
    for pause in [50, 200, 1000, 2000] {
        let (doomed, watched) = (folder.clone(), folder.clone());
        let _ = blocking(move || fs::remove(&doomed)).await;
        tokio::time::sleep(Duration::from_millis(pause)).await;
        if !blocking(move || watched.exists()).await {
            return;
        }
    }
    tracing::warn!("a job's folder stays until the next start");
}
