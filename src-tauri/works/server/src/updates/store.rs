use std::cmp::Reverse;

use sqlx::any::AnyRow;
use sqlx::{Any, AnyConnection, Executor, Row};
use works_wire::updates::AppRelease;

use crate::database::{from_name, to_name};
use crate::{Error, Result};

pub struct Stored {
    pub release: AppRelease,
    pub file_key: String,
    pub signature: String,
}

/// Highest version first. There are few.
pub async fn all(database: impl Executor<'_, Database = Any>) -> Result<Vec<Stored>> {
    let select = "SELECT app_releases.*, bytes, sha256 FROM app_releases JOIN tenant_files ON key = file_key
                  ORDER BY platform";
    let rows = sqlx::query(select).fetch_all(database).await?;
    let mut all = rows.iter().map(of_row).collect::<sqlx::Result<Vec<_>>>()?;
    all.sort_by_cached_key(|stored| Reverse(semver::Version::parse(&stored.release.version).ok()));
    Ok(all)
}

pub async fn find(database: &mut AnyConnection, id: &str) -> Result<Stored> {
    all(database)
        .await?
        .into_iter()
        .find(|stored| stored.release.id == id)
        .ok_or_else(|| Error::not_found("安装包"))
}

fn of_row(row: &AnyRow) -> sqlx::Result<Stored> {
    let release = AppRelease {
        id: row.try_get("id")?,
        platform: from_name(row.try_get("platform")?)?,
        version: row.try_get("version")?,
        file_name: row.try_get("file_name")?,
        bytes: row.try_get::<i64, _>("bytes")? as u64,
        sha256: row.try_get("sha256")?,
        notes: row.try_get("notes")?,
        published: row.try_get::<i64, _>("published")? != 0,
        uploaded_by: row.try_get("uploaded_by")?,
        created_at: row.try_get("created_at")?,
    };
    Ok(Stored { release, file_key: row.try_get("file_key")?, signature: row.try_get("signature")? })
}

pub async fn insert(database: &mut AnyConnection, stored: &Stored) -> Result<()> {
    let Stored { release, file_key, signature } = stored;
    let insert = "INSERT INTO app_releases
                  (id, platform, version, file_name, file_key, signature, notes, published, uploaded_by, created_at)
                  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)";
    sqlx::query(insert)
        .bind(&release.id)
        .bind(to_name(release.platform))
        .bind(&release.version)
        .bind(&release.file_name)
        .bind(file_key)
        .bind(signature)
        .bind(&release.notes)
        .bind(i64::from(release.published))
        .bind(&release.uploaded_by)
        .bind(release.created_at)
        .execute(database)
        .await?;
    Ok(())
}
