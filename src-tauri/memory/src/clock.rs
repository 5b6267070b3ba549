//! Times as pmem and Lore write them, in UTC.

use std::time::SystemTime;

use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;

/// Such as `2026-01-10T08:00:00+00:00`. These sort as text.
pub fn written(time: Timestamp) -> String {
    time.strftime("%Y-%m-%dT%H:%M:%S+00:00").to_string()
}

pub fn now() -> String {
    written(Timestamp::now())
}

pub fn today() -> String {
    now()[..10].to_owned()
}

pub fn of_file(time: SystemTime) -> Timestamp {
    Timestamp::try_from(time).unwrap_or_default()
}

/// A date, or a time with or without its offset.
pub fn parse(text: &str) -> Option<Timestamp> {
    let text = text.trim();
    text.parse().ok().or_else(|| Offset::UTC.to_timestamp(text.parse::<DateTime>().ok()?).ok())
}

/// One that a user has typed.
pub fn required(text: &str) -> crate::Result<Timestamp> {
    let advice = "请写成 2026-01-10 或 2026-01-10T08:00:00+08:00。";
    parse(text).ok_or_else(|| crate::Error::invalid(format!("看不懂时间“{text}”。{advice}")))
}

pub fn days_since(time: Timestamp) -> i64 {
    Timestamp::now().duration_since(time).as_hours() / 24
}
