//! The file beside a download's target, which takes the target's place only once it is whole and checked.

use std::io::{self, ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use makelore_kernel::database::Database;
use makelore_kernel::{Error, ErrorCode, Result, blocking, fs};
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;
use tokio_util::bytes::Bytes;
use tokio_util::sync::CancellationToken;

/// Each partial file is listed while it exists, so that a host that was killed leaves none for good.
const STEPS: &[&str] = &["CREATE TABLE partial_downloads (path TEXT PRIMARY KEY)"];
const UNLIST: &str = "DELETE FROM partial_downloads WHERE path = ?1";
const SUFFIX: &str = ".part";
const SIGNATURE: &[u8] = b"PK\x03\x04";
/// Each write is a trip to another thread.
const BATCH_BYTES: usize = 1 << 20;

pub struct Partial {
    database: Database,
    target: PathBuf,
    file: Arc<NamedTempFile>,
    /// Received and hashed, and not yet written.
    batch: Vec<u8>,
    head: Vec<u8>,
    hasher: Sha256,
    length: u64,
}

impl Partial {
    pub async fn create(database: &Database, target: PathBuf) -> Result<Self> {
        let beside = target.clone();
        let file = blocking(move || {
            if beside.is_dir() {
                return Err(ErrorKind::IsADirectory.into());
            }
            fs::beside(&beside, SUFFIX)
        });
        let file = Arc::new(file.await.map_err(unwritable)?);
        database
            .execute("INSERT INTO partial_downloads VALUES (?1)", [file.path().display().to_string()])
            .await?;
        Ok(Self {
            database: database.clone(),
            target,
            file,
            batch: Vec::new(),
            head: Vec::new(),
            hasher: Sha256::new(),
            length: 0,
        })
    }

    pub fn length(&self) -> u64 {
        self.length
    }

    pub fn has_hash(&self, sha256: &str) -> bool {
        hex::encode(self.hasher.clone().finalize()).eq_ignore_ascii_case(sha256)
    }

    pub async fn push(&mut self, chunk: Bytes) -> Result<()> {
        self.head.extend(chunk.iter().take(SIGNATURE.len() - self.head.len()));
        if !SIGNATURE.starts_with(&self.head) {
            return Err(not_a_zip());
        }
        self.hasher.update(&chunk);
        self.length += chunk.len() as u64;
        self.batch.extend_from_slice(&chunk);
        if self.batch.len() >= BATCH_BYTES {
            let (file, mut batch) = (self.file.clone(), std::mem::take(&mut self.batch));
            self.batch =
                blocking(move || file.as_file().write_all(&batch).map(|()| batch.clear()).map(|()| batch))
                    .await
                    .map_err(unwritable)?;
        }
        Ok(())
    }

    pub async fn restart(&mut self) -> Result<()> {
        (self.batch, self.head, self.hasher, self.length) = Default::default();
        let file = self.file.clone();
        blocking(move || file.as_file().set_len(0).and_then(|()| file.as_file().rewind()))
            .await
            .map_err(unwritable)
    }

    /// Whatever `fetched` is, no partial file is left.
    pub async fn finish(self, fetched: Result<()>, sha256: &str, unwanted: CancellationToken) -> Result<()> {
        let checked = fetched.and_then(|()| match (self.head == SIGNATURE, self.has_hash(sha256)) {
            (false, _) => Err(not_a_zip()),
            (_, false) => Err(Error::new(
                ErrorCode::Damaged,
                "下载的内容和服务器记录的校验值不一致，没有保存。请重新下载；如果还是这样，请告诉老师。",
            )),
            _ => Ok(()),
        });
        let Self { database, target, file, batch, .. } = self;
        let path = file.path().to_owned();
        let listed = path.display().to_string();
        let outcome = blocking(move || {
            let outcome = checked.and_then(|()| put_in_place(file, &batch, &target, &unwanted));
            // After a cancel, a write under way may still hold it.
            let is_gone = outcome.is_ok() || remove(&path);
            (outcome, is_gone)
        });
        let (outcome, is_gone) = outcome.await;
        if is_gone {
            // A row that stays only names a file that is gone.
            let _ = database.execute(UNLIST, [listed]).await;
        }
        outcome
    }
}

fn put_in_place(
    file: Arc<NamedTempFile>,
    rest: &[u8],
    target: &Path,
    unwanted: &CancellationToken,
) -> Result<()> {
    let mut file = Arc::into_inner(file).ok_or_else(|| Error::internal("a write is under way"))?;
    file.write_all(rest).map_err(unwritable)?;
    zip::ZipArchive::new(io::BufReader::new(file.as_file())).map_err(|cause| {
        Error::new(ErrorCode::Damaged, "服务器上的这个 ZIP 不完整，打不开，所以没有保存。请让老师重新上传。")
            .detail(cause)
    })?;
    file.as_file().sync_all().map_err(unwritable)?;
    if unwanted.is_cancelled() {
        return Err(Error::cancelled());
    }
    file.persist(target).map(drop).map_err(|failure| unwritable(failure.error))
}

/// Those that a killed host has left.
pub async fn remove_abandoned(database: &Database) -> Result<()> {
    database.migrate("learning", STEPS).await?;
    let listed = database.with(|connection| {
        let mut select = connection.prepare("SELECT path FROM partial_downloads")?;
        Ok(select.query_map([], |row| row.get(0))?.collect::<Result<Vec<String>, _>>()?)
    });
    // The database may have come from someone else's backup.
    let is_ours = |path: &str| {
        Path::new(path)
            .file_name()
            .and_then(|name| name.to_str())
            .is_some_and(|name| name.starts_with(fs::TEMPORARY_PREFIX) && name.ends_with(SUFFIX))
    };
    let mut paths = listed.await?;
    let removed = blocking(move || {
        paths.retain(|path| !is_ours(path) || remove(Path::new(path)));
        paths
    });
    for path in removed.await {
        database.execute(UNLIST, [path]).await?;
    }
    Ok(())
}

/// Whether it is gone. One whose folder is missing may be on a drive that was pulled out.
fn remove(path: &Path) -> bool {
    std::fs::remove_file(path).map_or_else(
        |cause| cause.kind() == ErrorKind::NotFound && path.parent().is_some_and(Path::is_dir),
        |()| true,
    )
}

fn not_a_zip() -> Error {
    Error::new(
        ErrorCode::Damaged,
        "收到的不是 ZIP 文件，没有保存。如果这个网络要先在网页上登录，请登录后重试；否则请告诉老师。",
    )
}

/// Unlike [`Error::io`], it names no path.
fn unwritable(cause: io::Error) -> Error {
    let message = match cause.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => {
            "磁盘已满，文件没有保存。请清理出一些空间，或换一个磁盘后重新下载。"
        }
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            "这个位置是只读的，或者你没有写入的权限。请换一个文件夹或文件名后重新下载。"
        }
        ErrorKind::FileTooLarge => {
            "这个磁盘放不下这么大的单个文件（有些 U 盘最多 4 GB）。请换一个磁盘后重新下载。"
        }
        ErrorKind::NotFound | ErrorKind::NotADirectory => "要保存到的文件夹不存在。请换一个位置后重新下载。",
        ErrorKind::IsADirectory => "已经有一个同名的文件夹。请换一个文件名后重新下载。",
        _ => "没能写入文件。请确认磁盘还连着、同名的文件没有被打开，然后重新下载。",
    };
    Error::new(ErrorCode::Storage, message).detail(cause.kind())
}
