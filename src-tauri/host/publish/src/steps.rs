//! What a job does, in order. Dropping it at any point stops every process that it has started.

use makelore_kernel::agent::OpenProject;
use makelore_kernel::lease::{Kind, Lease};
use makelore_kernel::publishing::ProjectKind;
use makelore_kernel::text::required_text;
use makelore_kernel::{Error, ErrorCode, Id, Module, Result, blocking, fs, picture, vite};
use serde::Deserialize;
use ts_rs::TS;
use works_wire::works::{LARGEST_COVER, LONGEST_SUMMARY, LONGEST_TITLE, WorkKind};

use crate::job::{Job, Stage, Status};
use crate::{Publishing, worker};

/// What everyone with the link may see.
#[derive(Deserialize, TS)]
pub struct WorkDetails {
    pub title: String,
    pub summary: String,
}

pub struct Order {
    pub project: OpenProject,
    /// `None` for an export.
    pub submission: Option<Wish>,
}

pub struct Wish {
    pub kind: WorkKind,
    /// With the cover. The user gives them when they have seen that there is no work yet.
    pub first: Option<(WorkDetails, Vec<u8>)>,
    /// Whether to wait for the user when the preflight finds something.
    pub asks: bool,
}

impl Publishing {
    /// Refuses at once whatever can be refused without building.
    pub(crate) async fn order(&self, project: Id) -> Result<(OpenProject, WorkKind)> {
        let kind = match self.setup.projects.kind(project.clone()).await? {
            ProjectKind::Game => WorkKind::Game,
            ProjectKind::App => WorkKind::App,
            ProjectKind::Custom => {
                return Err(Error::invalid("自定义项目不能发布。请先在项目设置里把它改成小游戏或小程序。"));
            }
        };
        let project = self.setup.projects.open(project).await?;
        if !self.is_build_approved(&project).await? {
            return Err(Error::new(
                ErrorCode::Forbidden,
                "构建会以你的权限运行这个项目里的代码。请先确认你信任它。",
            ));
        }
        let root = project.root.clone();
        // A slip in its syntax fails the job instead, which offers a repair.
        if !blocking(move || vite::is_project(&root) || vite::check_syntax(&root).is_err()).await {
            return Err(Error::invalid(
                "找不到 index.html，或者 package.json 里没有 vite。请让智能体把项目恢复成 Vite 项目。",
            ));
        }
        Ok((project, kind))
    }

    pub(crate) fn work_lease(&self) -> Lease {
        self.setup.kernel.leases.acquire(Module::Code, Kind::Work, "正在构建和提交作品")
    }

    pub(crate) async fn carry_out(
        &self,
        job: &Job,
        Order { project, submission }: Order,
        mut work: Lease,
    ) -> Result<()> {
        let Some(wish) = submission else {
            self.build(job, &project, true).await?;
            let file = job.folder.join(worker::EXPORTED);
            *job.exported.lock() = blocking(move || fs::read_at_most(&file, 256)).await?;
            return Ok(());
        };
        // Before the build, so that the version is numbered after what the user saw.
        let destination = self.destination(&project, &wish).await?;
        let manifest = self.build(job, &project, false).await?;
        job.edit(|state| state.stage = Stage::Preflight);
        self.preflight(job).await?;
        if wish.asks && job.state().preflight.iter().any(|screen| !screen.findings.is_empty()) {
            // Waiting for a person is no reason to keep the computer awake.
            drop(work);
            job.edit(|state| state.status = Status::Waiting);
            job.go_on.notified().await;
            work = self.work_lease();
        }
        job.edit(|state| (state.status, state.stage) = (Status::Running, Stage::Upload));
        let version = self.upload(&job.folder, destination, wish, manifest).await?;
        job.edit(|state| state.version = Some(version));
        drop(work);
        Ok(())
    }
}

/// The server checks them too, but only after the build.
pub async fn checked(details: WorkDetails, cover: Vec<u8>) -> Result<(WorkDetails, Vec<u8>)> {
    let title = required_text(&details.title, "作品名称", LONGEST_TITLE)?.replace(char::is_control, " ");
    let details =
        WorkDetails { title, summary: required_text(&details.summary, "作品简介", LONGEST_SUMMARY)? };
    let unfit = || {
        Error::invalid(format!(
            "第一次提交需要一张封面：{} MB 以内的 PNG、JPEG 或 WebP 图片。请选一张。",
            LARGEST_COVER >> 20
        ))
    };
    let has_head = [&b"\x89PNG"[..], b"\xff\xd8", b"RIFF"].iter().any(|head| cover.starts_with(head));
    if cover.len() > LARGEST_COVER || !has_head {
        return Err(unfit());
    }
    blocking(move || picture::decode("封面", &cover).map(|_| (details, cover))).await
}
