//! Publishing's side of the bridge.

use std::sync::Arc;

use makelore_kernel::bridge::Api;
use makelore_kernel::publishing::Screen;
use makelore_kernel::{Error, ErrorCode, Id, Result, parameters};
use serde::Deserialize;
use ts_rs::TS;
use works_wire::works::{LiveChange, SourceFile, Verdict, VersionReview};

use crate::Publishing;
use crate::job::{Job, ReleaseJob, Status};
use crate::steps::{Order, Wish, WorkDetails, checked};

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct ReleaseOf {
    project_id: Id,
}

parameters! { ReleaseOf:
    ReleaseRequest { details: Option<WorkDetails> }
    PreflightShot { device: Screen }
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct WorkRef {
    work_id: String,
}

parameters! { WorkRef:
    LiveSwitch { version: Option<u32>, expected: Option<u32> }
    WorkVersionRef { number: u32 }
    WorkSourceRef { number: u32, path: String }
    OwnReview { number: u32, approve: bool, reason: String }
}

#[derive(Deserialize, TS)]
struct WorkSharing {
    on: bool,
}

fn gone() -> Error {
    Error::new(ErrorCode::NotFound, "这次构建的结果已经不在了。请重新构建一次。")
}

impl Publishing {
    pub fn api() -> Api<Self> {
        Api::<Self>::default()
            .stream("publish.watch", |this, at: ReleaseOf| this.watch(at.project_id))
            .command("publish.refresh", |this, _: ReleaseOf| async move { this.then_ask(Ok(())) })
            .command("publish.approveBuild", |this, at: ReleaseOf| async move {
                this.approve_build(at.project_id).await
            })
            .upload("publish.start", |this, request, cover| async move {
                Ok(this.submit(request, cover, true).await?.state())
            })
            .upload("publish.submit", Self::submit_and_wait)
            .command("publish.export", Self::export)
            .command("publish.status", |this, at: ReleaseOf| async move {
                Ok(this.job_of(&at.project_id).map(|job| job.state()))
            })
            .command("publish.cancel", Self::cancel)
            .command("publish.proceed", Self::proceed)
            .command("publish.dismiss", Self::dismiss)
            .download("publish.screenshot", Self::screenshot)
            .download("publish.exported", |this, at: ReleaseOf| async move {
                this.job_of(&at.project_id).and_then(|job| job.exported.lock().clone()).ok_or_else(gone)
            })
            .command("publish.works", |this, (): ()| async move { this.own_works("").await })
            .download("publish.cover", Self::cover)
            .command("publish.setLive", Self::set_live)
            .command("publish.delete", Self::delete)
            .command("publish.inspect", Self::inspect_version)
            .command("publish.source", Self::source)
            .command("publish.review", Self::review)
            .command("publish.share", Self::share)
    }

    /// Also after a failure, which often means that the page is behind.
    fn then_ask<T>(&self, outcome: Result<T>) -> Result<()> {
        self.doubts.send_replace(());
        outcome.map(drop)
    }

    async fn submit(
        self: Arc<Self>,
        ReleaseRequest { at, details }: ReleaseRequest,
        cover: Vec<u8>,
        asks: bool,
    ) -> Result<Arc<Job>> {
        let (project, kind) = self.order(at.project_id).await?;
        let first = match details {
            Some(details) => Some(checked(details, cover).await?),
            None => None,
        };
        self.start(Order { project, submission: Some(Wish { kind, first, asks }) })
    }

    async fn submit_and_wait(self: Arc<Self>, request: ReleaseRequest, cover: Vec<u8>) -> Result<ReleaseJob> {
        let ended = self.submit(request, cover, false).await?.ending().await;
        if ended.status == Status::Done {
            Ok(ended)
        } else {
            Err(ended.error.unwrap_or_else(Error::cancelled))
        }
    }

    async fn export(self: Arc<Self>, at: ReleaseOf) -> Result<ReleaseJob> {
        let (project, _) = self.order(at.project_id).await?;
        Ok(self.start(Order { project, submission: None })?.state())
    }

    async fn cancel(self: Arc<Self>, at: ReleaseOf) -> Result<()> {
        if let Some(job) = self.job_of(&at.project_id) {
            job.cancel().await;
        }
        Ok(())
    }

    async fn proceed(self: Arc<Self>, at: ReleaseOf) -> Result<()> {
        self.job_of(&at.project_id)
            .filter(|job| job.state().status == Status::Waiting)
            .ok_or_else(gone)?
            .go_on
            .notify_one();
        Ok(())
    }

    async fn dismiss(self: Arc<Self>, at: ReleaseOf) -> Result<()> {
        self.jobs.lock().retain(|project, job| *project != at.project_id || !job.state().has_ended());
        self.progress.send_replace(());
        Ok(())
    }

    async fn screenshot(self: Arc<Self>, PreflightShot { at, device }: PreflightShot) -> Result<Vec<u8>> {
        let job = self.job_of(&at.project_id).ok_or_else(gone)?;
        job.screenshots
            .lock()
            .iter()
            .find(|(screen, _)| *screen == device)
            .map(|(_, png)| png.clone())
            .ok_or_else(gone)
    }

    async fn cover(self: Arc<Self>, at: WorkRef) -> Result<Vec<u8>> {
        let id = &at.work_id;
        self.scope.works.call(|client| async move { client.work_cover(id).await }).await
    }

    async fn set_live(self: Arc<Self>, LiveSwitch { at, version, expected }: LiveSwitch) -> Result<()> {
        let (id, change) = (&at.work_id, &LiveChange { version, expected, reason: None });
        self.then_ask(self.scope.works.call(|client| async move { client.set_live(id, change).await }).await)
    }

    async fn delete(self: Arc<Self>, at: WorkRef) -> Result<()> {
        let id = &at.work_id;
        self.then_ask(self.scope.works.call(|client| async move { client.delete_work(id).await }).await)
    }

    async fn inspect_version(
        self: Arc<Self>,
        WorkVersionRef { at, number }: WorkVersionRef,
    ) -> Result<VersionReview> {
        let id = &at.work_id;
        if let Some(showcase) = &self.showcase {
            showcase.open().await?;
        }
        let mut review =
            self.scope.works.call(|client| async move { client.inspect_version(id, number).await }).await?;
        if let Some(showcase) = &self.showcase {
            showcase.for_friends(&mut review.preview_url).await;
        }
        Ok(review)
    }

    async fn source(self: Arc<Self>, file: WorkSourceRef) -> Result<SourceFile> {
        let WorkSourceRef { at, number, path } = &file;
        self.scope
            .works
            .call(|client| async move { client.source_file(&at.work_id, *number, path).await })
            .await
    }

    async fn review(self: Arc<Self>, OwnReview { at, number, approve, reason }: OwnReview) -> Result<()> {
        let (id, verdict) = (&at.work_id, &Verdict { approve, reason });
        self.then_ask(
            self.scope
                .works
                .call(|client| async move { client.review_version(id, number, verdict).await })
                .await,
        )
    }

    async fn share(self: Arc<Self>, WorkSharing { on }: WorkSharing) -> Result<()> {
        let not_theirs = || {
            Error::new(ErrorCode::Forbidden, "只有这台电脑的管理员才能开关局域网分享。请让管理员登录后操作。")
        };
        self.then_ask(
            self.showcase.as_ref().filter(|_| self.scope.is_owner).ok_or_else(not_theirs)?.share(on).await,
        )
    }
}
