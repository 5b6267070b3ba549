//! Limits password guessing. Counts are in the database, so they hold across nodes and restarts.

use std::net::IpAddr;

use works_wire::ProblemCode;

use super::digest;
use crate::{Error, Result, Server};

const WINDOW_SECONDS: i64 = 5 * 60;

/// Low, but tied to an address, so that a classmate's guesses do not lock the owner out.
const PER_NAME_AND_ADDRESS: i64 = 5;
const PER_NAME: i64 = 50;
/// A whole school may share one address.
const PER_ADDRESS: i64 = 300;

/// Counted as a failure from the start, so that guesses sent all at once are counted too.
pub struct Attempt {
    /// From the narrowest to the widest.
    subjects: [String; 3],
}

impl Attempt {
    pub async fn begin(server: &Server, name_key: &str, address: IpAddr) -> Result<Self> {
        let now = server.now();
        sqlx::query("DELETE FROM attempts WHERE expires_at <= $1").bind(now).execute(&server.pool).await?;
        // Hashed, because people type passwords into the name field.
        let name = digest(name_key);
        let subjects =
            [format!("login {name} {address}"), format!("login {name}"), format!("login {address}")];
        for (subject, limit) in subjects.iter().zip([PER_NAME_AND_ADDRESS, PER_NAME, PER_ADDRESS]) {
            let (count, expires_at): (i64, i64) = sqlx::query_as(
                "INSERT INTO attempts (subject, count, expires_at) VALUES ($1, 1, $2)
                 ON CONFLICT (subject) DO UPDATE SET count = attempts.count + 1 RETURNING count, expires_at",
            )
            .bind(subject)
            .bind(now + WINDOW_SECONDS)
            .fetch_one(&server.pool)
            .await?;
            if count > limit {
                let minutes = (expires_at - now + 59) / 60;
                return Err(Error::new(
                    ProblemCode::Throttled,
                    format!("输错的次数太多了。请 {minutes} 分钟后再试。"),
                ));
            }
        }
        Ok(Self { subjects })
    }

    pub async fn succeeded(self, server: &Server) -> Result<()> {
        let [narrowest, name, address] = self.subjects;
        sqlx::query("DELETE FROM attempts WHERE subject = $1").bind(narrowest).execute(&server.pool).await?;
        for subject in [name, address] {
            let refund =
                sqlx::query("UPDATE attempts SET count = count - 1 WHERE subject = $1").bind(subject);
            refund.execute(&server.pool).await?;
        }
        Ok(())
    }
}
