//! What Git says has changed, in every repository that the root is in or holds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Error, Result, clock};

/// `None` where there is no Git, or it refuses.
fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    // A repository's own settings could name a program to run.
    let safe = ["-c", "core.fsmonitor=false", "--no-optional-locks"];
    let output = Command::new("git")
        .args(safe)
        .args(arguments)
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
}

fn repositories(root: &Path) -> Vec<PathBuf> {
    let below = ignore::WalkBuilder::new(root)
        .standard_filters(false)
        .hidden(true)
        .max_depth(Some(2))
        .filter_entry(|entry| entry.file_name() != "node_modules")
        .build();
    below
        .flatten()
        .map(ignore::DirEntry::into_path)
        .filter(|folder| folder == root || folder.join(".git").exists())
        .collect()
}

/// Each path from `root`, with Git's letter for it. `since`, a time or a revision, adds what was committed after it.
/// `None` without a repository.
pub fn changes(root: &Path, since: Option<&str>) -> Result<Option<BTreeMap<String, String>>> {
    let (mut changes, mut knows_since) = (None, since.is_none());
    let commits = since.filter(|since| !since.starts_with('-')).map(|since| match clock::parse(since) {
        Some(time) => format!("--since={}", clock::written(time)),
        None => format!("{since}..HEAD"),
    });
    for folder in repositories(root) {
        let Some(prefix) = git(&folder, &["rev-parse", "--show-prefix"]) else { continue };
        let (changes, inside) =
            (changes.get_or_insert_with(BTreeMap::new), folder.strip_prefix(root).unwrap_or(&folder));
        let mut add = |letter: &str, path: &str| {
            // A folder stands for a repository of its own.
            if let Some(path) =
                path.strip_prefix(prefix.trim_end_matches(['\r', '\n'])).filter(|path| !path.ends_with('/'))
            {
                changes.insert(
                    inside.join(path).display().to_string().replace('\\', "/"),
                    letter.trim().to_owned(),
                );
            }
        };
        let log = commits.as_ref().and_then(|commits| {
            git(
                &folder,
                &["log", commits, "--reverse", "--format=", "--name-status", "--no-renames", "-z", "--", "."],
            )
        });
        knows_since |= log.is_some() || since.and_then(clock::parse).is_some();
        let fields: Vec<_> =
            log.iter().flat_map(|log| log.split('\0')).filter(|field| !field.trim().is_empty()).collect();
        fields.chunks_exact(2).for_each(|pair| add(pair[0], pair[1]));
        let status = git(
            &folder,
            &["status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--", "."],
        )
        .unwrap_or_default();
        status
            .split('\0')
            .filter_map(|entry| entry.split_at_checked(3))
            .for_each(|(letters, path)| add(letters, path));
    }
    if changes.is_some() && !knows_since {
        return Err(Error::invalid(format!(
            "“{}”既不是时间，也不是 Git 的版本。请写成 2026-01-10 或 HEAD~1。",
            since.unwrap_or_default()
        )));
    }
    Ok(changes)
}
