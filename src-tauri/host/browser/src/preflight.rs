//! The preflight's look at a work, in a Chromium that has nothing of the user's.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::publishing::{Finding, FindingKind, Inspection, Inspector, Screen};
use makelore_kernel::text::shortened;
use makelore_kernel::{Kernel, Result, blocking, picture};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use url::Url;

use crate::chromium::{Cdp, Chromium, Event, Options, Proxy};
use crate::console::{Console, Level};
use crate::page::Page;
use crate::state::{Device, Size};

const LOADING: Duration = Duration::from_secs(30);
/// Most errors come in a work's first frames.
const SETTLING: Duration = Duration::from_secs(1);
/// A work may fetch something before it draws.
const LOOKS: usize = 3;
const PATIENCE: Duration = Duration::from_secs(15);
const MOST_FINDINGS: usize = 20;

const VISIBLE: &str = "[...document.querySelectorAll('body *')].filter((element) => {
    const { width, height } = element.getBoundingClientRect();
    return width > 0 && height > 0 && element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
})";
/// A canvas can be handed over only while no script has begun to draw on it. That spoils it, so it is asked last.
const IS_DRAWN_ON: &str = "(element) => {
    try { if (element.localName === 'canvas') element.transferControlToOffscreen(); return false; } catch { return true; }
}";

pub struct Preflight(pub Kernel);

#[derive(Default)]
struct Seen {
    /// The id of the wrapper's frame.
    top: String,
    has_loaded: bool,
    has_crashed: bool,
    console: Console,
    /// Requests that failed or were refused.
    failed: Vec<String>,
    /// The script context of the work's frame, and its session: a school's policy may give it a process of its own.
    frame: Option<(Cdp, Value)>,
}

impl Inspector for Preflight {
    fn inspect(&self, url: Url, screen: Screen, profile: PathBuf) -> BoxFuture<'_, Result<Inspection>> {
        async move {
            let (kernel, seen) = (&self.0, Arc::new(watch::Sender::new(Seen::default())));
            let (blocked_ports, proxy) = (kernel.own_ports.borrow().clone(), Proxy::of(&kernel.http));
            let (options, listener) = (
                Options { emulates_in_frames: true, is_windowed: false, scale: 1.0, blocked_ports, proxy },
                seen.clone(),
            );
            let hear = move |event: Event<'_>| listener.send_modify(|seen| seen.notice(event));
            let _socket = SocketOf(profile.clone());
            let chromium = Chromium::launch(kernel, &profile, &options, hear).await?;
            let page = Page::attach(&chromium, options).await?;
            let device = if screen == Screen::Phone { Device::Phone } else { Device::Desktop };
            page.set_metrics(device, device.size(Size::default()));
            page.set_touch(device == Device::Phone);
            seen.send_modify(|seen| seen.top = page.target.clone());
            listen(&page.cdp);
            page.cdp.send("Page.navigate", json!({ "url": url }));
            let inspection = look(&page.cdp, &seen, &url).await;
            chromium.close().await;
            Ok(inspection)
        }
        .boxed()
    }
}

/// A Chromium that is killed leaves its profile's socket in the system's temporary folder.
struct SocketOf(PathBuf);

impl Drop for SocketOf {
    fn drop(&mut self) {
        let Ok(socket) = std::fs::read_link(self.0.join("SingletonSocket")) else { return };
        for file in [socket.with_file_name("SingletonCookie"), socket.clone()] {
            let _ = std::fs::remove_file(file);
        }
        let _ = socket.parent().map(std::fs::remove_dir);
    }
}

fn listen(target: &Cdp) {
    for domain in ["Runtime", "Log", "Inspector"] {
        target.send(&format!("{domain}.enable"), json!({}));
    }
    target.send(
        "Target.setAutoAttach",
        json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true }),
    );
}

impl Seen {
    fn notice(&mut self, Event { method, params, origin }: Event<'_>) {
        match method {
            // The empty page before it has no frame.
            "Page.loadEventFired" => self.has_loaded |= self.frame.is_some(),
            "Inspector.targetCrashed" => self.has_crashed = true,
            "Page.javascriptDialogOpening" => {
                origin.send("Page.handleJavaScriptDialog", json!({ "accept": true }))
            }
            "Target.attachedToTarget" if params["waitingForDebugger"] == true => {
                let target = origin.of_session(params["sessionId"].as_str().unwrap_or_default());
                listen(&target);
                target.send("Runtime.runIfWaitingForDebugger", json!({}));
            }
            "Runtime.executionContextCreated" => {
                let (context, frame) = (&params["context"], &params["context"]["auxData"]["frameId"]);
                // The first frame is the work's. Later ones are within it.
                let is_work = self
                    .frame
                    .as_ref()
                    .map_or(*frame != *self.top, |(_, known)| known["auxData"]["frameId"] == *frame);
                if is_work && context["auxData"]["isDefault"] == true {
                    self.frame = Some((origin.clone(), context.clone()));
                }
            }
            "Log.entryAdded" if params["entry"]["level"] == "error" && self.failed.len() < MOST_FINDINGS => {
                match failed_request(&params["entry"]) {
                    Some(failure) => self.failed.extend((!self.failed.contains(&failure)).then_some(failure)),
                    None => self.console.notice(method, &params),
                }
            }
            // A work that clears its console has still failed.
            "Runtime.consoleAPICalled" if params["type"] == "clear" => {}
            "Runtime.consoleAPICalled" | "Runtime.exceptionThrown" => self.console.notice(method, &params),
            _ => {}
        }
    }
}

fn failed_request(entry: &Value) -> Option<String> {
    let text = entry["text"].as_str()?;
    if entry["source"] == "network" {
        let why = if text.contains("404") { "作品里没有这个文件" } else { text };
        return Some(format!("{}：{why}", entry["url"].as_str()?));
    }
    let refused = text
        .split(['\'', ' '])
        .find(|word| word.contains("://"))
        .filter(|_| text.contains("Content Security Policy"))?;
    Some(format!("{}：不在作品里。作品只能用相对路径读取自己的文件", refused.trim_end_matches('.')))
}

async fn look(page: &Cdp, seen: &watch::Sender<Seen>, url: &Url) -> Inspection {
    let loading = async { drop(seen.subscribe().wait_for(|seen| seen.has_loaded || seen.has_crashed).await) };
    let (screenshot, mut findings) = match timeout(LOADING, loading).await {
        Ok(()) => judge(page, seen).await,
        Err(_) => (
            None,
            vec![(
                FindingKind::Load,
                format!("页面过了 {} 秒还没有加载完，可能是脚本卡住了。", LOADING.as_secs()),
            )],
        ),
    };
    let seen = seen.borrow();
    let errors = seen.console.entries.iter().filter(|entry| entry.level == Level::Error).take(MOST_FINDINGS);
    findings.extend(errors.map(|entry| (FindingKind::Error, entry.text.clone())));
    findings.extend(
        seen.failed
            .iter()
            .map(|failure| (FindingKind::Resource, percent_decode_str(failure).decode_utf8_lossy().into())),
    );
    // The address is gone by the time that anyone reads this.
    let (folder, origin) = (format!("{url}1/"), url.origin().ascii_serialization());
    let finding = |(kind, text): (_, String)| Finding {
        kind,
        text: shortened(&text.replace(&folder, "").replace(&origin, ""), 600),
    };
    Inspection { findings: findings.into_iter().map(finding).collect(), screenshot }
}

async fn judge(page: &Cdp, seen: &watch::Sender<Seen>) -> (Option<Vec<u8>>, Vec<(FindingKind, String)>) {
    let ask = async |expression: String| {
        let (session, context) = seen.borrow().frame.clone()?;
        let asked =
            session.call("Runtime.evaluate", json!({ "expression": expression, "contextId": context["id"] }));
        // A frame that has just navigated has answered all the same.
        Some(timeout(PATIENCE, asked).await.ok()?.is_ok_and(|answer| answer["result"]["value"] == true))
    };
    let mut screenshot = None;
    for _ in 0..LOOKS {
        sleep(SETTLING).await;
        let is_alive = !seen.borrow().has_crashed;
        let has_content = format!("{VISIBLE}.length > 0 || Boolean(document.body?.innerText.trim())");
        let Some(has_content) = ask(has_content).await.filter(|_| is_alive) else {
            return (
                screenshot,
                vec![(FindingKind::Load, "页面卡住或崩溃了，可能是脚本里有停不下来的循环。".into())],
            );
        };
        let taken = timeout(PATIENCE, page.call("Page.captureScreenshot", json!({ "format": "png" }))).await;
        screenshot = taken.ok().and_then(|taken| BASE64_STANDARD.decode(taken.ok()?["data"].as_str()?).ok());
        let png = screenshot.clone();
        if has_content && !blocking(move || png.is_some_and(|png| is_one_colour(&png))).await {
            return (screenshot, Vec::new());
        }
    }
    // A game may wait on a plain canvas for the first touch.
    let is_blank = ask(format!("{VISIBLE}.some({IS_DRAWN_ON})")).await != Some(true);
    (
        screenshot,
        is_blank.then(|| (FindingKind::Blank, "页面打开后是一片空白。".into())).into_iter().collect(),
    )
}

fn is_one_colour(png: &[u8]) -> bool {
    let Ok(picture) = picture::decode("截图", png) else { return false };
    let pixels = picture.within(u32::MAX).into_rgb8().into_raw();
    // Each pixel is the same as the next.
    pixels.len() < 3 || pixels[3..] == pixels[..pixels.len() - 3]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_request_is_named_by_its_address() {
        let check = |source, text| {
            failed_request(&json!({ "source": source, "text": text, "url": "http://a/猫.png" }))
        };
        assert_eq!(
            check("network", "a status of 404 (Not Found)").unwrap(),
            "http://a/猫.png：作品里没有这个文件"
        );
        for text in [
            "Loading the script 'https://cdn.test/a.js' violates the following Content Security Policy directive",
            "Fetch API cannot load https://cdn.test/a.js. Refused to connect because it violates the document's Content Security Policy.",
        ] {
            assert!(
                check("security", text).unwrap().starts_with("https://cdn.test/a.js：不在作品里"),
                "{text}"
            );
        }
        assert_eq!(check("javascript", "Blocked autofocusing on a form control"), None);
    }
}
