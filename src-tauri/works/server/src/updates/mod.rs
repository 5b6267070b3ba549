//! The desktop app's updates: a feed for each platform, which the console fills. `docs/release.md` is the contract.
//!
//! The server only passes packages on. It has no key, and each app checks the signature with the one compiled into it.

mod curating;
mod signature;
mod store;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::updates::UpdateFeed;
use works_wire::{Problem, ProblemCode};

use crate::database::to_name;
use crate::extract::InPath;
use crate::{Error, Result, Server, ranges};
use store::Stored;

pub fn routes() -> OpenApiRouter<Server> {
    curating::routes().routes(routes!(read_update_feed)).routes(routes!(download_update))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct FeedPath {
    /// Such as `windows-x86_64`.
    platform: String,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct PackagePath {
    platform: String,
    version: String,
}

/// With no `version`, the highest.
async fn published(server: &Server, platform: &str, version: Option<&str>) -> Result<Stored> {
    let is_wanted = |Stored { release, .. }: &Stored| {
        release.published
            && to_name(release.platform) == platform
            && version.is_none_or(|version| version == release.version)
    };
    let none = || Error::new(ProblemCode::NotFound, "服务器上没有这个系统的安装包。请让管理员在管理台发布。");
    store::all(&server.pool).await?.into_iter().find(is_wanted).ok_or_else(none)
}

/// The highest published version for a platform. It needs no login, since an update may be the cure for one that fails.
#[utoipa::path(get, path = "/api/updates/{platform}", params(FeedPath),
    responses((status = OK, body = UpdateFeed), (status = "4XX", body = Problem)))]
async fn read_update_feed(
    State(server): State<Server>,
    InPath(FeedPath { platform }): InPath<FeedPath>,
) -> Result<impl IntoResponse> {
    let Stored { release, signature, .. } = published(&server, &platform, None).await?;
    let url = format!("{platform}/{}", release.version);
    let feed =
        UpdateFeed { version: release.version, notes: release.notes, signature, url, bytes: release.bytes };
    Ok(([(header::CACHE_CONTROL, "no-store")], Json(feed)))
}

/// A published package. One `Range` is honoured.
#[utoipa::path(get, path = "/api/updates/{platform}/{version}", params(PackagePath), responses(
    (status = OK, content_type = "application/octet-stream"),
    (status = PARTIAL_CONTENT, content_type = "application/octet-stream"), (status = "4XX", body = Problem),
))]
async fn download_update(
    State(server): State<Server>,
    InPath(path): InPath<PackagePath>,
    headers: HeaderMap,
) -> Result<Response> {
    let Stored { release, file_key, .. } = published(&server, &path.platform, Some(&path.version)).await?;
    let lost = || Error::new(ProblemCode::NotFound, "服务器上找不到这个安装包的文件了。请让管理员重新上传。");
    ranges::reply(&server, &file_key, release.bytes, "application/octet-stream", &headers)
        .await?
        .ok_or_else(lost)
}
