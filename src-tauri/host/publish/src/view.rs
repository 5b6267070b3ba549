//! What a project's settings show of publishing.

use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use makelore_kernel::bridge::{Events, latest, until_signed_out};
use makelore_kernel::{Error, Id, Result, blocking, vite};
use serde::Serialize;
use tokio::sync::watch;
use ts_rs::TS;
use works_wire::works::Work;

use crate::Publishing;
use crate::job::ReleaseJob;

/// How often the server is asked while the page is open, for a verdict or after a failure.
const POLLING: Duration = Duration::from_secs(10);
/// A build writes many lines at once.
const BETWEEN_VIEWS: Duration = Duration::from_millis(50);

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "Publishing")]
pub struct View {
    is_vite: bool,
    build_approved: bool,
    #[serde(flatten)]
    heard: Heard,
    audience: Audience,
    can_share: bool,
    job: Option<ReleaseJob>,
}

/// What the server last said. A failure keeps the work from before.
#[derive(Clone, Serialize, TS)]
struct Heard {
    loading: bool,
    problem: Option<Error>,
    work: Option<Work>,
}

/// Who can open a link.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum Audience {
    Computer,
    Lan,
    School,
}

impl Publishing {
    /// `key` is empty for all of them.
    pub(crate) async fn own_works(&self, key: &str) -> Result<Vec<Work>> {
        let mut works = self.scope.works.call(|client| async move { client.own_works(key).await }).await?;
        if let Some(showcase) = &self.showcase {
            for work in &mut works {
                showcase.for_friends(&mut work.link).await;
            }
        }
        Ok(works)
    }

    async fn ask(&self, project: &Id, heard: &mut Heard) -> Result<()> {
        let Some(key) = self.setup.projects.choices(project.clone()).await?.key else {
            heard.work = None;
            return Ok(());
        };
        heard.work = self.own_works(key.as_str()).await?.pop();
        if let Some(showcase) = self.showcase.as_ref().filter(|_| heard.work.is_some())
            && showcase
                .open()
                .await
                .inspect_err(|_| heard.work.iter_mut().for_each(|work| work.link = None))?
        {
            heard.work = self.own_works(key.as_str()).await?.pop();
        }
        Ok(())
    }

    async fn keep_asking(&self, project: &Id, heard: watch::Sender<Heard>) {
        let mut doubts = self.doubts.subscribe();
        loop {
            let mut next = heard.borrow().clone();
            (next.problem, next.loading) = (self.ask(project, &mut next).await.err(), false);
            let polls = next.problem.is_some() || next.work.as_ref().is_some_and(Work::is_pending);
            heard.send_replace(next);
            tokio::select! {
                _ = doubts.changed() => {}
                () = tokio::time::sleep(POLLING), if polls => {}
            }
        }
    }

    pub(crate) async fn watch(self: Arc<Self>, project: Id) -> Result<Events<View>> {
        let (telling, heard) = watch::channel(Heard { loading: true, problem: None, work: None });
        let of_project = self.setup.projects.changes(project.clone()).await?;
        let changes = stream::select_all([
            of_project,
            latest(self.progress.subscribe()),
            latest(heard.clone()).map(drop).boxed(),
        ]);
        let (this, id, closed) = (self.clone(), project.clone(), self.closed.clone());
        let asking =
            stream::once(async move { this.keep_asking(&id, telling).await }).filter_map(async |()| None);
        let views = changes.ready_chunks(16).enumerate().then(move |(index, _)| {
            let (this, project, heard) = (self.clone(), project.clone(), heard.clone());
            async move {
                if index > 0 {
                    tokio::time::sleep(BETWEEN_VIEWS).await;
                }
                let heard = heard.borrow().clone();
                this.view(project, heard).await
            }
        });
        Ok(until_signed_out(stream::select(views, asking).boxed(), &closed))
    }

    async fn view(&self, project: Id, heard: Heard) -> Result<View> {
        let project = self.setup.projects.open(project).await?;
        let audience = match &self.showcase {
            Some(showcase) if showcase.shares().await => Audience::Lan,
            Some(_) => Audience::Computer,
            None => Audience::School,
        };
        Ok(View {
            build_approved: self.is_build_approved(&project).await?,
            job: self.job_of(&project.id).map(|job| job.state()),
            is_vite: blocking(move || vite::is_project(&project.root)).await,
            heard,
            audience,
            can_share: self.scope.is_owner,
        })
    }
}
