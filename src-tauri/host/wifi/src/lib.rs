//! Joins an open Wi-Fi network for a while, and goes back. It never handles a password: going back
//! uses what the system has saved. All of it blocks.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::time::{Duration, Instant};

pub use system::{SETTINGS, Visit, scan};

const JOINING: Duration = Duration::from_secs(25);

/// An open one.
pub struct Network {
    pub ssid: String,
    /// From 0 to 100.
    pub signal: u8,
}

#[derive(Debug)]
pub enum Error {
    /// Or no service that drives one.
    NoAdapter,
    SwitchedOff,
    /// Windows and macOS take the names of networks for the user's location.
    NoLocationConsent,
    OutOfRange,
    Cancelled,
    /// With the system's own words.
    Failed(String),
}

pub type Result<T> = std::result::Result<T, Error>;

/// Asks `is_done` five times a second.
fn wait(
    most: Duration,
    is_cancelled: &dyn Fn() -> bool,
    mut is_done: impl FnMut() -> Result<bool>,
) -> Result<()> {
    let began = Instant::now();
    while !is_done()? {
        if is_cancelled() {
            return Err(Error::Cancelled);
        }
        if began.elapsed() > most {
            return Err(Error::Failed("timed out".into()));
        }
        std::thread::sleep(Duration::from_millis(200));
    }
    Ok(())
}
