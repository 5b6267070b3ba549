//! Sends a job's archives. Each write has an operation id, so sending it again is safe.

use std::path::Path;
use std::time::Duration;

use makelore_kernel::agent::OpenProject;
use makelore_kernel::{Error, ErrorCode, Id, Result};
use works_wire::works::{NewWork, Submission, Work, WorkManifest};

use crate::steps::{Wish, WorkDetails};
use crate::{Publishing, worker};

const PAUSES: [Duration; 3] = [Duration::from_millis(500), Duration::from_secs(2), Duration::from_secs(5)];

pub struct Destination {
    key: String,
    /// As it was when the job began.
    work: Option<Work>,
}

impl Publishing {
    /// Nothing that another computer has made is ever overwritten, and nothing that it has deleted comes back.
    pub(crate) async fn destination(&self, project: &OpenProject, wish: &Wish) -> Result<Destination> {
        let key = self.setup.projects.key(project.id.clone()).await?.to_string();
        let work = self.own_works(&key).await?.pop();
        let message = match (&work, &wish.first) {
            (Some(_), Some(_)) => {
                "这个项目已经有作品了，可能是刚在别处提交的。请看看它现在的样子，再提交一次。"
            }
            (None, None) => "服务器上已经没有这个作品了。请重新填写资料和封面，再提交一次。",
            _ => return Ok(Destination { key, work }),
        };
        Err(Error::new(ErrorCode::Conflict, message))
    }

    /// Returns the version's number.
    pub(crate) async fn upload(
        &self,
        folder: &Path,
        to: Destination,
        wish: Wish,
        manifest: WorkManifest,
    ) -> Result<u32> {
        let (works, operation_id) = (&self.scope.works, Id::random().to_string());
        let work = match (to.work, wish.first) {
            (Some(work), _) => work,
            (None, first) => {
                let (WorkDetails { title, summary }, cover) =
                    &first.ok_or_else(|| Error::internal("no details"))?;
                let (title, summary) = (title.clone(), summary.clone());
                let details = &NewWork {
                    operation_id: operation_id.clone(),
                    key: to.key,
                    kind: wish.kind,
                    title,
                    summary,
                };
                retrying(|| {
                    works.call(|client| async move { client.create_work(details, cover.clone()).await })
                })
                .await?
            }
        };
        let (id, submission) = (&work.id, &Submission { operation_id, number: work.next_number(), manifest });
        let archives =
            || [worker::SOURCE_ARCHIVE, worker::BUILD_ARCHIVE].map(|name| streamed(folder.join(name)));
        let work = retrying(|| {
            works.call(|client| async move { client.submit_version(id, submission, archives()).await })
        })
        .await?;
        // The server makes no new version of the same bytes.
        let same =
            work.versions.iter().find(|version| version.build_sha256 == submission.manifest.build.sha256);
        Ok(same.map_or(submission.number, |version| version.number))
    }
}

fn streamed(path: std::path::PathBuf) -> reqwest::Body {
    use futures::{TryFutureExt, TryStreamExt};
    let chunks = tokio::fs::File::open(path)
        .map_ok(|file| tokio_util::io::ReaderStream::with_capacity(file, 64 << 10));
    reqwest::Body::wrap_stream(chunks.try_flatten_stream().into_stream())
}

async fn retrying<T, Try: Future<Output = Result<T>>>(send: impl Fn() -> Try) -> Result<T> {
    for pause in PAUSES {
        match send().await {
            Err(error) if error.code == ErrorCode::Unreachable => tokio::time::sleep(pause).await,
            outcome => return outcome,
        }
    }
    send().await.map_err(|error| match error.code {
        ErrorCode::Unreachable => Error {
            message: "连不上服务器，不确定它有没有收到。请检查网络后再提交一次；同样的内容不会变成两个版本。"
                .into(),
            ..error
        },
        _ => error,
    })
}
