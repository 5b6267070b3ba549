//! Which saved copy each local project comes from.

use makelore_kernel::database::Database;
use makelore_kernel::{Id, Result};
use rusqlite::OptionalExtension;
use works_wire::saved::SavedProject;

#[derive(Clone, Default)]
pub struct Tie {
    /// At school.
    pub name: String,
    pub sha256: String,
    /// Of a save whose reply may have been lost. If the school has that, it is still ours.
    pub attempted: String,
    /// Of the folder, as it was when it matched `sha256`.
    pub fingerprint: String,
}

impl Tie {
    pub fn is_based_on(&self, saved: &SavedProject) -> bool {
        [&self.sha256, &self.attempted].contains(&&saved.sha256)
    }
}

pub struct Ties(pub Database);

impl Ties {
    pub async fn of(&self, project: Id) -> Result<Option<Tie>> {
        let select = "SELECT name, sha256, attempted, fingerprint FROM school_ties WHERE project_id = ?1";
        let row = self.0.with(move |connection| {
            Ok(connection.query_row(select, [project], |row| row.try_into()).optional()?)
        });
        Ok(row.await?.map(|(name, sha256, attempted, fingerprint)| Tie {
            name,
            sha256,
            attempted,
            fingerprint,
        }))
    }

    pub async fn set(&self, project: Id, Tie { name, sha256, attempted, fingerprint }: Tie) -> Result<()> {
        let replace = "REPLACE INTO school_ties SELECT id, ?2, ?3, ?4, ?5 FROM projects WHERE id = ?1";
        self.0.execute(replace, (project, name, sha256, attempted, fingerprint)).await
    }

    /// What was saved under `name` is gone from school, so no folder that matched it counts as saved.
    pub async fn overwritten(&self, name: String) -> Result<()> {
        self.0.execute("UPDATE school_ties SET fingerprint = '' WHERE name = ?1", [name]).await
    }

    pub async fn cut(&self, name: String) -> Result<()> {
        self.0.execute("DELETE FROM school_ties WHERE name = ?1", [name]).await
    }
}
