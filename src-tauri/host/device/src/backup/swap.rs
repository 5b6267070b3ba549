//! Putting a staged restore in place. Each step is one rename, so a crash only delays it. All of it blocks.

use std::path::Path;

use makelore_kernel::account::ACCOUNTS_FOLDER;
use makelore_kernel::settings::SETTINGS_FOLDER;
use makelore_kernel::{Result, fs, now_ms};

use super::pack::account_folders;
use crate::SERVER_FOLDER;

/// In the data folder: a complete restore that waits for the next start, and what restores have replaced.
pub const WAITING_FOLDER: &str = "restoring";
pub const REPLACED_FOLDER: &str = "replaced";

pub(super) fn schedule(data: &Path, staged: &Path) -> Result<()> {
    let waiting = data.join(WAITING_FOLDER);
    // In one step, so that a start never finds part of an earlier one.
    if waiting.exists() {
        fs::rename(&waiting, &data.join(".tmp-superseded").join(now_ms().to_string()))?;
    }
    fs::rename(staged, &waiting)
}

/// Call with the data folder locked, before anything in it is opened.
pub fn finish_restore(data: &Path) -> Result<()> {
    let (waiting, replaced) =
        (data.join(WAITING_FOLDER), data.join(REPLACED_FOLDER).join(now_ms().to_string()));
    let accounts = account_folders(&waiting.join(ACCOUNTS_FOLDER));
    for folder in [SETTINGS_FOLDER, SERVER_FOLDER].into_iter().chain(accounts.iter().map(String::as_str)) {
        let (staged, current) = (waiting.join(folder), data.join(folder));
        if staged.exists() && current.exists() {
            fs::rename(&current, &replaced.join(folder))?;
        }
        if staged.exists() {
            fs::rename(&staged, &current)?;
        }
    }
    // With what a backup or restore that was cut short has left.
    let leftovers = data
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b".tmp"));
    leftovers.for_each(|entry| drop(fs::remove(&entry.path())));
    fs::remove(&waiting)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swap_that_was_cut_short_is_finished_and_loses_nothing() {
        let data = tempfile::tempdir().unwrap();
        let before = [
            ("settings/a", "restored already"),
            ("restoring/works-square/a", "its old self is set aside already"),
            ("restoring/accounts/s/u/a", "new"),
            ("accounts/s/u/a", "old"),
            ("accounts/s/other/a", "not in the backup"),
            (".tmpAbc/a", "left over"),
        ];
        for (name, text) in before {
            fs::create_folder(data.path().join(name).parent().unwrap()).unwrap();
            std::fs::write(data.path().join(name), text).unwrap();
        }
        finish_restore(data.path()).unwrap();

        let files = walkdir::WalkDir::new(data.path()).sort_by_file_name().into_iter().flatten();
        let after: Vec<_> = files
            .filter_map(|file| {
                let top = file.path().strip_prefix(data.path()).unwrap().iter().next()?.display().to_string();
                Some(format!("{top}: {}", std::fs::read_to_string(file.path()).ok()?))
            })
            .collect();
        let expected = [
            "accounts: not in the backup",
            "accounts: new",
            "replaced: old",
            "settings: restored already",
            "works-square: its old self is set aside already",
        ];
        assert_eq!(after, expected);
    }
}
