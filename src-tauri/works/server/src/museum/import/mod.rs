//! Importing prompts from a folder as people keep it. All of them arrive as drafts.

mod entries;
mod folder;
mod rows;
#[cfg(test)]
mod tests;

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::museum::{ImportProblem, MuseumImport};
use works_wire::{Problem, ProblemCode};

use super::{curating, store};
use crate::auth::{Caller, Staff};
use crate::extract::{InQuery, Upload};
use crate::{Error, Result, Server};
use entries::Entry;
use folder::Folder;

const LARGEST_IMPORT: usize = 100 << 20;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(import_exhibits)).layer(crate::bodies::at_most(LARGEST_IMPORT))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct FileName {
    name: String,
}

/// Takes a ZIP, or one table, JSON or text file, of up to 100 MB. A bad entry costs only itself,
/// and the same file again adds only what is missing.
#[utoipa::path(post, path = "/api/admin/museum/imports", security(("accessToken" = [])), params(FileName),
    request_body(content_type = "*/*"), responses((status = OK, body = MuseumImport), (status = "4XX", body = Problem)))]
async fn import_exhibits(
    State(server): State<Server>,
    Staff(caller): Staff,
    InQuery(FileName { name }): InQuery<FileName>,
    Upload(bytes): Upload,
) -> Result<Json<MuseumImport>> {
    let read = tokio::task::spawn_blocking(move || {
        let folder = Folder::open(name, bytes)?;
        entries::find(&folder).map(|found| (folder, found))
    });
    let (folder, (entries, problems)) = read.await.map_err(Error::internal)??;
    let mut report = MuseumImport { problems, ..MuseumImport::default() };
    for entry in entries {
        match add(&server, &caller, &folder, &entry).await {
            Ok(true) => report.added += 1,
            Ok(false) => report.duplicates += 1,
            Err(Error(Problem { code: ProblemCode::InvalidInput, message, .. })) => {
                report.problems.push(ImportProblem { place: entry.place, message });
            }
            Err(error) => return Err(error),
        }
    }
    Ok(Json(report))
}

async fn add(server: &Server, caller: &Caller, folder: &Folder, entry: &Entry) -> Result<bool> {
    let fields = store::check(&entry.fields)?;
    let (folder, index) = (folder.clone(), entry.picture);
    let read = tokio::task::spawn_blocking(move || index.map(|index| folder.read(index)).transpose());
    let picture = read.await.map_err(Error::internal)??;
    let added = curating::add(
        server,
        caller,
        store::id_of(&fields, picture.as_deref()),
        fields,
        picture,
        ("museum.import", "导入提示词"),
    );
    Ok(added.await?.is_some())
}
