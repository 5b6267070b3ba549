//! `.makelore/changes/<conversation>/`: `turns.json`, and the contents it names, each by its hash.

use std::collections::HashSet;

use makelore_kernel::{Error, ErrorCode, Id, Result, fs};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use super::scan::Content;
use super::{ChangeSummary, FileDiff, diff};
use crate::project::{ProjectFolder, versioned};

const INDEX: &str = "turns.json";
const TURNS_KEPT: usize = 20;
const BYTES_KEPT: u64 = 128 << 20;

#[derive(Default, Serialize, Deserialize)]
struct Index {
    /// Newest first.
    turns: Vec<StoredTurn>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StoredTurn {
    pub turn_id: Id,
    pub title: String,
    pub at: u64,
    pub incomplete: bool,
    pub files: Vec<StoredFile>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredFile {
    pub path: String,
    pub added: usize,
    pub removed: usize,
    pub before: Version,
    pub after: Version,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "camelCase")]
pub enum Version {
    Missing,
    Kept { hash: Id, size: u64 },
    NotKept,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TurnChanges {
    turn_id: Id,
    title: String,
    at: u64,
    /// Whether there may be more than these, because the project or the change was too large.
    incomplete: bool,
    files: Vec<FileChange>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct FileChange {
    path: String,
    kind: ChangeKind,
    added: usize,
    removed: usize,
    has_earlier: bool,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
enum ChangeKind {
    Added,
    Modified,
    Deleted,
}

impl StoredTurn {
    pub fn summary(&self) -> Option<ChangeSummary> {
        let (added, removed) = self.files.iter().fold((0_usize, 0_usize), |(added, removed), file| {
            (added.saturating_add(file.added), removed.saturating_add(file.removed))
        });
        (!self.files.is_empty()).then(|| ChangeSummary {
            turn_id: self.turn_id.clone(),
            at: self.at,
            files: self.files.len(),
            added,
            removed,
        })
    }

    fn contents(&self) -> impl Iterator<Item = (&Id, u64)> {
        self.files.iter().flat_map(|file| [&file.before, &file.after]).filter_map(|version| match version {
            Version::Kept { hash, size } => Some((hash, *size)),
            Version::Missing | Version::NotKept => None,
        })
    }
}

pub fn folder_name(conversation: &Id) -> String {
    format!("changes/{conversation}")
}

fn file_name(conversation: &Id, name: impl std::fmt::Display) -> String {
    format!("{}/{name}", folder_name(conversation))
}

fn load(folder: &ProjectFolder, conversation: &Id) -> Result<Vec<StoredTurn>> {
    Ok(versioned::read::<Index>(folder, &file_name(conversation, INDEX))?.turns)
}

fn hash_of(bytes: &[u8]) -> Result<Id> {
    hex::encode(Sha256::digest(bytes)).try_into()
}

pub(super) fn keep(folder: &ProjectFolder, conversation: &Id, content: &Content) -> Result<Version> {
    Ok(match content {
        Content::Missing => Version::Missing,
        Content::NotKept(_) => Version::NotKept,
        Content::Kept(bytes) => {
            let hash = hash_of(bytes)?;
            let path = folder.writable_path(&file_name(conversation, &hash))?;
            if !path.exists() {
                fs::write(&path, bytes)?;
            }
            Version::Kept { hash, size: bytes.len() as u64 }
        }
    })
}

/// Stores `turn` as the newest, and forgets the oldest turns beyond the caps.
pub(super) fn save(folder: &ProjectFolder, conversation: &Id, turn: &StoredTurn) -> Result<()> {
    let earlier = load(folder, conversation)?.into_iter().filter(|earlier| earlier.turn_id != turn.turn_id);
    let mut total = 0_u64;
    let fits = |(index, turn): &(usize, StoredTurn)| {
        total = turn.contents().fold(total, |total, (_, size)| total.saturating_add(size));
        *index == 0 || *index < TURNS_KEPT && total <= BYTES_KEPT
    };
    let all = [turn.clone()].into_iter().filter(|turn| !turn.files.is_empty()).chain(earlier);
    let index = Index { turns: all.enumerate().take_while(fits).map(|(_, turn)| turn).collect() };
    versioned::write(folder, &file_name(conversation, INDEX), &index)?;

    let wanted: HashSet<_> =
        index.turns.iter().flat_map(StoredTurn::contents).map(|(hash, _)| hash.as_str()).collect();
    let stored = folder.data_path(&folder_name(conversation))?.read_dir().into_iter().flatten().flatten();
    let is_unused = |name: &str| name.len() == 64 && !wanted.contains(name);
    stored
        .filter(|entry| entry.file_name().to_str().is_some_and(is_unused))
        .try_for_each(|entry| fs::remove(&entry.path()))
}

pub fn latest(folder: &ProjectFolder, conversation: &Id) -> Option<ChangeSummary> {
    load(folder, conversation).ok()?.first()?.summary()
}

pub fn turns(folder: &ProjectFolder, conversation: &Id) -> Result<Vec<TurnChanges>> {
    let describe = |StoredFile { path, added, removed, before, after }| {
        let kind = match (&before, after) {
            (Version::Missing, _) => ChangeKind::Added,
            (_, Version::Missing) => ChangeKind::Deleted,
            _ => ChangeKind::Modified,
        };
        FileChange { path, kind, added, removed, has_earlier: matches!(before, Version::Kept { .. }) }
    };
    let turns = load(folder, conversation)?.into_iter().map(
        |StoredTurn { turn_id, title, at, incomplete, files }| TurnChanges {
            turn_id,
            title,
            at,
            incomplete,
            files: files.into_iter().map(describe).collect(),
        },
    );
    Ok(turns.collect())
}

/// One file of one turn.
pub struct Change<'a> {
    folder: &'a ProjectFolder,
    conversation: &'a Id,
    file: StoredFile,
}

impl<'a> Change<'a> {
    pub fn find(folder: &'a ProjectFolder, conversation: &'a Id, turn_id: &Id, path: &str) -> Result<Self> {
        let turn = load(folder, conversation)?.into_iter().find(|turn| turn.turn_id == *turn_id);
        let file = turn
            .and_then(|turn| turn.files.into_iter().find(|file| file.path == path))
            .ok_or_else(not_kept)?;
        Ok(Self { folder, conversation, file })
    }

    pub fn diff(&self) -> Result<FileDiff> {
        let content = |version: &Version| match version {
            Version::Missing => Ok(Some(Content::Missing)),
            Version::Kept { .. } => self.bytes(version).map(|bytes| Some(Content::Kept(bytes.into()))),
            Version::NotKept => Ok(None),
        };
        let both = content(&self.file.before)?.zip(content(&self.file.after)?);
        Ok(both.map_or(FileDiff::TooLarge, |(before, after)| diff::between(&before, &after)))
    }

    /// The file as it was before the turn, byte for byte.
    pub fn earlier(&self) -> Result<Vec<u8>> {
        self.bytes(&self.file.before)
    }

    fn bytes(&self, version: &Version) -> Result<Vec<u8>> {
        let Version::Kept { hash, .. } = version else { return Err(not_kept()) };
        let bytes = fs::read(&self.folder.data_path(&file_name(self.conversation, hash))?)?;
        bytes.filter(|bytes| hash_of(bytes).as_ref() == Ok(hash)).ok_or_else(not_kept)
    }
}

fn not_kept() -> Error {
    Error::new(
        ErrorCode::NotFound,
        "这个版本没有保存下来：文件太大，或者记录已被清理。可以在“文件”里查看现在的内容。",
    )
}
