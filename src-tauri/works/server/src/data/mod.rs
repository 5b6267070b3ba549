//! The data service: small JSON documents in named collections, for a project while it is being made.
//!
//! They are one account's. The host's preview calls these routes for the page, which holds no token, and so a
//! published work has no way here.

mod documents;
pub mod tools;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use sqlx::AnyConnection;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::Module;
use works_wire::plugins::{DataCollection, DataProject, DataQuota, DataUsage};
use works_wire::{Problem, ProblemCode};

use crate::auth::Caller;
use crate::extract::InPath;
use crate::{Error, Result, Server};

const QUOTA: DataQuota = DataQuota {
    projects: 50,
    collections: 20,
    documents: 1000,
    document_bytes: 64 << 10,
    project_bytes: 5 << 20,
};

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(read_data_usage))
        .routes(routes!(clear_project_data))
        .merge(documents::routes())
}

fn over_quota(limit: String) -> Error {
    Error::new(ProblemCode::OverQuota, format!("{limit}。请到“插件”页的“开发数据”里清理不用的数据。"))
}

/// `key` is empty for all of the user's.
async fn projects(connection: &mut AnyConnection, user_id: &str, key: &str) -> Result<Vec<DataProject>> {
    let select = sqlx::query_as::<_, (String, String, String, String, i64, i64)>(
        "SELECT project_key, project_name, name, description, COUNT(bytes), CAST(COALESCE(SUM(bytes), 0) AS BIGINT)
         FROM data_collections LEFT JOIN data_documents ON collection_id = data_collections.id
         WHERE user_id = $1 AND ($2 = '' OR project_key = $2) GROUP BY data_collections.id ORDER BY project_key, name",
    );
    let mut projects = Vec::<DataProject>::new();
    for (key, project, name, description, documents, bytes) in
        select.bind(user_id).bind(key).fetch_all(connection).await?
    {
        let collection =
            DataCollection { name, description, documents: documents as u64, bytes: bytes as u64 };
        match projects.last_mut().filter(|last| last.key == key) {
            Some(last) => last.collections.push(collection),
            None => projects.push(DataProject { key, name: project, collections: vec![collection] }),
        }
    }
    Ok(projects)
}

async fn collections(
    connection: &mut AnyConnection,
    user_id: &str,
    key: &str,
) -> Result<Vec<DataCollection>> {
    Ok(projects(connection, user_id, key).await?.pop().map(|project| project.collections).unwrap_or_default())
}

/// The caller's projects that have collections, and the quotas.
#[utoipa::path(get, path = "/api/data", security(("accessToken" = [])), responses(
    (status = OK, body = DataUsage), (status = "4XX", body = Problem),
))]
async fn read_data_usage(State(server): State<Server>, caller: Caller) -> Result<Json<DataUsage>> {
    caller.require(Module::Code)?;
    let projects = projects(&mut *server.pool.acquire().await?, &caller.me.id, "").await?;
    Ok(Json(DataUsage { projects, quota: QUOTA }))
}

/// Deletes a project's collections, with all that is in them.
#[utoipa::path(delete, path = "/api/data/{projectKey}", security(("accessToken" = [])),
    params(("projectKey" = String, Path)), responses((status = NO_CONTENT), (status = "4XX", body = Problem)))]
async fn clear_project_data(
    State(server): State<Server>,
    caller: Caller,
    InPath(key): InPath<String>,
) -> Result<StatusCode> {
    caller.require(Module::Code)?;
    let delete = sqlx::query("DELETE FROM data_collections WHERE user_id = $1 AND project_key = $2");
    delete.bind(&caller.me.id).bind(key).execute(&server.pool).await?;
    Ok(StatusCode::NO_CONTENT)
}
