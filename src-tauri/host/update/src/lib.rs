//! Makelore's own updates: finds one in a Works Square's feed, downloads it when asked, and has Tauri's updater
//! verify and install it once no work is running. `docs/release.md` has the rules.

mod feed;
mod state;

use std::future::{Ready, ready};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use makelore_kernel::bridge::{Api, Events, latest};
use makelore_kernel::desktop::Installer;
use makelore_kernel::lease::Kind;
use makelore_kernel::{Error, Kernel, Result, blocking};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use url::Url;

use feed::{Offer, Outcome, Package, logged};
use state::{State, UpdateView};

const BETWEEN_CHECKS: Duration = Duration::from_secs(6 * 60 * 60);
/// One piece of work often follows another, as a queued message follows a turn.
const LULL: Duration = Duration::from_secs(1);

const DEVELOPMENT: &str = "开发版不会自动更新。请获取最新的源代码后重新构建。";
const NO_KEY: &str = "这个安装包没有配置更新公钥，不能自动更新。请向提供者索取新版的安装包。";
const NO_FEED: &str = "还没有配置更新源。选择学校的服务器后，就能从那里获取更新。";
const BAD_SIGNATURE: &str = "更新的签名不对，已拒绝安装。请重试；如果还是这样，请告诉管理员。";

pub struct Setup {
    pub kernel: Kernel,
    pub is_packaged: bool,
    /// The chosen school's server.
    pub school: watch::Receiver<Option<Url>>,
    /// The publisher's own Works Square, for whoever has no school.
    pub publisher: Option<Url>,
    /// Where a download waits.
    pub folder: PathBuf,
}

pub struct Updates {
    setup: Setup,
    state: watch::Sender<State>,
    /// Ends the step under way. Locked for every change of state, so that an ended step makes none.
    step: Mutex<CancellationToken>,
}

/// Work in the background, which may change the state until a command has.
struct Step {
    updates: Arc<Updates>,
    ended: CancellationToken,
}

impl Step {
    fn report(&self, state: State) {
        let _alone = self.updates.step.lock();
        if !self.ended.is_cancelled() {
            self.updates.state.send_replace(state);
        }
    }
}

impl Updates {
    pub fn new(setup: Setup) -> Arc<Self> {
        Arc::new(Self { setup, state: watch::Sender::new(State::Idle), step: Mutex::default() })
    }

    pub fn api() -> Api<Self> {
        Api::default()
            .stream("updates.watch", |this: Arc<Self>, ()| ready(Ok(this.views())))
            .command("updates.check", |this, ()| at_once(&this, Self::check))
            .command("updates.download", |this, ()| at_once(&this, Self::download))
            .command("updates.install", |this, ()| at_once(&this, Self::install))
            .command("updates.cancel", |this, ()| at_once(&this, Self::cancel))
    }

    /// Checks now, when another server is chosen, and every few hours.
    pub fn start(self: &Arc<Self>) {
        if let Err(why) = self.installer() {
            self.state.send_replace(State::Unavailable(why));
            return;
        }
        let (this, mut school) = (self.clone(), self.setup.school.clone());
        self.setup.kernel.leases.acquire(None, Kind::Service, "定时检查更新").run(async move {
            loop {
                this.check();
                if let Ok(Err(_)) = tokio::time::timeout(BETWEEN_CHECKS, school.changed()).await {
                    return;
                }
            }
        });
    }

    fn views(&self) -> Events<UpdateView> {
        latest(self.state.subscribe()).map(|state| Ok(state.view())).boxed()
    }

    fn installer(&self) -> Outcome<Arc<dyn Installer>> {
        let desktop = self.setup.kernel.desktop.as_ref().filter(|_| self.setup.is_packaged);
        desktop.ok_or(DEVELOPMENT)?.installer().ok_or(NO_KEY)
    }

    /// Makes the change, if `next` has one from the present state. A command that comes too late does nothing.
    fn change<T>(
        self: &Arc<Self>,
        next: impl FnOnce(&State) -> Option<(State, T)>,
    ) -> Option<(Arc<Step>, T)> {
        let mut step = self.step.lock();
        let (state, given) = next(&self.state.borrow())?;
        std::mem::take(&mut *step).cancel();
        self.state.send_replace(state);
        Some((Arc::new(Step { updates: self.clone(), ended: step.clone() }), given))
    }

    /// `work` gives the next state.
    fn run(&self, step: Arc<Step>, work: impl Future<Output = Outcome<State>> + Send + 'static) {
        self.setup.kernel.leases.acquire(None, Kind::Service, "更新 Makelore").run(async move {
            if let Some(outcome) = step.ended.run_until_cancelled(work).await {
                step.report(outcome.unwrap_or_else(State::Failed));
            }
        });
    }

    fn check(self: &Arc<Self>) {
        let server = self.setup.school.borrow().clone().or_else(|| self.setup.publisher.clone());
        let server = self.installer().and(server.ok_or(NO_FEED));
        let begun = self.change(|state| match state {
            State::Unavailable(_)
            | State::Idle
            | State::Checking
            | State::UpToDate
            | State::Available(_)
            | State::Failed(_) => {
                Some((server.as_ref().map_or_else(|why| State::Unavailable(why), |_| State::Checking), ()))
            }
            State::Downloading { .. }
            | State::Ready { .. }
            | State::Waiting { .. }
            | State::Due(_)
            | State::Installing(_) => None,
        });
        if let (Some((step, ())), Ok(server)) = (begun, server) {
            let http = self.setup.kernel.http.clone();
            self.run(step, async move {
                let offer = feed::newer(&http, &server).await?;
                Ok(offer.map_or(State::UpToDate, |offer| State::Available(offer.into())))
            });
        }
    }

    fn download(self: &Arc<Self>) {
        let begun = self.change(|state| {
            let State::Available(offer) = state else { return None };
            Some((State::Downloading { offer: offer.clone(), done: 0 }, offer.clone()))
        });
        let Some((step, offer)) = begun else { return };
        let this = self.clone();
        self.run(step.clone(), async move {
            let Setup { kernel, folder, .. } = &this.setup;
            let _working = kernel.leases.acquire(None, Kind::Work, "正在下载更新");
            let progress = |done| step.report(State::Downloading { offer: offer.clone(), done });
            let package = Arc::new(feed::download(&kernel.http, offer.clone(), folder, progress).await?);
            let (installer, checked) = (this.installer()?, package.clone());
            let verify =
                move || installer.verify(&checked.offer.feed, &checked.bytes().map_err(Error::internal)?);
            blocking(verify).await.map_err(|error| logged(BAD_SIGNATURE, error))?;
            if !feed::is_signed_for_this_platform(&offer.feed) {
                return Err(logged(feed::NO_PACKAGE, "the package is signed for another platform"));
            }
            Ok(State::Ready { package, has_failed: false })
        });
    }

    fn install(self: &Arc<Self>) {
        let work = self.setup.kernel.leases.work();
        let is_free = work.is_empty();
        let begun = self.change(|state| {
            let (State::Ready { package, .. } | State::Due(package)) = state else { return None };
            let next = match is_free {
                true => State::Installing(package.clone()),
                false => State::Waiting { package: package.clone(), work },
            };
            Some((next, package.clone()))
        });
        let Some((step, package)) = begun else { return };
        let this = self.clone();
        self.run(step.clone(), async move {
            if is_free {
                if let Some(other) = this.other_offer(&package.offer).await? {
                    return Ok(State::Available(other.into()));
                }
                if this.setup.kernel.leases.work().is_empty() {
                    return this.replace_app(package).await;
                }
            }
            this.wait_for_work(&step, &package).await;
            Ok(State::Due(package))
        });
    }

    /// A release that was withdrawn or replaced after its download is not installed. With no word from the feed, it is.
    async fn other_offer(&self, downloaded: &Offer) -> Outcome<Option<Offer>> {
        match feed::newer(&self.setup.kernel.http, &downloaded.server).await {
            Ok(Some(offer)) => Ok(Some(offer).filter(|offer| offer.feed.version != downloaded.feed.version)),
            Ok(None) | Err(feed::NO_PACKAGE) => Err(logged(feed::WITHDRAWN, &downloaded.feed.version)),
            Err(_) => Ok(None),
        }
    }

    async fn wait_for_work(&self, step: &Step, package: &Arc<Package>) {
        let leases = &self.setup.kernel.leases;
        let mut working = leases.working();
        loop {
            working.mark_unchanged();
            let work = leases.work();
            if work.is_empty() {
                if tokio::time::timeout(LULL, working.changed()).await.is_err() {
                    return;
                }
            } else {
                step.report(State::Waiting { package: package.clone(), work });
                // `leases` keeps the sender.
                let _ = working.changed().await;
            }
        }
    }

    async fn replace_app(&self, package: Arc<Package>) -> Outcome<State> {
        tracing::info!(version = package.offer.feed.version, "installing an update");
        let (installer, given) = (self.installer()?, package.clone());
        let install = move || installer.install(&given.offer.feed, &given.bytes().map_err(Error::internal)?);
        if let Err(error) = blocking(install).await {
            tracing::warn!(%error, "cannot install the update");
            return Ok(State::Ready { package, has_failed: true });
        }
        self.setup.kernel.desktop.iter().for_each(|desktop| desktop.restart());
        Ok(State::Installing(package))
    }

    fn cancel(self: &Arc<Self>) {
        self.change(|state| match state {
            State::Downloading { offer, .. } => Some((State::Available(offer.clone()), ())),
            State::Waiting { package, .. } | State::Due(package) => {
                Some((State::Ready { package: package.clone(), has_failed: false }, ()))
            }
            _ => None,
        });
    }
}

/// What a command has begun shows in the state.
fn at_once(updates: &Arc<Updates>, command: fn(&Arc<Updates>)) -> Ready<Result<()>> {
    command(updates);
    ready(Ok(()))
}
