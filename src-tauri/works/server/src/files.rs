//! Stored files, in a folder or an S3 bucket. A file never changes, and is in use while the table
//! `files` or `tenant_files` has its key.

use std::io::{Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use axum::body::Bytes;
use futures::future::BoxFuture;
use futures::stream::BoxStream;
use futures::{Stream, StreamExt, TryStreamExt};
use object_store::aws::AmazonS3Builder;
use object_store::buffered::BufWriter;
use object_store::local::LocalFileSystem;
use object_store::{ClientOptions, GetOptions, GetResult, GetResultPayload, ObjectStore, ObjectStoreExt};
use sha2::{Digest, Sha256};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_util::io::ReaderStream;
use works_wire::ProblemCode;

use crate::settings::S3;
use crate::{Config, Error, Result, Server};

/// The least that S3 takes for a part, and so the least memory for an upload.
const PART_BYTES: usize = 5 << 20;
/// Each read of a file is a trip to another thread.
pub const CHUNK_BYTES: usize = 256 << 10;

#[derive(Clone)]
pub struct Files(Arc<dyn ObjectStore>);

pub struct StoredFile {
    pub key: String,
    pub bytes: u64,
    pub sha256: String,
}

impl StoredFile {
    /// From here on it is in use.
    pub async fn record(
        &self,
        connection: &mut sqlx::AnyConnection,
        tenant_id: &str,
        user_id: &str,
    ) -> Result<()> {
        let insert = sqlx::query(
            "INSERT INTO files (key, tenant_id, user_id, bytes, sha256) VALUES ($1, $2, $3, $4, $5)",
        );
        insert
            .bind(&self.key)
            .bind(tenant_id)
            .bind(user_id)
            .bind(self.bytes as i64)
            .bind(&self.sha256)
            .execute(connection)
            .await?;
        Ok(())
    }

    /// For what stays when the person who added it is deleted.
    pub async fn record_for_tenant(
        &self,
        connection: &mut sqlx::AnyConnection,
        tenant_id: &str,
    ) -> Result<()> {
        let insert =
            sqlx::query("INSERT INTO tenant_files (key, tenant_id, bytes, sha256) VALUES ($1, $2, $3, $4)");
        insert
            .bind(&self.key)
            .bind(tenant_id)
            .bind(self.bytes as i64)
            .bind(&self.sha256)
            .execute(connection)
            .await?;
        Ok(())
    }
}

impl Files {
    pub async fn open(config: &Config) -> anyhow::Result<Self> {
        let Some(s3) = &config.settings.s3 else { return Self::in_folder(config) };
        let advice =
            || format!("无法使用 S3 存储桶“{}”。请检查地址、区域和密钥，并确认这个桶已经建好。", s3.bucket);
        let store = bucket(s3).with_context(advice)?;
        // Now, and not when the first student saves.
        store.list_with_delimiter(Some(&"none".into())).await.with_context(advice)?;
        Ok(Self(Arc::new(store)))
    }

    /// The data folder's, whatever the configuration names.
    pub fn in_folder(config: &Config) -> anyhow::Result<Self> {
        let folder = config.data_dir.join("files");
        let advice = || format!("无法使用文件夹“{}”。请检查它的权限。", folder.display());
        std::fs::create_dir_all(&folder).with_context(advice)?;
        Ok(Self(Arc::new(LocalFileSystem::new_with_prefix(&folder).with_context(advice)?.with_fsync(true))))
    }

    /// Of what the store really holds. `None` when there is no such file.
    pub async fn hash(&self, key: &str) -> Result<Option<String>> {
        let Some(mut content) = self.get(key).await? else { return Ok(None) };
        let mut hasher = Sha256::new();
        while let Some(chunk) = content.try_next().await? {
            hasher.update(&chunk);
        }
        Ok(Some(hex::encode(hasher.finalize())))
    }

    /// Stores all of `content` or nothing.
    pub async fn put(&self, key: String, content: impl Stream<Item = Result<Bytes>>) -> Result<StoredFile> {
        let mut writer =
            BufWriter::with_capacity(self.0.clone(), key.as_str().into(), PART_BYTES).with_max_concurrency(1);
        let (mut content, mut hasher, mut bytes) = (std::pin::pin!(content), Sha256::new(), 0);
        let written = async {
            while let Some(chunk) = content.try_next().await? {
                hasher.update(&chunk);
                bytes += chunk.len() as u64;
                writer.put(chunk).await.map_err(unavailable)?;
            }
            Ok(())
        };
        if let Err(error) = written.await {
            let _ = writer.abort().await;
            return Err(error);
        }
        writer.shutdown().await.map_err(unavailable)?;
        Ok(StoredFile { key, bytes, sha256: hex::encode(hasher.finalize()) })
    }

    /// Under a new key in `folder`.
    pub async fn put_bytes(&self, folder: &str, bytes: Bytes) -> Result<StoredFile> {
        self.put(format!("{folder}/{}", crate::new_id()), futures::stream::iter([Ok(bytes)])).await
    }

    /// All of a file that is known to be small. `what` names it, should it be missing.
    pub async fn read(&self, key: &str, what: &str) -> Result<Bytes> {
        let content = self.get(key).await?.ok_or_else(|| Error::not_found(what))?;
        Ok(content.try_collect::<Vec<_>>().await?.concat().into())
    }

    /// `None` when there is no such file.
    pub async fn get(&self, key: &str) -> Result<Option<BoxStream<'static, Result<Bytes>>>> {
        self.get_part(key, None).await
    }

    pub async fn get_part(
        &self,
        key: &str,
        part: Option<Range<u64>>,
    ) -> Result<Option<BoxStream<'static, Result<Bytes>>>> {
        match self
            .0
            .get_opts(&key.into(), GetOptions { range: part.map(Into::into), ..GetOptions::default() })
            .await
        {
            // The store's own stream reads a folder's files 8 KiB at a time.
            Ok(GetResult { payload: GetResultPayload::File(mut file, _), range, .. }) => {
                file.seek(SeekFrom::Start(range.start)).map_err(unavailable)?;
                let part = tokio::fs::File::from(file).take(range.end - range.start);
                let chunk = CHUNK_BYTES.min(part.limit().try_into().unwrap_or(CHUNK_BYTES)).max(1);
                Ok(Some(ReaderStream::with_capacity(part, chunk).map_err(unavailable).boxed()))
            }
            Ok(file) => Ok(Some(file.into_stream().map_err(unavailable).boxed())),
            Err(object_store::Error::NotFound { .. }) => Ok(None),
            Err(cause) => Err(unavailable(cause)),
        }
    }

    /// For a file that is no longer in use. A failure only wastes room.
    pub async fn discard(&self, key: &str) {
        if let Err(cause) = self.0.delete(&key.into()).await {
            tracing::warn!(%cause, key, "cannot delete a file");
        }
    }
}

impl Server {
    /// Runs `work` to its end even if the client goes. It lists each file that it stores, and those are discarded
    /// if it fails. If it succeeds, it returns the keys of the files to discard instead.
    pub(crate) async fn with_new_files<T: Send + 'static>(
        &self,
        work: impl for<'a> FnOnce(&'a Self, &'a mut Vec<StoredFile>) -> BoxFuture<'a, Result<(T, Vec<String>)>>
        + Send
        + 'static,
    ) -> Result<T> {
        let server = self.clone();
        let task = self.tasks.spawn(async move {
            let mut stored = Vec::new();
            let (outcome, unused) = match work(&server, &mut stored).await {
                Ok((value, unused)) => (Ok(value), unused),
                Err(error) => (Err(error), stored.into_iter().map(|file| file.key).collect()),
            };
            for key in unused {
                server.files.discard(&key).await;
            }
            outcome
        });
        task.await.map_err(Error::internal)?
    }
}

/// The same on nodes that have the same store. A folder may be shared under any path, and so is given a name.
pub fn identity(config: &Config) -> std::io::Result<String> {
    match &config.settings.s3 {
        Some(s3) => Ok(format!("bucket {}", s3.bucket)),
        None => Ok(hex::encode(crate::sealing::read_or_draw(&config.data_dir.join("files/.store"))?)),
    }
}

fn bucket(s3: &S3) -> object_store::Result<impl ObjectStore> {
    crate::config::install_tls();
    // The usual 30 s would cover a whole download, at the pace of a student's network.
    let mut options = ClientOptions::new().with_allow_http(true).with_timeout(Duration::from_secs(3600));
    let endpoint = s3.endpoint.as_deref().and_then(|endpoint| url::Url::parse(endpoint).ok());
    if let Some(endpoint) = endpoint.filter(crate::downloads::is_plainly_private) {
        // The environment's proxy is for the internet. The only way to have none is one that excludes everything.
        options = options.with_proxy_url(endpoint.as_str()).with_proxy_excludes("*,0.0.0.0/0,::/0");
    }
    let builder = AmazonS3Builder::new()
        .with_bucket_name(&s3.bucket)
        .with_region(s3.region.as_deref().unwrap_or("us-east-1"))
        // Always given, or the client would ask a cloud's metadata service.
        .with_access_key_id(&s3.access_key_id)
        .with_secret_access_key(&s3.secret_access_key)
        .with_virtual_hosted_style_request(s3.virtual_hosted)
        .with_retry(object_store::RetryConfig { max_retries: 3, ..Default::default() })
        .with_client_options(options);
    s3.endpoint
        .iter()
        .fold(builder, |builder, endpoint| builder.with_endpoint(endpoint.trim_end_matches('/')))
        .build()
}

pub fn unavailable(cause: impl std::fmt::Display) -> Error {
    tracing::error!(%cause, "the file store failed");
    Error::new(
        ProblemCode::Unavailable,
        "服务器的文件存储出了问题，可能是空间满了。请稍后重试，或联系管理员。",
    )
}
