//! Writing ZIP files.

use std::io::{self, Seek, Write};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

/// Dated now, in UTC: without a date, an entry shows as from 1980.
pub fn options() -> SimpleFileOptions {
    let now = jiff::tz::Offset::UTC.to_datetime(jiff::Timestamp::now());
    let [month, day, hour, minute] =
        [now.month(), now.day(), now.hour(), now.minute()].map(i8::cast_unsigned);
    let date = DateTime::from_date_and_time(now.year().cast_unsigned(), month, day, hour, minute, 0)
        .unwrap_or_default();
    SimpleFileOptions::default().compression_method(CompressionMethod::Deflated).last_modified_time(date)
}

pub fn add(zip: &mut ZipWriter<impl Write + Seek>, name: &str, content: &[u8]) -> io::Result<()> {
    zip.start_file(name, options())?;
    zip.write_all(content)
}
