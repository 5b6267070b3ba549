//! Works Square, Makelore's server: embedded in the app for one person, or run by a school as
//! `works-square`. Each feature is a folder of routes, rules and store. A node keeps no state of
//! its own, and trusts no client, on loopback or not.

mod auth;
mod config;
mod database;
mod error;
mod paging;
mod profile;
mod routes;
mod text;
mod users;

use std::net::SocketAddr;
use std::sync::Arc;

use sha2::{Digest, Sha256};
use tokio::net::TcpListener;
use works_wire::auth::{Login, Recovery};

pub use config::{CONFIG_FILE, Clock, Config, Outbound, Settings};
pub use error::Error;
pub use users::{Change, User};

type Result<T, E = Error> = std::result::Result<T, E>;

/// Cheap to clone.
#[derive(Clone)]
pub struct Server {
    pool: sqlx::AnyPool,
    config: Arc<Config>,
    passwords: users::Passwords,
}

impl Server {
    /// Opens the data, creating or migrating it as needed.
    pub async fn open(config: Config) -> anyhow::Result<Self> {
        let pool = database::open(&config).await?;
        Ok(Self { pool, config: Arc::new(config), passwords: users::Passwords::default() })
    }

    /// Answers until `stop` resolves, then finishes the requests under way.
    pub async fn serve(
        self,
        listener: TcpListener,
        stop: impl Future<Output = ()> + Send + 'static,
    ) -> std::io::Result<()> {
        let service = routes::router(self).into_make_service_with_connect_info::<SocketAddr>();
        axum::serve(listener, service).with_graceful_shutdown(stop).await
    }

    /// For the embedding host. No route leads here: whoever reaches a new server first must not own it.
    pub async fn create_first_administrator(&self, login: Login) -> Result<Recovery> {
        let user = users::create_first_administrator(self, login).await?;
        auth::new_recovery_code(self, user).await
    }

    pub async fn has_administrator(&self) -> Result<bool> {
        Ok(users::has_administrator(&self.pool).await?)
    }

    fn now(&self) -> i64 {
        (self.config.clock)()
    }
}

fn random_hex<const BYTES: usize>() -> String {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the operating system supplies randomness");
    hex::encode(bytes)
}

/// `length` signs from `alphabet`, which is ASCII.
fn random_text(alphabet: &str, length: usize) -> String {
    let pick = || getrandom::u64().expect("the operating system supplies randomness") % alphabet.len() as u64;
    (0..length).map(|_| char::from(alphabet.as_bytes()[pick() as usize])).collect()
}

fn new_id() -> String {
    random_hex::<16>()
}

fn digest(content: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(content))
}
