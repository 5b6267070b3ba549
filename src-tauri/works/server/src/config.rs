//! What whoever starts a server gives it.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::anyhow;
use reqwest::{Client, ClientBuilder};
use url::Url;

use crate::sealing::{self, MASTER_KEY_FILE, MasterKeys};
use crate::settings::Settings;

/// Seconds since the Unix epoch.
pub type Clock = Arc<dyn Fn() -> i64 + Send + Sync>;

/// How the server reaches vendors. The app supplies its own, which follows the user's proxy.
pub trait Outbound: Send + Sync {
    /// It follows no redirect.
    fn client_for(&self, url: &Url) -> anyhow::Result<Client>;
    /// For a client of its own, set up like those for other computers.
    fn builder(&self) -> anyhow::Result<ClientBuilder>;
}

pub struct Config {
    pub data_dir: PathBuf,
    /// A `postgres://` URL. Without one, the data is in SQLite, in `data_dir`.
    pub database_url: Option<String>,
    pub settings: Settings,
    pub clock: Clock,
    pub outbound: Arc<dyn Outbound>,
    pub master_keys: MasterKeys,
    /// At home, where there is no teacher.
    pub authors_review: bool,
}

impl Config {
    pub fn new(data_dir: PathBuf) -> Self {
        let clock =
            || SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_secs() as i64);
        Self {
            master_keys: sealing::key_from_file(data_dir.join(MASTER_KEY_FILE)),
            data_dir,
            database_url: None,
            settings: Settings::default(),
            clock: Arc::new(clock),
            outbound: Arc::new(OwnClients::default()),
            authors_review: false,
        }
    }
}

#[expect(deprecated, reason = "unlike rustls's default, ring builds with nothing but a C compiler")]
pub fn install_tls() {
    // Fails only when a provider is installed already.
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// Follows the environment's proxy, except to this computer. Built on first use.
#[derive(Default)]
struct OwnClients([OnceLock<reqwest::Result<Client>>; 2]);

impl Outbound for OwnClients {
    fn client_for(&self, url: &Url) -> anyhow::Result<Client> {
        let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let build = || if is_local { own_builder().no_proxy() } else { own_builder() }.build();
        self.0[usize::from(is_local)]
            .get_or_init(build)
            .as_ref()
            .cloned()
            .map_err(|cause| anyhow!("{cause:?}"))
    }

    fn builder(&self) -> anyhow::Result<ClientBuilder> {
        Ok(own_builder())
    }
}

fn own_builder() -> ClientBuilder {
    install_tls();
    Client::builder().connect_timeout(Duration::from_secs(10)).redirect(reqwest::redirect::Policy::none())
}
