//! What Chromium reports of the page.

use makelore_kernel::text::shortened;
use makelore_kernel::{Error, ErrorCode, http};
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::Page;
use crate::browser::DevBrowser;
use crate::chromium::Event;
use crate::console::Console;
use crate::state::{Dialog, DialogKind};

pub const NEEDS_A_WINDOW: &str =
    "预览面板里不能下载，也打不开文件、日期和颜色的选择框。请“在独立窗口中打开”后再试。";

impl Page {
    pub fn notice(&self, browser: &DevBrowser, Event { method, params, origin }: Event<'_>) {
        let text = |field: &str| params[field].as_str().unwrap_or_default();
        let is_main = params["frameId"] == self.target.as_str();
        match method {
            "Page.screencastFrame" => self.take_frame(browser, params),
            "Page.frameStartedLoading" | "Page.frameStoppedLoading" if is_main => {
                let has_begun = method == "Page.frameStartedLoading";
                {
                    let mut live = self.live.lock();
                    (live.is_loading, live.awaits_document) = (has_begun, has_begun);
                }
                self.show_loading(browser);
            }
            "Page.frameNavigated" if params["frame"]["parentId"].is_null() => {
                self.arrived(browser, &params["frame"])
            }
            "Page.navigatedWithinDocument" if is_main => self.show_loading(browser),
            "Page.javascriptDialogOpening" if self.live.lock().mutes_dialogs => {
                origin.send(
                    "Page.handleJavaScriptDialog",
                    json!({ "accept": params["type"] == "beforeunload" }),
                );
            }
            "Page.javascriptDialogOpening" => {
                let kind = DialogKind::deserialize(&params["type"]).unwrap_or(DialogKind::Alert);
                let dialog = Dialog {
                    kind,
                    message: shortened(text("message"), 2000),
                    initial: shortened(text("defaultPrompt"), 2000),
                };
                browser.edit(|state| state.dialog = Some(dialog));
            }
            "Input.dragIntercepted" => {
                // Without `files`: nothing may hand the page a file.
                let data = json!({ "items": params["data"]["items"], "dragOperationsMask": params["data"]["dragOperationsMask"] });
                self.live.lock().drag = Some((data, false));
            }
            "Page.javascriptDialogClosed" => browser.edit(|state| state.dialog = None),
            "Page.fileChooserOpened" | "Browser.downloadWillBegin" => {
                browser.edit(|state| state.notify(NEEDS_A_WINDOW))
            }
            // There is one page, so a link that wants another gets this one.
            "Page.windowOpen" if !self.options.is_windowed && params["userGesture"] == true => {
                if let Some(url) = Url::parse(text("url")).ok().filter(http::is_web) {
                    self.navigate(browser, url.as_str());
                }
            }
            "Target.targetCreated" => {
                let target = &params["targetInfo"];
                if target["type"] == "page" && target["targetId"] != self.target.as_str() {
                    origin.send("Target.closeTarget", json!({ "targetId": target["targetId"] }));
                }
            }
            "Target.detachedFromTarget" if params["targetId"] == self.target.as_str() => {
                self.detached.cancel()
            }
            "Inspector.targetCrashed" => browser.edit(|state| {
                state.leave_document();
                state.loading = false;
                state.load_error = Some(Error::new(
                    ErrorCode::Unavailable,
                    "页面崩溃了，可能是占用的内存太多。请重新加载。",
                ));
            }),
            "Fetch.requestPaused" => {
                let mut request = json!({ "requestId": params["requestId"] });
                if let Some(url) = params["request"]["url"].as_str().and_then(|url| browser.data_address(url))
                {
                    request["url"] = url.into();
                }
                origin.send("Fetch.continueRequest", request)
            }
            "Fetch.authRequired" => {
                let answer = match self
                    .options
                    .proxy
                    .login()
                    .filter(|_| params["authChallenge"]["source"] == "Proxy")
                {
                    // Once: trying a wrong password again and again would lock a school's account.
                    Some((name, password))
                        if self.live.lock().logged_in.insert(text("requestId").to_owned()) =>
                    {
                        json!({ "response": "ProvideCredentials", "username": name, "password": password })
                    }
                    Some(_) => json!({ "response": "CancelAuth" }),
                    None => json!({ "response": "Default" }),
                };
                origin.send(
                    "Fetch.continueWithAuth",
                    json!({ "requestId": params["requestId"], "authChallengeResponse": answer }),
                );
            }
            "Runtime.consoleAPICalled" | "Runtime.exceptionThrown" | "Log.entryAdded" => {
                browser.console.send_modify(|console| console.notice(method, &params));
            }
            _ if method.starts_with("Network.") => {
                browser.network.send_modify(|network| network.notice(method, &params, &self.target));
            }
            _ => {}
        }
    }

    fn arrived(&self, browser: &DevBrowser, frame: &Value) {
        let unreachable = frame["unreachableUrl"].as_str();
        let url = unreachable.or(frame["url"].as_str()).unwrap_or_default();
        {
            let mut live = self.live.lock();
            (live.documents, live.url, live.is_on_select) = (live.documents + 1, url.to_owned(), false);
            (live.awaits_document, live.silent_since, live.mutes_dialogs) = (false, None, false);
            live.logged_in.clear();
            live.is_frame_due = true;
            if self.options.is_windowed && live.documents == 1 {
                // A new window's keyboard is in its address bar.
                self.cdp.send("Page.bringToFront", json!({}));
            }
        }
        browser.console.send_modify(Console::clear);
        browser.edit(|state| {
            state.leave_document();
            state.title.clear();
            state.url = format!("{url}{}", frame["urlFragment"].as_str().unwrap_or_default());
            state.load_error = unreachable.map(|url| {
                let message = match Url::parse(url) {
                    Ok(url) if http::is_loopback(&url) => {
                        "打不开这个本机地址。请确认它的服务已经启动、地址没有写错，或者改用“预览”。"
                    }
                    _ => "打不开这个网页。请检查网址、网络和代理设置，然后重试。",
                };
                Error::new(ErrorCode::Unreachable, message).detail(url)
            });
        });
        self.stirred.notify_one();
    }
}
