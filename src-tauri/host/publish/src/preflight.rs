//! Serves the very archive that is about to be uploaded, as the server will, and has it looked at. It is only advice.

use std::net::Ipv4Addr;

use axum::Router;
use axum::extract::Path;
use axum::http::HeaderMap;
use axum::routing::get;
use makelore_kernel::publishing::{Inspection, Screen};
use makelore_kernel::{Error, ErrorCode, Id, Result, blocking, fs};
use makelore_site::serving::{Build, Place, nothing_here};
use tokio::net::TcpListener;
use url::Url;

use crate::job::{Job, PreflightView};
use crate::{Publishing, worker};

impl Publishing {
    pub(crate) async fn preflight(&self, job: &Job) -> Result<()> {
        let file = job.folder.join(worker::BUILD_ARCHIVE);
        let archive = blocking(move || fs::read(&file)).await?.unwrap_or_default();
        match self.inspect(job, Build::new(archive.into()).map_err(Error::internal)?).await {
            Ok(inspections) => {
                for (device, Inspection { findings, screenshot }) in inspections {
                    let view = PreflightView { device, has_screenshot: screenshot.is_some(), findings };
                    job.screenshots.lock().extend(screenshot.map(|png| (device, png)));
                    job.edit(|state| state.preflight.push(view));
                }
            }
            Err(error) => {
                let note = match error.code {
                    ErrorCode::NoBrowser => {
                        "这台电脑上没有 Edge、Chrome 或 Chromium，所以跳过了预检。".into()
                    }
                    _ => format!("预检没能进行，已跳过。{}", error.message),
                };
                job.edit(|state| state.notes.push(note));
            }
        }
        Ok(())
    }

    async fn inspect(&self, job: &Job, build: Build) -> Result<[(Screen, Inspection); 2]> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(Error::internal)?;
        // Nobody else on this computer can guess it.
        let (site, slug) =
            (listener.local_addr().map_err(Error::internal)?.to_string(), Id::random().to_string());
        let url = Url::parse(&format!("http://{site}/w/{slug}/")).map_err(Error::internal)?;
        let look = async |screen, profile: &str| {
            Ok((screen, self.setup.inspector.inspect(url.clone(), screen, job.folder.join(profile)).await?))
        };
        // Dropping the server also tells its connections to close.
        let serving =
            axum::serve(listener, router(site, slug, build)).with_graceful_shutdown(std::future::pending());
        tokio::select! {
            both = futures::future::try_join(look(Screen::Desktop, "desktop"), look(Screen::Phone, "phone")) => both.map(Into::into),
            ended = serving => Err(Error::internal(format!("{ended:?}"))),
        }
    }
}

fn router(site: String, slug: String, build: Build) -> Router {
    let (at, names) = (format!("/w/{slug}/"), (site.clone(), slug.clone()));
    let wrapper = async move || Place { site: &names.0, slug: &names.1, number: 1 }.wrapper("预检", &names.1);
    let file = async move |path: Option<Path<String>>, request: HeaderMap| {
        let path = path.map(|Path(path)| path).unwrap_or_default();
        blocking(move || Place { site: &site, slug: &slug, number: 1 }.file(&build, &slug, &path, &request))
            .await
    };
    Router::new()
        .route(&at, get(wrapper))
        .route(&format!("{at}1/"), get(file.clone()))
        .route(&format!("{at}1/{{*path}}"), get(file))
        .fallback(async || nothing_here())
}
