//! What a package holds, by Pi's conventions. It picks from a list of files, so no path leads outside. All of it blocks.

use std::collections::BTreeSet;
use std::path::Path;

use makelore_kernel::{Error, Result, fs};
use makelore_package::skill::{self, FrontMatter, last_part};
use serde::Deserialize;
use serde_json::{Map, Value};
use works_wire::plugins::PackagedSkill;

pub const NPM_MANIFEST: &str = "package.json";
const MOST_SKILLS: usize = 100;
/// The agent server supplies these to every extension.
pub const SUPPLIED: [&str; 2] = ["@earendil-works/pi-", "@mariozechner/pi-"];

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct NpmManifest {
    pub name: Option<String>,
    pub version: Option<String>,
    pub description: Option<String>,
    pub dependencies: Map<String, Value>,
    scripts: Map<String, Value>,
    pi: Option<Resources>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Resources {
    extensions: Vec<String>,
    skills: Vec<String>,
    prompts: Vec<String>,
    themes: Vec<String>,
}

impl NpmManifest {
    /// An empty one where there is none.
    pub fn of(folder: &Path) -> Result<Self> {
        let path = folder.join(NPM_MANIFEST);
        let bytes =
            if path.symlink_metadata().is_ok_and(|found| found.is_file()) { fs::read(&path)? } else { None };
        let Some(bytes) = bytes else { return Ok(Self::default()) };
        let text = skill::text_of(NPM_MANIFEST, &bytes)?;
        let mut manifest: Self = serde_json::from_str(&text).map_err(|cause| {
            Error::invalid(format!(
                "插件的 package.json 第 {} 行有误。请改正后重试，或者告诉它的作者。",
                cause.line()
            ))
            .detail(cause)
        })?;
        manifest.dependencies.retain(|name, _| !SUPPLIED.iter().any(|prefix| name.starts_with(prefix)));
        Ok(manifest)
    }
}

pub struct Contents {
    pub skills: Vec<PackagedSkill>,
    pub extensions: Vec<String>,
    /// What is there, or is named, and will not be used.
    pub left_out: Vec<String>,
}

/// `files` are all that is in `root`. `name` is for a skill that has none.
pub fn find(root: &Path, files: &[&str], manifest: &NpmManifest, name: &str) -> Result<Contents> {
    let (mut left_out, mut skills) = (Vec::new(), Vec::new());
    let (extensions, skill_files) = match &manifest.pi {
        Some(Resources { extensions, skills, prompts, themes }) => {
            left_out.extend((prompts.len() + themes.len() > 0).then(|| "提示词模板和终端主题".to_owned()));
            (
                named(files, extensions, extensions_at, &mut left_out)?,
                named(files, skills, skills_at, &mut left_out)?,
            )
        }
        None => by_convention(files),
    };
    for path in skill_files {
        match FrontMatter::read(path, &fs::read(&root.join(path))?.unwrap_or_default()) {
            Ok(front) => skills.push(front.packaged(path, name)),
            // Any other Markdown file is a skill only if it says so.
            Err(flaw) if skill::is_skill_file(last_part(path)) => left_out.push(flaw.0),
            Err(_) => {}
        }
    }
    if skills.len() > MOST_SKILLS {
        return Err(Error::invalid(format!(
            "一个插件最多含有 {MOST_SKILLS} 项技能。请只安装其中需要的文件夹。"
        )));
    }
    if skills.is_empty() && extensions.is_empty() {
        let advice = "这里面没有可用的技能（SKILL.md）或 Pi 扩展。请确认来源，或换一个插件。";
        return Err(Error::invalid(
            left_out.iter().fold(advice.to_owned(), |text, reason| text + "\n" + reason),
        ));
    }
    let hooks = ["preinstall", "install", "postinstall", "prepare"].into_iter();
    left_out.extend(
        hooks.filter(|hook| manifest.scripts.contains_key(*hook)).map(|hook| format!("安装脚本 {hook}")),
    );
    Ok(Contents { skills, extensions: extensions.into_iter().map(Into::into).collect(), left_out })
}

type Found<'a> = BTreeSet<&'a str>;

fn by_convention<'a>(files: &[&'a str]) -> (Found<'a>, Found<'a>) {
    let (mut extensions, mut skills) = (extensions_at(files, "extensions"), skills_at(files, "skills"));
    skills.extend(
        files.iter().filter(|path| path.split('/').count() <= 2 && skill::is_skill_file(last_part(path))),
    );
    // Beside a skill, a script is the skill's own.
    if extensions.is_empty() && skills.is_empty() {
        extensions.extend(index_of(files, ""));
    }
    (extensions, skills)
}

/// `patterns` are paths or globs, and one that begins with `!` takes away.
fn named<'a>(
    files: &[&'a str],
    patterns: &[String],
    at: fn(&[&'a str], &str) -> Found<'a>,
    left_out: &mut Vec<String>,
) -> Result<Found<'a>> {
    let folders = files.iter().flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end]));
    let places: Found = folders.chain(files.iter().copied()).chain([""]).collect();
    let (mut found, mut unwanted) = (Found::new(), Found::new());
    for typed in patterns {
        let shown = skill::one_line(typed, 100);
        let unsafe_path = || {
            Error::invalid(format!(
                "package.json 里的“{shown}”不是插件里面的路径，所以没有安装。请告诉它的作者。"
            ))
        };
        let path = typed.trim_start_matches(['!', '+', '-']).replace('\\', "/");
        let parts: Vec<_> = path.split('/').filter(|part| !["", "."].contains(part)).collect();
        if path.starts_with(['/', '~']) || path.contains(':') || parts.contains(&"..") {
            return Err(unsafe_path());
        }
        let pattern = parts.join("/");
        let glob =
            globset::GlobBuilder::new(&pattern).literal_separator(true).build().map_err(|_| unsafe_path())?;
        let matcher = glob.compile_matcher();
        let is_meant = |place: &&&str| {
            (**place == pattern || matcher.is_match(place))
                && (pattern.contains("node_modules") || !place.contains("node_modules"))
        };
        let matched: Found = places.iter().filter(is_meant).flat_map(|place| at(files, place)).collect();
        match typed.starts_with(['!', '-']) {
            true => unwanted.extend(matched),
            false if matched.is_empty() => left_out.push(format!("找不到的“{shown}”")),
            false => found.extend(matched),
        }
    }
    Ok(&found - &unwanted)
}

/// Each file in `folder`, with its path from there.
fn below<'a>(files: &[&'a str], folder: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
    let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let inside = files.iter().filter_map(move |path| Some((*path, path.strip_prefix(&prefix)?)));
    inside.filter(|(_, rest)| !rest.split('/').any(|part| part == "node_modules" || part.starts_with('.')))
}

fn index_of<'a>(files: &[&'a str], folder: &str) -> Option<&'a str> {
    ["index.ts", "index.js"]
        .iter()
        .find_map(|name| below(files, folder).find(|(_, rest)| rest == name))
        .map(|(path, _)| path)
}

fn extensions_at<'a>(files: &[&'a str], place: &str) -> Found<'a> {
    let is_script = |path: &str| {
        [".ts", ".js", ".mjs", ".cjs", ".mts"].iter().any(|ending| path.ends_with(ending))
            && !path.ends_with(".d.ts")
    };
    if let Some(one) =
        files.iter().copied().find(|path| *path == place && is_script(path)).or(index_of(files, place))
    {
        return [one].into();
    }
    let is_entry = |(path, rest): &(&str, &str)| match rest.split_once('/') {
        None => is_script(rest) && !rest.contains(".test."),
        Some((_, name)) => {
            name.starts_with("index.")
                && path.rsplit_once('/').and_then(|(folder, _)| index_of(files, folder)) == Some(path)
        }
    };
    below(files, place).filter(is_entry).map(|(path, _)| path).collect()
}

fn skills_at<'a>(files: &[&'a str], place: &str) -> Found<'a> {
    let inside = below(files, place)
        .chain(files.iter().filter(|path| **path == place).map(|path| (*path, last_part(path))));
    let is_skill = |(_, rest): &(&str, &str)| {
        skill::is_skill_file(last_part(rest)) || !rest.contains('/') && rest.ends_with(".md")
    };
    inside.filter(is_skill).map(|(path, _)| path).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The result is the extensions, then the skills' files.
    #[track_caller]
    fn check(manifest: &str, files: &[&str], expected: Result<&[&str], &str>) {
        let root = tempfile::tempdir().unwrap();
        for path in files {
            let text = if path.contains("README") { "# 说明" } else { "---\ndescription: 点亮\n---\n" };
            std::fs::create_dir_all(root.path().join(path).parent().unwrap()).unwrap();
            std::fs::write(root.path().join(path), text).unwrap();
        }
        match (find(root.path(), files, &serde_json::from_str(manifest).unwrap(), "包"), expected) {
            (Ok(Contents { skills, extensions, .. }), Ok(paths)) => {
                assert_eq!(
                    extensions
                        .into_iter()
                        .chain(skills.into_iter().map(|skill| skill.path))
                        .collect::<Vec<_>>(),
                    paths
                );
            }
            (Err(error), Err(part)) => assert!(error.message.contains(part), "{error}"),
            (found, _) => panic!("{:?}", found.map(|contents| contents.extensions)),
        }
    }

    #[test]
    fn without_a_manifest_the_usual_folders_are_used() {
        let files = [
            "extensions/a.ts",
            "extensions/a.d.ts",
            "extensions/b/index.js",
            "extensions/b/util.js",
            "index.js",
        ];
        check("{}", &files, Ok(&["extensions/a.ts", "extensions/b/index.js"]));
        check(
            "{}",
            &["skills/README.md", "skills/a.md", "skills/b/c/SKILL.md", "skills/b/d.md"],
            Ok(&["skills/a.md", "skills/b/c/SKILL.md"]),
        );
        check("{}", &["SKILL.md", "index.js"], Ok(&["SKILL.md"]));
        check("{}", &["index.js", "index.ts"], Ok(&["index.ts"]));
        check("{}", &["README.md", ".pi/extensions/a.ts", "node_modules/a/index.js"], Err("没有可用的技能"));
    }

    #[test]
    fn a_manifest_names_only_what_is_inside() {
        let files = ["a.ts", "src/a.ts", "src/b.ts", "src/x/SKILL.md", "node_modules/d/SKILL.md"];
        check(
            r#"{"pi":{"extensions":["./src/*.ts","!src/b.ts"],"skills":["."]}}"#,
            &files,
            Ok(&["src/a.ts", "src/x/SKILL.md"]),
        );
        check(r#"{"pi":{"skills":["node_modules/d"]}}"#, &files, Ok(&["node_modules/d/SKILL.md"]));
        check(r#"{"pi":{"extensions":["dist/index.js"]}}"#, &files, Err("找不到的“dist/index.js”"));
        for path in ["../a.ts", "/a.ts", "src/../../a.ts", "C:/a.ts", "..\\\\a.ts", "~/a.ts"] {
            check(
                &format!(r#"{{"pi":{{"extensions":["a.ts","{path}"]}}}}"#),
                &files,
                Err("不是插件里面的路径"),
            );
        }
    }
}
