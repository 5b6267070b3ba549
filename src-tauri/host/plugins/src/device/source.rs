//! Where a package is to come from. Nothing here can pass for an option, or name a program to run.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::sync::LazyLock;

use makelore_kernel::{Error, Result, fs};
use regex::Regex;
use serde::Deserialize;
use url::Url;

#[derive(Deserialize)]
pub struct Request {
    from: From,
    source: String,
    #[serde(rename = "ref")]
    reference: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum From {
    Npm,
    Git,
    Path,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Npm {
        name: String,
        version: Option<String>,
    },
    Git {
        url: String,
        reference: Option<String>,
    },
    /// A folder, or one skill's file.
    Path(PathBuf),
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is a constant")
}

impl Request {
    pub fn source(self) -> Result<Source> {
        let (typed, reference) =
            (self.source.trim(), self.reference.as_deref().map(str::trim).filter(|text| !text.is_empty()));
        match self.from {
            From::Npm => npm(typed, reference)
                .ok_or_else(|| Error::invalid("这不是 npm 包名。请写成 名称、@范围/名称 或 名称@版本。")),
            From::Git => git(typed, reference).ok_or_else(|| {
                Error::invalid("这不是可用的 Git 地址。请给出 https、ssh 或 file 地址，不要带密码；分支或标签写在 ref 里。")
            }),
            From::Path => fs::typed_path(typed)
                .map(Source::Path)
                .ok_or_else(|| Error::invalid("请给出插件文件夹或 SKILL.md 的完整路径。")),
        }
    }
}

fn npm(typed: &str, version: Option<&str>) -> Option<Source> {
    static SPEC: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(?:npm:)?((?:@[a-z0-9][a-z0-9._-]*/)?[A-Za-z0-9][A-Za-z0-9._-]*)(?:@(.+))?$")
    });
    static VERSION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^[A-Za-z0-9^~<>=*][A-Za-z0-9.+^~<>=*| -]*$"));
    let found = SPEC.captures(typed)?;
    let (name, version) = (&found[1], found.get(2).map(|part| part.as_str()).or(version));
    // npm takes such a name for a file.
    let is_file =
        |text: &str| [".tgz", ".tar", ".tar.gz"].iter().any(|ending| text.to_lowercase().ends_with(ending));
    (!is_file(name) && version.is_none_or(|version| VERSION.is_match(version) && !is_file(version)))
        .then(|| Source::Npm { name: name.into(), version: version.map(Into::into) })
}

fn git(typed: &str, reference: Option<&str>) -> Option<Source> {
    static SCP: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\w[\w.-]*@\w[\w.-]*:[\w~/][\w.~/-]*$"));
    static BARE_HOST: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\w[\w-]*(\.[\w-]+)+/"));
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\w[\w./+-]*$"));
    // As Pi's and npm's documents write them.
    let typed = typed
        .strip_prefix("git+")
        .or(typed.strip_prefix("git:").filter(|rest| !rest.starts_with("//")))
        .unwrap_or(typed);
    let (address, reference) = match fs::typed_path(typed).filter(|_| !typed.starts_with("file:")) {
        Some(folder) => (Url::from_file_path(folder).ok()?.into(), reference),
        None => {
            let at_ref = typed
                .rsplit_once('@')
                .filter(|(before, after)| BARE_HOST.is_match(before) && !after.contains(':'));
            let (address, named) = typed.split_once('#').or(at_ref).unzip();
            let address = address.unwrap_or(typed);
            (
                if BARE_HOST.is_match(address) { format!("https://{address}") } else { address.to_owned() },
                reference.or(named),
            )
        }
    };
    let is_url = |url: Url| {
        ["https", "http", "ssh", "git", "file"].contains(&url.scheme())
            && url.password().is_none()
            && !url.host_str().unwrap_or_default().starts_with('-')
    };
    let is_address = SCP.is_match(&address)
        || !address.contains(char::is_control) && Url::parse(&address).is_ok_and(is_url);
    (is_address && reference.is_none_or(|reference| REFERENCE.is_match(reference)))
        .then(|| Source::Git { url: address, reference: reference.map(Into::into) })
}

impl Source {
    /// For a package that gives itself none.
    pub fn name(&self) -> String {
        match self {
            Self::Npm { name, .. } => name.clone(),
            Self::Git { url, .. } => {
                let last = url
                    .trim_end_matches('/')
                    .rsplit(['/', ':'])
                    .next()
                    .unwrap_or(url)
                    .trim_end_matches(".git");
                percent_encoding::percent_decode_str(last).decode_utf8_lossy().into_owned()
            }
            Self::Path(path) => {
                let is_usual = path
                    .file_name()
                    .is_some_and(|name| makelore_package::skill::is_skill_file(&name.to_string_lossy()));
                let named =
                    path.parent().filter(|_| is_usual).unwrap_or(path).file_name().unwrap_or_default();
                named.to_string_lossy().trim_end_matches(".md").to_owned()
            }
        }
    }
}

impl Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Npm { name, version: None } => write!(out, "npm：{name}"),
            Self::Npm { name, version: Some(version) } => write!(out, "npm：{name}@{version}"),
            Self::Git { url, reference: None } => write!(out, "Git：{url}"),
            Self::Git { url, reference: Some(reference) } => write!(out, "Git：{url}#{reference}"),
            Self::Path(path) => write!(out, "本机：{}", path.display()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(source: Option<Source>, expected: Option<(&str, &str)>) {
        let found = source.map(|source| (source.to_string(), source.name()));
        assert_eq!(found.as_ref().map(|(shown, name)| (&**shown, &**name)), expected);
    }

    #[test]
    fn an_npm_source_is_a_name_in_the_registry() {
        check(npm("npm:@a/b@^1.2", None), Some(("npm：@a/b@^1.2", "@a/b")));
        check(npm("pi-x", Some("latest")), Some(("npm：pi-x@latest", "pi-x")));
        for typed in
            ["--global", "../a", "a/b", "a@file:../b", "a@npm:b", "a@.", "a.tgz", "a@b.tgz", "http://a/b", ""]
        {
            check(npm(typed, None), None);
        }
    }

    #[test]
    fn a_git_source_is_an_address_and_nothing_to_run() {
        check(
            git("git+https://a.example/b/c.git#v1", None),
            Some(("Git：https://a.example/b/c.git#v1", "c")),
        );
        check(git("git:a.example/b/c@v1", None), Some(("Git：https://a.example/b/c#v1", "c")));
        check(git("git@a.example:b/c.git", Some("dev")), Some(("Git：git@a.example:b/c.git#dev", "c")));
        check(git("file:///a/%E7%81%AF/", None), Some(("Git：file:///a/%E7%81%AF/", "灯")));
        for typed in [
            "ext::sh -c a",
            "--upload-pack=a",
            "ssh://-oProxyCommand=a/b",
            "https://a:b@c.example/d",
            "a.example/b#--all",
        ] {
            check(git(typed, None), None);
        }
    }
}
