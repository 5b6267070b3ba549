//! What every feature of the host stands on: the bridge to the interface, errors, leases, child
//! processes, secrets, files and HTTP. It knows no feature, and features meet only through it.

pub mod account;
pub mod agent;
pub mod archive;
pub mod bridge;
pub mod database;
pub mod desktop;
pub mod downloads;
mod error;
pub mod fs;
pub mod gate;
pub mod http;
mod id;
pub mod job;
pub mod lan;
pub mod lease;
pub mod log;
pub mod microphone;
pub mod picture;
pub mod pins;
pub mod plugins;
pub mod process;
pub mod publishing;
pub mod secret;
pub mod settings;
pub mod shell;
pub mod text;
pub mod vault;
pub mod vite;
pub mod works;

use std::time::{SystemTime, UNIX_EPOCH};

pub use error::{Error, ErrorCode, Result};
pub use id::Id;
pub use lease::blocking;
pub use works_wire::auth::Module;

/// The services that every feature is given. Cheap to clone.
#[derive(Clone)]
pub struct Kernel {
    pub leases: lease::Leases,
    pub processes: process::Processes,
    pub http: http::Http,
    pub shell: shell::Shell,
    /// The loopback ports of the bridge and the embedded server, which no page in the dev browser may reach.
    pub own_ports: tokio::sync::watch::Sender<Vec<u16>>,
    pub downloads: downloads::Downloads,
    /// `None` in a browser and on the command line.
    pub desktop: Option<std::sync::Arc<dyn desktop::Desktop>>,
}

/// Milliseconds since the Unix epoch, for timestamps that people read. Deadlines use `tokio::time`.
pub fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |elapsed| elapsed.as_millis() as u64)
}
