//! Points (设计点): one ledger for chat, generation and speech, and the allowances that cap it.
//! Amounts are in thousandths of a point.

mod ledger;
mod reports;

use jiff::civil::Date;
use works_wire::points::Period;

use crate::{Error, Result, Server};
pub use ledger::{Wish, close_task, refund_abandoned, refund_all_calls, reserve, reserve_for_task};
pub use reports::routes;

const DAY_SECONDS: i64 = 24 * 60 * 60;
const MOST_POINTS: f64 = 1e9;

/// What a user may spend in a period: alone, and with their class. `None` is no cap.
#[derive(Clone, Copy)]
pub struct Caps {
    pub period: Period,
    pub person: Option<i64>,
    pub class: Option<i64>,
}

pub fn to_points(amount: i64) -> f64 {
    amount as f64 / 1000.0
}

pub fn from_points(points: f64) -> Result<i64> {
    let is_sound = (0.0..=MOST_POINTS).contains(&points);
    is_sound
        .then(|| (points * 1000.0).round() as i64)
        .ok_or_else(|| Error::invalid("设计点应在 0 到 10 亿之间。请修改后重试。"))
}

/// Days since the Unix epoch, in the server's time zone.
fn today(server: &Server) -> i64 {
    (server.now() + (server.config.settings.utc_offset_hours * 3600.0) as i64).div_euclid(DAY_SECONDS)
}

pub fn local_time(server: &Server) -> jiff::civil::DateTime {
    let seconds = server.now() + (server.config.settings.utc_offset_hours * 3600.0) as i64;
    jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::from_second(seconds).unwrap_or_default())
}

fn date_of(day: i64) -> Date {
    jiff::tz::Offset::UTC
        .to_datetime(jiff::Timestamp::from_second(day * DAY_SECONDS).unwrap_or_default())
        .date()
}

/// Of the period that today is in.
pub fn first_day(server: &Server, period: Period) -> i64 {
    let today = today(server);
    match period {
        Period::Day => today,
        Period::Week => today - i64::from(date_of(today).weekday().to_monday_zero_offset()),
        Period::Month => today - i64::from(date_of(today).day() - 1),
        Period::Total => 0,
    }
}

/// The last day whose use counts. A later one is from a clock that was ahead; tomorrow may be another node's today.
pub fn last_day(server: &Server) -> i64 {
    today(server) + 1
}
