//! The skills that ship with the app: a folder each, with a `SKILL.md`. All of it blocks.

use std::path::{Path, PathBuf};

use makelore_kernel::agent::OfferedSkill;
use makelore_kernel::{Error, ErrorCode, Result, fs, text};
use makelore_package::skill::{FrontMatter, SKILL_FILE};
use serde::Serialize;
use ts_rs::TS;

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Skill {
    /// Its folder's name.
    pub id: String,
    pub name: String,
    pub description: String,
    /// Whether a new agent starts with it.
    pub by_default: bool,
    #[serde(skip)]
    pub folder: PathBuf,
}

#[derive(Serialize, TS)]
pub struct SkillContents {
    files: Vec<String>,
    /// `SKILL.md`, as it is.
    text: String,
}

pub fn all(root: &Path) -> Vec<Skill> {
    let folders = dunce::canonicalize(root).and_then(|root| root.read_dir()).into_iter().flatten().flatten();
    let read = |folder: PathBuf| {
        Skill::read(folder).inspect_err(|error| tracing::warn!(%error, "unreadable skill")).ok()
    };
    let mut skills: Vec<_> =
        folders.map(|entry| entry.path()).filter(|path| path.is_dir()).filter_map(read).collect();
    skills.sort_by_key(|skill| (!skill.by_default, skill.id.clone()));
    skills
}

pub fn contents(root: &Path, id: &str) -> Result<SkillContents> {
    let gone = || Error::new(ErrorCode::NotFound, "这个版本里没有这项技能。请返回技能列表。");
    let Skill { folder, .. } = all(root).into_iter().find(|skill| skill.id == id).ok_or_else(gone)?;
    let mut files: Vec<_> = crate::files::walk::paths(&folder).collect();
    files.sort_by_key(|path| (path != SKILL_FILE, path.clone()));
    Ok(SkillContents { files, text: main_text(&folder)? })
}

fn main_text(folder: &Path) -> Result<String> {
    let decoded = fs::read(&folder.join(SKILL_FILE))?.and_then(|bytes| text::decode(&bytes));
    Ok(decoded.ok_or_else(|| Error::internal(format!("no SKILL.md in {}", folder.display())))?.text)
}

impl Skill {
    pub fn offered(self) -> OfferedSkill {
        OfferedSkill { name: self.id, description: self.description, file: self.folder.join(SKILL_FILE) }
    }

    fn read(folder: PathBuf) -> Result<Self> {
        let bytes = fs::read(&folder.join(SKILL_FILE))?.unwrap_or_default();
        let FrontMatter { description, metadata, .. } =
            FrontMatter::read(SKILL_FILE, &bytes).map_err(Error::internal)?;
        let id = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let by_default = metadata.default.is_some_and(|value| value == "true");
        Ok(Self { name: metadata.title.unwrap_or_else(|| id.clone()), id, description, by_default, folder })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shipped_skill_is_listed() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../resources/coding-skills");
        let listed: Vec<_> = all(&root).into_iter().map(|skill| (skill.name, skill.by_default)).collect();
        assert_eq!(
            listed,
            [
                ("开发浏览器".into(), true),
                ("方案质询".into(), true),
                ("项目规划".into(), true),
                ("项目演示".into(), false)
            ]
        );
    }

    #[test]
    fn a_skill_saved_by_notepad_is_read_and_a_broken_one_costs_only_itself() {
        let root = tempfile::tempdir().unwrap();
        for (id, bytes) in
            [("a", &b"---\r\ndescription: \xb5\xe3\xc1\xc1\r\n---\r\nx"[..]), ("b", b"no front matter")]
        {
            std::fs::create_dir(root.path().join(id)).unwrap();
            std::fs::write(root.path().join(id).join("SKILL.md"), bytes).unwrap();
        }
        let listed: Vec<_> =
            all(root.path()).into_iter().map(|skill| (skill.name, skill.description)).collect();
        assert_eq!(listed, [("a".into(), "点亮".into())]);
    }
}
