//! What Git says has changed, in every repository that the root is in or holds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Error, Result, clock};

/// A repository's own settings can name programs for Git to run, and it may have come from anyone.
struct Git<'a> {
    folder: &'a Path,
    /// The settings that are taken to be empty, which is off.
    blanked: Vec<String>,
}

impl<'a> Git<'a> {
    fn new(folder: &'a Path) -> Self {
        let mut git = Self { folder, blanked: vec!["core.fsmonitor".into(), "log.showSignature".into()] };
        let filters =
            git.run(&["config", "-z", "--name-only", "--get-regexp", r"^filter\."]).unwrap_or_default();
        git.blanked.extend(filters.split_terminator('\0').map(Into::into));
        git
    }

    /// `None` where there is no Git, or it refuses.
    fn run(&self, arguments: &[&str]) -> Option<String> {
        let mut command = Command::new("git");
        // CREATE_NO_WINDOW: from the desktop app, each call would flash a console.
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, 0x0800_0000);
        for (at, key) in self.blanked.iter().enumerate() {
            command.env(format!("GIT_CONFIG_KEY_{at}"), key).env(format!("GIT_CONFIG_VALUE_{at}"), "");
        }
        command
            .env("GIT_CONFIG_COUNT", self.blanked.len().to_string())
            .env("GIT_NO_LAZY_FETCH", "1")
            .env("GIT_ALLOW_PROTOCOL", "none");
        let output = command
            .arg("--no-optional-locks")
            .args(arguments)
            .current_dir(self.folder)
            .stdin(Stdio::null())
            .output()
            .ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }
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
        let git = Git::new(&folder);
        let Some(prefix) = git.run(&["rev-parse", "--show-prefix"]) else { continue };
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
            git.run(&[
                "log",
                commits,
                "--reverse",
                "--format=",
                "--name-status",
                "--no-renames",
                "-z",
                "--",
                ".",
            ])
        });
        knows_since |= log.is_some() || since.and_then(clock::parse).is_some();
        let fields: Vec<_> =
            log.iter().flat_map(|log| log.split('\0')).filter(|field| !field.trim().is_empty()).collect();
        fields.chunks_exact(2).for_each(|pair| add(pair[0], pair[1]));
        let status = git
            .run(&[
                "status",
                "--porcelain",
                "-z",
                "--untracked-files=all",
                "--ignore-submodules=all",
                "--no-renames",
                "--",
                ".",
            ])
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
