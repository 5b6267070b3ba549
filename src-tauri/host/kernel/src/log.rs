//! The log: one file a day, a week of them, with secrets removed on the way out.

use std::io::{self, Write};
use std::path::Path;

use parking_lot::Mutex;
use tracing::Subscriber;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::EnvFilter;
use tracing_subscriber::util::SubscriberInitExt;

use crate::secret::redact;
use crate::{Error, Result};

const FILES_KEPT: usize = 7;

/// Sends this process's events and panics to `folder`. `MAKELORE_LOG` holds a `tracing` filter.
pub fn start(folder: &Path) -> Result<()> {
    // A second host in one process, as in tests, shares the first one's log.
    if subscriber(folder)?.try_init().is_ok() {
        let print = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            tracing::error!(%panic);
            print(panic);
        }));
    }
    Ok(())
}

fn subscriber(folder: &Path) -> Result<impl Subscriber + Send + Sync> {
    crate::fs::create_folder(folder)?;
    let files = RollingFileAppender::builder()
        .rotation(Rotation::DAILY)
        .filename_prefix("makelore")
        .filename_suffix("log")
        .max_log_files(FILES_KEPT)
        .build(folder)
        .map_err(|cause| Error::io("写入日志到", folder, &io::Error::other(cause)))?;
    let files = std::sync::Arc::new(Redacting(Mutex::new(files)));
    let filter = EnvFilter::try_from_env("MAKELORE_LOG").unwrap_or_else(|_| EnvFilter::new("info"));
    // At its fullest, this one logs all that the bridge carries.
    let filter = filter.add_directive("tungstenite=info".parse().map_err(Error::internal)?);
    Ok(tracing_subscriber::fmt().with_env_filter(filter).with_ansi(false).with_writer(files).finish())
}

struct Redacting(Mutex<RollingFileAppender>);

impl Write for &Redacting {
    /// Each event arrives in one call, so no secret is split between two.
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        self.0.lock().write_all(redact(&String::from_utf8_lossy(event)).as_bytes())?;
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.lock().flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::secret::Secret;

    #[test]
    fn the_log_holds_no_key_and_only_recent_days() {
        let folder = tempfile::tempdir().unwrap();
        for day in 10..20 {
            std::fs::write(folder.path().join(format!("makelore.2020-01-{day}.log")), "").unwrap();
        }
        let key = Secret::key("logged-key-123");
        tracing::subscriber::with_default(subscriber(folder.path()).unwrap(), || {
            tracing::warn!("refused {}", key.expose());
        });

        let files: Vec<_> =
            std::fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().path()).collect();
        let logged: String = files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
        assert!(logged.ends_with("refused ***\n"), "{logged}");
        assert_eq!(files.len(), FILES_KEPT);
    }
}
