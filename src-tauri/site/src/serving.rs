//! How a work is served. Its files run under a CSP `sandbox`, so each page has an origin of its own and reaches
//! no login and no other work, though all share one host name. That also takes its `localStorage`, which a wrapper
//! page keeps for it.

use std::io::Cursor;

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use zip::ZipArchive;

use crate::archive::{self, ENTRY};

const WRAPPER: &str = include_str!("../../../resources/player/wrapper.html");
const STORAGE: &str = include_str!("../../../resources/player/storage.js");
const SANDBOX: &str = "sandbox allow-scripts allow-pointer-lock allow-modals allow-forms allow-downloads";

/// A verified build. Cheap to clone.
pub type Build = ZipArchive<Cursor<Bytes>>;

/// Where one version's files are.
pub struct Place<'a> {
    /// The listener's host and port as the visitor wrote them, with a proxy's prefix if there is one.
    pub site: &'a str,
    pub slug: &'a str,
    pub number: u32,
}

impl Place<'_> {
    /// As a CSP source. With no scheme, it has the page's own.
    fn folder(&self) -> String {
        let Self { site, slug, number } = self;
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b".-_:/%".contains(&byte);
        // A source cannot name an IPv6 address.
        if site.bytes().all(is_plain) && !site.is_empty() {
            format!("{site}/w/{slug}/{number}/")
        } else {
            "'self'".into()
        }
    }

    /// The page at the work's link. What the work stores is kept in the visitor's browser under `storage_key`.
    pub fn wrapper(&self, title: &str, storage_key: &str) -> Response {
        let page = WRAPPER
            .replace("{{entry}}", &format!("{}/{ENTRY}", self.number))
            .replace("{{storageKey}}", &escaped(storage_key))
            .replace("{{title}}", &escaped(title));
        let policy = format!(
            "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; frame-src {}; base-uri 'none'",
            self.folder()
        );
        with_policy(policy, Html(page))
    }

    /// `tag` names the build, for caches. Blocks.
    pub fn file(&self, mut build: Build, tag: &str, path: &str, request: &HeaderMap) -> Response {
        let policy = format!(
            "{SANDBOX}; default-src {} data: blob: 'unsafe-inline' 'unsafe-eval'; form-action 'none'",
            self.folder()
        );
        let path =
            if path.is_empty() || path.ends_with('/') { format!("{path}{ENTRY}") } else { path.into() };
        // Module scripts and fonts ask across origins, since the page's own is like no other.
        with_policy(
            policy,
            ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], content(&mut build, tag, &path, request)),
        )
    }
}

/// For a link that shows nothing, whatever the reason.
pub fn nothing_here() -> Response {
    let page = "<!doctype html><html lang=zh-CN><meta charset=utf-8><meta name=viewport content=width=device-width><title>作品不在这里</title>\
        <p style=\"font:16px/1.8 system-ui;color:#556;text-align:center;margin:30vh 24px 0\">这个作品还没有发布，或者已经撤下了。<br>请向分享给你的人确认链接。</p>";
    with_policy("default-src 'none'; style-src 'unsafe-inline'".into(), (StatusCode::NOT_FOUND, Html(page)))
}

fn with_policy(policy: String, reply: impl IntoResponse) -> Response {
    // `no-cache` still caches, but asks first, so that a withdrawal holds at once.
    let usual = [
        (header::CACHE_CONTROL, "no-cache"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    (usual, [(header::CONTENT_SECURITY_POLICY, policy)], reply).into_response()
}

fn content(build: &mut Build, tag: &str, path: &str, request: &HeaderMap) -> Response {
    let tag = format!("\"{tag}-{}\"", env!("CARGO_PKG_VERSION"));
    if request.get(header::IF_NONE_MATCH).is_some_and(|known| *known == tag)
        && build.index_for_name(path).is_some()
    {
        return StatusCode::NOT_MODIFIED.into_response();
    }
    let Some(bytes) = archive::read(build, path) else {
        return (StatusCode::NOT_FOUND, "作品里没有这个文件。").into_response();
    };
    let mime = mime_guess::from_path(path).first_or_octet_stream();
    let (kind, bytes) = match mime.essence_str() {
        "text/html" => ("text/html; charset=utf-8".into(), with_storage(&bytes).into_bytes()),
        kind if kind.starts_with("text/") && str::from_utf8(&bytes).is_ok() => {
            (format!("{kind}; charset=utf-8"), bytes)
        }
        kind => (kind.to_owned(), bytes),
    };
    let headers =
        [(header::CONTENT_TYPE, kind), (header::ETAG, tag), (header::ACCEPT_RANGES, "bytes".into())];
    // Safari plays no sound or video without ranges.
    let range = request
        .get(header::RANGE)
        .and_then(|range| http_range_header::parse_range_header(range.to_str().ok()?).ok());
    match range.and_then(|range| range.validate(bytes.len() as u64).ok()).as_deref() {
        Some([part]) if *part.end() < bytes.len() as u64 => {
            let range = format!("bytes {}-{}/{}", part.start(), part.end(), bytes.len());
            let part = Bytes::from(bytes).slice(*part.start() as usize..=*part.end() as usize);
            (StatusCode::PARTIAL_CONTENT, [(header::CONTENT_RANGE, range)], headers, part).into_response()
        }
        _ => (headers, bytes).into_response(),
    }
}

/// Before every script of the page's own, and after its doctype, which must stay first.
fn with_storage(page: &[u8]) -> String {
    let page = makelore_files::text::decode(page)
        .map_or_else(|| String::from_utf8_lossy(page).into_owned(), |decoded| decoded.text);
    let mut rest = page.trim_start();
    while let Some((_, after)) = rest.strip_prefix("<!--").and_then(|comment| comment.split_once("-->")) {
        rest = after.trim_start();
    }
    let has_doctype = rest.get(..9).is_some_and(|start| start.eq_ignore_ascii_case("<!doctype"));
    let (head, body) = page
        .split_at(rest.find('>').filter(|_| has_doctype).map_or(0, |end| page.len() - rest.len() + end + 1));
    // On one line, so that errors in the page keep their line numbers.
    let script =
        STORAGE.lines().map(str::trim).filter(|line| !line.starts_with("//")).collect::<Vec<_>>().join(" ");
    format!("{head}<script>{script}</script>{body}")
}

pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(page: impl AsRef<[u8]>, expected: [&str; 2]) {
        let served = with_storage(page.as_ref());
        let (head, rest) = served.split_once("<script>").unwrap();
        assert_eq!([head, rest.split_once("</script>").unwrap().1], expected);
    }

    #[test]
    fn storage_comes_after_the_doctype_and_before_all_else() {
        check("<!DOCTYPE html>\n<script>a</script>", ["<!DOCTYPE html>", "\n<script>a</script>"]);
        check("\u{feff} <!-- a > b -->\r\n<!doctype html><p>", [" <!-- a > b -->\r\n<!doctype html>", "<p>"]);
        check("<p>你好<!doctype html>", ["", "<p>你好<!doctype html>"]);
        check(b"<p>\xb5\xe3\xc1\xc1", ["", "<p>点亮"]);
    }

    #[test]
    fn a_visitor_s_host_cannot_add_to_the_policy() {
        let folder = |site| Place { site, slug: "s", number: 2 }.folder();
        assert_eq!(folder("a.test:81/p"), "a.test:81/p/w/s/2/");
        assert_eq!([folder("a.test *"), folder("a;b"), folder("[::1]:81"), folder("")], ["'self'"; 4]);
    }
}
