//! Which server to sign in to: the one inside the app, or a school's.

use std::path::Path;
use std::sync::Arc;

use futures::future::BoxFuture;
use makelore_kernel::http::{self, Http};
use makelore_kernel::pins::Pins;
use makelore_kernel::settings::{SETTINGS_FOLDER, SettingsFile};
use makelore_kernel::works::explain;
use makelore_kernel::{Error, ErrorCode, Id, Result, blocking};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use url::Url;
use works_wire::auth::{Login, Recovery};
use works_wire::{Client, ServerInfo};

const DEFAULT_PORT: u16 = 8600;
const ADDRESSES_KEPT: usize = 5;

/// The Works Square that runs inside the app. Apart from its first account, all goes over HTTP.
pub trait LocalServer: Send + Sync {
    /// Starts it if it is not running.
    fn url(&self) -> BoxFuture<'_, Result<Url>>;

    fn create_first_administrator(&self, login: Login) -> BoxFuture<'_, Result<Recovery>>;
}

/// A server, and where it was found. A secret is only ever sent to the place that it is from.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub id: Id,
    /// `None` for the embedded server.
    pub address: Option<Url>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Choice {
    pub address: Option<Url>,
    /// Newest first.
    pub recent: Vec<Url>,
}

impl Choice {
    fn file(data: &Path) -> SettingsFile<Self> {
        SettingsFile::new(data.join(SETTINGS_FOLDER).join("server.json"))
    }

    fn set(&mut self, address: Option<Url>) {
        self.recent.retain(|known| Some(known) != address.as_ref());
        self.recent.splice(..0, address.clone());
        self.recent.truncate(ADDRESSES_KEPT);
        self.address = address;
    }
}

/// Chooses a server without asking it, since a lab's computers may start before it does. Blocks.
pub fn preset_server(data: &Path, address: &Url, key: Option<&str>) -> Result<()> {
    key.into_iter().try_for_each(|key| Pins::of(data).replace(address, key))?;
    Choice::file(data).update(|choice| choice.set(Some(address.clone()))).map(drop)
}

/// The likeliest meaning of an address that cannot be tried first.
pub fn likeliest_address(typed: &str) -> Option<Url> {
    let mut urls = candidates(typed).ok()?;
    // With no scheme written, the first is HTTPS and the last is HTTP.
    let is_on_a_lan = urls[0].scheme() == "https" && (urls[0].port().is_some() || urls[0].domain().is_none());
    if is_on_a_lan { urls.pop() } else { urls.into_iter().next() }
}

#[derive(Clone)]
pub struct Servers {
    pub local: Arc<dyn LocalServer>,
    http: Http,
    choice: SettingsFile<Choice>,
    pins: Pins,
    /// The address that is chosen.
    pub school: watch::Sender<Option<Url>>,
}

impl Servers {
    pub fn new(local: Arc<dyn LocalServer>, http: Http, data: &Path) -> Self {
        let choice = Choice::file(data);
        let school = watch::Sender::new(choice.read().unwrap_or_default().address);
        Self { local, http, pins: Pins::of(data), choice, school }
    }

    pub async fn choice(&self) -> Result<Choice> {
        let file = self.choice.clone();
        blocking(move || file.read()).await
    }

    /// `None` chooses the embedded server.
    pub async fn choose(&self, typed: Option<&str>) -> Result<()> {
        let address = match typed {
            Some(typed) => Some(self.find(typed).await?),
            None => None,
        };
        if let Some(address) = &address
            && let Err(error) = self.pin(address).await
        {
            tracing::warn!(%error, "the server's key will be pinned at its first use");
        }
        let file = self.choice.clone();
        let chosen = blocking(move || file.update(|choice| choice.set(address))).await?;
        self.school.send_replace(chosen.address);
        Ok(())
    }

    /// Adding a server again keeps the key from before.
    async fn pin(&self, address: &Url) -> Result<()> {
        let key = self.client(Some(address)).await?.plugin_key().await.map_err(explain)?;
        self.pins.meet(address, &key.public_key).await.map(drop)
    }

    async fn find(&self, typed: &str) -> Result<Url> {
        let tries = candidates(typed)?
            .into_iter()
            .map(async |url| self.identify(Some(url.clone())).await.map(|_| url));
        // All at once, since a firewall makes each wrong guess wait; but taken in order of preference.
        let mut answers: futures::stream::FuturesOrdered<_> = tries.collect();
        let mut details = Vec::new();
        while let Some(answer) = futures::StreamExt::next(&mut answers).await {
            match answer {
                Ok(url) => return Ok(url),
                Err(error) => details.push(error.detail.unwrap_or(error.message)),
            }
        }
        let message = "在这个地址没有找到 Makelore 的服务器。请向老师确认地址和端口，并检查网络和代理设置。";
        Err(Error::new(ErrorCode::Unreachable, message).detail(details.join("\n")))
    }

    pub async fn client(&self, address: Option<&Url>) -> Result<Client> {
        let url = match address {
            Some(address) => address.clone(),
            None => self.local.url().await?,
        };
        Ok(Client::new(self.http.client_for(&url)?, url))
    }

    /// Asks who is at `address`.
    pub async fn identify(&self, address: Option<Url>) -> Result<(Place, ServerInfo, Client)> {
        let client = self.client(address.as_ref()).await?;
        let info = client.server().await.map_err(explain)?;
        Ok((Place { id: info.id.clone().try_into()?, address }, info, client))
    }

    pub async fn chosen(&self) -> Result<(Place, ServerInfo, Client)> {
        self.identify(self.choice().await?.address).await
    }
}

/// Whether others on the network could read what goes there.
pub fn is_insecure(address: Option<&Url>) -> bool {
    address.is_some_and(|url| url.scheme() == "http" && !http::is_loopback(url))
}

pub fn shown(address: &Url) -> String {
    address.as_str().trim_end_matches('/').to_owned()
}

/// What a typed address may mean, safest first.
fn candidates(typed: &str) -> Result<Vec<Url>> {
    let parse = |scheme| {
        let mut url = http::typed_url(typed, scheme)
            .filter(|url| url.username().is_empty() && url.password().is_none())?;
        // Teachers pass on the address of the page that they have open.
        let is_ours = |part: &&str| ["console", "api", "healthz", "xiaozhi"].contains(part);
        let prefix: Vec<_> =
            url.path().split('/').filter(|part| !part.is_empty()).take_while(|part| !is_ours(part)).collect();
        url.set_path(&prefix.join("/"));
        url.set_query(None);
        url.set_fragment(None);
        Some(url)
    };
    let unreadable =
        || Error::invalid("这不像服务器地址。请按 192.168.1.10:8600 或 https://ai.example.cn 的样子填写。");
    let (secure, plain) = parse("https").zip(parse("http")).ok_or_else(unreadable)?;
    let mut on_default_port = plain.clone();
    if plain.scheme() == "http" && plain.port().or(secure.port()).is_none() {
        let _ = on_default_port.set_port(Some(DEFAULT_PORT));
    }
    let mut urls = vec![secure, plain, on_default_port];
    urls.dedup();
    Ok(urls)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(typed: &str, expected: &[&str]) {
        assert_eq!(candidates(typed).unwrap_or_default().iter().map(shown).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn an_address_is_taken_as_people_pass_it_on() {
        check(" １９２．１６８。1.10：8600 ", &["https://192.168.1.10:8600", "http://192.168.1.10:8600"]);
        check("ai.school.cn", &["https://ai.school.cn", "http://ai.school.cn", "http://ai.school.cn:8600"]);
        check("HTTP://10.0.0.2:81/console/#/people", &["http://10.0.0.2:81"]);
        check("https://school.cn/ai/console/?a=1", &["https://school.cn/ai"]);
        for typed in ["", "ftp://school.cn", "http://a:b@school.cn", "10.0.0.2:99999"] {
            check(typed, &[]);
        }
    }
}
