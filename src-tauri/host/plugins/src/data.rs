//! The data service, for a page in the preview. The host adds the account's token and the project's key, so the
//! page has neither, and reaches no other project.

use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::gate::Gate;
use makelore_kernel::plugins::{DataAction, PreviewData};
use makelore_kernel::{Error, ErrorCode, Id, Result, blocking};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::time::Instant;
use works_wire::plugins::{DATA_CONFIGURE, Manifest};

use crate::{Plugins, acts};

/// A game that saves at every frame would use up the account's requests, and with them its conversations'.
const MOST_PER_MINUTE: u32 = 300;

pub fn opens_data(manifest: &Manifest) -> bool {
    manifest.tools.iter().any(|tool| tool.name == DATA_CONFIGURE)
}

/// When the current minute began, and its requests.
#[derive(Default)]
pub struct Pace(Mutex<Option<(Instant, u32)>>);

impl Pace {
    fn count(&self) -> Result<()> {
        let mut minute = self.0.lock();
        minute.take_if(|(began, _)| began.elapsed() >= Duration::from_secs(60));
        let (_, requests) = minute.get_or_insert((Instant::now(), 0));
        if *requests == MOST_PER_MINUTE {
            let message = format!(
                "读写数据太频繁了，每分钟最多 {MOST_PER_MINUTE} 次。请只在需要时保存，不要每一帧都保存。"
            );
            return Err(Error::new(ErrorCode::Throttled, message));
        }
        *requests += 1;
        Ok(())
    }
}

/// How the preview reaches it.
pub struct DataOf(pub Arc<Gate<Plugins>>);

impl PreviewData for DataOf {
    fn call(&self, project: Id, collection: String, action: DataAction) -> BoxFuture<'_, Result<Value>> {
        async move { self.0.get()?.serve_page(project, &collection, &action).await }.boxed()
    }
}

impl Plugins {
    async fn serve_page(&self, project: Id, collection: &str, action: &DataAction) -> Result<Value> {
        self.pace.count()?;
        self.check_data_is_open(&project).await?;
        let key = self.projects.key(project).await?;
        let key = key.as_str();
        let request = |client: works_wire::Client| async move {
            Ok(match action {
                DataAction::List { cursor } => json!(client.documents(key, collection, cursor).await?),
                DataAction::Get { id } => json!(client.document(key, collection, id).await?),
                DataAction::Put { id, value } => {
                    json!(client.put_document(key, collection, id, value).await?)
                }
                DataAction::Delete { id } => json!(client.delete_document(key, collection, id).await?),
            })
        };
        self.works.call(request).await
    }

    /// A page is no agent, and so needs no assignment.
    async fn check_data_is_open(&self, project: &Id) -> Result<()> {
        self.market.freshen(&self.kernel.leases).await;
        let (choices, store) = (self.projects.choices(project.clone()).await?, self.official.clone());
        let (delivered, known) = (blocking(move || store.read()).await?, self.market.known());
        let mut usable =
            delivered.iter().flat_map(|(id, entry)| acts::usable(id, &known, Some(entry), &choices));
        let message = "这个项目还不能使用“开发数据”。请到“插件”页获取并下载它，再在项目中启用。";
        usable
            .any(|generation| opens_data(&generation.release.manifest))
            .then_some(())
            .ok_or_else(|| Error::new(ErrorCode::Forbidden, message))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_page_gets_so_many_requests_a_minute() {
        let pace = Pace::default();
        assert_eq!((0..1000).filter(|_| pace.count().is_ok()).count(), 300);
        tokio::time::advance(Duration::from_secs(60)).await;
        assert_eq!(pace.count(), Ok(()));
    }
}
