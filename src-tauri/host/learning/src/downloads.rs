//! A download from the user's click to its end, and the list of them that the interface shows.

use std::path::PathBuf;
use std::sync::Arc;

use futures::StreamExt;
use makelore_kernel::bridge::{Events, latest};
use makelore_kernel::lease::Kind;
use makelore_kernel::{Error, ErrorCode, Id, Module, Result, blocking, desktop, fs};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;

use crate::partial::Partial;
use crate::{Learning, fetch};

#[derive(Clone, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Download {
    id: Id,
    lesson_id: Id,
    title: String,
    state: DownloadState,
    #[serde(skip)]
    unwanted: CancellationToken,
}

#[derive(Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum DownloadState {
    Choosing,
    /// `total` is what the server declares, which limits nothing.
    Running {
        done: u64,
        total: u64,
        reconnecting: bool,
    },
    Checking,
    Saved,
    Cancelled,
    Failed {
        error: Error,
    },
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum DownloadOutcome {
    Saved,
    Cancelled,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct NewDownload {
    download_id: Id,
    lesson_id: Id,
    /// Only in a browser, which has no dialog.
    path: Option<String>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DownloadRef {
    download_id: Id,
}

impl Download {
    pub fn is_under_way(&self) -> bool {
        match self.state {
            DownloadState::Choosing | DownloadState::Running { .. } | DownloadState::Checking => true,
            DownloadState::Saved | DownloadState::Cancelled | DownloadState::Failed { .. } => false,
        }
    }
}

impl Learning {
    pub(crate) async fn download(self: Arc<Self>, new: NewDownload) -> Result<DownloadOutcome> {
        let (id, unwanted) = (new.download_id.clone(), self.closed.child_token());
        let entry = Download {
            id: id.clone(),
            lesson_id: new.lesson_id.clone(),
            title: String::new(),
            state: DownloadState::Choosing,
            unwanted: unwanted.clone(),
        };
        let is_added = self.downloads.send_if_modified(|all| {
            let is_same = |other: &Download| other.id == id || other.lesson_id == new.lesson_id;
            let is_free = !all.iter().any(|other| is_same(other) && other.is_under_way());
            if is_free {
                all.retain(|other| !is_same(other));
                all.push(entry);
            }
            is_free
        });
        if !is_added {
            return Err(Error::new(ErrorCode::Conflict, "这个项目已经在下载了。请等它完成，或者先取消。"));
        }
        let (sender, outcome) = oneshot::channel();
        self.kernel.leases.acquire(Module::Learning, Kind::Work, "下载学习项目").run(async move {
            let (state, outcome) = match self.save(new, &unwanted).await {
                Ok(path) => {
                    self.kernel.downloads.remember(id.clone(), path);
                    (DownloadState::Saved, Ok(DownloadOutcome::Saved))
                }
                Err(error) if error.code == ErrorCode::Cancelled => {
                    (DownloadState::Cancelled, Ok(DownloadOutcome::Cancelled))
                }
                Err(error) => (DownloadState::Failed { error: error.clone() }, Err(error)),
            };
            self.change(&id, |download| download.state = state);
            drop(sender.send(outcome));
        });
        outcome.await.unwrap_or(Ok(DownloadOutcome::Cancelled))
    }

    /// Returns where.
    async fn save(
        &self,
        NewDownload { download_id: id, lesson_id, path }: NewDownload,
        unwanted: &CancellationToken,
    ) -> Result<PathBuf> {
        let prepare = async {
            let title = self.lesson(&lesson_id).await?.card.fields.title;
            self.change(&id, |download| download.title.clone_from(&title));
            // Again, since the dialog may have been open for long.
            Ok((self.choose(&title, path).await?, self.lesson(&lesson_id).await?.archive))
        };
        let (target, archive) =
            unwanted.run_until_cancelled(prepare).await.unwrap_or_else(|| Err(Error::cancelled()))?;
        let mut partial = Partial::create(&self.scope.database, target.clone()).await?;
        let report = |done, reconnecting| {
            self.change(&id, |download| {
                download.state = DownloadState::Running { done, total: archive.bytes, reconnecting }
            });
        };
        let fetching = fetch::fetch(&self.scope.works, &lesson_id, &archive, &mut partial, report);
        let fetched = unwanted.run_until_cancelled(fetching).await.unwrap_or_else(|| Err(Error::cancelled()));
        if fetched.is_ok() {
            self.change(&id, |download| download.state = DownloadState::Checking);
        }
        partial.finish(fetched, &archive.sha256, unwanted.clone()).await.map(|()| target)
    }

    async fn choose(&self, title: &str, typed: Option<String>) -> Result<PathBuf> {
        match &self.kernel.desktop {
            Some(desktop) => desktop
                .pick_save_path(&fs::portable_name(&format!("{title}.zip")))
                .await
                .ok_or_else(Error::cancelled),
            None => typed
                .as_deref()
                .and_then(fs::typed_path)
                .ok_or_else(|| Error::invalid("请填写保存位置的完整路径，包括文件名。")),
        }
    }

    fn change(&self, id: &Id, change: impl FnOnce(&mut Download)) {
        self.downloads
            .send_if_modified(|all| all.iter_mut().find(|download| download.id == *id).map(change).is_some());
    }

    pub(crate) async fn watch_downloads(self: Arc<Self>, (): ()) -> Result<Events<Vec<Download>>> {
        Ok(self.scope.while_open(
            Module::Learning,
            latest(self.downloads.subscribe()).map(Ok).boxed(),
            &self.closed,
        ))
    }

    pub(crate) async fn cancel(self: Arc<Self>, at: DownloadRef) -> Result<()> {
        self.change(&at.download_id, |download| download.unwanted.cancel());
        Ok(())
    }

    pub(crate) async fn dismiss(self: Arc<Self>, at: DownloadRef) -> Result<()> {
        self.downloads.send_modify(|all| {
            all.retain(|download| download.id != at.download_id || download.is_under_way())
        });
        Ok(())
    }

    pub(crate) async fn reveal(self: Arc<Self>, at: DownloadRef) -> Result<()> {
        let hidden =
            |_| Error::new(ErrorCode::Unavailable, "没能打开文件管理器。请自己前往保存时选的文件夹。");
        blocking(move || desktop::reveal(&self.kernel.downloads.find(&at.download_id)?).map_err(hidden)).await
    }
}
