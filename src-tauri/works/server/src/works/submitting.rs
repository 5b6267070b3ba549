//! Taking in a work and its versions. The archives and the manifest are untrusted: every hash is computed again.

use std::fs::File;
use std::io::Seek;

use axum::Json;
use axum::extract::multipart::{Field, MultipartError, MultipartRejection};
use axum::extract::{DefaultBodyLimit, Multipart};
use axum::http::StatusCode;
use futures::TryStreamExt;
use makelore_site::archive::{self, MOST_ARCHIVE_BYTES, Part};
use serde::de::DeserializeOwned;
use sqlx::AnyConnection;
use tokio::io::AsyncWriteExt;
use tokio_util::io::ReaderStream;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::Module;
use works_wire::works::{
    ArchiveListing, LARGEST_COVER, LONGEST_SUMMARY, LONGEST_TITLE, NewWork, Submission, VersionStatus, Work,
    WorkVersion,
};
use works_wire::{Problem, ProblemCode};

use super::store::{self, Stored, Viewer, Wanted};
use super::{WorkPath, changed_meanwhile};
use crate::database::{to_json, to_name};
use crate::extract::InPath;
use crate::files::{CHUNK_BYTES, StoredFile, unavailable};
use crate::reach::Filter;
use crate::{Error, Result, Server, new_id, pictures, random_hex, text, users};

pub const MOST_WORKS: usize = 50;
const VERSIONS_KEPT: usize = 10;
const LARGEST_JSON: usize = 2 << 20;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(create_work))
        .routes(routes!(submit_version))
        .layer(DefaultBodyLimit::max(2 * (MOST_ARCHIVE_BYTES as usize + LARGEST_JSON)))
}

fn malformed() -> Error {
    Error::invalid("请求不是所需的 multipart 表单。请对照 /api/openapi.json 检查各部分的名称和顺序。")
}

fn interrupted(cause: MultipartError) -> Error {
    match cause.status() {
        StatusCode::PAYLOAD_TOO_LARGE => Error::invalid("请求的内容太大了。请减少内容后重试。"),
        _ => Error::invalid("上传中断了。请检查网络后重试。"),
    }
}

async fn field<'a>(form: &'a mut Multipart, name: &str) -> Result<Field<'a>> {
    form.next_field()
        .await
        .map_err(interrupted)?
        .filter(|field| field.name() == Some(name))
        .ok_or_else(malformed)
}

/// `None` if it is longer.
async fn whole(mut field: Field<'_>, most: usize) -> Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    while let Some(chunk) = field.chunk().await.map_err(interrupted)? {
        if bytes.len() + chunk.len() > most {
            return Ok(None);
        }
        bytes.extend(chunk);
    }
    Ok(Some(bytes))
}

async fn json<T: DeserializeOwned>(form: &mut Multipart, name: &str) -> Result<T> {
    let bytes = whole(field(form, name).await?, LARGEST_JSON).await?;
    bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).ok_or_else(malformed)
}

#[derive(utoipa::ToSchema)]
#[expect(dead_code, reason = "it describes the parts, which are read one by one")]
struct NewWorkForm {
    details: NewWork,
    #[schema(value_type = String, format = Binary)]
    cover: (),
}

#[derive(utoipa::ToSchema)]
#[expect(dead_code, reason = "it describes the parts, which are read one by one")]
struct VersionForm {
    submission: Submission,
    #[schema(value_type = String, format = Binary)]
    source: (),
    #[schema(value_type = String, format = Binary)]
    build: (),
}

/// Creates a work with its details and its cover, or nothing. The parts are `details`, a JSON `NewWork`, and
/// `cover`, a PNG, JPEG or WebP. If the project has a work from another operation, it refuses with 409.
#[utoipa::path(post, path = "/api/projects/with-cover", security(("accessToken" = [])),
    request_body(content = NewWorkForm, content_type = "multipart/form-data"), responses(
    (status = OK, body = Work), (status = "4XX", body = Problem),
))]
async fn create_work(viewer: Viewer, form: Result<Multipart, MultipartRejection>) -> Result<Json<Work>> {
    viewer.caller.require(Module::Code)?;
    let mut form = form.map_err(|_| malformed())?;
    let NewWork { operation_id, key, kind, title, summary } = json(&mut form, "details").await?;
    let details = NewWork {
        operation_id: text::id(operation_id)?,
        key: text::id(key)?,
        kind,
        title: text::line(&title, "作品名称", LONGEST_TITLE)?,
        summary: text::paragraphs(&summary, "作品简介", LONGEST_SUMMARY)?,
    };
    let bad_cover = || {
        Error::invalid(format!(
            "封面需要一张 {} MB 以内的 PNG、JPEG 或 WebP 图片。请换一张。",
            LARGEST_COVER >> 20
        ))
    };
    let cover = whole(field(&mut form, "cover").await.map_err(|_| bad_cover())?, LARGEST_COVER).await?;
    let cover =
        pictures::as_cover(cover.filter(|bytes| !bytes.starts_with(b"GIF")).ok_or_else(bad_cover)?.into())
            .await?;
    let created = viewer
        .server
        .clone()
        .with_new_files(|server, files| {
            Box::pin(async move {
                files.push(server.files.put_bytes("works", cover.into()).await?);
                record_work(&viewer, &details, &files[0]).await
            })
        })
        .await;
    created.map(Json)
}

async fn record_work(viewer: &Viewer, details: &NewWork, cover: &StoredFile) -> Result<(Work, Vec<String>)> {
    let (me, mut transaction) = (&viewer.caller.me, viewer.server.pool.begin().await?);
    users::lock(&mut transaction, &me.id).await?;
    let own = viewer.select(&mut transaction, &Filter::user(&me.id), Wanted::default(), MOST_WORKS).await?;
    let is_full = own.len() == MOST_WORKS;
    match own.into_iter().find(|stored| stored.work.key == details.key) {
        Some(earlier) if earlier.operation_id == details.operation_id => {
            return Ok((earlier.work, vec![cover.key.clone()]));
        }
        Some(_) => return Err(changed_meanwhile()),
        None if is_full => {
            return Err(Error::new(
                ProblemCode::OverQuota,
                format!("最多只能有 {MOST_WORKS} 个作品。请先删除不再需要的。"),
            ));
        }
        None => cover.record(&mut transaction, &me.tenant_id, &me.id).await?,
    }
    let id = new_id();
    let insert = sqlx::query(
        "INSERT INTO works (id, tenant_id, user_id, project_key, slug, details, cover_key, live_version, taken_down, created_at, submitted_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7, 0, '', $8, $8)",
    );
    let insert = insert.bind(&id).bind(&me.tenant_id).bind(&me.id).bind(&details.key).bind(random_hex::<8>());
    insert
        .bind(to_json(details))
        .bind(&cover.key)
        .bind(viewer.server.now())
        .execute(&mut *transaction)
        .await?;
    Ok((viewer.commit(transaction, &id).await?, Vec::new()))
}

/// Adds a version for review. The parts are `submission`, a JSON `Submission`, and the ZIPs `source` and `build`.
/// The same operation again, or the same archives as the newest version while that waits or is live, adds none.
/// If `number` is not the next, it refuses with 409.
#[utoipa::path(post, path = "/api/projects/{workId}/versions", security(("accessToken" = [])), params(WorkPath),
    request_body(content = VersionForm, content_type = "multipart/form-data"), responses(
    (status = OK, body = Work), (status = "4XX", body = Problem),
))]
async fn submit_version(
    viewer: Viewer,
    InPath(WorkPath { work_id }): InPath<WorkPath>,
    form: Result<Multipart, MultipartRejection>,
) -> Result<Json<Work>> {
    viewer.caller.require(Module::Code)?;
    if !viewer.is_author(&viewer.find(&work_id).await?.work) {
        return Err(Error::forbidden("只有作者才能提交新版本。请让作者来提交。"));
    }
    let mut form = form.map_err(|_| malformed())?;
    let submission: Submission = json(&mut form, "submission").await?;
    text::id(submission.operation_id.clone())?;
    if submission.manifest.format != archive::FORMAT {
        return Err(Error::invalid("服务器不认识这份清单的格式。请让管理员升级服务器。"));
    }
    let server = viewer.server.clone();
    let source =
        receive(&server, field(&mut form, "source").await?, Part::Source, &submission.manifest.source)
            .await?;
    let build =
        receive(&server, field(&mut form, "build").await?, Part::Build, &submission.manifest.build).await?;
    let submitted = server.with_new_files(|server, files| {
        Box::pin(async move {
            for archive in [source, build] {
                let content = ReaderStream::with_capacity(tokio::fs::File::from(archive), CHUNK_BYTES)
                    .map_err(unavailable);
                files.push(server.files.put(format!("works/{}", new_id()), content).await?);
            }
            record_version(&viewer, &work_id, &submission, files).await
        })
    });
    submitted.await.map(Json)
}

/// A temporary file that holds exactly what `listing` says, at its start.
async fn receive(
    server: &Server,
    mut field: Field<'_>,
    part: Part,
    listing: &ArchiveListing,
) -> Result<File> {
    let (mut file, mut bytes) =
        (tokio::fs::File::from(tempfile::tempfile_in(&server.config.data_dir).map_err(unavailable)?), 0);
    while let Some(chunk) = field.chunk().await.map_err(interrupted)? {
        bytes += chunk.len() as u64;
        if bytes > MOST_ARCHIVE_BYTES {
            return Err(part.too_large().into());
        }
        file.write_all(&chunk).await.map_err(unavailable)?;
    }
    file.flush().await.map_err(unavailable)?;
    let (mut file, listing) = (file.into_std().await, listing.clone());
    crate::off_thread(move || {
        archive::verify(part, &mut file, &listing)?;
        file.rewind().map(|()| file).map_err(unavailable)
    })
    .await
}

async fn is_repeat(
    transaction: &mut AnyConnection,
    work: &Work,
    Submission { operation_id, manifest, .. }: &Submission,
) -> Result<bool> {
    let select = sqlx::query("SELECT number FROM work_versions WHERE work_id = $1 AND operation_id = $2");
    let is_same = |newest: &WorkVersion| {
        (&newest.source_sha256, &newest.build_sha256) == (&manifest.source.sha256, &manifest.build.sha256)
            && (newest.status == VersionStatus::Pending || work.live_version == Some(newest.number))
    };
    Ok(work.versions.first().is_some_and(is_same)
        || select.bind(&work.id).bind(operation_id).fetch_optional(transaction).await?.is_some())
}

async fn record_version(
    viewer: &Viewer,
    id: &str,
    submission: &Submission,
    files: &[StoredFile],
) -> Result<(Work, Vec<String>)> {
    let (mut transaction, Stored { work, .. }) = viewer.lock(id).await?;
    if is_repeat(&mut transaction, &work, submission).await? {
        return Ok((work, files.iter().map(|file| file.key.clone()).collect()));
    }
    if submission.number != work.next_number() {
        return Err(changed_meanwhile());
    }
    let (me, now, mut unused) = (&viewer.caller.me, viewer.server.now(), Vec::new());
    for file in files {
        file.record(&mut transaction, &me.tenant_id, &me.id).await?;
    }
    // From the oldest, which also make room for the new one.
    let not_live =
        work.versions.iter().enumerate().filter(|(_, earlier)| work.live_version != Some(earlier.number));
    for (index, earlier) in not_live.rev() {
        if index + 1 >= VERSIONS_KEPT || check_room(viewer, &mut transaction).await.is_err() {
            unused.extend(store::remove_version(&mut transaction, id, earlier.number).await?);
        } else if earlier.status == VersionStatus::Pending {
            let superseded = WorkVersion { status: VersionStatus::Superseded, ..earlier.clone() };
            store::save_version(&mut transaction, id, &superseded).await?;
        }
    }
    check_room(viewer, &mut transaction).await?;
    let version = WorkVersion {
        number: submission.number,
        status: VersionStatus::Pending,
        reason: String::new(),
        reviewed_by: String::new(),
        submitted_at: now,
        reviewed_at: None,
        bytes: files.iter().map(|file| file.bytes).sum(),
        source_sha256: files[0].sha256.clone(),
        build_sha256: files[1].sha256.clone(),
    };
    let insert = sqlx::query(
        "INSERT INTO work_versions (work_id, number, operation_id, status, record, source_files, build_files, source_key, build_key, preview_slug, preview_until)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, 0)",
    );
    let insert = insert
        .bind(id)
        .bind(i64::from(version.number))
        .bind(&submission.operation_id)
        .bind(to_name(version.status));
    let insert = insert
        .bind(to_json(&version))
        .bind(to_json(&submission.manifest.source.files))
        .bind(to_json(&submission.manifest.build.files));
    insert.bind(&files[0].key).bind(&files[1].key).bind(new_id()).execute(&mut *transaction).await?;
    sqlx::query("UPDATE works SET submitted_at = $1 WHERE id = $2")
        .bind(now)
        .bind(id)
        .execute(&mut *transaction)
        .await?;
    Ok((viewer.commit(transaction, id).await?, unused))
}

async fn check_room(viewer: &Viewer, transaction: &mut AnyConnection) -> Result<()> {
    let sum = sqlx::query_scalar(
        "SELECT CAST(COALESCE(SUM(bytes), 0) AS BIGINT) FROM files WHERE user_id = $1 AND key LIKE 'works/%'",
    );
    let (used, quota): (i64, _) = (
        sum.bind(&viewer.caller.me.id).fetch_one(transaction).await?,
        viewer.server.config.settings.limits.works_quota_mb,
    );
    if used as u64 > quota.saturating_mul(1 << 20) {
        let message =
            format!("你的作品已经占满了 {quota} MB 的空间。请删除不再需要的作品，或请管理员调高限额。");
        return Err(Error::new(ProblemCode::OverQuota, message));
    }
    Ok(())
}
