//! One project's browser: who holds it, and when Chromium starts and ends.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use makelore_kernel::agent::OpenProject;
use makelore_kernel::lease::Kind;
use makelore_kernel::{Error, ErrorCode, Kernel, Module, Result};
use parking_lot::Mutex;
use tokio::sync::watch;

use crate::chromium::{self, Chromium, Options, Proxy};
use crate::console::Console;
use crate::network::Network;
use crate::page::{Frame, Page};
use crate::preview::Preview;
use crate::state::{BrowserState, Phase, Size};
use crate::store::{Saved, Store};

/// The panel lets go and takes hold again as the interface redraws.
const LINGER: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
pub enum Holder {
    Panel,
    Agent,
    /// A command or a dev script's start, while it runs.
    Task,
    /// These two only connect their part of the protocol.
    ConsoleView,
    NetworkView,
}

#[derive(Default)]
pub struct Holders {
    all: Vec<Holder>,
    is_supervised: bool,
}

impl Holders {
    pub fn has(&self, holder: Holder) -> bool {
        self.all.contains(&holder)
    }

    fn need_it(&self) -> bool {
        [Holder::Panel, Holder::Agent, Holder::Task].into_iter().any(|holder| self.has(holder))
    }
}

/// Keeps the browser alive, once it has started.
pub struct Hold(Arc<DevBrowser>, Holder);

impl Drop for Hold {
    fn drop(&mut self) {
        self.0.change_holders(|holders| {
            holders
                .all
                .iter()
                .position(|holder| *holder == self.1)
                .map(|index| holders.all.swap_remove(index));
        });
    }
}

/// An agent's abort may cut short a start that the panel is waiting for too.
struct Starting<'a>(&'a Arc<DevBrowser>);

impl Drop for Starting<'_> {
    fn drop(&mut self) {
        if self.0.state.borrow().phase == Phase::Starting {
            self.0.edit(|state| state.phase = Phase::Ready);
            self.0.resume_for_user();
        }
    }
}

pub struct DevBrowser {
    pub kernel: Kernel,
    pub project: OpenProject,
    pub state: watch::Sender<BrowserState>,
    pub frame: watch::Sender<Frame>,
    pub console: watch::Sender<Console>,
    pub network: watch::Sender<Network>,
    pub holders: watch::Sender<Holders>,
    pub saved: Mutex<Saved>,
    pub panel_size: Mutex<Size>,
    /// What the user has done on the page since an agent last looked.
    pub user_actions: Mutex<Vec<String>>,
    /// Sites that the user opened themselves, and so has shown to their agents.
    pub shown_origins: Mutex<HashSet<String>>,
    pub preview: Preview,

    page: watch::Sender<Option<Arc<Page>>>,
    /// Locked while it starts or ends: a profile has room for one.
    chromium: tokio::sync::Mutex<Option<Chromium>>,
    /// As it was last written.
    stored: tokio::sync::Mutex<Saved>,
    store: Store,
    profile: PathBuf,
}

impl DevBrowser {
    pub async fn new(
        setup: &crate::Setup,
        store: Store,
        project: OpenProject,
        profile: PathBuf,
    ) -> Result<Arc<Self>> {
        let saved = store.load(project.id.clone()).await?;
        let state = BrowserState {
            device: saved.device,
            size: saved.device.size(Size::default()),
            ..BrowserState::default()
        };
        let browser = Self {
            kernel: setup.kernel.clone(),
            preview: Preview::new(setup.data.clone(), project.id.clone()),
            project,
            state: watch::Sender::new(state),
            frame: watch::Sender::default(),
            console: watch::Sender::default(),
            network: watch::Sender::default(),
            holders: watch::Sender::default(),
            stored: saved.clone().into(),
            saved: saved.into(),
            panel_size: Mutex::default(),
            user_actions: Mutex::default(),
            shown_origins: Mutex::default(),

            page: watch::Sender::default(),
            chromium: None.into(),
            store,
            profile,
        };
        browser.show_trail();
        Ok(Arc::new(browser))
    }

    pub fn edit(&self, change: impl FnOnce(&mut BrowserState)) {
        self.state.send_if_modified(|state| {
            let before = state.clone();
            change(state);
            *state != before
        });
    }

    /// A history that cannot be saved is no reason to stop browsing.
    pub async fn save(&self) {
        let mut stored = self.stored.lock().await;
        let saved = self.saved.lock().clone();
        if saved != *stored {
            match self.store.save(self.project.id.clone(), saved.clone()).await {
                Ok(()) => *stored = saved,
                Err(error) => tracing::warn!(%error, "cannot save the browser's history"),
            }
        }
    }

    pub fn hold(self: &Arc<Self>, holder: Holder) -> Hold {
        self.change_holders(|holders| {
            holders.all.push(holder);
            if holders.need_it() && !std::mem::replace(&mut holders.is_supervised, true) {
                self.kernel
                    .leases
                    .acquire(Module::Code, Kind::Service, "照看开发浏览器")
                    .run(self.clone().supervise());
            }
        });
        Hold(self.clone(), holder)
    }

    fn change_holders(&self, change: impl FnOnce(&mut Holders)) {
        self.holders.send_modify(change);
        self.edit(|state| state.agent_active = self.holders.borrow().has(Holder::Agent));
        if let Some(page) = self.running() {
            page.connect_what_is_needed(self);
        }
    }

    pub fn running(&self) -> Option<Arc<Page>> {
        self.page.borrow().clone()
    }

    /// The page, blank if Chromium had to be started. The caller has a hold.
    pub async fn page(self: &Arc<Self>) -> Result<Arc<Page>> {
        let mut slot = self.chromium.lock().await;
        if let Some(page) = self.running() {
            return Ok(page);
        }
        if self.project.closed.is_cancelled() {
            return Err(Error::cancelled());
        }
        self.edit(|state| (state.phase, state.error) = (Phase::Starting, None));
        let _starting = Starting(self);
        self.saved.lock().trail.forget_entries();
        let start = async {
            let (options, browser) = (self.options(), Arc::downgrade(self));
            let chromium = Chromium::launch(&self.kernel, &self.profile, &options, move |event| {
                if let Some((browser, page)) =
                    browser.upgrade().and_then(|browser| browser.running().map(|page| (browser, page)))
                {
                    page.notice(&browser, event);
                }
            })
            .await?;
            let page = Page::attach(&chromium, options).await?;
            *slot = Some(chromium);
            Ok(page)
        };
        let page = start.await.inspect_err(|error: &Error| self.fail(error.clone()))?;
        self.page.send_replace(Some(page.clone()));
        page.set_up(self);
        self.edit(|state| state.phase = Phase::Ready);
        Ok(page)
    }

    fn options(&self) -> Options {
        let is_windowed = self.state.borrow().windowed;
        let scale = self.saved.lock().scale.filter(|_| !is_windowed).unwrap_or(1.0);
        Options {
            emulates_in_frames: false,
            is_windowed,
            scale,
            blocked_ports: self.kernel.own_ports.borrow().clone(),
            proxy: Proxy::of(&self.kernel.http),
        }
    }

    pub fn fail(&self, error: Error) {
        self.edit(|state| (state.phase, state.error, state.windowed) = (Phase::Failed, Some(error), false));
    }

    /// Ends Chromium, and keeps what is needed to go on from there.
    pub async fn end_chromium(&self) {
        self.end_chromium_if(|_| true).await;
    }

    /// Says whether it did.
    async fn end_chromium_if(&self, is_doomed: impl FnOnce(&Page) -> bool) -> bool {
        let mut slot = self.chromium.lock().await;
        let is_doomed = self.running().is_some_and(|page| is_doomed(&page));
        if is_doomed {
            self.end(&mut slot).await;
        }
        is_doomed
    }

    async fn end(&self, slot: &mut Option<Chromium>) {
        if let Some(page) = self.page.send_replace(None) {
            self.follow_history(&page).await;
        }
        if let Some(chromium) = slot.take() {
            chromium.close().await;
        }
        self.frame.send_modify(Frame::clear);
        self.edit(|state| {
            state.leave_document();
            state.loading = false;
        });
        self.show_trail();
    }

    /// Ends all that it runs.
    pub async fn release(&self) {
        self.release_if(|| true).await;
    }

    /// What is quick comes first, so that whoever takes hold meanwhile starts afresh and loses nothing.
    async fn release_if(&self, is_due: impl FnOnce() -> bool) {
        let mut slot = self.chromium.lock().await;
        if !is_due() {
            return;
        }
        self.stop_previews();
        self.user_actions.lock().clear();
        self.edit(|state| {
            (state.phase, state.error, state.windowed, state.notice) = (Phase::Ready, None, false, None)
        });
        self.end(&mut slot).await;
        self.save().await;
    }

    pub async fn clear_data(self: &Arc<Self>) -> Result<()> {
        {
            let mut slot = self.chromium.lock().await;
            self.end(&mut slot).await;
            chromium::remove_profile(self.profile.clone()).await?;
            self.saved.lock().trail = Default::default();
        }
        self.edit(|state| (state.title, state.windowed) = (String::new(), false));
        self.show_trail();
        self.console.send_modify(Console::clear);
        self.network.send_modify(Network::clear);
        self.save().await;
        Ok(())
    }

    /// Runs from the first hold until the browser has been released.
    async fn supervise(self: Arc<Self>) {
        let (mut holders, mut pages, mut ports) =
            (self.holders.subscribe(), self.page.subscribe(), self.kernel.own_ports.subscribe());
        loop {
            let (is_needed, has_agent) = {
                let holders = holders.borrow_and_update();
                (holders.need_it(), holders.has(Holder::Agent))
            };
            let (page, options) = (pages.borrow_and_update().clone(), self.options());
            // A sharper picture is not worth reloading the page under an agent's hands.
            let is_stale = |page: &Page| {
                page.options.blocked_ports != options.blocked_ports
                    || page.options.scale != options.scale
                        && page.options.is_windowed == options.is_windowed
                        && is_needed
                        && !has_agent
            };
            if page.as_deref().is_some_and(is_stale) && self.end_chromium_if(is_stale).await {
                self.resume_for_user();
                continue;
            }
            let ended = async {
                match &page {
                    Some(page) => page.tend(&self).await,
                    None => std::future::pending().await,
                }
            };
            tokio::select! {
                biased;
                () = self.project.closed.cancelled() => return self.release().await,
                _ = pages.changed() => {}
                _ = holders.changed() => {}
                _ = ports.changed() => {}
                words = ended => self.lost(page.as_deref(), words).await,
                () = tokio::time::sleep(LINGER), if !is_needed && !options.is_windowed => {
                    if self.retire().await {
                        return;
                    }
                }
            }
        }
    }

    /// False if someone has taken hold meanwhile.
    async fn retire(self: &Arc<Self>) -> bool {
        self.release_if(|| !self.holders.borrow().need_it()).await;
        let mut is_needed_again = false;
        self.holders.send_modify(|holders| {
            is_needed_again = holders.need_it();
            holders.is_supervised = is_needed_again;
        });
        self.resume_for_user();
        !is_needed_again
    }

    /// The user has closed its window, or it has crashed.
    async fn lost(self: &Arc<Self>, page: Option<&Page>, last_words: String) {
        let Some(page) = page else { return };
        if !self.end_chromium_if(|running| std::ptr::eq(running, page)).await {
            return;
        }
        if page.options.is_windowed {
            self.edit(|state| state.windowed = false);
            self.resume_for_user();
        } else {
            self.fail(
                Error::new(ErrorCode::Unavailable, "浏览器意外退出了。请重新加载页面。").detail(last_words),
            );
        }
    }
}
