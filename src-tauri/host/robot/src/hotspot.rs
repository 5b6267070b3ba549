//! A visit to a robot's own hotspot, to tell it where its server is. The Wi-Fi password goes from the
//! user's browser to the robot, and never through here.

use std::sync::Arc;
use std::time::Duration;

use makelore_kernel::bridge::Events;
use makelore_kernel::{Error, ErrorCode, Result, blocking, desktop};
use makelore_wifi::{self as wifi, Visit};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;
use url::Url;

use crate::Robots;

const PREFIX: &str = "Xiaozhi-";
const PAGE: &str = "http://192.168.4.1/";
const POLL: Duration = Duration::from_secs(1);
const PATIENCE: Duration = Duration::from_secs(4);
/// The hotspot falters while the robot scans, or tries the password that it was given.
const SILENCE_WHEN_GONE: Duration = Duration::from_secs(10);
/// How the robot's web server says 404, in two of its versions.
const NO_SUCH_PAGE: [&str; 2] = ["Nothing matches the given URI", "This URI does not exist"];
const LONGEST_URL: usize = 255;

#[derive(Serialize, TS)]
pub struct Hotspot {
    ssid: String,
    signal: u8,
}

#[derive(Deserialize, TS)]
pub struct HotspotChoice {
    /// `null` when the user joins it themselves.
    ssid: Option<String>,
}

#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum VisitEvent {
    Joining,
    /// For the robot's page to answer. `error` is why joining failed.
    Waiting {
        error: Option<Error>,
    },
    /// `otaUrl` is empty while it uses its vendor's server.
    Connected {
        can_redirect: bool,
        ota_url: String,
    },
    Returning,
    /// `error` is why the computer is not back on its network.
    Ended {
        error: Option<Error>,
    },
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Redirection {
    /// Empty for the vendor's.
    ota_url: String,
}

/// From whatever is at the robot's address.
#[derive(PartialEq)]
enum Answer {
    /// Of its server.
    Address(String),
    /// Old firmware.
    NoSetting,
    /// Perhaps a router, or a hotel's login page.
    Unknown,
}

fn explain(failure: wifi::Error) -> Error {
    let unavailable = |message: &str| Error::new(ErrorCode::Unavailable, message);
    match failure {
        wifi::Error::NoAdapter => {
            Error::new(ErrorCode::NoWifi, "这台电脑没有 Makelore 能用的 Wi-Fi。请改用手机来配网。")
        }
        wifi::Error::SwitchedOff => unavailable("Wi-Fi 关着。请在系统设置里打开它。"),
        wifi::Error::NoLocationConsent => unavailable(
            "系统要求先允许 Makelore 使用位置，才能查找 Wi-Fi。请在隐私设置里允许，或者自己在系统的 Wi-Fi 设置里连接。",
        ),
        wifi::Error::OutOfRange => {
            unavailable("找不到这个热点了。请确认机器人还在配网模式，或者在系统的 Wi-Fi 设置里连接。")
        }
        wifi::Error::Cancelled => Error::cancelled(),
        wifi::Error::Failed(cause) => {
            unavailable("没能切换 Wi-Fi。请在系统的 Wi-Fi 设置里手动连接。").detail(cause)
        }
    }
}

fn page(path: &str) -> Result<Url> {
    let base = std::env::var("MAKELORE_HOTSPOT_URL").unwrap_or_else(|_| PAGE.into());
    Url::parse(&base).and_then(|base| base.join(path)).map_err(Error::internal)
}

fn out_of_reach(cause: reqwest::Error) -> Error {
    Error::new(ErrorCode::Unavailable, "连不上机器人。请确认电脑还连着它的热点，然后重试。").caused_by(&cause)
}

impl Robots {
    pub(crate) async fn scan(self: Arc<Self>, (): ()) -> Result<Vec<Hotspot>> {
        let mut networks = blocking(wifi::scan).await.map_err(explain)?;
        networks.sort_by_key(|network| std::cmp::Reverse(network.signal));
        let mut seen = std::collections::HashSet::new();
        networks.retain(|network| network.ssid.starts_with(PREFIX) && seen.insert(network.ssid.clone()));
        Ok(networks.into_iter().map(|wifi::Network { ssid, signal }| Hotspot { ssid, signal }).collect())
    }

    pub(crate) async fn visit(
        self: Arc<Self>,
        HotspotChoice { ssid }: HotspotChoice,
    ) -> Result<Events<VisitEvent>> {
        if ssid.as_ref().is_some_and(|ssid| !ssid.starts_with(PREFIX)) {
            return Err(Error::invalid("这不是机器人的热点。请选择以 Xiaozhi- 开头的那个。"));
        }
        Ok(self.in_background("给机器人配网", |robots, events, unwanted| async move {
            // Nobody may be listening by the end.
            let tell = |event| drop(events.send(Ok(event)));
            let Some(_away) = unwanted.run_until_cancelled(robots.away.lock()).await else { return };
            ssid.iter().for_each(|_| tell(VisitEvent::Joining));
            let is_asked_to_join = ssid.is_some();
            // Whoever is on the hotspot already has left no network that we could go back to.
            let (visit, error) = match !is_asked_to_join && robots.is_on_hotspot().await {
                true => (None, None),
                false => join(ssid, unwanted.clone()).await,
            };
            let has_joined = is_asked_to_join && error.is_none();
            tell(VisitEvent::Waiting { error });
            unwanted.run_until_cancelled(robots.stay(has_joined, tell)).await;
            tell(VisitEvent::Returning);
            let failure = match visit {
                Some(visit) => blocking(move || visit.end().err()).await,
                None => robots
                    .is_on_hotspot()
                    .await
                    .then(|| wifi::Error::Failed("the way back is not known".into())),
            };
            let stranded = |failure| {
                Error::new(ErrorCode::Unavailable, "没能连回原来的网络。请在系统的 Wi-Fi 设置里连回去。")
                    .detail(format!("{failure:?}"))
            };
            let error = failure.map(stranded);
            // After a cancel, no dialog is left to say so.
            if let (Some(error), Some(desktop), true) = (&error, &robots.kernel.desktop, events.is_closed()) {
                desktop.notify("Makelore", &error.message);
            }
            tell(VisitEvent::Ended { error });
        }))
    }

    /// Until the robot has answered, and then has stopped answering.
    async fn stay(&self, has_joined: bool, tell: impl Fn(VisitEvent)) {
        let ota_url = loop {
            match self.ask().await {
                Ok(Answer::Address(ota_url)) => break Some(ota_url),
                Ok(Answer::NoSetting) => break None,
                Ok(Answer::Unknown) if has_joined => break None,
                Ok(Answer::Unknown) | Err(_) => tokio::time::sleep(POLL).await,
            }
        };
        tell(VisitEvent::Connected { can_redirect: ota_url.is_some(), ota_url: ota_url.unwrap_or_default() });
        let mut heard_at = Instant::now();
        while heard_at.elapsed() < SILENCE_WHEN_GONE {
            tokio::time::sleep(POLL).await;
            if self.is_on_hotspot().await {
                heard_at = Instant::now();
            }
        }
    }

    pub(crate) async fn is_on_hotspot(&self) -> bool {
        self.ask().await.is_ok_and(|answer| answer != Answer::Unknown)
    }

    async fn ask(&self) -> Result<Answer> {
        let request = self
            .kernel
            .http
            .direct()?
            .get(page("advanced/config")?)
            .header("connection", "close")
            .timeout(PATIENCE);
        let reply = request.send().await.map_err(out_of_reach)?;
        let (is_known, body) = (
            reply.status().is_success(),
            works_wire::within(1 << 20, reply).bytes().await.map_err(out_of_reach)?,
        );
        let config =
            serde_json::from_slice::<Value>(&body).ok().filter(|config| is_known && config.is_object());
        Ok(match config {
            Some(config) => Answer::Address(config["ota_url"].as_str().unwrap_or_default().into()),
            None if NO_SUCH_PAGE.iter().any(|words| body.starts_with(words.as_bytes())) => Answer::NoSetting,
            None => Answer::Unknown,
        })
    }

    pub(crate) async fn redirect(self: Arc<Self>, Redirection { ota_url }: Redirection) -> Result<()> {
        let is_web = Url::parse(&ota_url).is_ok_and(|url| ["http", "https"].contains(&url.scheme()));
        if !ota_url.is_empty() && !is_web || ota_url.len() > LONGEST_URL {
            return Err(Error::invalid(
                "服务器的地址太长，或者不是网址，机器人存不下。请让管理员换一个短一些的地址。",
            ));
        }
        let request = self
            .kernel
            .http
            .direct()?
            .post(page("advanced/submit")?)
            .header("connection", "close")
            .timeout(PATIENCE * 2);
        request.json(&json!({ "ota_url": ota_url })).send().await.map_err(out_of_reach)?;
        // Old firmware says that it has succeeded, and ignores the field.
        if self.ask().await? != Answer::Address(ota_url.clone()) {
            let message =
                "机器人没有记下这个地址。它的固件可能早于 1.6.2，或者被卖家改过；请升级到官方固件后再试。";
            return Err(Error::new(ErrorCode::Service, message));
        }
        self.note_told(Some(ota_url)).await
    }

    pub(crate) async fn open_page(self: Arc<Self>, (): ()) -> Result<String> {
        let url = page("")?;
        blocking(move || desktop::open_in_browser(&url).map(|()| url.into())).await
    }

    pub(crate) async fn open_wifi_settings(self: Arc<Self>, (): ()) -> Result<()> {
        let has_opened = blocking(|| wifi::SETTINGS.iter().any(|command| desktop::launch(command))).await;
        has_opened.then_some(()).ok_or_else(|| {
            Error::new(ErrorCode::Unavailable, "没能打开系统设置。请点屏幕角落的网络图标来连接。")
        })
    }
}

/// A visit that could not join still has to be ended: it may have left the network that it was on.
async fn join(ssid: Option<String>, unwanted: CancellationToken) -> (Option<Visit>, Option<Error>) {
    blocking(move || match (Visit::begin(), ssid) {
        (Ok(mut visit), Some(ssid)) => {
            let error = visit.join(&ssid, &|| unwanted.is_cancelled()).err().map(explain);
            (Some(visit), error)
        }
        (Err(failure), Some(_)) => (None, Some(explain(failure))),
        (visit, None) => (visit.ok(), None),
    })
    .await
}
