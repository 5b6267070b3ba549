//! The projects that each tenant begins with. They are zipped from their sources, and taken in as an upload is.

use std::fs::File;
use std::io::Write;

use serde::Deserialize;
use works_wire::learning::{LessonFields, LessonStatus};
use zip::write::SimpleFileOptions;

use super::intake::{self, Intake};
use super::store::{self, Readmes, Stored};
use crate::database::{from_json, lock_tenant};
use crate::files::{StoredFile, unavailable};
use crate::{Error, Result, Server};

#[derive(rust_embed::Embed)]
#[folder = "../../../resources/starter/learning"]
struct Sources;

#[derive(Deserialize)]
struct Starter {
    folder: String,
    #[serde(flatten)]
    fields: LessonFields,
}

/// The first time that anyone looks. What a tenant then deletes stays deleted.
pub async fn furnish(server: &Server, tenant_id: &str) -> Result<()> {
    let is_furnished = async || {
        let select =
            sqlx::query("SELECT name FROM starter_content WHERE tenant_id = $1 AND name = 'learning'");
        Ok::<_, Error>(select.bind(tenant_id).fetch_optional(&server.pool).await?.is_some())
    };
    if is_furnished().await? {
        return Ok(());
    }
    // A class opens Learning at one word from its teacher.
    let _alone = server.furnishing.lock().await;
    if is_furnished().await? {
        return Ok(());
    }
    let tenant_id = tenant_id.to_owned();
    server
        .with_new_files(|server, files| Box::pin(async move { add_all(server, &tenant_id, files).await }))
        .await
}

async fn add_all(server: &Server, tenant_id: &str, files: &mut Vec<StoredFile>) -> Result<((), Vec<String>)> {
    let catalog = Sources::get("catalog.json").ok_or_else(|| Error::internal("no starter catalog"))?;
    let mut lessons = Vec::new();
    for Starter { folder, fields } in from_json::<Vec<Starter>>(&String::from_utf8_lossy(&catalog.data))? {
        let (id, fields) = (format!("starter-{folder}"), store::check(&fields)?);
        let (scratch, title) =
            (tempfile::tempfile_in(&server.config.data_dir).map_err(unavailable)?, fields.title.clone());
        let zip = crate::off_thread(move || pack(scratch, &folder, &title).map_err(unavailable)).await?;
        let Intake { package, readme, cover_id, .. } = intake::take(server, zip, "", files).await?;
        let (status, updated_by, updated_at) = (LessonStatus::Published, "Makelore".into(), server.now());
        let stored = Stored { id, fields, status, revision: 1, cover_id, package, updated_by, updated_at };
        lessons.push((stored, Readmes { shown: readme.clone(), offered: readme }));
    }
    let mut transaction = lock_tenant(&server.pool, tenant_id).await?;
    let mark = sqlx::query(
        "INSERT INTO starter_content (tenant_id, name) VALUES ($1, 'learning') ON CONFLICT DO NOTHING",
    );
    if mark.bind(tenant_id).execute(&mut *transaction).await?.rows_affected() == 0 {
        // Another node was first.
        return Ok(((), files.iter().map(|file| file.key.clone()).collect()));
    }
    for (stored, readmes) in lessons.iter().rev() {
        stored.save(&mut transaction, tenant_id, readmes).await?;
    }
    for file in files {
        file.record_for_tenant(&mut transaction, tenant_id).await?;
    }
    Ok(transaction.commit().await.map(|()| ((), Vec::new()))?)
}

fn pack(file: File, folder: &str, title: &str) -> zip::result::ZipResult<File> {
    let (mut zip, prefix) = (zip::ZipWriter::new(file), format!("{folder}/"));
    let mut paths: Vec<_> = Sources::iter().collect();
    paths.sort();
    for path in paths {
        if let Some((name, source)) = path.strip_prefix(&prefix).zip(Sources::get(&path)) {
            zip.start_file(format!("{title}/{name}"), SimpleFileOptions::default())?;
            zip.write_all(&source.data)?;
        }
    }
    zip.finish()
}
