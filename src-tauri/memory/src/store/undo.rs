//! Changes several files, all or none. A note of what they held comes first, and goes last.

use std::collections::BTreeSet;

use makelore_files::atomic::TEMPORARY_PREFIX;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Store;
use crate::Result;

const NOTE: &str = ".local/undo-1.json";

/// `None` stands for no file.
pub struct Change {
    pub path: String,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    path: String,
    before_in_hex: Option<String>,
    hash_after: Option<String>,
}

fn hash(bytes: Option<&[u8]>) -> Option<String> {
    bytes.map(|bytes| hex::encode(Sha256::digest(bytes)))
}

/// Under the lock.
pub fn apply(store: &Store, changes: &[Change]) -> Result<()> {
    let write_all = || changes.iter().try_for_each(|change| store.put(&change.path, change.after.as_deref()));
    if changes.len() < 2 {
        return write_all();
    }
    let step = |Change { path, before, after }: &Change| Step {
        path: path.clone(),
        before_in_hex: before.as_ref().map(hex::encode),
        hash_after: hash(after.as_deref()),
    };
    let note = serde_json::json!(changes.iter().map(step).collect::<Vec<_>>());
    store.put(NOTE, Some(note.to_string().as_bytes()))?;
    match write_all() {
        Ok(()) => discard(store),
        Err(error) => {
            // If this fails too, the note stays for the next holder of the lock.
            let _ = roll_back(store);
            Err(error)
        }
    }
}

pub fn discard(store: &Store) -> Result<()> {
    store.put(NOTE, None)
}

pub fn is_pending(store: &Store) -> bool {
    store.has(NOTE)
}

/// Takes back a batch that did not finish. A file that someone has changed since is theirs. Under the lock.
pub fn roll_back(store: &Store) -> Result<()> {
    let Some(note) = store.read(NOTE)? else { return Ok(()) };
    let steps = serde_json::from_slice::<Vec<Step>>(&note).unwrap_or_default();
    remove_half_written(store, &steps);
    for step in steps {
        let is_ours = store.read(&step.path).is_ok_and(|now| hash(now.as_deref()) == step.hash_after);
        if let (true, Ok(before)) = (is_ours, step.before_in_hex.map(hex::decode).transpose()) {
            store.put(&step.path, before.as_deref())?;
        }
    }
    discard(store)
}

/// A writer that was killed leaves the file that it was about to rename, and Git would pick that up.
fn remove_half_written(store: &Store, steps: &[Step]) {
    let folders: BTreeSet<_> =
        steps.iter().filter_map(|step| Some(store.path(&step.path).ok()?.parent()?.to_owned())).collect();
    for entry in folders.iter().flat_map(|folder| folder.read_dir().into_iter().flatten().flatten()) {
        if entry.file_name().to_string_lossy().starts_with(TEMPORARY_PREFIX) {
            let _ = std::fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_killed_batch_leaves_no_half_written_file() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store { folder: folder.path().into() };
        let half = format!("flows/{TEMPORARY_PREFIX}Ab3xYz");
        for (path, text) in [(NOTE, r#"[{"path":"flows/a.md"}]"#), (&half, "---"), ("flows/b.md", "")] {
            store.put(path, Some(text.as_bytes())).unwrap();
        }
        roll_back(&store).unwrap();
        assert_eq!((store.has(&half), store.has("flows/b.md")), (false, true));
    }

    #[test]
    fn a_batch_that_fails_half_way_leaves_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store { folder: folder.path().into() };
        store.put("a.md", Some(b"old")).unwrap();
        let change = |path: &str, before: Option<&[u8]>| Change {
            path: path.into(),
            before: before.map(Into::into),
            after: Some(b"new".into()),
        };
        // The last one's folder is a file.
        apply(&store, &[change("a.md", Some(b"old")), change("b.md", None), change("a.md/c.md", None)])
            .unwrap_err();
        assert_eq!(
            (store.text("a.md").unwrap(), store.has("b.md"), is_pending(&store)),
            ("old".into(), false, false)
        );
    }
}
