//! What a reviewer sees of a version, and their verdict.

use std::collections::BTreeMap;
use std::io::Cursor as Reader;

use axum::Json;
use makelore_site::archive;
use serde::Deserialize;
use sqlx::AnyConnection;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::works::{
    ListedFile, SourceChange, SourceEntry, SourceFile, Verdict, VersionReview, VersionStatus, Work,
    WorkVersion,
};
use works_wire::{Page, Problem};

use super::changed_meanwhile;
use super::store::{self, Stored, Viewer, Wanted};
use crate::admin::audit::Actor;
use crate::auth::Staff;
use crate::database::from_json;
use crate::extract::{Body, InPath, InQuery};
use crate::paging::{Cursor, PAGE_SIZE, page};
use crate::reach::Filter;
use crate::{Error, Result, Server, new_id, text};

pub const LONGEST_REASON: usize = 500;
const PREVIEW_SECONDS: i64 = 60 * 60;
const LONGEST_SHOWN: usize = 512 << 10;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(list_reviews))
        .routes(routes!(inspect_version))
        .routes(routes!(read_source_file))
        .routes(routes!(review_version))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Path)]
struct VersionPath {
    work_id: String,
    number: u32,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Queue {
    /// Only works that wait for a review.
    #[serde(default)]
    pending: bool,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OneFile {
    path: String,
}

pub async fn audit(
    viewer: &Viewer,
    transaction: &mut AnyConnection,
    action: &str,
    did: &str,
    work: &Work,
) -> Result<()> {
    let summary = format!("{did}作品“{}”（作者：{}）", work.title, work.author_name);
    Actor::of(&viewer.server, &viewer.caller).did(transaction, action, summary).await
}

fn reviewable(work: &Work, number: u32) -> Result<&WorkVersion> {
    if !work.can_review {
        return Err(Error::forbidden("只有教师和管理员才能审核作品。请等老师审核。"));
    }
    work.version(number).ok_or_else(|| Error::not_found("版本"))
}

fn last_approved_before(work: &Work, number: u32) -> Option<u32> {
    let earlier = work
        .versions
        .iter()
        .filter(|version| version.number < number && version.status == VersionStatus::Approved);
    earlier.map(|version| version.number).max()
}

/// The works of those within the caller's reach, the last submitted first.
#[utoipa::path(get, path = "/api/reviews", security(("accessToken" = [])), params(Filter, Queue), responses(
    (status = OK, body = Page<Work>), (status = "4XX", body = Problem),
))]
async fn list_reviews(
    _: Staff,
    viewer: Viewer,
    InQuery(filter): InQuery<Filter>,
    InQuery(queue): InQuery<Queue>,
) -> Result<Json<Page<Work>>> {
    let wanted = Wanted { only_pending: queue.pending, ..Wanted::default() };
    let found =
        viewer.select(&mut *viewer.server.pool.acquire().await?, &filter, wanted, PAGE_SIZE + 1).await?;
    let Page { items, next } =
        page(found, |last| Cursor { time: last.submitted_at, key: last.work.id.clone() });
    Ok(Json(Page { items: items.into_iter().map(|stored| stored.work).collect(), next }))
}

/// The key of a version's source archive, and its files by path. Nothing for no version.
async fn source_of(
    server: &Server,
    work_id: &str,
    number: Option<u32>,
) -> Result<(String, BTreeMap<String, ListedFile>)> {
    let select = sqlx::query_as(
        "SELECT source_key, source_files FROM work_versions WHERE work_id = $1 AND number = $2",
    );
    let row = select.bind(work_id).bind(i64::from(number.unwrap_or(0))).fetch_optional(&server.pool).await?;
    let Some((key, files)): Option<(String, String)> = row else { return Ok(Default::default()) };
    Ok((
        key,
        from_json::<Vec<ListedFile>>(&files)?.into_iter().map(|file| (file.path.clone(), file)).collect(),
    ))
}

/// A version's source files with their changes, and where it runs. Only reviewers get that address, or an author
/// could pass on what has not been approved.
#[utoipa::path(get, path = "/api/projects/{workId}/versions/{number}", security(("accessToken" = [])),
    params(VersionPath), responses((status = OK, body = VersionReview), (status = "4XX", body = Problem)))]
async fn inspect_version(
    viewer: Viewer,
    InPath(VersionPath { work_id, number }): InPath<VersionPath>,
) -> Result<Json<VersionReview>> {
    let (server, Stored { work, .. }) = (&viewer.server, viewer.find(&work_id).await?);
    reviewable(&work, number)?;
    let renew = sqlx::query_as(
        "UPDATE work_versions SET preview_slug = CASE WHEN preview_until > $1 THEN preview_slug ELSE $2 END, preview_until = $3
         WHERE work_id = $4 AND number = $5 RETURNING preview_slug, build_files",
    );
    let renew = renew
        .bind(server.now())
        .bind(new_id())
        .bind(server.now() + PREVIEW_SECONDS)
        .bind(&work_id)
        .bind(i64::from(number));
    let (slug, built): (String, String) =
        renew.fetch_optional(&server.pool).await?.ok_or_else(changed_meanwhile)?;
    let compared_with = last_approved_before(&work, number);
    let (mut before, after) = (
        source_of(server, &work_id, compared_with).await?.1,
        source_of(server, &work_id, Some(number)).await?.1,
    );
    let entry = |ListedFile { path, bytes, .. }, change| SourceEntry { path, bytes, change };
    let mut files = Vec::new();
    for file in after.into_values() {
        let change = match before.remove(&file.path) {
            Some(earlier) => (earlier != file).then_some(SourceChange::Modified),
            None => Some(SourceChange::Added),
        };
        files.push(entry(file, change));
    }
    files.extend(before.into_values().map(|file| entry(file, Some(SourceChange::Removed))));
    let build_files = from_json::<Vec<ListedFile>>(&built)?.into_iter().map(|file| file.path).collect();
    Ok(Json(VersionReview { build_files, preview_url: viewer.links.to(&slug), compared_with, files }))
}

/// One source file, as it is in this version and as it was in the last approved one.
#[utoipa::path(get, path = "/api/projects/{workId}/versions/{number}/source", security(("accessToken" = [])),
    params(VersionPath, OneFile), responses((status = OK, body = SourceFile), (status = "4XX", body = Problem)))]
async fn read_source_file(
    viewer: Viewer,
    InPath(VersionPath { work_id, number }): InPath<VersionPath>,
    InQuery(OneFile { path }): InQuery<OneFile>,
) -> Result<Json<SourceFile>> {
    let Stored { work, .. } = viewer.find(&work_id).await?;
    reviewable(&work, number)?;
    let before = text_of(&viewer.server, &work_id, last_approved_before(&work, number), &path).await?;
    let after = text_of(&viewer.server, &work_id, Some(number), &path).await?;
    match (before, after) {
        (None, None) => Err(Error::not_found("文件")),
        (Some(None), _) | (_, Some(None)) => {
            Ok(Json(SourceFile { before: None, after: None, is_text: false }))
        }
        (before, after) => {
            Ok(Json(SourceFile { before: before.flatten(), after: after.flatten(), is_text: true }))
        }
    }
}

/// `None` if the version has no such file, and `Some(None)` if that cannot be shown.
async fn text_of(
    server: &Server,
    work_id: &str,
    number: Option<u32>,
    path: &str,
) -> Result<Option<Option<String>>> {
    let (key, mut files) = source_of(server, work_id, number).await?;
    let Some(ListedFile { path, bytes, .. }) = files.remove(path) else { return Ok(None) };
    if bytes > LONGEST_SHOWN as u64 {
        return Ok(Some(None));
    }
    let zip = server.files.read(&key, "作品的源代码").await?;
    crate::off_thread(move || {
        let bytes =
            archive::read(&mut zip::ZipArchive::new(Reader::new(zip)).map_err(Error::internal)?, &path);
        Ok(Some(bytes.and_then(|bytes| makelore_files::text::decode(&bytes)).map(|decoded| decoded.text)))
    })
    .await
}

/// Approves a waiting version, which publishes it at once, or rejects it with a reason. The same verdict again
/// changes nothing.
#[utoipa::path(post, path = "/api/projects/{workId}/versions/{number}/review", security(("accessToken" = [])),
    params(VersionPath), request_body = Verdict, responses((status = OK, body = Work), (status = "4XX", body = Problem)))]
async fn review_version(
    viewer: Viewer,
    InPath(VersionPath { work_id, number }): InPath<VersionPath>,
    Body(Verdict { approve, reason }): Body<Verdict>,
) -> Result<Json<Work>> {
    let (mut transaction, Stored { work, .. }) = viewer.lock(&work_id).await?;
    let version = reviewable(&work, number)?;
    let (status, action, did, reason) = match approve {
        true => (
            VersionStatus::Approved,
            "work.approve",
            "通过",
            text::optional_paragraphs(&reason, "留言", LONGEST_REASON)?,
        ),
        false => (
            VersionStatus::Rejected,
            "work.reject",
            "退回",
            text::paragraphs(&reason, "退回的原因", LONGEST_REASON)?,
        ),
    };
    if version.status != VersionStatus::Pending {
        return if version.status == status { Ok(Json(work)) } else { Err(changed_meanwhile()) };
    }
    let judged = viewer.judged(version, status, reason);
    store::save_version(&mut transaction, &work_id, &judged).await?;
    if let Some(reason) = work.taken_down.as_ref().filter(|_| approve) {
        store::reject_approved(&viewer, &mut transaction, &work, reason, |_| true).await?;
    }
    if approve {
        store::set_live(&mut transaction, &work_id, Some(number), "").await?;
    }
    audit(&viewer, &mut transaction, action, &format!("{did}了第 {number} 版的"), &work).await?;
    viewer.commit(transaction, &work_id).await.map(Json)
}
