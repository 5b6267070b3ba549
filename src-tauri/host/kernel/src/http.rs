//! The host's one HTTP client.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use hyper_util::client::proxy::matcher::Matcher;
use reqwest::{Client, ClientBuilder, redirect};
use url::{Host, Url};

use crate::{Error, ErrorCode, Result};

/// Follows the system's proxy, except to this computer, which a proxy would take for its own.
#[derive(Clone, Default)]
pub struct Http {
    // Built on first use: loading the system's certificates takes a while.
    direct: Arc<OnceLock<Result<Client>>>,
    proxied: Arc<OnceLock<Result<Client>>>,
}

impl Http {
    /// The client follows no redirect, so that a key goes only to the address it was typed for.
    pub fn client_for(&self, url: &Url) -> Result<Client> {
        if is_loopback(url) {
            self.direct.get_or_init(|| build(Client::builder().no_proxy())).clone()
        } else {
            self.proxied.get_or_init(|| build(Client::builder())).clone()
        }
    }
}

#[expect(deprecated, reason = "unlike rustls's default, ring builds with nothing but a C compiler")]
fn build(builder: ClientBuilder) -> Result<Client> {
    // Fails only when a provider is installed already.
    let _ = rustls::crypto::ring::default_provider().install_default();
    builder
        .user_agent(concat!("Makelore/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(10))
        .redirect(redirect::Policy::none())
        .build()
        .map_err(|cause| {
            Error::new(
                ErrorCode::Unavailable,
                "无法准备网络连接。请检查系统的代理和证书设置，然后重新打开 Makelore。",
            )
            .caused_by(&cause)
        })
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        // Local servers print 0.0.0.0 as their address.
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_unspecified(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// The same proxy rules as variables, for a child that does not read the system's settings.
pub fn proxy_variables() -> Vec<(&'static str, String)> {
    let inherited = |name: &str| std::env::var(name).or_else(|_| std::env::var(name.to_lowercase())).ok();
    let system = Matcher::from_system();
    let mut variables = Vec::new();
    for (name, sample) in [("HTTP_PROXY", "http://example.com"), ("HTTPS_PROXY", "https://example.com")] {
        let configured = || Some(system.intercept(&sample.parse().ok()?)?.uri().to_string());
        let proxy = inherited(name).filter(|proxy| !proxy.is_empty()).or_else(configured);
        // People leave out the scheme, which makes Node refuse to start; and it speaks no SOCKS.
        let proxy = proxy.map(|proxy| if proxy.contains("://") { proxy } else { format!("http://{proxy}") });
        variables.extend(proxy.filter(|proxy| proxy.starts_with("http")).map(|proxy| (name, proxy)));
    }
    let exempt =
        inherited("NO_PROXY").into_iter().chain(["localhost,127.0.0.1,0.0.0.0,::1,[::1]".to_owned()]);
    variables.push(("NO_PROXY", exempt.collect::<Vec<_>>().join(",")));
    variables
}
