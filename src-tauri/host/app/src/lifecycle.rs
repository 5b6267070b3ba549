//! From the first frame to quitting.

use std::future::ready;
use std::sync::Arc;
use std::time::Duration;

use futures::{StreamExt, stream};
use makelore_account::Account;
use makelore_device::Device;
use makelore_kernel::bridge::{Api, Events};
use makelore_kernel::desktop::Desktop;
use makelore_kernel::lease::Kind;
use makelore_kernel::{Kernel, Result};
use makelore_robot::Listener;
use makelore_update::Updates;
use serde::Serialize;
use tokio::sync::{OnceCell, watch};
use ts_rs::TS;

/// A page that has not answered by then is hung or blank, and must not keep the window open.
const PAGE_PATIENCE: Duration = Duration::from_secs(6);

#[derive(Serialize, TS)]
struct QuitRequest {
    /// What quitting would cut short.
    work: Vec<&'static str>,
}

pub struct Lifecycle {
    kernel: Kernel,
    device: Arc<Device>,
    account: Arc<Account>,
    robots: Arc<Listener>,
    updates: Arc<Updates>,
    started: OnceCell<()>,
    requests: watch::Sender<()>,
    /// Signalled when the page takes a request on.
    answers: watch::Sender<()>,
    /// Held while a request is open, so that clicking again shows no second dialog.
    asking: Arc<tokio::sync::Mutex<()>>,
}

impl Lifecycle {
    pub fn new(
        kernel: Kernel,
        device: Arc<Device>,
        account: Arc<Account>,
        robots: Arc<Listener>,
        updates: Arc<Updates>,
    ) -> Self {
        if let Some(desktop) = kernel.desktop.clone() {
            let mut working = kernel.leases.working();
            kernel.leases.acquire(None, Kind::Service, "有任务时不让电脑休眠").run(async move {
                while working.changed().await.is_ok() {
                    desktop.keep_awake(*working.borrow_and_update() > 0);
                }
            });
        }
        let (requests, answers) = (watch::Sender::new(()), watch::Sender::new(()));
        Self {
            kernel,
            device,
            account,
            robots,
            updates,
            started: OnceCell::new(),
            requests,
            answers,
            asking: Arc::default(),
        }
    }

    pub fn api() -> Api<Self> {
        Api::default()
            .command("app.ready", Self::ready)
            .command("app.work", |this, ()| ready(Ok(this.kernel.leases.work())))
            .stream("app.quitRequests", Self::watch_requests)
            .command("app.requestQuit", |this, ()| ready(this.request_quit()))
            .command("app.holdQuit", Self::hold_quit)
            .command("app.quit", |this, ()| ready(this.kernel.desktop().map(Desktop::quit)))
            .command("app.hide", |this, ()| ready(this.kernel.desktop().map(Desktop::hide)))
            .command("app.restart", |this, ()| ready(this.kernel.desktop().map(Desktop::restart)))
    }

    /// The page has a question, and the window may be hidden.
    async fn hold_quit(self: Arc<Self>, (): ()) -> Result<()> {
        self.answers.send_replace(());
        self.kernel.desktop().map(Desktop::show)
    }

    /// What could delay the first frame, or prompt for the keyring, starts here.
    async fn ready(self: Arc<Self>, (): ()) -> Result<()> {
        let start = async || {
            self.device.ready().await;
            self.kernel.desktop.iter().for_each(|desktop| desktop.settle_in());
            self.updates.start();
            self.account.restore().await;
            // Robot shows why, to whoever looks.
            if let Err(error) = self.robots.resume().await {
                tracing::warn!(%error, "cannot listen for robots");
            }
        };
        self.started.get_or_init(start).await;
        Ok(())
    }

    async fn watch_requests(self: Arc<Self>, (): ()) -> Result<Events<QuitRequest>> {
        let requests = stream::unfold(self.requests.subscribe(), async |mut requests| {
            requests.changed().await.ok().map(|()| ((), requests))
        });
        Ok(requests.map(move |()| Ok(QuitRequest { work: self.kernel.leases.work() })).boxed())
    }

    /// The page saves its drafts, and asks the user if there is work.
    pub fn request_quit(&self) -> Result<()> {
        let kernel = self.kernel.clone();
        kernel.desktop()?;
        let mut answers = self.answers.subscribe();
        let has_page = self.requests.send(()).is_ok();
        let Ok(alone) = self.asking.clone().try_lock_owned() else { return Ok(()) };
        self.kernel.leases.acquire(None, Kind::Service, "等待确认退出").run(async move {
            let (_alone, Ok(desktop)) = (alone, kernel.desktop()) else { return };
            if has_page && tokio::time::timeout(PAGE_PATIENCE, answers.changed()).await.is_ok() {
                return;
            }
            let work = kernel.leases.work();
            if work.is_empty()
                || desktop.confirm(&format!("{}。现在退出会中止它。", work.join("，")), "仍然退出").await
            {
                desktop.quit();
            }
        });
        Ok(())
    }
}
