//! A ZIP to send to whoever helps. It is made of what is listed here, and so holds no stored secret.

use std::io::{self, Cursor};
use std::sync::Arc;

use makelore_kernel::secret::redact;
use makelore_kernel::{Error, Result, archive, blocking, fs};
use serde_json::json;
use zip::ZipWriter;

use crate::performance::Lag;
use crate::{Device, LOGS_FOLDER};

const LOG_BYTES: usize = 4 << 20;

pub fn system_name() -> String {
    let name = sysinfo::System::long_os_version().unwrap_or_else(|_| std::env::consts::OS.into());
    format!("{name} {}", std::env::consts::ARCH)
}

impl Device {
    pub(crate) async fn diagnostics(self: Arc<Self>, (): ()) -> Result<Vec<u8>> {
        let summary = json!({
            "version": env!("CARGO_PKG_VERSION"),
            "system": system_name(),
            "keyStorage": self.setup.vault.storage().await,
            "proxy": self.clone().proxy(()).await,
            "storage": self.clone().usage(()).await,
            "performance": self.clone().performance(Lag::default().measure(1).await).await,
        });
        blocking(move || {
            let mut files = vec![("summary.json".to_owned(), format!("{summary:#}").into_bytes())];
            files.extend(
                fs::read(&self.setup.data.join("startup.json"))?.map(|bytes| ("startup.json".into(), bytes)),
            );
            for log in self.setup.data.join(LOGS_FOLDER).read_dir().into_iter().flatten().flatten() {
                let Ok(bytes) = end_of(&log.path()) else { continue };
                files.push((format!("{LOGS_FOLDER}/{}", log.file_name().display()), bytes));
            }
            pack(files).map_err(Error::internal)
        })
        .await
    }
}

fn end_of(log: &std::path::Path) -> std::io::Result<Vec<u8>> {
    use std::io::{Read, Seek, SeekFrom};
    let (mut file, mut bytes) = (std::fs::File::open(log)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(LOG_BYTES as u64)))?;
    file.read_to_end(&mut bytes).map(|_| bytes)
}

fn pack(files: Vec<(String, Vec<u8>)>) -> io::Result<Vec<u8>> {
    // The home folder is named after its owner. Logs and JSON both double a backslash.
    let home =
        std::env::home_dir().filter(|home| home.parent().is_some()).map(|home| home.display().to_string());
    let spellings: Vec<_> = home.into_iter().flat_map(|home| [home.replace('\\', r"\\"), home]).collect();
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        // Again, for the keys that were not yet known when a line was written.
        let text = redact(&String::from_utf8_lossy(&bytes)).into_owned();
        archive::add(
            &mut zip,
            &name,
            spellings.iter().fold(text, |text, home| text.replace(home, "~")).as_bytes(),
        )?;
    }
    Ok(zip.finish()?.into_inner())
}
