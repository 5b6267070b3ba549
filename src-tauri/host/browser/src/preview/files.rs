//! Serves a project's files as they are, to this computer only.

use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use makelore_kernel::lease::{Kind, Lease, Leases};
use makelore_kernel::{Error, ErrorCode, Module, Result, blocking, text};
use percent_encoding::percent_decode_str;
use tower_http::services::ServeFile;
use url::Url;

use super::data::{self, DataProxy};
use super::pages;
use super::reload::{self, Changes};

/// A larger script is a bundle, which is UTF-8 already.
const LARGEST_DECODED: u64 = 16 << 20;
const NOT_FOUND: &str = "<!doctype html><meta charset=utf-8><meta name=viewport content=width=device-width><title>找不到页面</title>\
     <p style=\"font:15px system-ui;color:#556;text-align:center;margin-top:30vh\">项目里没有这个文件。请检查链接里的路径和文件名。</p>";

pub struct FileServer {
    pub port: u16,
    pub changes: Arc<Changes>,
    _lease: Lease,
}

struct Site {
    root: PathBuf,
    port: u16,
    changes: Arc<Changes>,
}

pub fn origin(port: u16) -> String {
    format!("http://127.0.0.1:{port}")
}

impl FileServer {
    pub fn start(
        leases: &Leases,
        root: PathBuf,
        wanted_port: Option<u16>,
        data: Arc<DataProxy>,
    ) -> Result<Arc<Self>> {
        let listen = || {
            let bind = |port| std::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port));
            let listener = bind(wanted_port.unwrap_or(0)).or_else(|_| bind(0))?;
            listener.set_nonblocking(true)?;
            std::io::Result::Ok((listener.local_addr()?.port(), tokio::net::TcpListener::from_std(listener)?))
        };
        let (port, listener) = listen().map_err(|cause| {
            Error::new(ErrorCode::Unavailable, "预览无法启动。请确认防火墙没有拦截 Makelore，然后重试。")
                .detail(cause)
        })?;
        let changes = Arc::new(Changes::default());
        let site = Arc::new(Site { root, port, changes: changes.clone() });
        let router = Router::new()
            .merge(reload::routes(changes.clone()))
            .merge(data::routes(data))
            .fallback(get(serve).with_state(site.clone()))
            .layer(middleware::from_fn_with_state(site, guard));
        let lease = leases.acquire(Module::Code, Kind::Service, "项目预览");
        lease.spawn(async {
            // Dropping the server also tells its connections to close.
            if let Err(cause) =
                axum::serve(listener, router).with_graceful_shutdown(std::future::pending()).await
            {
                tracing::error!(%cause, "the preview stopped");
            }
        });
        Ok(Arc::new(Self { port, changes, _lease: lease }))
    }

    pub fn url_of(&self, page: &str) -> Result<Url> {
        pages::below(&origin(self.port), page)
    }
}

impl Drop for FileServer {
    fn drop(&mut self) {
        self.changes.ended.cancel();
    }
}

/// Any site that the user visits can reach loopback: by a name of its own, or with a `<script>`.
async fn guard(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
    let is_ours = ["127.0.0.1", "localhost"].iter().any(|name| host == format!("{name}:{}", site.port));
    if !is_ours || site.changes.ended.is_cancelled() {
        return StatusCode::FORBIDDEN.into_response();
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response.headers_mut().insert("cross-origin-resource-policy", HeaderValue::from_static("same-origin"));
    response
}

async fn serve(State(site): State<Arc<Site>>, request: Request) -> Response {
    let uri = request.uri().clone();
    let wants_page = request
        .headers()
        .get(header::ACCEPT)
        .is_some_and(|accept| accept.as_bytes().starts_with(b"text/html"));
    let look_up = move || {
        let mut path = percent_decode_str(uri.path()).decode_utf8_lossy().into_owned();
        if let Some((folder, _)) = pages::servable(&site.root, &path).filter(|(found, _)| found.is_dir()) {
            if !path.ends_with('/') {
                // Its page's relative links need the slash.
                let query = uri.query().map(|query| format!("?{query}")).unwrap_or_default();
                return Err(Redirect::temporary(&format!(
                    "/{}/{query}",
                    uri.path().trim_start_matches(['/', '\\'])
                ))
                .into_response());
            }
            path += pages::index_of(&folder).unwrap_or("index.html");
        }
        // Before it is read, so that no change falls in between. One that is missing may be about to be written.
        let version = site.changes.note(&site.root, &path, wants_page);
        match pages::servable(&site.root, &path).filter(|(found, _)| found.is_file()) {
            Some((file, _)) => as_utf8(&file, version).map_or(Ok(file), Err),
            None if path == "/favicon.ico" => Err(StatusCode::NO_CONTENT.into_response()),
            None => Err((StatusCode::NOT_FOUND, Html(reload::inject(NOT_FOUND, version))).into_response()),
        }
    };
    match blocking(move || look_up().map_err(Box::new)).await {
        Ok(file) => ServeFile::new(file)
            .try_call(request)
            .await
            .map_or_else(|_| StatusCode::NOT_FOUND.into_response(), IntoResponse::into_response),
        Err(response) => *response,
    }
}

/// Text in whatever encoding it was saved in, and whatever its `<meta>` says or lacks. Blocks.
fn as_utf8(file: &Path, version: u64) -> Option<Response> {
    let kind = match file.extension()?.to_str()?.to_lowercase().as_str() {
        "html" | "htm" => "text/html",
        "js" | "mjs" => "text/javascript",
        "css" => "text/css",
        "json" => "application/json",
        "txt" | "md" | "csv" => "text/plain",
        _ => return None,
    };
    file.metadata().ok().filter(|metadata| metadata.len() <= LARGEST_DECODED)?;
    let text = text::decode(&std::fs::read(file).ok()?)?.text;
    let text = if pages::is_page(file) { reload::inject(&text, version) } else { text };
    Some(([(header::CONTENT_TYPE, format!("{kind}; charset=utf-8"))], text).into_response())
}
