//! Reading a feed, and fetching what it offers. The host does both itself: Tauri's own requests know nothing of
//! the user's proxy, have no bound, and cannot tell a missing platform from a broken server.

use std::fmt::Display;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use makelore_kernel::http::Http;
use makelore_kernel::text::shortened;
use makelore_kernel::works::explain;
use parking_lot::Mutex;
use semver::Version;
use tokio::io::AsyncWriteExt;
use url::Url;
use works_wire::updates::{
    LARGEST_PACKAGE, LONGEST_NOTES, LONGEST_VERSION, Platform, UpdateFeed, own_platform, signed_field,
};
use works_wire::{Client, ClientError, ProblemCode};

const SILENCE: Duration = Duration::from_secs(60);

pub const NO_PACKAGE: &str = "更新源里没有适合这台电脑的安装包。请稍后重试，或联系管理员。";
pub const WITHDRAWN: &str = "这个版本已经被撤回了。请重新检查更新。";
const UNREACHABLE: &str = "连不上更新源。请检查网络和代理设置，然后重试。";
const UNREADABLE: &str = "更新源的回答不正常。请稍后重试，或联系管理员。";
const INTERRUPTED: &str = "更新没有下载完。请检查网络，然后重试。";
const NO_ROOM: &str = "没能保存下载的更新。请确认磁盘还有空间，然后重试。";

/// The error is for the user. Its detail has gone to the log.
pub type Outcome<T> = Result<T, &'static str>;

pub fn logged(sentence: &'static str, detail: impl Display) -> &'static str {
    tracing::warn!(%detail, "update: {sentence}");
    sentence
}

pub struct Offer {
    /// Its version is a valid one, and its `url` is whole.
    pub feed: UpdateFeed,
    pub server: Url,
}

pub struct Package {
    pub offer: Arc<Offer>,
    /// It has no name, and so neither stays nor can be swapped.
    file: Mutex<std::fs::File>,
}

impl Package {
    /// Blocks.
    pub fn bytes(&self) -> io::Result<Vec<u8>> {
        let (mut file, mut bytes) = (self.file.lock(), Vec::new());
        file.rewind()?;
        file.read_to_end(&mut bytes).map(|_| bytes)
    }
}

fn client(http: &Http, server: &Url) -> Outcome<Client> {
    Ok(Client::new(http.client_for(server).map_err(|error| logged(UNREACHABLE, error))?, server.clone()))
}

fn failure(failure: ClientError, if_missing: &'static str) -> &'static str {
    let sentence = match &failure {
        ClientError::Refused(problem) if problem.code == ProblemCode::NotFound => if_missing,
        ClientError::Refused(_) => UNREADABLE,
        ClientError::Transport(cause) if cause.status().is_some_and(|status| status == 404) => if_missing,
        ClientError::Transport(cause) if cause.is_decode() || cause.is_status() => UNREADABLE,
        ClientError::Transport(_) => UNREACHABLE,
    };
    logged(sentence, explain(failure))
}

/// `None` when the feed has a package for this platform, and it is no newer than this program.
pub async fn newer(http: &Http, server: &Url) -> Outcome<Option<Offer>> {
    let (feed, address) =
        client(http, server)?.update_feed().await.map_err(|cause| failure(cause, NO_PACKAGE))?;
    let judged = judge(feed, &address, env!("CARGO_PKG_VERSION")).map_err(|flaw| logged(UNREADABLE, flaw))?;
    Ok(judged.map(|feed| Offer { feed, server: server.clone() }))
}

fn judge(feed: UpdateFeed, address: &Url, current: &str) -> Result<Option<UpdateFeed>, String> {
    let parse = |version: &str| {
        let parsed = Version::parse(version).ok().filter(|_| version.len() <= LONGEST_VERSION);
        parsed.ok_or_else(|| format!("not a version: {}", shortened(version, LONGEST_VERSION)))
    };
    let url = address.join(&feed.url).ok().filter(|url| url.origin() == address.origin());
    let url = url.ok_or("the package is not on the feed's server")?;
    if !(1..=LARGEST_PACKAGE).contains(&feed.bytes) {
        return Err(format!("a package of {} bytes", feed.bytes));
    }
    let is_newer = parse(&feed.version)?.cmp_precedence(&parse(current)?).is_gt();
    Ok(is_newer.then(|| UpdateFeed { url: url.into(), notes: shortened(&feed.notes, LONGEST_NOTES), ..feed }))
}

/// Another architecture's package has a good signature too, and once installed would not start.
pub fn is_signed_for_this_platform(feed: &UpdateFeed) -> bool {
    let signed = signed_field(&feed.signature, "file").and_then(|name| Platform::of_package(&name));
    serde_json::json!(signed) == own_platform()
}

/// Not yet verified. `progress` hears of each whole percent, in bytes.
pub async fn download(
    http: &Http,
    offer: Arc<Offer>,
    folder: &Path,
    progress: impl Fn(u64),
) -> Outcome<Package> {
    let no_room = |cause: io::Error| logged(NO_ROOM, cause);
    let silent = |_| logged(INTERRUPTED, "the server went silent");
    let url = Url::parse(&offer.feed.url).map_err(|cause| logged(UNREADABLE, cause))?;
    let reply = tokio::time::timeout(SILENCE, client(http, &offer.server)?.follow(url, 0)).await;
    let mut reply = reply.map_err(silent)?.map_err(|cause| failure(cause, WITHDRAWN))?;

    let mut file = tokio::fs::File::from_std(tempfile::tempfile_in(folder).map_err(no_room)?);
    let (mut done, total) = (0, offer.feed.bytes);
    while done < total {
        let chunk = tokio::time::timeout(SILENCE, reply.chunk()).await.map_err(silent)?;
        let chunk = chunk.map_err(|cause| logged(INTERRUPTED, explain(cause.into())))?;
        let chunk = chunk.ok_or_else(|| logged(INTERRUPTED, format!("{done} of {total} bytes")))?;
        file.write_all(&chunk).await.map_err(no_room)?;
        let before = done;
        done += chunk.len() as u64;
        if done * 100 / total != before * 100 / total {
            progress(done.min(total));
        }
    }
    file.flush().await.map_err(no_room)?;
    Ok(Package { offer, file: file.into_std().await.into() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(version: &str, url: &str, bytes: u64, expected: Result<Option<&str>, ()>) {
        let (notes, signature) = (String::new(), String::new());
        let feed = UpdateFeed { version: version.into(), url: url.into(), bytes, notes, signature };
        let address = Url::parse("http://school.test/ai/api/updates/linux-x86_64").unwrap();
        let judged = judge(feed, &address, "2.9.0").map(|feed| feed.map(|feed| feed.url)).map_err(drop);
        assert_eq!(judged, expected.map(|url| url.map(str::to_owned)), "{version} {url}");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn only_the_signed_line_names_the_platform() {
        use base64::Engine;
        let (own, other) = if cfg!(target_arch = "x86_64") { ("amd64", "arm64") } else { ("arm64", "amd64") };
        let is_ours = |unsigned: &str, signed: &str| {
            let line = |arch| format!("trusted comment: file:a_{arch}.deb\nAA==\n");
            let signature = base64::prelude::BASE64_STANDARD.encode(line(unsigned) + &line(signed));
            let [version, notes, url] = Default::default();
            is_signed_for_this_platform(&UpdateFeed { version, notes, url, signature, bytes: 1 })
        };
        assert_eq!([is_ours(other, own), is_ours(own, other)], [true, false]);
    }

    #[test]
    fn only_a_higher_version_on_the_same_server_is_offered() {
        check("2.10.0", "p/2.10.0", 1, Ok(Some("http://school.test/ai/api/updates/p/2.10.0")));
        for no_newer in ["2.9.0", "2.9.0+1", "2.9.0-rc.1", "1.99.0"] {
            check(no_newer, "p", 1, Ok(None));
        }
        check("请访问 http://other.test", "p", 1, Err(()));
        check("3.0.0", "//other.test/p", 1, Err(()));
        check("3.0.0", "p", 0, Err(()));
        check("3.0.0", "p", u64::MAX, Err(()));
    }
}
