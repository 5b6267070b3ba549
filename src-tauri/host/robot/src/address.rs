//! The address by which a robot reaches the server.

use std::net::Ipv4Addr;
use std::sync::Arc;

use makelore_kernel::lan::{self, may_be_hotspot};
use makelore_kernel::{Error, ErrorCode, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;
use url::{Host, Url};

use crate::Robots;

const OTA_PATH: &str = "xiaozhi/ota/";

#[derive(Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RobotAddress {
    ota_url: Option<String>,
    is_embedded: bool,
    /// Always, for a school's server.
    is_listening: bool,
    /// Whether this user may switch the embedded server's listener.
    can_listen: bool,
    /// On this computer's other networks.
    other_urls: Vec<String>,
    /// What robots were told, when that is no longer this computer's.
    changed_from: Option<String>,
    problem: Option<Error>,
    warning: Option<&'static str>,
}

#[derive(Deserialize, TS)]
pub struct ListeningSwitch {
    on: bool,
}

fn no_network() -> Error {
    Error::new(ErrorCode::Unavailable, "这台电脑没有连上局域网。请先连上机器人要用的那个网络，再重试。")
}

fn of_school(base: &Url, own: &[Ipv4Addr]) -> RobotAddress {
    let mut url = base.clone();
    url.set_path(&format!("{}/{OTA_PATH}", base.path().trim_end_matches('/')));
    let mut address = RobotAddress { is_listening: true, ..RobotAddress::default() };
    let is_here = match base.host() {
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) if !ip.is_loopback() => {
            let message = "机器人不能使用 IPv6 地址。请改用服务器的域名或 IPv4 地址登录，再重试。";
            return RobotAddress { problem: Some(Error::invalid(message)), ..address };
        }
        Some(Host::Domain(name)) => name == "localhost",
        _ => true,
    };
    if is_here {
        if own.first().is_none_or(|ip| url.set_ip_host((*ip).into()).is_err()) {
            return RobotAddress { problem: Some(no_network()), ..address };
        }
        address.warning = Some("服务器就在这台电脑上。它要用 --listen 0.0.0.0:端口 启动，机器人才连得到。");
    } else if base.scheme() == "https" {
        address.warning = Some("机器人只认公共机构签发的证书。如果服务器用的是自签名证书，它会连不上。");
    }
    RobotAddress { ota_url: Some(url.into()), ..address }
}

impl Robots {
    pub(crate) async fn address(self: Arc<Self>, (): ()) -> Result<RobotAddress> {
        let mut own = lan::addresses().await;
        // The hotspot's network will be gone when the robot needs its server.
        if own.iter().copied().any(may_be_hotspot) && self.is_on_hotspot().await {
            own.retain(|ip| !may_be_hotspot(*ip));
        }
        if let Some(base) = self.scope.works.0.address() {
            return Ok(of_school(base, &own));
        }
        let problem = self.listener.resume().await.err();
        let saved = self.listener.saved().await.unwrap_or_default();
        let url_of = |ip: &Ipv4Addr| Some(format!("http://{ip}:{}/{OTA_PATH}", saved.port?));
        let mut urls: Vec<_> = own.iter().filter_map(url_of).collect();
        // One that works is kept, though a likelier network has come since.
        urls.sort_by_key(|url| Some(url) != saved.told.as_ref());
        Ok(RobotAddress {
            changed_from: saved
                .told
                .clone()
                .filter(|told| saved.listens && !urls.is_empty() && !urls.contains(told)),
            ota_url: (!urls.is_empty()).then(|| urls.remove(0)),
            other_urls: urls,
            is_embedded: true,
            is_listening: saved.listens && problem.is_none(),
            can_listen: self.scope.is_owner,
            problem: problem.or_else(|| own.is_empty().then(no_network)),
            warning: None,
        })
    }

    pub(crate) async fn set_listening(self: Arc<Self>, switch: ListeningSwitch) -> Result<RobotAddress> {
        if !self.scope.is_owner {
            return Err(Error::new(
                ErrorCode::Forbidden,
                "只有这台电脑的管理员才能开关它。请让管理员登录后操作。",
            ));
        }
        self.listener.switch(switch.on).await?;
        let address = self.clone().address(()).await?;
        let current = address.ota_url.clone();
        self.listener.update(|saved| saved.told = saved.told.take().or(current)).await.map(|()| address)
    }

    pub(crate) async fn accept_address(self: Arc<Self>, (): ()) -> Result<RobotAddress> {
        let current = self.clone().address(()).await?.ota_url;
        self.note_told(current).await?;
        self.address(()).await
    }

    pub(crate) async fn note_told(&self, ota_url: Option<String>) -> Result<()> {
        match ota_url.filter(|url| self.scope.is_local && !url.is_empty()) {
            Some(url) => self.listener.update(|saved| saved.told = Some(url)).await,
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_school_s_address_is_one_that_a_robot_can_reach() {
        for (base, expected) in [
            ("https://school.test/works/", Some("https://school.test/works/xiaozhi/ota/")),
            ("http://localhost:8600", Some("http://10.1.2.3:8600/xiaozhi/ota/")),
            ("http://[fd00::1]:8600", None),
        ] {
            let address = of_school(&base.parse().unwrap(), &[Ipv4Addr::new(10, 1, 2, 3)]);
            assert_eq!(
                (address.ota_url.as_deref(), address.problem.is_some()),
                (expected, expected.is_none())
            );
        }
    }
}
