//! The data service's routes on the preview's listener. The host calls the server, so the page holds no token.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::rejection::BytesRejection;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::IntoResponse;
use axum::routing::any;
use axum::{Json, Router};
use makelore_kernel::plugins::{DataAction, PreviewData};
use makelore_kernel::{Error, ErrorCode, Id, Result, text};
use parking_lot::Mutex;
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

pub const ROUTE: &str = "/__makelore/data/";
/// On a request, it makes another site's browser ask first, and we never say yes. On a reply, it tells the SDK
/// that it is in a preview.
const MARK: &str = "x-makelore-data";
/// More than the server takes, so that the page hears the server's own limit.
const LARGEST_BODY: usize = 512 << 10;

pub struct DataProxy {
    pub service: Arc<dyn PreviewData>,
    pub project: Id,
    /// The dev script's, whose page the dev browser sends here.
    pub other_origin: Mutex<Option<String>>,
}

pub fn routes(proxy: Arc<DataProxy>) -> Router {
    Router::new()
        .route(&format!("{ROUTE}{{*rest}}"), any(answer))
        .layer(DefaultBodyLimit::max(LARGEST_BODY))
        .with_state(proxy)
}

async fn answer(
    State(proxy): State<Arc<DataProxy>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    body: Result<Bytes, BytesRejection>,
) -> impl IntoResponse {
    let outcome = async {
        proxy.check_caller(&headers)?;
        let too_large =
            |_| Error::new(ErrorCode::OverQuota, "这条文档太大了。请只保存必要的内容，或者拆成几条。");
        let (collection, action) = parse(&method, &uri, &body.map_err(too_large)?)?;
        proxy.service.call(proxy.project.clone(), collection, action).await
    };
    let (status, body) = match outcome.await {
        Ok(value) => (StatusCode::OK, value),
        // Without the detail, which may name the server.
        Err(Error { code, message, .. }) => (status_of(code), json!({ "code": code, "message": message })),
    };
    (status, [(MARK, "1")], Json(body))
}

impl DataProxy {
    fn check_caller(&self, headers: &HeaderMap) -> Result<()> {
        let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
        let own = format!("http://{}", text(header::HOST).unwrap_or_default());
        let is_ours = |origin| origin == own || self.other_origin.lock().as_deref() == Some(origin);
        (headers.contains_key(MARK) && text(header::ORIGIN).is_none_or(is_ours)).then_some(()).ok_or_else(
            || {
                Error::new(
                    ErrorCode::Forbidden,
                    "只有这个项目预览里的页面才能读写它的数据。请通过 makelore-data.js 调用。",
                )
            },
        )
    }
}

fn parse(method: &Method, uri: &Uri, body: &[u8]) -> Result<(String, DataAction)> {
    let rest = uri.path().strip_prefix(ROUTE).unwrap_or_default();
    let mut parts = rest.split('/').map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned());
    let collection = parts.next().unwrap_or_default();
    let action = match (method.as_str(), parts.next(), parts.next()) {
        ("GET", None, _) => {
            let mut query = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes());
            DataAction::List {
                cursor: query.find(|(name, _)| name == "cursor").unwrap_or_default().1.into_owned(),
            }
        }
        ("GET", Some(id), None) => DataAction::Get { id },
        ("DELETE", Some(id), None) => DataAction::Delete { id },
        ("PUT", Some(id), None) => {
            let value: Value = text::parse_javascript_json(body)
                .map_err(|_| Error::invalid("要保存的内容不是 JSON。请检查后重试。"))?;
            DataAction::Put { id, value }
        }
        _ => return Err(Error::invalid("开发数据没有这种请求。请通过 makelore-data.js 调用。")),
    };
    Ok((collection, action))
}

fn status_of(code: ErrorCode) -> StatusCode {
    match code {
        ErrorCode::InvalidInput => StatusCode::BAD_REQUEST,
        ErrorCode::Forbidden | ErrorCode::SignedOut => StatusCode::FORBIDDEN,
        ErrorCode::NotFound => StatusCode::NOT_FOUND,
        ErrorCode::OverQuota => StatusCode::PAYLOAD_TOO_LARGE,
        ErrorCode::Throttled => StatusCode::TOO_MANY_REQUESTS,
        _ => StatusCode::BAD_GATEWAY,
    }
}
