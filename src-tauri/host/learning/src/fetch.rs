//! Gets an archive's bytes, however many there are, and goes on where a dropped connection left off.

use std::time::Duration;

use makelore_kernel::works::{self, Works};
use makelore_kernel::{Error, ErrorCode, Id, Result};
use reqwest::{Response, StatusCode, header};
use tokio::time::{Instant, sleep, timeout};
use url::Url;
use works_wire::learning::LessonArchive;
use works_wire::{Client, ClientError};

use crate::partial::Partial;

const MOST_REDIRECTS: usize = 5;
/// The seconds before each new try. They begin again once more of the file has come.
const PAUSES: [u64; 6] = [0, 1, 2, 4, 8, 15];
/// Failures that may be over by the next try. A server that restarts is unavailable for a while.
const PASSING: [ErrorCode; 3] = [ErrorCode::Unreachable, ErrorCode::Unavailable, ErrorCode::Throttled];
/// A connection that is silent for so long has dropped without a word.
const SILENCE: Duration = Duration::from_secs(30);
const BETWEEN_REPORTS: Duration = Duration::from_millis(100);

/// `report` hears how much there is, and whether the connection is lost.
pub async fn fetch(
    works: &Works,
    lesson: &Id,
    archive: &LessonArchive,
    partial: &mut Partial,
    report: impl Fn(u64, bool),
) -> Result<()> {
    let (mut pauses, mut furthest) = (PAUSES.iter(), 0);
    report(0, false);
    loop {
        let failure = match attempt(works, lesson, archive, partial, &report).await {
            // The connection dropped after the last byte.
            Err(error) if PASSING.contains(&error.code) && partial.has_hash(&archive.sha256) => return Ok(()),
            Err(error) if PASSING.contains(&error.code) => without_address(error),
            outcome => return outcome,
        };
        if partial.length() > furthest {
            (pauses, furthest) = (PAUSES.iter(), partial.length());
        }
        let Some(seconds) = pauses.next() else { return Err(failure) };
        report(partial.length(), true);
        sleep(Duration::from_secs(*seconds)).await;
    }
}

async fn attempt(
    works: &Works,
    lesson: &Id,
    archive: &LessonArchive,
    partial: &mut Partial,
    report: impl Fn(u64, bool),
) -> Result<()> {
    let from = partial.length();
    let opening = works.call(|client| async move { open(&client, lesson, &archive.sha256, from).await });
    let opened = timeout(SILENCE, opening).await.map_err(|_| cut())?;
    let Some(mut reply) =
        opened.map_err(|error| if error.code == ErrorCode::Unreachable { cut() } else { error })??
    else {
        return Ok(());
    };
    let range = reply.headers().get(header::CONTENT_RANGE).map(|range| range.as_bytes());
    if reply.status() != StatusCode::PARTIAL_CONTENT {
        // Something on the way has ignored `Range`.
        partial.restart().await?;
    } else if !range.is_some_and(|range| range.starts_with(format!("bytes {from}-").as_bytes())) {
        return partial.restart().await.and(Err(cut()));
    }
    let (began_at, mut reported) = (partial.length(), None::<Instant>);
    loop {
        let next = match timeout(BETWEEN_REPORTS, reply.chunk()).await {
            Ok(next) => next,
            Err(_) => {
                // What came just before a stall has not been reported yet.
                report(partial.length(), false);
                timeout(SILENCE, reply.chunk()).await.map_err(|_| cut())?
            }
        };
        let Some(chunk) = next.map_err(|_| cut())? else { break };
        partial.push(chunk).await?;
        if reported.is_none_or(|at| at.elapsed() > BETWEEN_REPORTS) {
            report(partial.length(), false);
            reported = Some(Instant::now());
        }
    }
    // A reply with no length ends the same way whole or cut. The hash tells, and the server will say if there is no more.
    let may_be_cut =
        (began_at..archive.bytes).contains(&partial.length()) && !partial.has_hash(&archive.sha256);
    if may_be_cut { Err(cut()) } else { Ok(()) }
}

/// `None` when there is nothing after `from`.
async fn open(
    client: &Client,
    lesson: &Id,
    sha256: &str,
    from: u64,
) -> Result<Result<Option<Response>>, ClientError> {
    let mut reply = client.lesson_archive(lesson.as_str(), sha256, from).await;
    for redirects in 0.. {
        let Some(redirect) = reply.as_ref().ok().filter(|reply| reply.status().is_redirection()) else {
            break;
        };
        let location = redirect.headers().get(header::LOCATION).and_then(|value| value.to_str().ok());
        match next_address(redirect.url(), location, redirects) {
            Ok(url) => reply = client.follow(url, from).await,
            Err(refusal) => return Ok(Err(refusal)),
        }
    }
    match reply {
        Err(ClientError::Transport(cause)) => match cause.status() {
            Some(StatusCode::RANGE_NOT_SATISFIABLE) => Ok(Ok(None)),
            // No new try gets past it.
            Some(StatusCode::PROXY_AUTHENTICATION_REQUIRED) => {
                Ok(Err(Error::new(ErrorCode::Forbidden, works::PROXY_WANTS_LOGIN)))
            }
            // The account's state shows this failure too, and the address holds a ticket.
            _ => Err(cause.without_url().into()),
        },
        reply => reply.map(|reply| Ok(Some(reply))),
    }
}

fn next_address(current: &Url, location: Option<&str>, redirects_so_far: usize) -> Result<Url> {
    let refusal = |what| {
        Error::new(ErrorCode::Forbidden, format!("{what}，下载已停止。请让管理员检查服务器和代理的设置。"))
    };
    if redirects_so_far >= MOST_REDIRECTS {
        return Err(refusal("服务器把下载转来转去，超过了 5 次"));
    }
    let is_own =
        |url: &Url| url.origin() == current.origin() && url.username().is_empty() && url.password().is_none();
    location
        .and_then(|location| current.join(location).ok())
        .filter(is_own)
        .ok_or_else(|| refusal("服务器要把下载转到别的网站"))
}

fn cut() -> Error {
    Error::new(ErrorCode::Unreachable, "网络断了，几次重连都没有成功，文件没有保存。请检查网络后重新下载。")
}

/// A failed request's detail names its address.
pub fn without_address(error: Error) -> Error {
    Error { detail: None, ..error }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_stays_at_its_origin() {
        let current = Url::parse("https://school.test/works/api/a/b").unwrap();
        let next = |location, so_far| next_address(&current, Some(location), so_far).ok().map(String::from);
        assert_eq!(next("../c?ticket=1", 4).unwrap(), "https://school.test/works/api/c?ticket=1");
        assert_eq!(next("https://SCHOOL.test:443/c", 0).unwrap(), "https://school.test/c");
        assert_eq!(next("../c", 5), None);
        for location in [
            "//other.test/c",
            "\\\\other.test/c",
            "http://school.test/c",
            "https://school.test:8443/c",
            "https://me@school.test/c",
            "file:///c",
        ] {
            assert_eq!(next(location, 0), None, "{location}");
        }
    }
}
