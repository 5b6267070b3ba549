//! Limits guessing and sending. Counts are in the database, so they hold across nodes and restarts.

use std::net::{IpAddr, SocketAddr};

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use works_wire::ProblemCode;

use crate::{CLOCK_SKEW_SECONDS, Error, Result, Server, digest};

const GUESSING_SECONDS: i64 = 5 * 60;

/// Where a request comes from: the nearest sender that is not a trusted proxy.
pub struct Address(pub IpAddr);

impl FromRequestParts<Server> for Address {
    type Rejection = Error;

    async fn from_request_parts(request: &mut Parts, server: &Server) -> Result<Self> {
        let ConnectInfo(peer): &ConnectInfo<SocketAddr> =
            request.extensions.get().ok_or_else(|| Error::internal("no peer"))?;
        let headers =
            request.headers.get_all("x-forwarded-for").into_iter().filter_map(|value| value.to_str().ok());
        let mut senders = headers
            .flat_map(|list| list.split(','))
            .rev()
            .map_while(|sender| sender.trim().parse::<IpAddr>().ok());
        let mut address = peer.ip().to_canonical();
        while server.config.settings.trusted_proxies.contains(&address)
            && let Some(sender) = senders.next()
        {
            address = sender.to_canonical();
        }
        Ok(Self(address))
    }
}

/// At most `most` uses by `subject`, in the `seconds` from its first.
pub struct Limit {
    pub subject: String,
    pub most: i64,
    pub seconds: i64,
}

/// Counted from the start, so that attempts sent all at once are counted too.
pub struct Attempt(Vec<Limit>);

impl Attempt {
    /// A guess at the secret of whoever `name_key` stands for.
    pub async fn guess(server: &Server, name_key: &str, address: IpAddr) -> Result<Self> {
        // Hashed, because people type passwords into the name field.
        let name = digest(name_key);
        let limits = [
            // Low, but tied to an address, so that a classmate's guesses do not lock the owner out.
            (format!("login {name} {address}"), 5),
            (format!("login {name}"), 50),
            // A whole school may share one address.
            (format!("login {address}"), 300),
        ];
        let limits = limits.map(|(subject, most)| Limit { subject, most, seconds: GUESSING_SECONDS });
        Self::begin(server, limits.into(), "输错的次数太多了").await
    }

    /// `limits` go from the narrowest to the widest. One that refuses leaves the others uncounted.
    pub async fn begin(server: &Server, limits: Vec<Limit>, complaint: &str) -> Result<Self> {
        let now = server.now();
        let mut counted = Self(Vec::new());
        for limit in limits {
            // A count that ends too far ahead is from before the clock was put back.
            let (count, expires_at): (i64, i64) = sqlx::query_as(
                "INSERT INTO attempts (subject, count, expires_at) VALUES ($1, 1, $2) ON CONFLICT (subject) DO UPDATE SET
                 count = CASE WHEN attempts.expires_at BETWEEN $3 AND $4 THEN attempts.count + 1 ELSE 1 END,
                 expires_at = CASE WHEN attempts.expires_at BETWEEN $3 AND $4 THEN attempts.expires_at ELSE $2 END
                 RETURNING count, expires_at",
            )
            .bind(&limit.subject)
            .bind(now + limit.seconds)
            .bind(now + 1)
            .bind(now + limit.seconds + CLOCK_SKEW_SECONDS)
            .fetch_one(&server.ledger)
            .await?;
            if count > limit.most {
                counted.refund(server).await?;
                return Err(Error::new(
                    ProblemCode::Throttled,
                    format!("{complaint}。请 {}后再试。", wait(expires_at - now)),
                ));
            }
            counted.0.push(limit);
        }
        Ok(counted)
    }

    pub async fn forget_expired(server: &Server) -> Result<()> {
        let delete = sqlx::query("DELETE FROM attempts WHERE expires_at <= $1").bind(server.now());
        Ok(delete.execute(&server.ledger).await.map(drop)?)
    }

    /// Also forgives the earlier failures under the narrowest limit.
    pub async fn succeeded(self, server: &Server) -> Result<()> {
        let narrowest = self.0.first().map(|limit| limit.subject.clone());
        sqlx::query("DELETE FROM attempts WHERE subject = $1")
            .bind(narrowest)
            .execute(&server.ledger)
            .await?;
        self.refund(server).await
    }

    /// Forgets every guess at the secret of whoever `name_key` stands for.
    pub async fn forgive(server: &Server, name_key: &str) -> Result<()> {
        let delete = sqlx::query("DELETE FROM attempts WHERE subject LIKE $1")
            .bind(format!("login {}%", digest(name_key)));
        Ok(delete.execute(&server.ledger).await.map(drop)?)
    }

    pub async fn refund(self, server: &Server) -> Result<()> {
        for Limit { subject, .. } in self.0 {
            let refund =
                sqlx::query("UPDATE attempts SET count = count - 1 WHERE subject = $1").bind(subject);
            refund.execute(&server.ledger).await?;
        }
        Ok(())
    }
}

fn wait(seconds: i64) -> String {
    match seconds {
        ..60 => format!("{seconds} 秒"),
        60..=3600 => format!("{} 分钟", (seconds + 59) / 60),
        _ => format!("{} 小时", (seconds + 3599) / 3600),
    }
}
