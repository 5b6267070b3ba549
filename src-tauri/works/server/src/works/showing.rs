//! The works' own listener. It has no route that takes a token, so its origin holds no login.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU16, Ordering};

use axum::Router;
use axum::extract::{Path, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use makelore_site::serving::{Build, Place, nothing_here};
use serde::Deserialize;
use works_wire::works::NewWork;

use crate::database::from_json;
use crate::extract::InPath;
use crate::{Error, Result, Server};

/// A class opens the same few links at once.
const CACHED_BYTES: usize = 64 << 20;

/// This node's part in showing works.
#[derive(Default)]
pub struct Showcase {
    /// Of the listener. Zero while there is none.
    pub port: AtomicU16,
    /// By file key, with their sizes, the last used first. A stored file never changes.
    builds: std::sync::Mutex<VecDeque<(String, usize, Build)>>,
    /// Thirty visitors read a build from the store once.
    loading: tokio::sync::Mutex<()>,
}

impl Showcase {
    fn cached(&self, key: &str) -> Option<Build> {
        let mut builds = self.builds.lock().ok()?;
        let found =
            builds.iter().position(|(known, ..)| known == key).and_then(|index| builds.remove(index))?;
        builds.push_front(found.clone());
        Some(found.2)
    }

    async fn build(&self, server: &Server, key: &str) -> Result<Build> {
        if let Some(build) = self.cached(key) {
            return Ok(build);
        }
        let _alone = self.loading.lock().await;
        if let Some(build) = self.cached(key) {
            return Ok(build);
        }
        let zip = server.files.read(key, "作品的文件").await?;
        let (size, build) = (zip.len(), Build::new(zip).map_err(Error::internal)?);
        let (mut builds, mut total) = (self.builds.lock().map_err(Error::internal)?, 0);
        builds.push_front((key.into(), size, build.clone()));
        builds.retain(|(_, size, _)| {
            total += size;
            total <= CACHED_BYTES
        });
        Ok(build)
    }
}

fn host_of(request: &HeaderMap) -> Option<Authority> {
    request.get(header::HOST)?.to_str().ok()?.parse().ok()
}

fn configured(server: &Server) -> Option<&str> {
    server.config.settings.works_url.as_ref().map(|url| url.as_str().trim_end_matches('/'))
}

/// Where the listener is, for someone who has reached the API.
pub struct Links(Option<String>);

impl Links {
    pub fn of(server: &Server, request: &HeaderMap) -> Self {
        let port = Some(server.showcase.port.load(Ordering::Relaxed)).filter(|port| *port > 0);
        let beside = || Some(format!("http://{}:{}", host_of(request)?.host(), port?));
        Self(configured(server).map(Into::into).or_else(beside))
    }

    pub fn to(&self, slug: &str) -> Option<String> {
        Some(format!("{}/w/{slug}/", self.0.as_ref()?))
    }
}

pub fn router(server: Server) -> Router {
    // Relative, so that it holds behind a proxy that adds a prefix. A chat app may drop the slash.
    let with_slash = async |Path(slug): Path<String>| match slug.bytes().all(|byte| byte.is_ascii_hexdigit())
    {
        true => Redirect::temporary(&format!("./{slug}/")).into_response(),
        false => nothing_here(),
    };
    Router::new()
        .route("/w/{slug}", get(with_slash))
        .route("/w/{slug}/", get(show))
        .route("/w/{slug}/{number}/", get(show))
        .route("/w/{slug}/{number}/{*path}", get(show))
        .fallback(async || nothing_here())
        .with_state(server)
}

#[derive(Deserialize)]
struct Address {
    slug: String,
    /// Without one, it is the wrapper's.
    number: Option<u32>,
    #[serde(default)]
    path: String,
}

async fn show(
    State(server): State<Server>,
    address: Result<InPath<Address>>,
    request: HeaderMap,
) -> Result<Response> {
    let Ok(InPath(Address { slug, number: asked, path })) = address else { return Ok(nothing_here()) };
    // A preview keeps no storage, or a reviewer's browser would fill up.
    let select = sqlx::query_as(
        "SELECT details, number, build_key, slug FROM works JOIN work_versions ON work_id = works.id AND number = live_version WHERE slug = $1
         UNION ALL
         SELECT details, number, build_key, '' FROM works JOIN work_versions ON work_id = works.id WHERE preview_slug = $1 AND preview_until > $2",
    );
    let found: Option<(String, i64, String, String)> =
        select.bind(&slug).bind(server.now()).fetch_optional(&server.pool).await?;
    let Some((details, number, key, storage_key)) =
        found.filter(|(_, number, ..)| asked.is_none_or(|asked| i64::from(asked) == *number))
    else {
        return Ok(nothing_here());
    };
    let site = match configured(&server).and_then(|url| url.split_once("://")) {
        Some((_, site)) => site.to_owned(),
        None => host_of(&request).map(|host| host.to_string()).unwrap_or_default(),
    };
    let number = number as u32;
    if asked.is_none() {
        return Ok(Place { site: &site, slug: &slug, number }
            .wrapper(&from_json::<NewWork>(&details)?.title, &storage_key));
    }
    let build = server.showcase.build(&server, &key).await?;
    crate::off_thread(move || {
        Ok(Place { site: &site, slug: &slug, number }.file(&build, &key, &path, &request))
    })
    .await
}
