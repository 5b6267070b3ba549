//! A call reserves the most that it may cost, and then settles for what it did, or is refunded.
//! Under a cap it never settles for more than it reserved, so calls made at once cannot overspend.

use std::time::Duration;

use sqlx::AnyConnection;
use works_wire::ProblemCode;
use works_wire::points::Period;
use works_wire::services::Ability;

use super::{first_day, last_day, today};
use crate::auth::Caller;
use crate::database::to_name;
use crate::{CLOCK_SKEW_SECONDS, Error, Result, Server, new_id, users};

/// A reservation that is not renewed for this long has lost its node.
const HELD_SECONDS: i64 = 120;
const RENEWAL: Duration = Duration::from_secs(30);
const RETRY: Duration = Duration::from_secs(3);

pub struct Wish<'a> {
    pub ability: Ability,
    pub model: &'a str,
    /// With less than this the call is not worth making.
    pub least: i64,
    pub most: i64,
}

#[must_use]
pub struct Reservation {
    id: String,
    ability: Ability,
    pub is_capped: bool,
    pub amount: i64,
}

/// One cap, and how it stands.
pub(super) struct Standing {
    pub is_class: bool,
    pub left: i64,
    /// What calls under way hold, most of which will come back.
    reserved: i64,
}

/// What the user has used in this period, and how each of their caps stands.
pub(super) async fn standings(
    server: &Server,
    connection: &mut AnyConnection,
    caller: &Caller,
) -> Result<(i64, Vec<Standing>)> {
    // Sums in one statement, so that all see the same moment.
    let select = "SELECT
        (SELECT CAST(COALESCE(SUM(amount), 0) AS BIGINT) FROM usage_days WHERE user_id = $1 AND day BETWEEN $3 AND $5),
        (SELECT CAST(COALESCE(SUM(amount), 0) AS BIGINT) FROM charges WHERE state = 'reserved' AND department_id = $2 AND user_id = $1),
        (SELECT CAST(COALESCE(SUM(amount), 0) AS BIGINT) FROM usage_days WHERE $4 = 1 AND department_id = $2 AND day BETWEEN $3 AND $5),
        (SELECT CAST(COALESCE(SUM(amount), 0) AS BIGINT) FROM charges WHERE $4 = 1 AND state = 'reserved' AND department_id = $2)";
    let (caps, class_id) = (caller.caps, caller.me.department_id.as_deref().unwrap_or_default());
    let select =
        sqlx::query_as(select).bind(&caller.me.id).bind(class_id).bind(first_day(server, caps.period));
    let (used, reserved, class_used, class_reserved): (i64, i64, i64, i64) =
        select.bind(i64::from(caps.class.is_some())).bind(last_day(server)).fetch_one(connection).await?;
    let own = caps.person.map(|cap| Standing { is_class: false, left: cap - used, reserved });
    let shared =
        caps.class.map(|cap| Standing { is_class: true, left: cap - class_used, reserved: class_reserved });
    Ok((used, own.into_iter().chain(shared).collect()))
}

pub async fn reserve(server: &Server, caller: &Caller, wish: Wish<'_>) -> Result<Reservation> {
    let mut transaction = server.ledger.begin().await?;
    let reservation = reserve_in(server, &mut transaction, caller, wish, server.now() + HELD_SECONDS).await?;
    transaction.commit().await?;
    Ok(reservation)
}

/// A task outlives its node, so its reservation never expires. Returns the id for `close_task`.
pub async fn reserve_for_task(
    server: &Server,
    transaction: &mut AnyConnection,
    caller: &Caller,
    wish: Wish<'_>,
) -> Result<String> {
    Ok(reserve_in(server, transaction, caller, wish, i64::MAX).await?.id)
}

/// `None` refunds.
pub async fn close_task(
    server: &Server,
    transaction: &mut AnyConnection,
    id: &str,
    ability: Ability,
    cost: Option<i64>,
) -> Result<()> {
    close_in(transaction, id, cost).await?;
    server.metrics.spent(ability, cost.unwrap_or(0));
    Ok(())
}

async fn reserve_in(
    server: &Server,
    transaction: &mut AnyConnection,
    caller: &Caller,
    wish: Wish<'_>,
    expires_at: i64,
) -> Result<Reservation> {
    let (me, now) = (&caller.me, server.now());
    // Writing a row makes the other reservations against its cap wait, on every node. The class's comes first, always.
    if caller.caps.class.is_some() {
        sqlx::query("UPDATE departments SET name = name WHERE id = $1")
            .bind(&me.department_id)
            .execute(&mut *transaction)
            .await?;
    }
    users::lock(transaction, &me.id).await?;

    let recent = sqlx::query_scalar(
        "SELECT COUNT(*) FROM charges WHERE user_id = $1 AND created_at > $2 AND created_at < $3",
    )
    .bind(&me.id)
    .bind(now - 60)
    .bind(now + CLOCK_SKEW_SECONDS);
    let recent: i64 = recent.fetch_one(&mut *transaction).await?;
    let most = i64::from(server.config.settings.limits.model_calls_per_minute);
    if recent >= most && recent >= most * (1 + robots_talking(transaction, &me.id, now).await?) {
        return Err(Error::new(ProblemCode::Throttled, "你调用模型太频繁了。请等一分钟再试。"));
    }
    let (mut amount, is_capped) = (wish.most, caller.caps.person.is_some() || caller.caps.class.is_some());
    if wish.most > 0 && is_capped {
        let standings = standings(server, transaction, caller).await?.1;
        if let Some(spent) = standings.iter().find(|cap| cap.left + cap.reserved < wish.least.max(1)) {
            return Err(out_of_points(spent.is_class, caller.caps.period));
        }
        // Most calls use little of what they reserve, so one takes only a share of what its class has left.
        let share = |cap: &Standing| {
            if cap.is_class {
                (cap.left / 8).max(cap.left.min(wish.least.saturating_mul(4)))
            } else {
                cap.left
            }
        };
        amount = standings.iter().map(share).fold(amount, i64::min);
        if amount < wish.least.max(1) {
            return Err(Error::new(
                ProblemCode::Throttled,
                "剩下的设计点正被其他请求占用。请等它们结束后再试。",
            ));
        }
    }

    let id = new_id();
    sqlx::query(
        "INSERT INTO charges (id, tenant_id, user_id, department_id, ability, model, state, reserved, amount, day, created_at, expires_at)
         VALUES ($1, $2, $3, $4, $5, $6, 'reserved', $7, $7, $8, $9, $10)",
    )
    .bind(&id)
    .bind(&me.tenant_id)
    .bind(&me.id)
    .bind(me.department_id.as_deref().unwrap_or_default())
    .bind(to_name(wish.ability))
    .bind(wish.model)
    .bind(amount)
    .bind(today(server))
    .bind(now)
    .bind(expires_at)
    .execute(&mut *transaction)
    .await?;
    add_to_sums(transaction, &id, amount, 1).await?;
    Ok(Reservation { id, ability: wish.ability, is_capped, amount })
}

/// Each has a person of its own in front of it, and a teacher's account may have a class's worth.
async fn robots_talking(connection: &mut AnyConnection, user_id: &str, now: i64) -> sqlx::Result<i64> {
    let select = "SELECT COUNT(*) FROM robot_devices WHERE last_seen_at > $2
                  AND (loan_agent_id IS NULL AND user_id = $1 OR loan_agent_id IN (SELECT id FROM robot_agents WHERE user_id = $1))";
    sqlx::query_scalar(select).bind(user_id).bind(now - 2 * 60).fetch_one(connection).await
}

fn out_of_points(is_class: bool, period: Period) -> Error {
    let whose = if is_class { "你们班" } else { "你" };
    let (when, or_wait) = match period {
        Period::Total => ("", ""),
        Period::Day => ("今天", "，或等到明天"),
        Period::Week => ("本周", "，或等到下周一"),
        Period::Month => ("本月", "，或等到下个月"),
    };
    Error::new(
        ProblemCode::OutOfPoints,
        format!("{whose}{when}的设计点不够了。请让老师联系管理员增加额度{or_wait}。"),
    )
}

impl Reservation {
    /// Keeps it from being taken for abandoned while `call` runs.
    pub async fn during<T>(&self, server: &Server, call: impl Future<Output = T>) -> T {
        let renewing = async {
            loop {
                tokio::time::sleep(RENEWAL).await;
                let renew = sqlx::query("UPDATE charges SET expires_at = $1 WHERE id = $2")
                    .bind(server.now() + HELD_SECONDS);
                if let Err(cause) = renew.bind(&self.id).execute(&server.ledger).await {
                    tracing::error!(%cause, "cannot renew a reservation");
                }
            }
        };
        tokio::select! {
            outcome = call => outcome,
            never = renewing => never,
        }
    }

    pub async fn settle(self, server: &Server, cost: i64) {
        let amount = cost.clamp(0, if self.is_capped { self.amount } else { i64::from(i32::MAX) });
        server.metrics.spent(self.ability, amount);
        close(server, &self.id, Some(amount)).await;
    }

    pub async fn refund(self, server: &Server) {
        close(server, &self.id, None).await;
    }
}

/// The user got nothing that we know of, so they pay nothing.
pub async fn refund_abandoned(server: &Server) -> Result<()> {
    refund_calls_unless_held(server, server.now() + 1, server.now() + HELD_SECONDS + CLOCK_SKEW_SECONDS).await
}

/// For the only node, as it starts.
pub async fn refund_all_calls(server: &Server) -> Result<()> {
    refund_calls_unless_held(server, i64::MAX, i64::MAX).await
}

/// Spares tasks, and the calls whose reservations end between the two times.
async fn refund_calls_unless_held(server: &Server, from: i64, to: i64) -> Result<()> {
    let select = "SELECT id FROM charges WHERE state = 'reserved' AND expires_at <> $1 AND expires_at NOT BETWEEN $2 AND $3";
    let select = sqlx::query_scalar(select).bind(i64::MAX).bind(from).bind(to);
    let abandoned: Vec<String> = select.fetch_all(&server.pool).await?;
    for id in abandoned {
        close(server, &id, None).await;
    }
    Ok(())
}

/// `None` refunds. Only the first closing counts. One that fails is tried again with nobody waiting for it,
/// until the reservation is about to expire and be refunded.
async fn close(server: &Server, id: &str, amount: Option<i64>) {
    if try_closing(server, id, amount).await || amount.is_none() {
        return;
    }
    let (node, id) = (server.clone(), id.to_owned());
    let insist = async move {
        tokio::time::sleep(RETRY).await;
        while !try_closing(&node, &id, amount).await {
            tokio::time::sleep(RETRY).await;
        }
    };
    server.tasks.spawn(tokio::time::timeout(Duration::from_secs(HELD_SECONDS as u64), insist));
}

async fn try_closing(server: &Server, id: &str, amount: Option<i64>) -> bool {
    let closed = async {
        let mut transaction = server.ledger.begin().await?;
        close_in(&mut transaction, id, amount).await?;
        transaction.commit().await
    };
    closed.await.inspect_err(|cause| tracing::error!(%cause, id, "cannot close a charge")).is_ok()
}

async fn close_in(transaction: &mut AnyConnection, id: &str, amount: Option<i64>) -> sqlx::Result<()> {
    let update = sqlx::query_scalar(
        "UPDATE charges SET state = $1, amount = $2 WHERE id = $3 AND state = 'reserved' RETURNING reserved",
    )
    .bind(if amount.is_some() { "settled" } else { "refunded" })
    .bind(amount.unwrap_or(0))
    .bind(id);
    let reserved: Option<i64> = update.fetch_optional(&mut *transaction).await?;
    if let Some(reserved) = reserved {
        add_to_sums(transaction, id, amount.unwrap_or(0) - reserved, -i64::from(amount.is_none())).await?;
    }
    Ok(())
}

async fn add_to_sums(
    connection: &mut AnyConnection,
    charge_id: &str,
    amount: i64,
    calls: i64,
) -> sqlx::Result<()> {
    let upsert = "INSERT INTO usage_days (tenant_id, user_id, department_id, day, ability, amount, calls)
                  SELECT tenant_id, user_id, department_id, day, ability, $2, $3 FROM charges WHERE id = $1
                  ON CONFLICT (user_id, day, department_id, ability)
                  DO UPDATE SET amount = usage_days.amount + $2, calls = usage_days.calls + $3";
    sqlx::query(upsert).bind(charge_id).bind(amount).bind(calls).execute(connection).await.map(drop)
}
