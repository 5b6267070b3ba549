//! An archive's bytes. A client sends its token only to the first route, and follows redirects only within
//! the server's origin. So the second takes a ticket, and streams from S3 itself where others would send the client there.

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::{Problem, ProblemCode};

use super::store::Package;
use super::{LessonPath, catalog};
use crate::auth::{Caller, Pass};
use crate::extract::{InPath, InQuery};
use crate::{Error, Result, Server, ranges};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(locate_archive)).routes(routes!(download_archive))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Expected {
    /// If it has been replaced since, the answer is 409, so that no download resumes into another file.
    sha256: Option<String>,
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Path)]
struct ArchivePath {
    lesson_id: String,
    sha256: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Ticket {
    #[serde(default)]
    ticket: String,
}

async fn package(server: &Server, caller: &Caller, id: &str, sha256: Option<&str>) -> Result<Package> {
    let package = catalog::published(server, caller, id).await?.0.package;
    let is_expected = sha256.is_none_or(|sha256| sha256 == package.archive.sha256);
    is_expected.then_some(package).ok_or_else(|| Error::conflict("这个项目刚刚更新过。请重新下载。"))
}

/// Redirects to the archive, with a ticket that is good for five minutes and for that file alone.
#[utoipa::path(get, path = "/api/learning/projects/{lessonId}/archive", security(("accessToken" = [])), params(LessonPath, Expected),
    responses((status = TEMPORARY_REDIRECT), (status = "4XX", body = Problem)))]
async fn locate_archive(
    State(server): State<Server>,
    caller: Caller,
    InPath(LessonPath { lesson_id }): InPath<LessonPath>,
    InQuery(expected): InQuery<Expected>,
) -> Result<impl IntoResponse> {
    let package = package(&server, &caller, &lesson_id, expected.sha256.as_deref()).await?;
    let file = format!("{lesson_id}/{}", package.archive.sha256);
    let ticket = Pass::Download(&file).issue(&server, &caller).await?;
    // Relative, so that it holds behind a proxy that adds a prefix.
    Ok((
        [(header::CACHE_CONTROL, "no-store")],
        Redirect::temporary(&format!("../../downloads/{file}?ticket={ticket}")),
    ))
}

/// The archive. One `Range` is honoured.
#[utoipa::path(get, path = "/api/learning/downloads/{lessonId}/{sha256}", params(ArchivePath, Ticket), responses(
    (status = OK, content_type = "application/zip"), (status = PARTIAL_CONTENT, content_type = "application/zip"), (status = "4XX", body = Problem),
))]
async fn download_archive(
    State(server): State<Server>,
    InPath(ArchivePath { lesson_id, sha256 }): InPath<ArchivePath>,
    InQuery(Ticket { ticket }): InQuery<Ticket>,
    headers: HeaderMap,
) -> Result<(HeaderMap, Response)> {
    let caller = Pass::Download(&format!("{lesson_id}/{sha256}")).holder(&server, &ticket).await?;
    let caller = caller.ok_or_else(|| {
        Error::new(ProblemCode::WrongCredentials, "这个下载地址已经失效了。请回到 Makelore 重新下载。")
    })?;
    let Package { key, archive, .. } = package(&server, &caller, &lesson_id, Some(&sha256)).await?;
    let lost = || Error::new(ProblemCode::NotFound, "服务器上找不到这个项目的文件了。请让老师重新上传。");
    let reply =
        ranges::reply(&server, &key, archive.bytes, "application/zip", &headers).await?.ok_or_else(lost)?;
    Ok((HeaderMap::from_iter([(header::CACHE_CONTROL, header::HeaderValue::from_static("no-store"))]), reply))
}
