//! Learning on the desktop. Works Square has the catalog, and this passes it on and saves its archives.
//! The interface is never told a token, an archive's address or where a file was saved.
//!
//! `downloads` keeps the list that the interface shows, `fetch` gets the bytes, and `partial` checks and stores them.

mod downloads;
mod fetch;
mod partial;

use std::sync::Arc;

use makelore_kernel::account::AccountScope;
use makelore_kernel::bridge::Api;
use makelore_kernel::gate::Feature;
use makelore_kernel::{Id, Kernel, Module, Result, parameters};
use serde::Deserialize;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;
use works_wire::learning::{Lesson, LessonPage, LessonQuery};

pub struct Learning {
    kernel: Kernel,
    scope: AccountScope,
    closed: CancellationToken,
    downloads: watch::Sender<Vec<downloads::Download>>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct LessonRef {
    lesson_id: Id,
}

parameters! { LessonRef:
    LessonPictureRef { picture_id: Id }
}

impl Feature for Learning {
    type Setup = Kernel;
    const MODULE: Option<Module> = Some(Module::Learning);

    async fn open(kernel: &Kernel, scope: AccountScope, closed: CancellationToken) -> Result<Self> {
        partial::remove_abandoned(&scope.database).await?;
        Ok(Self { kernel: kernel.clone(), scope, closed, downloads: watch::Sender::default() })
    }

    /// No partial file is left, and the next user learns of no saved one.
    async fn finish(&self) {
        // The sender is ours, and so is not dropped.
        let _ = self
            .downloads
            .subscribe()
            .wait_for(|all| !all.iter().any(downloads::Download::is_under_way))
            .await;
        self.kernel.downloads.forget_all();
    }
}

impl Learning {
    pub fn api() -> Api<Self> {
        Api::default()
            .command("learning.search", Self::search)
            .command("learning.read", Self::read)
            .download("learning.picture", Self::picture)
            .command("learning.download", Self::download)
            .stream("learning.downloads", Self::watch_downloads)
            .command("learning.cancel", Self::cancel)
            .command("learning.dismiss", Self::dismiss)
            .command("learning.reveal", Self::reveal)
    }

    async fn search(self: Arc<Self>, query: LessonQuery) -> Result<LessonPage> {
        let query = &query;
        self.scope.works.call(|client| async move { client.lessons(query).await }).await
    }

    async fn read(self: Arc<Self>, at: LessonRef) -> Result<Lesson> {
        self.lesson(&at.lesson_id).await
    }

    async fn lesson(&self, id: &Id) -> Result<Lesson> {
        self.scope
            .works
            .call(|client| async move { client.lesson(id.as_str()).await })
            .await
            .map_err(fetch::without_address)
    }

    async fn picture(
        self: Arc<Self>,
        LessonPictureRef { at, picture_id }: LessonPictureRef,
    ) -> Result<Vec<u8>> {
        let (id, picture) = (at.lesson_id.as_str(), picture_id.as_str());
        self.scope.works.call(|client| async move { client.lesson_picture(id, picture).await }).await
    }
}
