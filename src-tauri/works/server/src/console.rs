//! Serves the console's pages. A release build has them inside; a debug build reads them from `ui`.

use axum::Router;
use axum::extract::Path;
use axum::http::header;
use axum::response::{IntoResponse, Redirect};
use axum::routing::get;
use works_wire::ProblemCode;

use crate::{Error, Result, Server};

const CONTENT_POLICY: &str = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; \
     style-src 'self' 'unsafe-inline'; img-src 'self' blob: data: https:; \
     frame-src http: https:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

#[derive(rust_embed::Embed)]
#[folder = "../../../ui/dist-console"]
#[allow_missing = true]
struct Pages;

pub fn routes() -> Router<Server> {
    // Relative, so that it holds behind a proxy that adds a prefix.
    let to_console = get(async || Redirect::temporary("console/"));
    Router::new()
        .route("/", to_console.clone())
        .route("/console", to_console)
        .route("/console/", get(async || page("index.html")))
        .route("/console/{*path}", get(async |Path(path): Path<String>| page(&path)))
}

fn page(path: &str) -> Result<impl IntoResponse + use<>> {
    let missing = || Error::new(ProblemCode::NotFound, "没有这个页面。请从 /console/ 打开管理台。");
    let file = Some(path).filter(|path| {
        !path.contains(['\\', ':']) && path.split('/').all(|part| !["", ".."].contains(&part))
    });
    let file = file.and_then(Pages::get).ok_or_else(missing)?;
    // An asset's name holds a hash of its content.
    let keep = if path.starts_with("assets/") { "public, max-age=31536000, immutable" } else { "no-cache" };
    let headers = [
        (header::CACHE_CONTROL, keep),
        (header::CONTENT_SECURITY_POLICY, CONTENT_POLICY),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    Ok((headers, [(header::CONTENT_TYPE, file.metadata.mimetype().to_owned())], file.data))
}
