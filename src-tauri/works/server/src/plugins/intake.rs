//! Turns what an author made into a release: a ZIP, or one `SKILL.md`. All of it blocks.

use std::collections::HashSet;

use makelore_package::archive::{self, Files};
use makelore_package::skill::{self, FrontMatter, SKILL_FILE, last_part};
use serde::Deserialize;
use serde_json::Value;
use works_wire::plugins::Manifest;

use super::hosted;
use crate::{Error, Result, digest, text};

const AUTHORS_MANIFEST: &str = "plugin.json";
const MOST_SKILLS: usize = 20;
const LONGEST_ID: usize = 48;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Authored {
    id: Option<String>,
    version: Option<String>,
    name: Option<String>,
    summary: Option<String>,
    runtime: Runtime,
    hosted_tools: Vec<String>,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Runtime {
    #[default]
    SkillOnly,
    Hosted,
}

pub struct Package {
    /// Its version is empty where the author left that to us.
    pub manifest: Manifest,
    pub files: Files,
}

pub fn of_upload(upload: &[u8]) -> Result<Package> {
    let is_archive = [&b"PK"[..], b"Rar!", b"7z\xbc\xaf"].iter().any(|head| upload.starts_with(head));
    if !is_archive
        && !skill::text_of(SKILL_FILE, upload).is_ok_and(|text| !text.trim_start().starts_with('{'))
    {
        return Err(Error::invalid("这既不是 SKILL.md，也不是 ZIP。请上传其中一种。"));
    }
    of_files(if is_archive { archive::unpack(upload)? } else { [(SKILL_FILE.into(), upload.into())].into() })
}

pub fn of_files(mut files: Files) -> Result<Package> {
    // It would go to every pupil, keys and all.
    files.retain(|path, _| !last_part(path).starts_with(".env"));
    if let Some(path) =
        files.keys().find(|path| path.contains('/') && is_named(last_part(path), AUTHORS_MANIFEST))
    {
        return Err(Error::invalid(format!(
            "“{path}”不在最外层，不会生效。请只压缩它所在的那个文件夹，然后重试。"
        )));
    }
    let authored = read_json::<Authored>(&files, AUTHORS_MANIFEST)?.unwrap_or_default();
    let npm_manifest = read_json::<Value>(&files, "package.json").ok().flatten().unwrap_or_default();
    if npm_manifest["pi"]["extensions"].as_array().is_some_and(|extensions| !extensions.is_empty()) {
        return Err(Error::invalid(
            "官方插件不能带 Pi 扩展。请去掉它，或者让需要的人在对话里把它安装为本机插件。",
        ));
    }
    let read = |(path, bytes): (&String, &Vec<u8>)| Ok((path.clone(), FrontMatter::read(path, bytes)?));
    let found: Vec<(String, FrontMatter)> = files
        .iter()
        .filter(|(path, _)| skill::is_skill_file(last_part(path)))
        .map(read)
        .collect::<Result<_>>()?;
    let Some((_, first)) = found.first().filter(|_| found.len() <= MOST_SKILLS) else {
        return Err(Error::invalid(format!(
            "插件需要 1 到 {MOST_SKILLS} 项技能。请把 SKILL.md 放在最外层，或放在 skills/技能名/ 里，然后重新压缩。"
        )));
    };
    let mut names = HashSet::new();
    if let Some(name) =
        found.iter().filter_map(|(_, front)| front.name.as_ref()).find(|name| !names.insert(*name))
    {
        return Err(Error::invalid(format!("有两项技能都叫“{name}”。请给其中一项改名后重试。")));
    }
    let plugin_id = match (&authored.id, &first.name) {
        (Some(id), _) if is_id(id) => id.clone(),
        (Some(_), _) => {
            let rule = format!("只能由最多 {LONGEST_ID} 个小写字母、数字和“-”组成，并且不以“-”开头");
            return Err(Error::invalid(format!("plugin.json 里的 id {rule}。请改正后重试。")));
        }
        (None, Some(name)) if found.len() == 1 => id_from(name),
        (None, None) if found.len() == 1 => {
            return Err(Error::invalid(
                "SKILL.md 的开头还没有名称。请在 description 的上一行写上 name: 名称，然后重试。",
            ));
        }
        (None, _) => {
            return Err(Error::invalid(
                "含有多项技能的插件需要一个写有 id 的 plugin.json。请加上它，然后重试。",
            ));
        }
    };
    let version = authored.version.map(|version| version.trim().to_owned()).unwrap_or_default();
    if version.len() > 32
        || !version.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-+".contains(&byte))
    {
        return Err(Error::invalid("plugin.json 里的 version 应写成 1.0.0 的样子。请改正后重试。"));
    }
    if authored.runtime == Runtime::SkillOnly && !authored.hosted_tools.is_empty() {
        return Err(Error::invalid(
            "skill_only 插件不能声明工具。请把 runtime 改为 hosted，或去掉 hostedTools。",
        ));
    }
    if authored.runtime == Runtime::Hosted && authored.hosted_tools.is_empty() {
        return Err(Error::invalid(
            "hosted 插件需要在 hostedTools 里写出工具的名称。请补上，或把 runtime 改为 skill_only。",
        ));
    }
    let is_given = |text: &String| !text.trim().is_empty();
    let name = [authored.name, first.metadata.title.clone(), first.name.clone()]
        .into_iter()
        .flatten()
        .find(is_given);
    let manifest = Manifest {
        version,
        name: text::line(name.as_ref().unwrap_or(&plugin_id), "插件名称", 64)?,
        summary: skill::one_line(
            authored.summary.filter(is_given).as_ref().unwrap_or(&first.description),
            300,
        ),
        skills: found.iter().map(|(path, front)| front.packaged(path, &plugin_id)).collect(),
        tools: hosted::declared(&authored.hosted_tools)?,
        plugin_id,
    };
    Ok(Package { manifest, files })
}

fn read_json<T: serde::de::DeserializeOwned>(files: &Files, name: &str) -> Result<Option<T>> {
    let Some((_, bytes)) = files.iter().find(|(path, _)| is_named(path, name)) else {
        return Ok(None);
    };
    serde_json::from_str(&skill::text_of(name, bytes)?).map(Some).map_err(|cause| {
        Error::invalid(format!("{name} 的第 {} 行有误。请检查引号、逗号和取值，然后重试。", cause.line()))
            .detail(cause.to_string())
    })
}

/// Notepad adds `.txt`, and Windows hides that it did.
fn is_named(path: &str, name: &str) -> bool {
    path.trim_end_matches(".txt").eq_ignore_ascii_case(name)
}

fn is_id(text: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'-';
    (1..=LONGEST_ID).contains(&text.len()) && text.bytes().all(is_plain) && !text.starts_with('-')
}

/// A teacher names a skill in Chinese, and the same name must be the same plugin.
fn id_from(name: &str) -> String {
    let plain = name.to_ascii_lowercase().replace([' ', '_'], "-");
    if is_id(&plain) { plain } else { format!("skill-{}", &digest(name)[..12]) }
}

/// The one after `latest` that is not `taken`.
pub fn next_version(latest: Option<&str>, taken: &[&str]) -> String {
    let counted = latest.and_then(|version| version.rsplit_once('.'));
    let (series, last) =
        counted.and_then(|(series, last)| Some((series, last.parse::<u32>().ok()?))).unwrap_or(("1.0", 0));
    let mut versions = (u64::from(last)..).map(|number| format!("{series}.{number}"));
    versions.find(|version| !taken.contains(&&**version)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SKILL: (&str, &str) = ("SKILL.md", "---\nname: Blink LED\ndescription: 点亮\n---\n");

    #[track_caller]
    fn check(files: &[(&str, &str)], expected: Result<&str, &str>) {
        let files = files.iter().map(|(path, text)| (path.to_string(), text.as_bytes().to_vec())).collect();
        match (of_files(files), expected) {
            (Ok(package), Ok(id)) => assert_eq!(package.manifest.plugin_id, id),
            (Err(error), Err(part)) => assert!(error.0.message.contains(part), "{error}"),
            (found, _) => panic!("{:?}", found.map(|package| package.manifest)),
        }
    }

    #[test]
    fn fuzz_what_is_accepted_opens_on_every_host() {
        let skill = "---\nname: blink-led\ndescription: >\n  点亮 LED\nmetadata: {a: [1, 2]}\n---\n# 做法\n";
        let manifest = r#"{"id":"led","version":"1.2.3","name":"点灯","summary":"点亮","runtime":"skill_only","hostedTools":[]}"#;
        let upload = makelore_fuzz::zip_of([
            ("led/SKILL.md", skill.as_bytes()),
            ("led/plugin.json", manifest.as_bytes()),
        ]);
        let judge = |bytes: &[u8]| match of_upload(bytes) {
            Ok(Package { manifest, files }) => {
                let delivered = archive::unpack(&archive::pack(&manifest, &files).unwrap()).unwrap();
                assert_eq!(archive::manifest_of(&delivered).unwrap().plugin_id, manifest.plugin_id);
            }
            Err(error) => assert!(error.0.message.contains('请'), "{error}"),
        };
        assert!(of_upload(&upload).is_ok());
        makelore_fuzz::check(&[skill.as_bytes(), &upload], judge);
        makelore_fuzz::check_inside(&upload, judge);
    }

    #[test]
    fn a_package_is_named_by_its_manifest_or_its_skill() {
        check(&[SKILL], Ok("blink-led"));
        check(&[SKILL, ("plugin.json", "\u{feff}{\"id\":\"led\"}\r\n")], Ok("led"));
        check(&[("skill.md.txt", "---\nname: 点灯\ndescription: 点亮\n---\n")], Ok(&id_from("点灯")));
        check(&[SKILL, ("plugin.json", r#"{"id":"../led"}"#)], Err("id"));
        check(&[SKILL, ("plugin.json", "{\n\"id\":}")], Err("第 2 行"));
        check(&[SKILL, ("skills/b/c/SKILL.md", "---\ndescription: 熄灭\n---")], Err("多项技能"));
        check(&[SKILL, ("b/SKILL.md", SKILL.1)], Err("两项技能"));
        check(&[SKILL, ("plugin.json.txt", r#"{"id":"led"}"#)], Ok("led"));
        check(&[SKILL, ("a/plugin.json", "{}")], Err("最外层"));
        check(&[("README.md", "")], Err("SKILL.md"));
        assert!(is_id(&id_from("点灯")) && id_from("点灯") != id_from("调试"));
    }

    #[test]
    fn a_package_runs_only_what_the_server_hosts() {
        check(&[SKILL, ("plugin.json", r#"{"hostedTools":["data_inspect"]}"#)], Err("skill_only"));
        check(&[SKILL, ("plugin.json", r#"{"runtime":"hosted","hostedTools":["bash"]}"#)], Err("bash"));
        check(&[SKILL, ("package.json", r#"{"pi":{"extensions":["a.ts"]}}"#)], Err("Pi 扩展"));
        check(
            &[SKILL, ("plugin.json", r#"{"runtime":"hosted","hosted_tools":["data_inspect"]}"#)],
            Err("hostedTools"),
        );
        let files = [SKILL, ("a/.env.local", "KEY=1")].map(|(path, text)| (path.into(), text.into()));
        assert_eq!(of_files(files.into()).unwrap().files.into_keys().collect::<Vec<_>>(), ["SKILL.md"]);
    }

    #[test]
    fn versions_count_on() {
        assert_eq!(next_version(None, &[]), "1.0.0");
        assert_eq!(next_version(Some("2.3.9"), &["2.3.9", "2.3.10"]), "2.3.11");
        assert_eq!(next_version(Some("beta"), &["beta", "1.0.0"]), "1.0.1");
    }
}
