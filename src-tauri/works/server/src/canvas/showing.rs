//! The generated works that a curator may see, to promote some to the museum. Conversations, uploads
//! and deleted workspaces stay their owner's alone.

use axum::Json;
use axum::body::Bytes;
use axum::extract::State;
use axum::response::Response;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::canvas::Medium;
use works_wire::museum::GeneratedWork;
use works_wire::{Page, Problem};

use super::assets::StoredAsset;
use super::fields::Values;
use super::{ItemPath, prompt};
use crate::auth::{Caller, Staff};
use crate::database::from_json;
use crate::extract::{InPath, InQuery};
use crate::paging::{Cursor, PAGE_SIZE, page};
use crate::reach::{Filter, shown_name};
use crate::{Error, Result, Server, pictures};

/// Each row is its workspace's id and name, its record, time and id, and its maker's name with and without the user name.
macro_rules! works {
    ($tables:literal) => {
        concat!(
            "SELECT workspace.id, workspace.name, record, made_at, work.id, ",
            shown_name!(),
            ", COALESCE(NULLIF(users.listed_name, ''), NULLIF(users.name, ''), users.username) FROM ",
            $tables
        )
    };
}
const WORKS: &str = works!("canvas_records AS work, canvas_workspaces AS workspace, users");
/// Makes SQLite go through the works in their order, and not sort all of them.
const NEWEST_FIRST: &str =
    works!("canvas_records AS work CROSS JOIN canvas_workspaces AS workspace CROSS JOIN users");
const SHOWN: (bool, &str) = (
    true,
    "workspace.id = workspace_id AND users.id = workspace.user_id AND made_at IS NOT NULL AND is_deleted = 0",
);
type Row = (String, String, String, i64, String, String, String);

pub struct Promotable {
    pub title: String,
    pub brief: String,
    pub medium: Medium,
    pub maker: String,
    /// `None` for a video.
    pub picture: Option<Bytes>,
}

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(list_works)).routes(routes!(work_thumbnail))
}

/// The works of the people within the caller's reach, newest first.
#[utoipa::path(get, path = "/api/admin/museum/works", security(("accessToken" = [])), params(Filter),
    responses((status = OK, body = Page<GeneratedWork>), (status = "4XX", body = Problem)))]
async fn list_works(
    State(server): State<Server>,
    Staff(caller): Staff,
    InQuery(filter): InQuery<Filter>,
) -> Result<Json<Page<GeneratedWork>>> {
    let Cursor { time, key } = Cursor::parse(&filter.cursor)?;
    let select = filter.within_reach_with(
        &caller,
        if filter.is_whole_tenant(&caller) { NEWEST_FIRST } else { WORKS },
        &[SHOWN],
        "AND (made_at, work.id) < ($5, $6) ORDER BY made_at DESC, work.id DESC LIMIT $7",
    );
    let select = sqlx::query_as_with(select, filter.arguments(&caller))
        .bind(time)
        .bind(key)
        .bind(PAGE_SIZE as i64 + 1);
    let rows: Vec<Row> = select.fetch_all(&server.pool).await?;
    let describe = |(workspace_id, _, record, _, _, maker, _): Row| {
        let StoredAsset { asset, .. } = from_json(&record).ok()?;
        // A video's is its first frame, which may be an upload.
        let has_thumbnail = asset.medium == Medium::Image;
        Some(GeneratedWork {
            workspace_id,
            asset_id: asset.id,
            at: asset.at,
            name: asset.name,
            medium: asset.medium,
            has_thumbnail,
            maker,
        })
    };
    let Page { items, next } = page(rows, |(_, _, _, time, id, ..)| Cursor { time: *time, key: id.clone() });
    Ok(Json(Page { items: items.into_iter().filter_map(describe).collect(), next }))
}

/// A generated image's thumbnail.
#[utoipa::path(get, path = "/api/admin/museum/works/{workspaceId}/{itemId}", security(("accessToken" = [])), params(ItemPath),
    responses((status = OK, content_type = "image/jpeg"), (status = "4XX", body = Problem)))]
async fn work_thumbnail(
    State(server): State<Server>,
    Staff(caller): Staff,
    InPath(path): InPath<ItemPath>,
) -> Result<Response> {
    let (stored, ..) = find(&server, &caller, &path).await?;
    let key = stored.thumbnail_key.filter(|_| stored.asset.medium == Medium::Image);
    server.files.read(&key.ok_or_else(|| Error::not_found("作品"))?, "作品").await.map(pictures::as_reply)
}

pub async fn promotable(server: &Server, caller: &Caller, path: &ItemPath) -> Result<Promotable> {
    let (StoredAsset { asset, key, form, .. }, title, maker) = find(server, caller, path).await?;
    let picture = match asset.medium {
        Medium::Image => Some(server.files.read(&key, "作品").await?),
        Medium::Video => None,
    };
    let brief = form.map(|form| prompt::brief(&Values(&form))).unwrap_or_default();
    Ok(Promotable { title, brief, medium: asset.medium, maker, picture })
}

/// With its workspace's name, and its maker's.
async fn find(server: &Server, caller: &Caller, path: &ItemPath) -> Result<(StoredAsset, String, String)> {
    let filter = Filter::default();
    let select = filter.within_reach_with(caller, WORKS, &[SHOWN], "AND workspace.id = $5 AND work.id = $6");
    let select =
        sqlx::query_as_with(select, filter.arguments(caller)).bind(&path.workspace_id).bind(&path.item_id);
    let (_, title, record, .., maker): Row =
        select.fetch_optional(&server.pool).await?.ok_or_else(|| Error::not_found("作品"))?;
    Ok((from_json(&record)?, title, maker))
}
