//! How a work is served. Its files run under a CSP `sandbox`, so each page has an origin of its own and reaches
//! no login and no other work, though all share one host name. That also takes its `localStorage`, which a wrapper
//! page keeps for it.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::{Arc, Weak};

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use parking_lot::Mutex;
use zip::ZipArchive;

use crate::archive::{self, ENTRY};

const WRAPPER: &str = include_str!("../../../resources/player/wrapper.html");
const STORAGE: &str = include_str!("../../../resources/player/storage.js");
const SANDBOX: &str = "sandbox allow-scripts allow-pointer-lock allow-modals allow-forms allow-downloads";

/// A verified build. Cheap to clone.
#[derive(Clone)]
pub struct Build(Arc<Mutex<Opened>>);

struct Opened {
    zip: ZipArchive<Cursor<Bytes>>,
    /// The files that someone is still receiving. A whole class then shares one copy of a song.
    in_use: HashMap<String, Weak<Vec<u8>>>,
}

struct Shared(Arc<Vec<u8>>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Build {
    pub fn new(archive: Bytes) -> zip::result::ZipResult<Self> {
        Ok(Self(Arc::new(Mutex::new(Opened {
            zip: ZipArchive::new(Cursor::new(archive))?,
            in_use: HashMap::new(),
        }))))
    }

    fn has(&self, path: &str) -> bool {
        self.0.lock().zip.index_for_name(path).is_some()
    }

    /// As it is served. Blocks.
    fn read(&self, path: &str, is_page: bool) -> Option<Bytes> {
        let Opened { zip, in_use } = &mut *self.0.lock();
        let bytes = in_use.get(path).and_then(Weak::upgrade).or_else(|| {
            let bytes = archive::read(zip, path)?;
            Some(Arc::new(if is_page { with_storage(&bytes).into_bytes() } else { bytes }))
        })?;
        in_use.insert(path.into(), Arc::downgrade(&bytes));
        Some(Bytes::from_owner(Shared(bytes)))
    }
}

/// Where one version's files are.
pub struct Place<'a> {
    /// The listener's host and port as the visitor wrote them, with a proxy's prefix if there is one.
    pub site: &'a str,
    pub slug: &'a str,
    pub number: u32,
}

impl Place<'_> {
    /// As CSP sources. In WebKit, a sandboxed page matches none that has no scheme.
    fn folder(&self) -> String {
        let Self { site, slug, number } = self;
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b".-_:/%".contains(&byte);
        // A source cannot name an IPv6 address.
        if site.bytes().all(is_plain) && !site.is_empty() {
            ["http", "https"].map(|scheme| format!("{scheme}://{site}/w/{slug}/{number}/")).join(" ")
        } else {
            "'self'".into()
        }
    }

    /// The page at the work's link. What the work stores is kept in the visitor's browser under `storage_key`,
    /// or only while the page is open if that is empty.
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
    pub fn file(&self, build: &Build, tag: &str, path: &str, request: &HeaderMap) -> Response {
        let policy = format!(
            "{SANDBOX}; default-src {} data: blob: 'unsafe-inline' 'unsafe-eval'; form-action 'none'",
            self.folder()
        );
        let path =
            if path.is_empty() || path.ends_with('/') { format!("{path}{ENTRY}") } else { path.into() };
        // Module scripts and fonts ask across origins, since the page's own is like no other.
        with_policy(
            policy,
            ([(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*")], content(build, tag, &path, request)),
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

fn content(build: &Build, tag: &str, path: &str, request: &HeaderMap) -> Response {
    let tag = format!("\"{tag}-{}\"", env!("CARGO_PKG_VERSION"));
    if request.get(header::IF_NONE_MATCH).is_some_and(|known| *known == tag) && build.has(path) {
        return StatusCode::NOT_MODIFIED.into_response();
    }
    let mime = mime_guess::from_path(path).first_or_octet_stream();
    let Some(bytes) = build.read(path, mime.essence_str() == "text/html") else {
        return (StatusCode::NOT_FOUND, "作品里没有这个文件。").into_response();
    };
    let is_utf8 = mime.type_() == "text" && str::from_utf8(&bytes).is_ok();
    let kind = format!("{}{}", mime.essence_str(), if is_utf8 { "; charset=utf-8" } else { "" });
    let headers =
        [(header::CONTENT_TYPE, kind), (header::ETAG, tag), (header::ACCEPT_RANGES, "bytes".into())];
    // Safari plays no sound or video without ranges.
    let range = request
        .get(header::RANGE)
        .and_then(|range| http_range_header::parse_range_header(range.to_str().ok()?).ok());
    match range.and_then(|range| range.validate(bytes.len() as u64).ok()).as_deref() {
        Some([part]) if *part.end() < bytes.len() as u64 => {
            let range = format!("bytes {}-{}/{}", part.start(), part.end(), bytes.len());
            let part = bytes.slice(*part.start() as usize..=*part.end() as usize);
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

fn escaped(text: &str) -> String {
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
    fn visitors_share_a_file_while_any_of_them_has_it() {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("a.wav", zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, b"sound").unwrap();
        let build = Build::new(zip.finish().unwrap().into_inner().into()).unwrap();
        let [first, second] = [(); 2].map(|()| build.read("a.wav", false).unwrap());
        assert_eq!(first.as_ptr(), second.as_ptr());
        drop((first, second));
        assert_eq!(build.0.lock().in_use["a.wav"].strong_count(), 0);
    }

    #[test]
    fn a_visitor_s_host_cannot_add_to_the_policy() {
        let folder = |site| Place { site, slug: "s", number: 2 }.folder();
        assert_eq!(folder("a.test:81/p"), "http://a.test:81/p/w/s/2/ https://a.test:81/p/w/s/2/");
        assert_eq!([folder("a.test *"), folder("a;b"), folder("[::1]:81"), folder("")], ["'self'"; 4]);
    }
}
