//! Files that are dragged onto the window. The system gives the shell their paths; the interface
//! gets only names, and the bytes of what was last dropped.

use std::path::PathBuf;
use std::sync::Arc;

use futures::StreamExt;
use futures::stream;
use makelore_kernel::bridge::{Api, Events, LARGEST_UPLOAD};
use makelore_kernel::{Error, ErrorCode, Id, Result, blocking};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::broadcast;
use ts_rs::TS;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum DropPhase {
    Over,
    Drop,
    Leave,
}

/// The position is in CSS pixels. Only a `drop` has files.
#[derive(Clone, Serialize, TS)]
struct FileDrop {
    phase: DropPhase,
    x: f64,
    y: f64,
    files: Vec<DroppedFile>,
}

#[derive(Clone, Serialize, TS)]
struct DroppedFile {
    id: Id,
    name: String,
}

#[derive(Deserialize, TS)]
struct DroppedFileRef {
    id: Id,
}

pub struct Drops {
    events: broadcast::Sender<FileDrop>,
    dropped: Mutex<Vec<(Id, PathBuf)>>,
}

impl Default for Drops {
    fn default() -> Self {
        Self { events: broadcast::Sender::new(16), dropped: Mutex::default() }
    }
}

impl Drops {
    pub fn api() -> Api<Self> {
        Api::default().stream("app.drops", Self::watch).download("app.droppedFile", Self::read)
    }

    pub fn report(&self, phase: DropPhase, (x, y): (f64, f64), paths: &[PathBuf]) {
        let dropped: Vec<_> = paths.iter().map(|path| (Id::random(), path.clone())).collect();
        let describe = |(id, path): &(Id, PathBuf)| DroppedFile {
            id: id.clone(),
            name: path.file_name().unwrap_or_default().to_string_lossy().into(),
        };
        let files = dropped.iter().map(describe).collect();
        if phase == DropPhase::Drop {
            *self.dropped.lock() = dropped;
        }
        // No screen may be listening.
        let _ = self.events.send(FileDrop { phase, x, y, files });
    }

    async fn watch(self: Arc<Self>, (): ()) -> Result<Events<FileDrop>> {
        let events = stream::unfold(self.events.subscribe(), |mut events| async move {
            loop {
                match events.recv().await {
                    Ok(event) => return Some((Ok(event), events)),
                    // Only old pointer positions were skipped.
                    Err(broadcast::error::RecvError::Lagged(_)) => {}
                    Err(broadcast::error::RecvError::Closed) => return None,
                }
            }
        });
        Ok(events.boxed())
    }

    async fn read(self: Arc<Self>, file: DroppedFileRef) -> Result<Vec<u8>> {
        let path = self.dropped.lock().iter().find(|(id, _)| *id == file.id).map(|(_, path)| path.clone());
        let path = path.ok_or_else(|| Error::new(ErrorCode::NotFound, "没能接住这个文件。请再拖一次。"))?;
        blocking(move || {
            if path.metadata().is_ok_and(|found| !found.is_file() || found.len() > LARGEST_UPLOAD as u64) {
                return Err(Error::invalid(format!(
                    "“{}”是文件夹，或者超过了 64 MB。请用文件管理器复制它。",
                    path.display()
                )));
            }
            std::fs::read(&path).map_err(|cause| Error::io("读取", &path, &cause))
        })
        .await
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn only_what_was_last_dropped_can_be_read() {
        let drops = Arc::new(Drops::default());
        let mut events = drops.clone().watch(()).await.unwrap();
        let this_crate = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
        drops.report(DropPhase::Drop, (1.0, 2.0), &[this_crate.join("Cargo.toml"), this_crate.clone()]);
        drops.report(DropPhase::Leave, (0.0, 0.0), &[]);
        let files = events.next().await.unwrap().unwrap().files;
        let read = async |index: usize| {
            drops
                .clone()
                .read(DroppedFileRef { id: files[index].id.clone() })
                .await
                .map_err(|error| error.code)
        };

        assert_eq!(read(0).await.unwrap(), include_bytes!("../Cargo.toml"));
        assert_eq!(read(1).await, Err(ErrorCode::InvalidInput));
        drops.report(DropPhase::Drop, (0.0, 0.0), &[]);
        assert_eq!(read(0).await, Err(ErrorCode::NotFound));
    }
}
