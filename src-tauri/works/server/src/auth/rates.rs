//! Each user's requests in the current minute. A node counts by itself, and adds to the database's count
//! only at every twentieth of the limit: most users never cost a write, and nodes together allow little more than one.

use std::collections::HashMap;
use std::sync::Mutex;

use works_wire::ProblemCode;

use crate::{Error, Result, Server};

const STEPS: u32 = 20;

/// With the minute that it is of.
#[derive(Default)]
pub struct Rates(Mutex<(i64, HashMap<String, Tally>)>);

#[derive(Clone, Copy, Default)]
struct Tally {
    here: u32,
    /// On the other nodes, as last heard.
    elsewhere: u32,
}

impl Rates {
    fn change(&self, user_id: &str, minute: i64, change: impl FnOnce(&mut Tally)) -> Result<Tally> {
        let (counted_minute, tallies) = &mut *self.0.lock().map_err(Error::internal)?;
        if std::mem::replace(counted_minute, minute) != minute {
            tallies.clear();
        }
        let tally = tallies.entry(user_id.into()).or_default();
        change(tally);
        Ok(*tally)
    }
}

pub async fn count(server: &Server, user_id: &str) -> Result<()> {
    let (minute, most) = (server.now() / 60, server.config.settings.limits.requests_per_minute);
    let is_within = |tally: Tally| tally.here.saturating_add(tally.elsewhere) <= most;
    let mut tally =
        server.rates.change(user_id, minute, |tally| tally.here = tally.here.saturating_add(1))?;
    let step = (most / STEPS).max(1);
    if is_within(tally) && tally.here % step == 0 {
        let upsert = "INSERT INTO attempts (subject, count, expires_at) VALUES ($1, $2, $3)
                      ON CONFLICT (subject) DO UPDATE SET count = attempts.count + $2 RETURNING count";
        let upsert = sqlx::query_scalar::<_, i64>(upsert).bind(format!("requests {user_id} {minute}"));
        // On a full disk this node's own count has to do, so that reading still works.
        if let Ok(total) =
            upsert.bind(i64::from(step)).bind((minute + 2) * 60).fetch_one(&server.ledger).await
        {
            let total = u32::try_from(total).unwrap_or(u32::MAX);
            tally = Tally { here: total, elsewhere: 0 };
            if server.now() / 60 == minute {
                // By what this node has counted now, since its later requests may have overtaken this one.
                let learn =
                    |kept: &mut Tally| kept.elsewhere = kept.elsewhere.max(total.saturating_sub(kept.here));
                server.rates.change(user_id, minute, learn)?;
            }
        }
    }
    is_within(tally)
        .then_some(())
        .ok_or_else(|| Error::new(ProblemCode::Throttled, "请求太频繁了。请等一分钟再试。"))
}
