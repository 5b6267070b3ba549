//! An author's works: listing, withdrawing, rolling back and deleting. Their reviewers may do the same.

use axum::Json;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::Problem;
use works_wire::works::{LiveChange, VersionStatus, Work};

use super::reviewing::{LONGEST_REASON, audit};
use super::store::{self, Stored, Viewer, Wanted};
use super::submitting::MOST_WORKS;
use super::{WorkPath, changed_meanwhile};
use crate::extract::{Body, InPath, InQuery};
use crate::reach::Filter;
use crate::{Error, Result, Server, pictures, text};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(list_own_works))
        .routes(routes!(read_work, delete_work))
        .routes(routes!(read_work_cover))
        .routes(routes!(change_live_version))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OfProject {
    /// Only the work of this project.
    #[serde(default)]
    key: String,
}

/// The caller's own works.
#[utoipa::path(get, path = "/api/projects", security(("accessToken" = [])), params(OfProject), responses(
    (status = OK, body = Vec<Work>), (status = "4XX", body = Problem),
))]
async fn list_own_works(
    viewer: Viewer,
    InQuery(OfProject { key }): InQuery<OfProject>,
) -> Result<Json<Vec<Work>>> {
    let (own, wanted) = (Filter::user(&viewer.caller.me.id), Wanted { key: &key, ..Wanted::default() });
    let found = viewer.select(&mut *viewer.server.pool.acquire().await?, &own, wanted, MOST_WORKS).await?;
    Ok(Json(found.into_iter().map(|stored| stored.work).collect()))
}

/// One work, for its author and its reviewers.
#[utoipa::path(get, path = "/api/projects/{workId}", security(("accessToken" = [])), params(WorkPath), responses(
    (status = OK, body = Work), (status = "4XX", body = Problem),
))]
async fn read_work(viewer: Viewer, InPath(path): InPath<WorkPath>) -> Result<Json<Work>> {
    Ok(Json(viewer.find(&path.work_id).await?.work))
}

/// Its cover.
#[utoipa::path(get, path = "/api/projects/{workId}/cover", security(("accessToken" = [])), params(WorkPath), responses(
    (status = OK, content_type = "image/jpeg"), (status = "4XX", body = Problem),
))]
async fn read_work_cover(viewer: Viewer, InPath(path): InPath<WorkPath>) -> Result<Response> {
    let Stored { cover_key, .. } = viewer.find(&path.work_id).await?;
    viewer.server.files.read(&cover_key, "封面").await.map(pictures::as_reply)
}

/// Withdraws a work, or shows another approved version at its link. If the live version is not the expected one,
/// it refuses with 409.
#[utoipa::path(put, path = "/api/projects/{workId}/live", security(("accessToken" = [])), params(WorkPath),
    request_body = LiveChange, responses((status = OK, body = Work), (status = "4XX", body = Problem)))]
async fn change_live_version(
    viewer: Viewer,
    InPath(WorkPath { work_id }): InPath<WorkPath>,
    Body(LiveChange { version, expected, reason }): Body<LiveChange>,
) -> Result<Json<Work>> {
    let (mut transaction, Stored { work, .. }) = viewer.lock(&work_id).await?;
    // A reviewer's reason counts even if the author has withdrawn it first.
    let bars = version.is_none() && reason.is_some() && !viewer.is_author(&work) && work.taken_down.is_none();
    if work.live_version == version && !bars {
        return Ok(Json(work));
    }
    if ![expected, version].contains(&work.live_version) {
        return Err(changed_meanwhile());
    }
    let (action, did, taken_down) = match version {
        None if viewer.is_author(&work) => ("work.withdraw", "撤下了".into(), String::new()),
        None => (
            "work.withdraw",
            "撤下了".into(),
            text::paragraphs(&reason.unwrap_or_default(), "撤下的原因", LONGEST_REASON)?,
        ),
        Some(_) if work.taken_down.is_some() && viewer.is_author(&work) => {
            return Err(Error::forbidden("这个作品是审核人撤下的。请按原因修改后，提交新版本。"));
        }
        Some(number)
            if work.version(number).is_some_and(|version| version.status == VersionStatus::Approved) =>
        {
            ("work.restore", format!("上线了第 {number} 版的"), String::new())
        }
        Some(_) => return Err(Error::conflict("只有通过了审核的版本才能上线。请换一个版本。")),
    };
    if version.is_some() && !viewer.is_author(&work) {
        let is_displaced = |number| {
            Some(number) != version && (work.taken_down.is_some() || Some(number) == work.live_version)
        };
        let reason = work.taken_down.as_deref().unwrap_or("审核人换上了另一个版本。");
        store::reject_approved(&viewer, &mut transaction, &work, reason, is_displaced).await?;
    }
    store::set_live(&mut transaction, &work_id, version, &taken_down).await?;
    audit(&viewer, &mut transaction, action, &did, &work).await?;
    viewer.commit(transaction, &work_id).await.map(Json)
}

/// Deletes a work with all its versions. Its link is never used again.
#[utoipa::path(delete, path = "/api/projects/{workId}", security(("accessToken" = [])), params(WorkPath), responses(
    (status = NO_CONTENT), (status = "4XX", body = Problem),
))]
async fn delete_work(viewer: Viewer, InPath(WorkPath { work_id }): InPath<WorkPath>) -> Result<StatusCode> {
    let (mut transaction, Stored { work, cover_key, .. }) = viewer.lock(&work_id).await?;
    sqlx::query("DELETE FROM files WHERE key = $1").bind(&cover_key).execute(&mut *transaction).await?;
    let mut unused = vec![cover_key];
    for version in &work.versions {
        unused.extend(store::remove_version(&mut transaction, &work_id, version.number).await?);
    }
    sqlx::query("DELETE FROM works WHERE id = $1").bind(&work_id).execute(&mut *transaction).await?;
    audit(&viewer, &mut transaction, "work.delete", "删除了", &work).await?;
    transaction.commit().await?;
    for key in unused {
        viewer.server.files.discard(&key).await;
    }
    Ok(StatusCode::NO_CONTENT)
}
