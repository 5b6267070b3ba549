//! The one page of a running Chromium. No other target is ever attached.

mod events;
mod frames;
pub mod input;
pub mod probe;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use makelore_kernel::{Error, Result};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use crate::browser::{DevBrowser, Holder};
use crate::chromium::{Cdp, Chromium, Options};
use crate::console::Console;
use crate::network::Network;
use crate::state::{Device, DialogKind, Size};
pub use frames::Frame;

/// A page that takes longer than this to answer at all is taken to hang.
const PATIENCE: Duration = Duration::from_secs(3);
/// Scripts move the focus and change the title without telling anyone.
const GLANCE: Duration = Duration::from_millis(500);

pub struct Page {
    pub cdp: Cdp,
    pub options: Options,
    pub reading_history: tokio::sync::Mutex<()>,
    /// Also the id of its main frame.
    pub target: String,
    browser_cdp: Cdp,
    phone_user_agent: String,
    live: Mutex<Live>,
    /// Something has happened that may change the title, the history, the cursor or the focus.
    stirred: Notify,
    /// Its tab was closed, in a window that has others.
    detached: CancellationToken,
    ended: Shared<BoxFuture<'static, String>>,
}

#[derive(Default)]
struct Live {
    has_set_out: bool,
    /// As Chromium last said. The state says so earlier, from the moment that a navigation is asked for.
    is_loading: bool,
    /// How many documents it has had, and the address of the one it has, whatever its scheme.
    documents: u64,
    url: String,
    sends_frames: bool,
    sends_console: bool,
    sends_network: bool,
    emulated: Option<(Device, Size)>,
    /// How many are being taken.
    screenshots: usize,
    /// A page at rest may send none by itself.
    is_frame_due: bool,
    /// A phone shrinks a page that was not made for it.
    zoom: Option<f64>,
    pointer: (f64, f64),
    is_on_select: bool,
    is_pointer_locked: bool,
    /// Until its next document. A script can be stopped only while it runs, not while it waits in a dialog.
    mutes_dialogs: bool,
    /// By the panel or by an agent.
    is_watched: bool,
    /// Between the start of a navigation and its document.
    awaits_document: bool,
    silent_since: Option<tokio::time::Instant>,
    /// The press opened a menu of ours, so the page gets no release either.
    swallows_release: bool,
    /// What is being dragged, and whether the page has been told that it has entered.
    drag: Option<(Value, bool)>,
    /// The requests of this document that have been given the proxy's password.
    logged_in: HashSet<String>,
}

impl Page {
    pub async fn attach(chromium: &Chromium, options: Options) -> Result<Arc<Self>> {
        let browser = &chromium.cdp;
        let targets = browser.call("Target.getTargets", json!({})).await?;
        let first =
            targets["targetInfos"].as_array().into_iter().flatten().find(|target| target["type"] == "page");
        let target = match first {
            Some(target) => target.clone(),
            None => browser.call("Target.createTarget", json!({ "url": "about:blank" })).await?,
        };
        let attached = browser
            .call("Target.attachToTarget", json!({ "targetId": target["targetId"], "flatten": true }))
            .await?;
        let (target, session) = target["targetId"]
            .as_str()
            .zip(attached["sessionId"].as_str())
            .ok_or_else(|| Error::internal("no page"))?;
        let cdp = browser.of_session(session);
        cdp.call("Page.enable", json!({})).await?;
        Ok(Arc::new(Self {
            cdp,
            options,
            reading_history: ().into(),
            target: target.to_owned(),
            browser_cdp: browser.clone(),
            phone_user_agent: format!(
                "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{} Mobile Safari/537.36",
                chromium.version
            ),
            live: Mutex::default(),
            stirred: Notify::new(),
            detached: CancellationToken::new(),
            ended: chromium.ended().boxed().shared(),
        }))
    }

    pub fn set_up(&self, browser: &DevBrowser) {
        self.cdp.send("Inspector.enable", json!({}));
        // A proxy may ask any request for its password.
        let logs_in = self.options.proxy.login().is_some();
        let pattern = if logs_in { "*".into() } else { format!("*{}*", crate::preview::DATA_ROUTE) };
        self.cdp.send(
            "Fetch.enable",
            json!({ "handleAuthRequests": logs_in, "patterns": [{ "urlPattern": pattern }] }),
        );
        if !self.options.is_windowed {
            // Nobody could see a second page, a file picker or where a download went.
            self.browser_cdp.send("Target.setDiscoverTargets", json!({ "discover": true }));
            self.browser_cdp
                .send("Browser.setDownloadBehavior", json!({ "behavior": "deny", "eventsEnabled": true }));
            self.cdp.send("Page.setInterceptFileChooserDialog", json!({ "enabled": true }));
            // Left to itself, Chromium often loses a drag that begins on a busy computer.
            self.cdp.send("Input.setInterceptDrags", json!({ "enabled": true }));
            self.cdp.send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        }
        self.emulate(browser);
        self.connect_what_is_needed(browser);
    }

    /// Frames, the console and the network each cost the page time, and are on only while wanted.
    pub fn connect_what_is_needed(&self, browser: &DevBrowser) {
        let mut live = self.live.lock();
        let [panel, agent, console, network] = {
            let holders = browser.holders.borrow();
            [Holder::Panel, Holder::Agent, Holder::ConsoleView, Holder::NetworkView]
                .map(|holder| holders.has(holder))
        };
        let switch = |is_on: &mut bool, wanted: bool, domains: &[&str]| {
            let is_change = std::mem::replace(is_on, wanted) != wanted;
            for domain in domains.iter().filter(|_| is_change) {
                self.cdp.send(&format!("{domain}.{}", if wanted { "enable" } else { "disable" }), json!({}));
            }
        };
        // Chromium replays the page's messages, and what was requested before is of another time.
        if (console || agent) && !live.sends_console {
            browser.console.send_modify(Console::clear_for_replay);
        }
        if (network || agent) && !live.sends_network {
            browser.network.send_modify(Network::clear);
        }
        switch(&mut live.sends_console, console || agent, &["Runtime", "Log"]);
        switch(&mut live.sends_network, network || agent, &["Network"]);
        live.is_watched = (panel || agent) && !self.options.is_windowed;
        self.switch_frames(&mut live, panel && !self.options.is_windowed);
    }

    pub fn set_metrics(&self, device: Device, Size { width, height }: Size) {
        let metrics = json!({ "width": width, "height": height, "screenWidth": width, "screenHeight": height, "deviceScaleFactor": 0, "mobile": device == Device::Phone });
        self.cdp.send("Emulation.setDeviceMetricsOverride", metrics);
    }

    pub fn set_touch(&self, is_phone: bool) {
        self.cdp
            .send("Emulation.setTouchEmulationEnabled", json!({ "enabled": is_phone, "maxTouchPoints": 5 }));
        // Many games choose their controls by this. An empty one is the browser's own.
        let agent = if is_phone { self.phone_user_agent.as_str() } else { "" };
        self.cdp.send("Emulation.setUserAgentOverride", json!({ "userAgent": agent }));
    }

    pub fn emulate(&self, browser: &DevBrowser) {
        let mut live = self.live.lock();
        if live.screenshots > 0 {
            return;
        }
        let (device, size) = {
            let state = browser.state.borrow();
            (state.device, state.size)
        };
        let earlier = live.emulated.replace((device, size));
        if earlier == Some((device, size)) {
            return;
        }
        let is_phone = device == Device::Phone;
        if self.options.is_windowed && !is_phone {
            self.cdp.send("Emulation.clearDeviceMetricsOverride", json!({}));
        } else {
            self.set_metrics(device, size);
        }
        if is_phone != earlier.is_some_and(|(device, _)| device == Device::Phone) {
            self.set_touch(is_phone);
        }
        live.is_frame_due = true;
        self.stirred.notify_one();
    }

    pub fn navigate(&self, browser: &DevBrowser, url: &str) {
        self.begin(browser, "Page.navigate", json!({ "url": url }));
        browser.edit(|state| state.url = url.to_owned());
    }

    /// Starts a navigation, which a slow site may keep from answering for minutes.
    pub fn begin(&self, browser: &DevBrowser, method: &str, params: Value) {
        {
            let mut live = self.live.lock();
            (live.has_set_out, live.silent_since) = (true, None);
        }
        browser.edit(|state| (state.loading, state.menu, state.load_error) = (true, None, None));
        self.cdp.send(method, params);
    }

    /// Also for a navigation that came to nothing, and so will never report its end.
    fn show_loading(&self, browser: &DevBrowser) {
        let is_loading = self.live.lock().is_loading;
        browser.edit(|state| state.loading = is_loading);
        self.stirred.notify_one();
    }

    /// Stops its loading, and a script that hangs or shows one dialog after another.
    pub fn stop(&self, browser: &DevBrowser) {
        let has_dialog = browser.state.borrow().dialog.is_some();
        if has_dialog || self.live.lock().silent_since.is_some() {
            self.cdp.send("Runtime.terminateExecution", json!({}));
        }
        if has_dialog {
            self.live.lock().mutes_dialogs = true;
            self.answer_dialog(browser, false, "");
        }
        self.cdp.send("Page.stopLoading", json!({}));
        self.show_loading(browser);
    }

    pub fn has_set_out(&self) -> bool {
        self.live.lock().has_set_out
    }

    pub fn documents(&self) -> u64 {
        self.live.lock().documents
    }

    /// Empty before the first document.
    pub fn url(&self) -> String {
        self.live.lock().url.clone()
    }

    pub fn answer_dialog(&self, browser: &DevBrowser, accept: bool, text: &str) {
        let mut dialog = None;
        browser.edit(|state| dialog = state.dialog.take());
        if !accept && dialog.is_some_and(|dialog| dialog.kind == DialogKind::BeforeUnload) {
            self.show_loading(browser);
        }
        self.cdp.send("Page.handleJavaScriptDialog", json!({ "accept": accept, "promptText": text }));
    }

    pub async fn is_responsive(&self, browser: &DevBrowser) -> bool {
        // Chromium holds commands back while a navigation waits for its site.
        if browser.state.borrow().loading {
            self.cdp.send("Page.stopLoading", json!({}));
        }
        let asked = self.cdp.call("Runtime.evaluate", json!({ "expression": "0" }));
        tokio::time::timeout(PATIENCE, asked).await.is_ok() && self.ended.clone().now_or_never().is_none()
    }

    /// Keeps the state fresh until the page is gone, and returns Chromium's last words. Safe to cancel.
    pub async fn tend(&self, browser: &DevBrowser) -> String {
        let tending = async {
            loop {
                let is_watched = self.live.lock().is_watched;
                tokio::join!(browser.follow_history(self), self.glance(browser), self.supply_frame_if_due());
                tokio::time::sleep(Duration::from_millis(50)).await;
                tokio::select! {
                    () = self.stirred.notified() => {}
                    () = tokio::time::sleep(GLANCE), if is_watched => {}
                }
            }
        };
        tokio::select! {
            words = self.ended.clone() => words,
            () = self.detached.cancelled() => String::new(),
            never = tending => never,
        }
    }
}
