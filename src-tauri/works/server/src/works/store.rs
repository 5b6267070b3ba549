//! Works in the database, as one caller may see them.

use std::collections::HashMap;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use sqlx::{Any, AnyConnection, AssertSqlSafe, Transaction};
use works_wire::auth::{Module, Role};
use works_wire::works::{NewWork, VersionStatus, Work, WorkVersion};

use super::showing::Links;
use crate::auth::Caller;
use crate::database::{from_json, to_json, to_name};
use crate::paging::Cursor;
use crate::reach::{Filter, shown_name};
use crate::{Error, Result, Server, users};

/// A caller, with the address by which they would reach works.
pub struct Viewer {
    pub server: Server,
    pub caller: Caller,
    pub links: Links,
}

impl FromRequestParts<Server> for Viewer {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, server: &Server) -> Result<Self> {
        let caller = Caller::from_request_parts(request, server).await?;
        // Staff review with Code closed.
        if caller.me.role == Role::Student {
            caller.require(Module::Code)?;
        }
        Ok(Self { server: server.clone(), caller, links: Links::of(server, &request.headers) })
    }
}

pub struct Stored {
    pub work: Work,
    pub operation_id: String,
    pub cover_key: String,
    pub submitted_at: i64,
}

/// Empty fields match any.
#[derive(Default)]
pub struct Wanted<'a> {
    pub id: &'a str,
    pub key: &'a str,
    pub only_pending: bool,
}

impl Viewer {
    /// The last submitted first.
    pub async fn select(
        &self,
        connection: &mut AnyConnection,
        filter: &Filter,
        wanted: Wanted<'_>,
        most: usize,
    ) -> Result<Vec<Stored>> {
        type Row = (String, String, String, String, String, String, i64, String, i64, i64);
        let select = filter.within_reach_with(
            &self.caller,
            concat!(
                "SELECT works.id, users.id, ",
                shown_name!(),
                ", slug, details, cover_key, live_version, taken_down,
                 works.created_at, submitted_at FROM works JOIN users ON users.id = works.user_id"
            ),
            &[
                (!wanted.id.is_empty(), "works.id = $5"),
                (!wanted.key.is_empty(), "project_key = $6"),
                (
                    wanted.only_pending,
                    "works.id IN (SELECT work_id FROM work_versions WHERE status = 'pending')",
                ),
                (
                    wanted.id.is_empty() && !wanted.only_pending && filter.is_whole_tenant(&self.caller),
                    "works.tenant_id = $1",
                ),
            ],
            "AND (submitted_at, works.id) < ($7, $8) ORDER BY submitted_at DESC, works.id DESC LIMIT $9",
        );
        let Cursor { time, key } = Cursor::parse(&filter.cursor)?;
        let select =
            sqlx::query_as_with(select, filter.arguments(&self.caller)).bind(wanted.id).bind(wanted.key);
        let select = select.bind(time).bind(key).bind(most as i64);
        let rows: Vec<Row> = select.fetch_all(&mut *connection).await?;
        let mut versions =
            versions_of(connection, &rows.iter().map(|row| row.0.clone()).collect::<Vec<_>>()).await?;
        let mut found = Vec::new();
        for (
            id,
            author_id,
            author_name,
            slug,
            details,
            cover_key,
            live,
            taken_down,
            created_at,
            submitted_at,
        ) in rows
        {
            let NewWork { operation_id, key, kind, title, summary } = from_json(&details)?;
            let versions = versions.remove(&id).unwrap_or_default();
            let work = Work {
                id,
                key,
                kind,
                title,
                summary,
                author_id,
                author_name,
                created_at,
                live_version: Some(live as u32).filter(|number| *number > 0),
                link: self.links.to(&slug),
                taken_down: Some(taken_down).filter(|reason| !reason.is_empty()),
                // A student's reach is only their own.
                can_review: self.caller.me.role != Role::Student || self.server.config.authors_review,
                versions,
            };
            found.push(Stored { work, operation_id, cover_key, submitted_at });
        }
        Ok(found)
    }

    pub async fn find_in(&self, connection: &mut AnyConnection, id: &str) -> Result<Stored> {
        let found =
            self.select(connection, &Filter::default(), Wanted { id, ..Wanted::default() }, 1).await?.pop();
        found.ok_or_else(|| Error::not_found("作品"))
    }

    pub async fn find(&self, id: &str) -> Result<Stored> {
        self.find_in(&mut *self.server.pool.acquire().await?, id).await
    }

    /// With a transaction that every other change of its author's works waits for.
    pub async fn lock(&self, id: &str) -> Result<(Transaction<'static, Any>, Stored)> {
        let author_id = self.find(id).await?.work.author_id;
        let mut transaction = self.server.pool.begin().await?;
        users::lock(&mut transaction, &author_id).await?;
        let stored = self.find_in(&mut transaction, id).await?;
        Ok((transaction, stored))
    }

    /// Commits, and gives the work as it now is.
    pub async fn commit(&self, mut transaction: Transaction<'static, Any>, id: &str) -> Result<Work> {
        let Stored { work, .. } = self.find_in(&mut transaction, id).await?;
        Ok(transaction.commit().await.map(|()| work)?)
    }

    pub fn judged(&self, version: &WorkVersion, status: VersionStatus, reason: String) -> WorkVersion {
        // The author reads it, and may not know a teacher's login. The audit log has that.
        let me = &self.caller.me;
        let name = if me.profile.details.name.is_empty() { &me.username } else { &me.profile.details.name };
        let (reviewed_by, reviewed_at) = (name.clone(), Some(self.server.now()));
        WorkVersion { status, reason, reviewed_by, reviewed_at, ..version.clone() }
    }

    pub fn is_author(&self, work: &Work) -> bool {
        work.author_id == self.caller.me.id
    }
}

/// Each work's, newest first, in one query for a whole page.
async fn versions_of(
    connection: &mut AnyConnection,
    work_ids: &[String],
) -> Result<HashMap<String, Vec<WorkVersion>>> {
    let places: String = (1..=work_ids.len()).map(|place| format!(", ${place}")).collect();
    let select = format!(
        "SELECT work_id, record FROM work_versions WHERE work_id IN (''{places}) ORDER BY number DESC"
    );
    let select = work_ids
        .iter()
        .fold(sqlx::query_as::<_, (String, String)>(AssertSqlSafe(select)), |select, id| select.bind(id));
    let mut versions = HashMap::<_, Vec<_>>::new();
    for (work_id, record) in select.fetch_all(connection).await? {
        versions.entry(work_id).or_default().push(from_json(&record)?);
    }
    Ok(versions)
}

/// For what a reviewer has taken off the link, or its author could roll back to it.
pub async fn reject_approved(
    reviewer: &Viewer,
    transaction: &mut AnyConnection,
    work: &Work,
    reason: &str,
    is_meant: impl Fn(u32) -> bool,
) -> Result<()> {
    for version in work
        .versions
        .iter()
        .filter(|version| version.status == VersionStatus::Approved && is_meant(version.number))
    {
        let rejected = reviewer.judged(version, VersionStatus::Rejected, reason.into());
        save_version(transaction, &work.id, &rejected).await?;
    }
    Ok(())
}

/// It also ends the version's preview.
pub async fn save_version(
    transaction: &mut AnyConnection,
    work_id: &str,
    version: &WorkVersion,
) -> Result<()> {
    let update = sqlx::query(
        "UPDATE work_versions SET status = $1, record = $2, preview_until = 0 WHERE work_id = $3 AND number = $4",
    );
    let update = update
        .bind(to_name(version.status))
        .bind(to_json(version))
        .bind(work_id)
        .bind(i64::from(version.number));
    Ok(update.execute(transaction).await.map(drop)?)
}

/// `taken_down` is empty unless a reviewer has withdrawn it.
pub async fn set_live(
    transaction: &mut AnyConnection,
    work_id: &str,
    number: Option<u32>,
    taken_down: &str,
) -> Result<()> {
    if !taken_down.is_empty() {
        let end_previews = sqlx::query("UPDATE work_versions SET preview_until = 0 WHERE work_id = $1");
        end_previews.bind(work_id).execute(&mut *transaction).await?;
    }
    let update = sqlx::query("UPDATE works SET live_version = $1, taken_down = $2 WHERE id = $3");
    Ok(update
        .bind(i64::from(number.unwrap_or(0)))
        .bind(taken_down)
        .bind(work_id)
        .execute(transaction)
        .await
        .map(drop)?)
}

/// Returns the keys of its files, to be discarded after the commit.
pub async fn remove_version(
    transaction: &mut AnyConnection,
    work_id: &str,
    number: u32,
) -> Result<[String; 2]> {
    let delete = sqlx::query_as(
        "DELETE FROM work_versions WHERE work_id = $1 AND number = $2 RETURNING source_key, build_key",
    );
    let (source, build): (String, String) =
        delete.bind(work_id).bind(i64::from(number)).fetch_one(&mut *transaction).await?;
    sqlx::query("DELETE FROM files WHERE key IN ($1, $2)")
        .bind(&source)
        .bind(&build)
        .execute(transaction)
        .await?;
    Ok([source, build])
}
