//! A lab's preset: a file beside the program that chooses the school's server, pins its key and says where projects
//! go. Whoever can write there could replace the program, so it is trusted as the program is. All of it blocks.

use std::path::{Path, PathBuf};

use makelore_kernel::{Error, ErrorCode, Result, fs, pins, text};
use serde::Deserialize;
use url::Url;

const VERSION: u32 = 1;
/// In the data folder: the server and key that were last applied.
const APPLIED: &str = "preset-applied.txt";

/// A misspelt name is refused, or a whole lab would quietly do without its value.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    #[serde(rename = "version")]
    _version: Option<u32>,
    server: String,
    server_key: String,
    projects: String,
}

#[derive(Deserialize)]
struct Versioned {
    version: Option<u32>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Preset {
    server: Option<Url>,
    key: Option<String>,
    pub projects: Option<PathBuf>,
}

impl Preset {
    /// From the first of `folders` that has one.
    pub fn find(folders: &[PathBuf]) -> Result<Self> {
        let Some(path) = folders.iter().find_map(|folder| newest_in(folder)) else {
            return Ok(Self::default());
        };
        let bytes = fs::read_at_most(&path, 1)?.unwrap_or_default();
        let faulty = |fault: &str| {
            let file = path.display();
            let message =
                format!("机房预设文件“{file}”{fault}。请让管理员改正它，或从管理台的“客户端”页重新下载。");
            Error::new(ErrorCode::Damaged, message)
        };
        let text = text::decode(&bytes).ok_or_else(|| faulty("不是文本"))?.text;
        if text.trim().is_empty() {
            return Err(faulty("是空的"));
        }
        match toml::from_str(&text) {
            Ok(Versioned { version: Some(version) }) if version > VERSION => {
                Err(Error::newer_version(path.display(), version, VERSION))
            }
            _ => Self::parse(&text, |name| std::env::var(name).ok()).map_err(|fault| faulty(&fault)),
        }
    }

    fn parse(text: &str, variable: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        let Written { server, server_key, projects, .. } = toml::from_str(text).map_err(|cause| {
            let before = cause.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            let above = before.matches('\n').count();
            let is_path = text.lines().nth(above).is_some_and(|line| line.contains("projects"));
            format!("第 {} 行写得不对{}", above + 1, if is_path { "（路径要放在英文单引号里）" } else { "" })
        })?;
        let server = given(&server, makelore_account::likeliest_address, "的 server 不是服务器地址")?;
        let key = |key: &str| (server.is_some() && pins::is_key(key)).then(|| key.to_ascii_lowercase());
        let folder = |typed| fs::typed_path(&expand(typed, &variable)?.replacen("~\\", "~/", 1));
        Ok(Self {
            key: given(&server_key, key, "的 server_key 不是 64 位的公钥，或者没有写 server")?,
            projects: given(&projects, folder, "的 projects 不是这台电脑上的完整路径")?,
            server,
        })
    }

    /// Once for each server and key, so that a user can choose another server, and a new preset still takes effect.
    pub fn apply(&self, data: &Path) -> Result<()> {
        let Some(server) = &self.server else { return Ok(()) };
        let (record, mark) =
            (data.join(APPLIED), format!("{server} {}", self.key.as_deref().unwrap_or_default()));
        if fs::read(&record)?.is_some_and(|applied| applied == mark.as_bytes()) {
            return Ok(());
        }
        tracing::info!(%server, "applying the lab's preset");
        makelore_account::preset_server(data, server, self.key.as_deref())?;
        fs::write(&record, mark.as_bytes())
    }
}

fn given<'a, T>(
    value: &'a str,
    read: impl FnOnce(&'a str) -> Option<T>,
    fault: &str,
) -> Result<Option<T>, String> {
    Some(value.trim())
        .filter(|value| !value.is_empty())
        .map(|value| read(value).ok_or_else(|| fault.into()))
        .transpose()
}

/// A browser numbers a second download, and Notepad adds `.txt`.
fn newest_in(folder: &Path) -> Option<PathBuf> {
    let is_preset = |entry: &std::fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        name.starts_with("makelore-preset") && name.trim_end_matches(".txt").ends_with(".toml")
    };
    let presets = folder.read_dir().ok()?.flatten().filter(is_preset);
    Some(presets.max_by_key(|entry| entry.metadata().and_then(|about| about.modified()).ok())?.path())
}

/// Fills in each `%NAME%`. `None` if one is not set.
fn expand(typed: &str, variable: &impl Fn(&str) -> Option<String>) -> Option<String> {
    let parts: Vec<_> = typed.split('%').collect();
    let part = |(at, part): (usize, &&str)| match at {
        _ if at % 2 == 0 => Some((*part).to_owned()),
        _ if at + 1 == parts.len() => Some(format!("%{part}")),
        _ => variable(part),
    };
    parts.iter().enumerate().map(part).collect()
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use super::*;

    fn check(text: &str, expected: Result<(&str, &str), &str>) {
        let parsed = Preset::parse(text, |name| (name == "USER").then(|| "张 三".into())).map(|preset| {
            (preset.server.map(String::from).unwrap_or_default(), preset.projects.unwrap_or_default())
        });
        match expected {
            Ok((server, projects)) => assert_eq!(parsed, Ok((server.into(), projects.into())), "{text}"),
            Err(fault) => assert!(parsed.unwrap_err().contains(fault), "{text}"),
        }
    }

    #[test]
    fn values_are_read_as_an_administrator_means_them() {
        check("", Ok(("", "")));
        check("server = '192.168.1.10'", Ok(("http://192.168.1.10:8600/", "")));
        check("server = 'jifang:8600'", Ok(("http://jifang:8600/", "")));
        check("server = 'ai.example.cn'", Ok(("https://ai.example.cn/", "")));
        check("server = 'http://ai.example.cn/console/'", Ok(("http://ai.example.cn/", "")));
        check("server = 'https://10.0.0.2:8443'", Ok(("https://10.0.0.2:8443/", "")));
        check("projects = '/作品/%USER%/100%'", Ok(("", "/作品/张 三/100%")));
        check("projects = '/作品/%NOBODY%'", Err("projects"));
        check("projects = '作品'", Err("projects"));
        check("version = 1\nprojects = \"D:\\作品\"", Err("第 2 行写得不对（路径"));
        check("\n\nsever = 'a'", Err("第 3 行"));
        check("server = 'a'\nserver_key = 'abc'", Err("server_key"));
    }
}
