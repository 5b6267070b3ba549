//! An official package's ZIP. It is small enough to be whole in memory, so none of a bad one reaches a disk.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use makelore_unzip::Refusal;
use works_wire::Flaw;
use works_wire::plugins::{Manifest, PackagedSkill, ReleaseContents, SkillText};
use zip::write::SimpleFileOptions;

use crate::skill;

pub const MOST_ARCHIVE_BYTES: usize = 8 << 20;
const MOST_UNPACKED_BYTES: u64 = 32 << 20;
const MOST_FILES: usize = 500;
/// The server writes it, and no other copy of the manifest is believed.
pub const MANIFEST_FILE: &str = "release.json";

/// By path, with `/` between the parts. None leaves the package's folder.
pub type Files = BTreeMap<String, Vec<u8>>;

pub fn too_large() -> Flaw {
    let (packed, unpacked) = (MOST_ARCHIVE_BYTES >> 20, MOST_UNPACKED_BYTES >> 20);
    Flaw(format!(
        "插件包太大了：最多 {packed} MB、{MOST_FILES} 个文件，解压后最多 {unpacked} MB。请去掉用不到的文件。"
    ))
}

pub fn unpack(archive: &[u8]) -> Result<Files, Flaw> {
    let refused = |refusal| match refusal {
        Refusal::TooMany | Refusal::TooLarge => too_large(),
        Refusal::Empty => Flaw("这个 ZIP 里没有文件。请换一个。".into()),
        Refusal::Escape(name) => {
            Flaw(format!("ZIP 里的“{name}”指向插件以外，这不安全。请向作者要一份新的。"))
        }
        refusal => Flaw(refusal.to_string()),
    };
    let (mut zip, contents) = makelore_unzip::open(Cursor::new(archive)).map_err(refused)?;
    contents.check().map_err(refused)?;
    let (mut files, mut room) = (Files::new(), MOST_UNPACKED_BYTES);
    for entry in contents.files().filter(|entry| !entry.path.split('/').any(|part| part == ".git")) {
        if entry.path.split('/').any(|part| !makelore_files::names::is_portable(part)) {
            return Err(refused(Refusal::BadName(skill::one_line(&entry.path, 80))));
        }
        // What an entry claims of its size is not believed.
        let mut bytes = Vec::new();
        let read =
            zip.by_index(entry.index).and_then(|file| Ok(file.take(room + 1).read_to_end(&mut bytes)?));
        read.map_err(|cause| refused(Refusal::Damaged(cause.to_string())))?;
        room = room
            .checked_sub(bytes.len() as u64)
            .filter(|_| files.len() < MOST_FILES)
            .ok_or_else(too_large)?;
        files.insert(entry.path.clone(), bytes);
    }
    Ok(files)
}

/// The same files and manifest give the same bytes.
pub fn pack(manifest: &Manifest, files: &Files) -> Result<Vec<u8>, Flaw> {
    let write = || -> zip::result::ZipResult<Vec<u8>> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
        zip.start_file(MANIFEST_FILE, options)?;
        serde_json::to_writer_pretty(&mut zip, manifest).map_err(std::io::Error::from)?;
        for (path, bytes) in files.iter().filter(|(path, _)| !path.eq_ignore_ascii_case(MANIFEST_FILE)) {
            zip.start_file(path.as_str(), options)?;
            zip.write_all(bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    };
    let archive =
        write().map_err(|cause| Flaw(format!("没能打包这个插件（{cause}）。请重新压缩后再试。")))?;
    if archive.len() > MOST_ARCHIVE_BYTES {
        return Err(too_large());
    }
    // What no host could open must not be published.
    unpack(&archive).map(|_| archive)
}

pub fn manifest_of(files: &Files) -> Result<Manifest, Flaw> {
    let manifest = files.get(MANIFEST_FILE).and_then(|bytes| serde_json::from_slice::<Manifest>(bytes).ok());
    manifest
        .filter(|manifest| manifest.skills.iter().all(|skill| files.contains_key(&skill.path)))
        .ok_or_else(|| Flaw("插件包不完整，或者需要更新版本的 Makelore。请升级后重试，或联系管理员。".into()))
}

/// What a person reads before trusting a package.
pub fn contents(
    files: Vec<String>,
    skills: &[PackagedSkill],
    read: impl Fn(&str) -> Option<Vec<u8>>,
) -> ReleaseContents {
    let shown = |PackagedSkill { name, path, .. }: &PackagedSkill| {
        Some(SkillText { name: name.clone(), text: skill::text_of(path, &read(path)?).ok()? })
    };
    ReleaseContents { files, skills: skills.iter().filter_map(shown).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn zip_of(entries: impl IntoIterator<Item = (String, Vec<u8>)>) -> Vec<u8> {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes) in entries {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(&bytes).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    #[track_caller]
    fn check(names: &[&str], expected: Result<&[&str], &str>) {
        match (unpack(&zip_of(names.iter().map(|name| (name.to_string(), vec![])))), expected) {
            (Ok(files), Ok(paths)) => assert_eq!(files.keys().collect::<Vec<_>>(), paths),
            (Err(Flaw(message)), Err(part)) => assert!(message.contains(part), "{message}"),
            (found, _) => panic!("{found:?}"),
        }
    }

    #[test]
    fn every_path_can_be_written_inside_the_package_on_every_system() {
        check(&["技能/SKILL.md", "技能/.git/config", "__MACOSX/._a"], Ok(&["SKILL.md"]));
        check(&["SKILL.md", "../a"], Err("指向插件以外"));
        for name in ["a/C:b", "aux.md", "a./b", "a?"] {
            check(&["SKILL.md", name], Err("不能使用的字符"));
        }
    }

    #[test]
    fn a_small_archive_cannot_fill_the_memory() {
        let bomb = zip_of((0..3).map(|index| (index.to_string(), vec![0; 11 << 20])));
        assert_eq!(unpack(&bomb), Err(too_large()));
        assert_eq!(
            unpack(&zip_of((0..=MOST_FILES).map(|index| (index.to_string(), vec![])))),
            Err(too_large())
        );
    }
}
