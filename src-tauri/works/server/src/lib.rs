//! Works Square, Makelore's server: embedded in the app for one person, or run by a school as
//! `works-square`. Each feature is a folder of routes, rules and store. A node keeps no state of
//! its own, and trusts no client, on loopback or not.

mod auth;
mod database;
mod error;
mod routes;
mod users;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use tokio::net::TcpListener;
use works_wire::auth::{Login, Me, Role};

pub use error::Error;

type Result<T, E = Error> = std::result::Result<T, E>;

/// Seconds since the Unix epoch.
pub type Clock = Arc<dyn Fn() -> i64 + Send + Sync>;

pub struct Config {
    pub data_dir: PathBuf,
    /// A `postgres://` URL. Without one, the data is in SQLite, in `data_dir`.
    pub database_url: Option<String>,
    pub clock: Clock,
}

impl Config {
    pub fn new(data_dir: PathBuf) -> Self {
        let clock =
            || SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_secs() as i64);
        Self { data_dir, database_url: None, clock: Arc::new(clock) }
    }
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Server {
    pool: sqlx::AnyPool,
    clock: Clock,
    passwords: users::Passwords,
}

impl Server {
    /// Opens the data, creating or migrating it as needed.
    pub async fn open(config: Config) -> anyhow::Result<Self> {
        let pool = database::open(&config).await?;
        Ok(Self { pool, clock: config.clock, passwords: users::Passwords::default() })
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
    pub async fn create_first_administrator(&self, login: Login) -> Result<Me> {
        users::create(self, login, Role::Admin, users::Condition::NoAdministratorYet).await
    }

    /// For the `user` command, whose user holds the data itself.
    pub async fn create_user(&self, login: Login, role: Role) -> Result<Me> {
        users::create(self, login, role, users::Condition::None).await
    }

    fn now(&self) -> i64 {
        (self.clock)()
    }
}

fn random_hex<const BYTES: usize>() -> String {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the operating system supplies randomness");
    hex::encode(bytes)
}

fn new_id() -> String {
    random_hex::<16>()
}
