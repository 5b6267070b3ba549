//! The host's one HTTP client.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use base64::Engine;
use hyper_util::client::proxy::matcher::Matcher;
use parking_lot::Mutex;
use reqwest::{Client, ClientBuilder, NoProxy, redirect};
use url::{Host, Url};

use crate::secret::Secret;
use crate::{Error, ErrorCode, Result};

const LOOPBACK: &str = "localhost,127.0.0.1,0.0.0.0,::1";

#[derive(Clone, Default)]
pub enum Proxy {
    #[default]
    System,
    None,
    /// `url` may hold a name and password. `bypass` has the form of `NO_PROXY`.
    Manual {
        url: Url,
        bypass: String,
    },
}

/// Follows the chosen proxy, except to this computer, which a proxy would take for its own.
#[derive(Clone, Default)]
pub struct Http {
    // Built on first use: loading the system's certificates takes a while.
    direct: Arc<OnceLock<Result<Client>>>,
    proxied: Arc<Mutex<(Proxy, Option<Result<Client>>)>>,
}

impl Http {
    pub fn set_proxy(&self, proxy: Proxy) {
        *self.proxied.lock() = (proxy, None);
    }

    /// The client follows no redirect, so that a key goes only to the address it was typed for.
    pub fn client_for(&self, url: &Url) -> Result<Client> {
        if is_loopback(url) {
            return self.direct();
        }
        let (proxy, client) = &mut *self.proxied.lock();
        client.get_or_insert_with(|| build(builder_through(proxy)?)).clone()
    }

    /// For a client of one's own, set up like those for other computers.
    pub fn builder(&self) -> Result<ClientBuilder> {
        builder_through(&self.proxied.lock().0)
    }

    /// For what no proxy could reach.
    pub fn direct(&self) -> Result<Client> {
        self.direct.get_or_init(|| build(builder_through(&Proxy::None)?)).clone()
    }

    /// The HTTP proxy that `client_for` would use, with its name and password, for a child to use too.
    pub fn proxy_for(&self, address: &str) -> Option<Secret> {
        Url::parse(address).ok().filter(|url| !is_loopback(url))?;
        let rules = match &self.proxied.lock().0 {
            Proxy::System => Matcher::from_system(),
            Proxy::None => return None,
            Proxy::Manual { url, bypass } => {
                Matcher::builder().all(url.to_string()).no(bypass.clone()).build()
            }
        };
        let found = rules.intercept(&address.parse().ok()?)?;
        let mut proxy =
            Url::parse(&found.uri().to_string()).ok().filter(|proxy| proxy.scheme().starts_with("http"))?;
        if let Some(header) = found.basic_auth() {
            let pair =
                base64::prelude::BASE64_STANDARD.decode(header.as_bytes().strip_prefix(b"Basic ")?).ok()?;
            let (name, password) = str::from_utf8(&pair).ok()?.split_once(':')?;
            set_credentials(&mut proxy, name, password);
        }
        Some(Secret::new(proxy))
    }

    /// The hosts that go past the proxy, in the form of `NO_PROXY`.
    pub fn bypass(&self) -> String {
        match &self.proxied.lock().0 {
            Proxy::System => {
                std::env::var("NO_PROXY").or_else(|_| std::env::var("no_proxy")).unwrap_or_default()
            }
            Proxy::None => String::new(),
            Proxy::Manual { bypass, .. } => bypass.clone(),
        }
    }

    /// Gives an agent's command the same proxy, but not its password.
    pub fn pass_proxy_to(&self, command: &mut tokio::process::Command) {
        let inherited = |name: &str| {
            let mut variables =
                command.as_std().get_envs().filter(|(found, _)| found.eq_ignore_ascii_case(name));
            variables.find_map(|(_, value)| Some(value?.to_str()?.to_owned()))
        };
        let chosen = self.proxied.lock().0.clone();
        let ([plain, secure, all], bypass) = match chosen {
            // The login profile's own, or else what the system's settings say.
            Proxy::System => {
                let of_system = |scheme| {
                    let proxy = self.proxy_for(&format!("{scheme}://example.com"))?;
                    Some(Url::parse(proxy.expose()).ok()?.origin().ascii_serialization())
                };
                let [plain, secure] = ["http", "https"]
                    .map(|scheme| inherited(&format!("{scheme}_proxy")).or_else(|| of_system(scheme)));
                ([plain, secure, inherited("all_proxy")], inherited("no_proxy").unwrap_or_default())
            }
            Proxy::None => Default::default(),
            Proxy::Manual { url, bypass } => {
                let proxy = Some(url.origin().ascii_serialization());
                ([proxy.clone(), proxy, None], bypass)
            }
        };
        let is_proxied = plain.is_some() || secure.is_some() || all.is_some();
        let exempt = if bypass == "*" {
            bypass
        } else {
            format!("{LOOPBACK},{bypass}").trim_end_matches(',').to_owned()
        };
        for (name, value) in [
            ("HTTP_PROXY", plain),
            ("HTTPS_PROXY", secure),
            ("ALL_PROXY", all),
            ("NO_PROXY", is_proxied.then_some(exempt)),
        ] {
            for name in [name.to_owned(), name.to_lowercase()] {
                match &value {
                    Some(value) => command.env(name, value),
                    None => command.env_remove(name),
                };
            }
        }
    }
}

pub fn set_credentials(url: &mut Url, name: &str, password: &str) {
    // The setters leave `%` as it is, which would then be read as an escape.
    let escape =
        |text| percent_encoding::utf8_percent_encode(text, percent_encoding::NON_ALPHANUMERIC).to_string();
    // They fail only for a URL with no host.
    let _ = url.set_username(&escape(name));
    let _ = url.set_password(Some(&escape(password)));
}

pub fn credentials_of(url: &Url) -> Option<(String, String)> {
    let unescape = |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    (!url.username().is_empty())
        .then(|| (unescape(url.username()), unescape(url.password().unwrap_or_default())))
}

/// What a Chinese input method's full-width sign stands for in an address.
pub fn narrow(sign: char) -> char {
    match sign {
        '。' => '.',
        '！'..='～' => char::from_u32(u32::from(sign) - 0xfee0).unwrap_or(sign),
        _ => sign,
    }
}

/// An address as people type or paste it: full-width signs, stray spaces, and perhaps no scheme.
pub fn typed_url(typed: &str, default_scheme: &str) -> Option<Url> {
    let text: String = typed.chars().filter(|sign| !sign.is_whitespace()).map(narrow).collect();
    let text = if text.contains("://") { text } else { format!("{default_scheme}://{text}") };
    Url::parse(&text).ok().filter(is_web)
}

pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

#[expect(deprecated, reason = "unlike rustls's default, ring builds with nothing but a C compiler")]
fn builder_through(proxy: &Proxy) -> Result<ClientBuilder> {
    // Fails only when a provider is installed already.
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = Client::builder()
        .user_agent(concat!("Makelore/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(Duration::from_secs(10))
        .redirect(redirect::Policy::none());
    Ok(match proxy {
        Proxy::System => builder,
        Proxy::None => builder.no_proxy(),
        Proxy::Manual { url, bypass } => {
            let proxy = reqwest::Proxy::all(url.clone()).map_err(Error::internal)?;
            builder.proxy(proxy.no_proxy(NoProxy::from_string(bypass)))
        }
    })
}

fn build(builder: ClientBuilder) -> Result<Client> {
    builder.build().map_err(|cause| {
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
