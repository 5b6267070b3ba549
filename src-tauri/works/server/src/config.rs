//! What whoever starts a server gives it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use anyhow::anyhow;
use url::Url;

use crate::sealing::{self, MASTER_KEY_FILE, MasterKeys};
use crate::settings::Settings;

/// Seconds since the Unix epoch.
pub type Clock = Arc<dyn Fn() -> i64 + Send + Sync>;

/// The client that reaches an address. The app supplies its own, which follows the user's proxy.
pub type Outbound = Arc<dyn Fn(&Url) -> anyhow::Result<reqwest::Client> + Send + Sync>;

pub struct Config {
    pub data_dir: PathBuf,
    /// A `postgres://` URL. Without one, the data is in SQLite, in `data_dir`.
    pub database_url: Option<String>,
    pub settings: Settings,
    pub clock: Clock,
    pub outbound: Outbound,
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
            outbound: own_clients(),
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
fn own_clients() -> Outbound {
    let clients = [std::sync::OnceLock::new(), std::sync::OnceLock::new()];
    Arc::new(move |url| {
        let is_local = matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let client = clients[usize::from(is_local)].get_or_init(|| {
            install_tls();
            let builder = reqwest::Client::builder()
                .connect_timeout(std::time::Duration::from_secs(10))
                .redirect(reqwest::redirect::Policy::none());
            if is_local { builder.no_proxy() } else { builder }.build()
        });
        client.as_ref().cloned().map_err(|cause| anyhow!("{cause:?}"))
    })
}
