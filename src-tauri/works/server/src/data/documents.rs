//! A collection's documents.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::Value;
use sqlx::AnyConnection;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::auth::Module;
use works_wire::plugins::DataDocument;
use works_wire::{Page, Problem, ProblemCode};

use super::{QUOTA, collections, over_quota};
use crate::auth::Caller;
use crate::database::{from_json, to_json};
use crate::extract::{Body, InPath, InQuery};
use crate::paging::{Cursor, PAGE_SIZE, page};
use crate::reach::Filter;
use crate::{Error, Result, Server, users};

const LONGEST_ID: usize = 100;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(list_documents, clear_collection)).routes(routes!(
        read_document,
        put_document,
        delete_document
    ))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Path)]
pub struct CollectionPath {
    pub project_key: String,
    pub collection: String,
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Path)]
struct DocumentPath {
    document_id: String,
}

impl CollectionPath {
    /// The id of one of the caller's own.
    async fn find(&self, connection: &mut AnyConnection, caller: &Caller) -> Result<String> {
        caller.require(Module::Code)?;
        let select = sqlx::query_scalar(
            "SELECT id FROM data_collections WHERE user_id = $1 AND project_key = $2 AND name = $3",
        );
        let select = select.bind(&caller.me.id).bind(&self.project_key).bind(&self.collection);
        select.fetch_optional(connection).await?.ok_or_else(|| {
            let name: String = self.collection.chars().take(40).collect();
            Error::new(
                ProblemCode::NotFound,
                format!("这个项目还没有集合“{name}”。请让智能体先用“开发数据”配置它。"),
            )
        })
    }

    /// Newest first. `id` is empty for any.
    pub async fn select(
        &self,
        server: &Server,
        caller: &Caller,
        id: &str,
        cursor: &str,
    ) -> Result<Page<DataDocument>> {
        let (mut connection, Cursor { time: before, .. }) =
            (server.pool.acquire().await?, Cursor::parse(cursor)?);
        let select = sqlx::query_as::<_, (i64, String, String, i64)>(
            "SELECT position, id, value, updated_at FROM data_documents
             WHERE collection_id = $1 AND ($2 = '' OR id = $2) AND position < $3 ORDER BY position DESC LIMIT $4",
        );
        let select = select.bind(self.find(&mut connection, caller).await?).bind(id).bind(before);
        let rows = select.bind(PAGE_SIZE as i64 + 1).fetch_all(&mut *connection).await?;
        let Page { items, next } =
            page(rows, |(position, ..)| Cursor { time: *position, key: String::new() });
        let describe = |(_, id, value, updated_at): (_, _, String, _)| {
            Ok(DataDocument { id, value: from_json(&value)?, updated_at })
        };
        Ok(Page { items: items.into_iter().map(describe).collect::<Result<_>>()?, next })
    }
}

/// A collection's documents, the last written first.
#[utoipa::path(get, path = "/api/data/{projectKey}/{collection}", security(("accessToken" = [])),
    params(CollectionPath, ("cursor" = Option<String>, Query)), responses(
    (status = OK, body = Page<DataDocument>), (status = "4XX", body = Problem),
))]
async fn list_documents(
    State(server): State<Server>,
    caller: Caller,
    InPath(at): InPath<CollectionPath>,
    InQuery(filter): InQuery<Filter>,
) -> Result<Json<Page<DataDocument>>> {
    at.select(&server, &caller, "", &filter.cursor).await.map(Json)
}

/// Deletes a collection's documents, and keeps the collection.
#[utoipa::path(delete, path = "/api/data/{projectKey}/{collection}", security(("accessToken" = [])),
    params(CollectionPath), responses((status = NO_CONTENT), (status = "4XX", body = Problem)))]
async fn clear_collection(
    State(server): State<Server>,
    caller: Caller,
    InPath(at): InPath<CollectionPath>,
) -> Result<StatusCode> {
    delete(&mut *server.pool.acquire().await?, &caller, &at, "").await
}

/// `id` is empty for all.
async fn delete(
    connection: &mut AnyConnection,
    caller: &Caller,
    at: &CollectionPath,
    id: &str,
) -> Result<StatusCode> {
    let delete = sqlx::query("DELETE FROM data_documents WHERE collection_id = $1 AND ($2 = '' OR id = $2)");
    delete.bind(at.find(connection, caller).await?).bind(id).execute(connection).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// One document, or `null` if the collection has none of that id.
#[utoipa::path(get, path = "/api/data/{projectKey}/{collection}/{documentId}", security(("accessToken" = [])),
    params(CollectionPath, DocumentPath), responses(
    (status = OK, body = Option<DataDocument>), (status = "4XX", body = Problem),
))]
async fn read_document(
    State(server): State<Server>,
    caller: Caller,
    InPath(at): InPath<CollectionPath>,
    InPath(DocumentPath { document_id }): InPath<DocumentPath>,
) -> Result<Json<Option<DataDocument>>> {
    Ok(Json(at.select(&server, &caller, &document_id, "").await?.items.pop()))
}

/// Creates or replaces a document. The body is its value: any JSON.
#[utoipa::path(put, path = "/api/data/{projectKey}/{collection}/{documentId}", security(("accessToken" = [])),
    params(CollectionPath, DocumentPath), request_body = Value, responses(
    (status = OK, body = DataDocument), (status = "4XX", body = Problem),
))]
async fn put_document(
    State(server): State<Server>,
    caller: Caller,
    InPath(at): InPath<CollectionPath>,
    InPath(DocumentPath { document_id: id }): InPath<DocumentPath>,
    Body(value): Body<Value>,
) -> Result<Json<DataDocument>> {
    if id.chars().count() > LONGEST_ID || id.contains(|sign: char| sign.is_control() || sign == '/') {
        return Err(Error::invalid(format!(
            "文档的 id 需要 1 到 {LONGEST_ID} 个字符，不能含有“/”或换行。请换一个。"
        )));
    }
    let (json, updated_at) = (to_json(&value), server.now());
    if json.len() as u64 > QUOTA.document_bytes {
        let message =
            format!("一条文档最多 {} KB。请只保存必要的内容，或者拆成几条。", QUOTA.document_bytes >> 10);
        return Err(Error::new(ProblemCode::OverQuota, message));
    }
    let mut transaction = server.pool.begin().await?;
    users::lock(&mut transaction, &caller.me.id).await?;
    let put = sqlx::query(
        "INSERT INTO data_documents (collection_id, id, position, value, bytes, updated_at)
         VALUES ($1, $2, (SELECT COALESCE(MAX(position), 0) + 1 FROM data_documents WHERE collection_id = $1), $3, $4, $5)
         ON CONFLICT (collection_id, id) DO UPDATE
         SET position = excluded.position, value = excluded.value, bytes = excluded.bytes, updated_at = excluded.updated_at",
    );
    let put = put.bind(at.find(&mut transaction, &caller).await?).bind(&id).bind(&json);
    put.bind(json.len() as i64).bind(updated_at).execute(&mut *transaction).await?;
    // Counted afterwards, so that replacing a document needs no room for two.
    let all = collections(&mut transaction, &caller.me.id, &at.project_key).await?;
    if all.iter().map(|collection| collection.documents).sum::<u64>() > QUOTA.documents {
        return Err(over_quota(format!("一个项目最多保存 {} 条文档", QUOTA.documents)));
    }
    if all.iter().map(|collection| collection.bytes).sum::<u64>() > QUOTA.project_bytes {
        return Err(over_quota(format!("一个项目最多保存 {} MB 数据", QUOTA.project_bytes >> 20)));
    }
    transaction.commit().await?;
    Ok(Json(DataDocument { id, value, updated_at }))
}

/// Deletes a document, if it is there.
#[utoipa::path(delete, path = "/api/data/{projectKey}/{collection}/{documentId}", security(("accessToken" = [])),
    params(CollectionPath, DocumentPath), responses((status = NO_CONTENT), (status = "4XX", body = Problem)))]
async fn delete_document(
    State(server): State<Server>,
    caller: Caller,
    InPath(at): InPath<CollectionPath>,
    InPath(DocumentPath { document_id }): InPath<DocumentPath>,
) -> Result<StatusCode> {
    delete(&mut *server.pool.acquire().await?, &caller, &at, &document_id).await
}
