//! A stored file as a reply, whole or by one `Range`, so that a video can seek and a download resume.

use axum::body::Body;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use http_range_header::RangeUnsatisfiableError;

use crate::{Result, Server};

/// `None` when the store has no such file.
pub async fn reply(
    server: &Server,
    key: &str,
    bytes: u64,
    mime: &str,
    asked: &HeaderMap,
) -> Result<Option<Response>> {
    let asked = asked
        .get(header::RANGE)
        .and_then(|range| http_range_header::parse_range_header(range.to_str().ok()?).ok());
    let part = match asked.map(|asked| asked.validate(bytes)) {
        // A suffix longer than the file means all of it.
        Some(Err(RangeUnsatisfiableError::FileSuffixOutOfBounds)) => None,
        Some(Err(_)) => {
            let whole = [(header::CONTENT_RANGE, format!("bytes */{bytes}"))];
            return Ok(Some((StatusCode::RANGE_NOT_SATISFIABLE, whole).into_response()));
        }
        Some(Ok(parts)) if parts.len() == 1 => Some(*parts[0].start()..parts[0].end() + 1),
        Some(Ok(_)) | None => None,
    };
    let length = part.as_ref().map_or(bytes, |part| part.end - part.start);
    let Some(content) = server.files.get_part(key, part.clone()).await? else { return Ok(None) };
    let about = [
        (header::CONTENT_TYPE, mime.to_owned()),
        (header::CONTENT_LENGTH, length.to_string()),
        (header::ACCEPT_RANGES, "bytes".into()),
    ];
    let which =
        part.map(|part| [(header::CONTENT_RANGE, format!("bytes {}-{}/{bytes}", part.start, part.end - 1))]);
    let status = if which.is_some() { StatusCode::PARTIAL_CONTENT } else { StatusCode::OK };
    Ok(Some((status, about, which, Body::from_stream(content)).into_response()))
}
