//! A workspace's uploads and works: keeping them, and serving them by id.

use std::time::Duration;

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::Response;
use futures::{StreamExt, TryStreamExt};
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_providers::{Failure, Reason};
use works_wire::canvas::{Asset, Form, Medium, WorkspaceEvent};
use works_wire::{Problem, ProblemCode};

use super::quotes::Plan;
use super::store::{self, Change, Kind, Record};
use super::tasks::StoredTask;
use super::{ItemPath, Owner};
use crate::extract::{InPath, InQuery, Upload};
use crate::files::StoredFile;
use crate::pictures::{self, Rendition};
use crate::{Error, Result, Server, downloads, new_id, ranges, services, text};

const LARGEST_IMAGE: usize = 64 << 20;
const LARGEST_VIDEO: usize = 512 << 20;
const DOWNLOAD: Duration = Duration::from_secs(10 * 60);
const MOST_UPLOADS: i64 = 5000;
const UPLOADS: &str = "canvas/uploads";
const WORKS: &str = "canvas/works";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredAsset {
    pub asset: Asset,
    pub key: String,
    pub thumbnail_key: Option<String>,
    /// The one that made it.
    pub form: Option<Form>,
}

impl Record for StoredAsset {
    const KIND: Kind = Kind::Asset;
}

impl StoredAsset {
    pub async fn picture(change: &mut Change<'_>, id: &str) -> Result<Self> {
        let found = change.get::<Self>(id).await?.filter(|stored| stored.asset.medium == Medium::Image);
        found.ok_or_else(|| Error::invalid("参考图只能是这个项目里的图片。请重新选择，或者上传一张。"))
    }
}

/// Files that are in the store, and not yet in the database.
pub struct Arrival {
    file: StoredFile,
    mime: &'static str,
    /// A picture's size and thumbnail.
    picture: Option<(u32, u32, StoredFile)>,
}

impl Arrival {
    fn files(&self) -> impl Iterator<Item = &StoredFile> {
        [&self.file].into_iter().chain(self.picture.as_ref().map(|(.., thumbnail)| thumbnail))
    }

    /// Known beforehand, so that recording it twice is noticed.
    pub fn id(&self) -> &str {
        self.file.key.rsplit('/').next().unwrap_or_default()
    }

    pub async fn discard(&self, server: &Server) {
        for key in self.files().map(|file| file.key.clone()).collect::<Vec<_>>() {
            server.files.discard(&key).await;
        }
    }

    pub async fn record_work(
        &self,
        server: &Server,
        change: &mut Change<'_>,
        task: &StoredTask,
    ) -> Result<()> {
        let number = change.count_works().await? + 1;
        let name = format!(
            "{} {number}.{}",
            change.row.summary.name,
            self.mime.rsplit('/').next().unwrap_or_default().replace("jpeg", "jpg")
        );
        let mut stored = self.describe(server, self.id(), name);
        (stored.asset.task_id, stored.form) =
            (Some(task.quoted.quote.id.clone()), Some(task.quoted.form.clone()));
        // A video looks like its first frame.
        if let Some(frame) = task.quoted.plan.picture_id.as_ref().filter(|_| self.picture.is_none()) {
            stored.thumbnail_key = StoredAsset::picture(change, frame).await?.thumbnail_key;
            stored.asset.has_thumbnail = true;
        }
        self.record(change, &stored).await?;
        change.mark_as_work(&stored.asset).await
    }

    fn describe(&self, server: &Server, id: &str, name: String) -> StoredAsset {
        let size = self.picture.as_ref().map(|(width, height, _)| (*width, *height));
        let not_a_picture = || Some("视频不能用作首帧。请选择一张图片。".to_owned());
        let asset = Asset {
            id: id.into(),
            at: server.now(),
            name,
            medium: if size.is_some() { Medium::Image } else { Medium::Video },
            mime: self.mime.into(),
            bytes: self.file.bytes,
            width: size.map(|(width, _)| width),
            height: size.map(|(_, height)| height),
            has_thumbnail: size.is_some(),
            task_id: None,
            first_frame_problem: size
                .map_or_else(not_a_picture, |(width, height)| pictures::first_frame_problem(width, height)),
        };
        StoredAsset {
            asset,
            key: self.file.key.clone(),
            thumbnail_key: self.files().nth(1).map(|file| file.key.clone()),
            form: None,
        }
    }

    async fn record(&self, change: &mut Change<'_>, stored: &StoredAsset) -> Result<()> {
        let (tenant_id, user_id) = (change.row.tenant_id.clone(), change.row.user_id.clone());
        for file in self.files().collect::<Vec<_>>() {
            file.record(change.connection(), &tenant_id, &user_id).await?;
        }
        change.put(&stored.asset.id, stored, false).await
    }
}

async fn keep_picture(server: &Server, folder: &str, bytes: Bytes) -> Result<Arrival> {
    let pictures::Examined { mime, width, height, thumbnail } = pictures::examine(bytes.clone()).await?;
    let put = |bytes| server.files.put_bytes(folder, bytes);
    Ok(Arrival {
        file: put(bytes).await?,
        mime,
        picture: Some((width, height, put(thumbnail.into()).await?)),
    })
}

pub async fn keep_work(server: &Server, bytes: Bytes) -> Result<Arrival> {
    keep_picture(server, WORKS, bytes)
        .await
        .map_err(|error| if error.0.code == ProblemCode::InvalidInput { unusable() } else { error })
}

fn unusable() -> Error {
    Error::new(
        ProblemCode::VendorRefused,
        "服务商给出的文件取不到，或者不是完整的作品，这一件不扣点。请重新生成。",
    )
}

/// A vendor's result. `VendorRefused` is unlikely to pass.
pub async fn fetch(server: &Server, tenant_id: &str, plan: &Plan, address: &str) -> Result<Arrival> {
    let failed = |failure: Failure| {
        tracing::warn!(%failure, "cannot fetch a work");
        match failure.reason {
            Reason::PrivateAddress => services::explain(&failure),
            Reason::Invalid => unusable(),
            _ => Error::new(ProblemCode::Unavailable, "取回作品时连接中断了。请稍后重试。"),
        }
    };
    let (medium, broken) = (plan.medium, |cause: reqwest::Error| failed(cause.into()));
    let vendor_url = services::vendor_url(server, tenant_id, &plan.vendor_id).await?;
    let response = downloads::open(server, vendor_url.as_deref(), address, DOWNLOAD).await.map_err(failed)?;
    if matches!(response.status().as_u16(), 400 | 401 | 403 | 404 | 410) {
        return Err(unusable());
    }
    let response = response.error_for_status().map_err(broken)?;
    let (mut room, mut head) =
        (if medium == Medium::Video { LARGEST_VIDEO } else { LARGEST_IMAGE }, Vec::<u8>::new());
    let content = response.bytes_stream().map(|chunk| {
        let chunk = chunk.map_err(broken)?;
        room = room.checked_sub(chunk.len()).ok_or_else(unusable)?;
        head.extend(chunk.iter().take(8 - head.len()));
        Ok(chunk)
    });
    if medium == Medium::Image {
        return keep_work(server, content.try_collect::<Vec<_>>().await?.concat().into()).await;
    }
    let arrival = Arrival {
        file: server.files.put(format!("{WORKS}/{}", new_id()), content).await?,
        mime: "video/mp4",
        picture: None,
    };
    if head.ends_with(b"ftyp") {
        return Ok(arrival);
    }
    arrival.discard(server).await;
    Err(unusable())
}

pub async fn for_a_vendor(server: &Server, workspace_id: &str, id: &str) -> Result<Vec<u8>> {
    let stored: StoredAsset =
        store::get(&server.pool, workspace_id, id).await?.ok_or_else(|| Error::not_found("参考图"))?;
    pictures::for_a_vendor(server.files.read(&stored.key, "参考图").await?).await
}

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(upload_asset, download_asset))
        .layer(crate::bodies::at_most(Asset::LARGEST_UPLOAD))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct FileName {
    name: String,
}

/// Adds a picture of up to 20 MB under the client's own id. The same id again gives the first one.
#[utoipa::path(put, path = "/api/canvas/workspaces/{workspaceId}/assets/{itemId}", security(("accessToken" = [])),
    params(ItemPath, FileName), request_body(content_type = "image/*"), responses((status = OK, body = Asset), (status = "4XX", body = Problem)))]
async fn upload_asset(
    State(server): State<Server>,
    owner: Owner,
    InPath(path): InPath<ItemPath>,
    InQuery(FileName { name }): InQuery<FileName>,
    Upload(bytes): Upload,
) -> Result<Json<Asset>> {
    let (id, name) = (text::id(path.item_id)?, text::line(&name, "文件名", 255)?);
    // A task of its own, so that a client who leaves midway leaves no file behind.
    let task = server.tasks.clone().spawn(async move {
        let arrival = keep_picture(&server, &format!("{UPLOADS}/{}", owner.workspace_id), bytes).await?;
        let record = async {
            let mut change = Change::begin(&server, &owner.workspace_id).await?;
            if let Some(earlier) = change.get::<StoredAsset>(&id).await? {
                return Ok(earlier);
            }
            let stored = arrival.describe(&server, &id, name);
            check_room(&server, &mut change, arrival.file.bytes).await?;
            arrival.record(&mut change, &stored).await?;
            change.commit(WorkspaceEvent::Changed).await.map(|_| stored)
        };
        let recorded = record.await;
        if !recorded.as_ref().is_ok_and(|stored| stored.key == arrival.file.key) {
            arrival.discard(&server).await;
        }
        recorded.map(|stored| Json(stored.asset))
    });
    task.await.map_err(Error::internal)?
}

/// Works are bounded by points, and uploads by as much room again as saved projects have.
async fn check_room(server: &Server, change: &mut Change<'_>, bytes: u64) -> Result<()> {
    let select = "SELECT COUNT(*), CAST(COALESCE(SUM(bytes), 0) AS BIGINT) FROM files WHERE user_id = $1 AND key LIKE $2";
    let select = sqlx::query_as(select).bind(change.row.user_id.clone()).bind(format!("{UPLOADS}/%"));
    let (files, used): (i64, i64) = select.fetch_one(change.connection()).await?;
    let megabytes = server.config.settings.limits.project_quota_mb;
    // Each has its thumbnail.
    if files / 2 >= MOST_UPLOADS || used as u64 + bytes > megabytes.saturating_mul(1 << 20) {
        return Err(Error::new(
            ProblemCode::OverQuota,
            format!(
                "上传的图片一共不能超过 {megabytes} MB、{MOST_UPLOADS} 张。请删除不再需要的设计项目，或请管理员增加空间。"
            ),
        ));
    }
    Ok(())
}

/// Gives their room back. Returns the keys to discard after the commit.
pub async fn remove_uploads(change: &mut Change<'_>) -> Result<Vec<String>> {
    let delete = "DELETE FROM files WHERE user_id = $1 AND SUBSTR(key, 1, LENGTH($2)) = $2 RETURNING key";
    let folder = format!("{UPLOADS}/{}/", change.row.summary.id);
    let delete = sqlx::query_scalar(delete).bind(change.row.user_id.clone()).bind(folder);
    Ok(delete.fetch_all(change.connection()).await?)
}

/// An asset's bytes. One `Range` is honoured, so that a video can seek.
#[utoipa::path(get, path = "/api/canvas/workspaces/{workspaceId}/assets/{itemId}", security(("accessToken" = [])),
    params(ItemPath, Rendition), responses(
    (status = OK, content_type = "*/*"), (status = PARTIAL_CONTENT, content_type = "*/*"), (status = "4XX", body = Problem),
))]
async fn download_asset(
    State(server): State<Server>,
    _: Owner,
    InPath(path): InPath<ItemPath>,
    InQuery(Rendition { thumbnail }): InQuery<Rendition>,
    headers: HeaderMap,
) -> Result<Response> {
    let missing = || Error::not_found("作品");
    let StoredAsset { asset, key, thumbnail_key, .. } =
        store::get(&server.pool, &path.workspace_id, &path.item_id).await?.ok_or_else(missing)?;
    if thumbnail {
        return Ok(pictures::as_reply(server.files.read(&thumbnail_key.ok_or_else(missing)?, "作品").await?));
    }
    ranges::reply(&server, &key, asset.bytes, &asset.mime, &headers).await?.ok_or_else(missing)
}
