//! Works Square, Makelore's server: embedded in the app for one person, or run by a school as
//! `works-square`. Each feature is a folder of routes, rules and store. A node keeps no state of
//! its own, and trusts no client, on loopback or not.

mod admin;
mod allocator;
mod auth;
mod backup;
mod bodies;
mod canvas;
mod config;
mod console;
mod data;
mod database;
mod downloads;
mod error;
mod extract;
mod files;
mod gateway;
mod learning;
mod listening;
mod metrics;
mod museum;
mod nodes;
mod paging;
mod pictures;
mod plugins;
mod points;
mod profile;
mod ranges;
mod reach;
mod robot;
mod roster;
mod routes;
mod saved_projects;
mod sealing;
mod services;
mod settings;
mod sheets;
mod text;
mod updates;
mod users;
mod works;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use sha2::{Digest, Sha256};
use tokio::net::TcpListener;
use tokio::sync::{OnceCell, broadcast};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use works_wire::auth::{Login, Recovery};

pub use backup::{Counts, back_up, move_out, restore};
pub use config::{Clock, Config, Outbound};
pub use error::Error;
pub use sealing::{MASTER_KEY_FILE, MasterKeys, key_from_text};
pub use settings::{CONFIG_FILE, Settings};
pub use users::{Change, User, role_name};

type Result<T, E = Error> = std::result::Result<T, E>;

/// How long calls under way may go on after the server is told to stop, and then how long they get to settle.
const GRACE: Duration = Duration::from_secs(20);
const SETTLING: Duration = Duration::from_secs(5);
/// How far apart nodes' clocks may be. A deadline that is further ahead than this allows is from before a jump.
const CLOCK_SKEW_SECONDS: i64 = 30;
const SWEEP: Duration = Duration::from_secs(60);

/// Cheap to clone.
#[derive(Clone)]
pub struct Server {
    pool: sqlx::AnyPool,
    /// The same database, for the ledger and for counting: see `database::hasty`.
    ledger: sqlx::AnyPool,
    membership: Arc<OnceCell<nodes::Membership>>,
    bodies: bodies::Budget,
    pinned: Arc<downloads::Pinned>,
    config: Arc<Config>,
    passwords: users::Passwords,
    files: files::Files,
    master_keys: Arc<OnceCell<Vec<[u8; 32]>>>,
    metrics: Arc<metrics::Metrics>,
    rates: Arc<auth::Rates>,
    /// What must be finished even if its client has gone.
    tasks: TaskTracker,
    /// The ids of Canvas workspaces as this node changes them, so that its streams need not wait to poll.
    canvas_changes: broadcast::Sender<String>,
    canvas_work: canvas::Underway,
    /// The same for the ids of robots and their agents.
    robot_changes: broadcast::Sender<String>,
    /// Held while a tenant is given its starter projects.
    furnishing: Arc<tokio::sync::Mutex<()>>,
    /// The tenants that this node has seen to have the starter plugins.
    with_starter_plugins: Arc<tokio::sync::Mutex<HashSet<String>>>,
    showcase: Arc<works::Showcase>,
    /// Cancelled when it is told to stop.
    closing: CancellationToken,
    /// Cancelled when the grace is over.
    stopping: CancellationToken,
}

impl Server {
    /// Opens the data, creating or migrating it as needed.
    pub async fn open(config: Config) -> anyhow::Result<Self> {
        allocator::give_back_large_blocks();
        let pool = database::open(&config).await?;
        Ok(Self {
            pool,
            ledger: database::hasty(&config)?,
            membership: Arc::default(),
            bodies: bodies::Budget::default(),
            pinned: Arc::default(),
            files: files::Files::open(&config).await?,
            config: Arc::new(config),
            passwords: users::Passwords::default(),
            master_keys: Arc::default(),
            metrics: Arc::default(),
            rates: Arc::default(),
            tasks: TaskTracker::new(),
            canvas_changes: broadcast::Sender::new(256),
            canvas_work: canvas::Underway::default(),
            robot_changes: broadcast::Sender::new(256),
            furnishing: Arc::default(),
            with_starter_plugins: Arc::default(),
            showcase: Arc::default(),
            closing: CancellationToken::new(),
            stopping: CancellationToken::new(),
        })
    }

    /// Answers until `stop` resolves, and then gives the requests under way a while to finish.
    pub async fn serve(
        self,
        listener: TcpListener,
        stop: impl Future<Output = ()> + Send + 'static,
    ) -> std::io::Result<()> {
        self.join().await.map_err(std::io::Error::other)?;
        let closing = &self.closing;
        let finished = async {
            listening::serve(listener, routes::router(self.clone()), closing.clone()).await;
            self.tasks.close();
            self.tasks.wait().await;
        };
        let patience = async {
            stop.await;
            closing.cancel();
            tokio::time::sleep(GRACE).await;
            self.stopping.cancel();
            tokio::time::sleep(SETTLING).await;
        };
        tokio::select! {
            () = finished => {}
            () = patience => {}
            () = self.keep_sweeping() => {}
            () = self.stay_seen() => {}
            () = canvas::patrol(&self) => {}
        }
        self.leave().await;
        Ok(())
    }

    /// For the embedding host: the robots' routes and no others, until this is dropped. That ends their conversations too.
    pub async fn serve_robots(&self, listener: TcpListener) {
        let closing = self.closing.child_token();
        let _ends_them = closing.clone().drop_guard();
        let router = robot::routes_for_robots().with_state(Self { closing: closing.clone(), ..self.clone() });
        listening::serve(listener, router, closing).await;
    }

    /// Links name `listener`'s port from this call on. The future serves works and nothing else, until it is
    /// dropped or the server is told to stop.
    pub fn show_works(&self, listener: TcpListener) -> std::io::Result<impl Future<Output = ()> + use<>> {
        self.showcase.port.store(listener.local_addr()?.port(), std::sync::atomic::Ordering::Relaxed);
        let (router, closing) = (works::router(self.clone()), self.closing.child_token());
        Ok(async move {
            let _ends_connections = closing.clone().drop_guard();
            listening::serve(listener, router, closing).await;
        })
    }

    async fn keep_sweeping(&self) {
        loop {
            // A failure is in the log, and the next round tries again.
            let _ = points::refund_abandoned(self).await;
            let _ = auth::Attempt::forget_expired(self).await;
            tokio::time::sleep(SWEEP).await;
        }
    }

    /// For the embedding host. No route leads here: whoever reaches a new server first must not own it.
    pub async fn create_first_administrator(&self, login: Login) -> Result<Recovery> {
        let user = users::create_first_administrator(self, login).await?;
        auth::new_recovery_code(self, user).await
    }

    fn now(&self) -> i64 {
        (self.config.clock)()
    }
}

/// For work that blocks.
async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(Error::internal)?
}

fn random_bytes<const BYTES: usize>() -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the operating system supplies randomness");
    bytes
}

fn random_hex<const BYTES: usize>() -> String {
    hex::encode(random_bytes::<BYTES>())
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
