//! Official archives, checked against the SHA-256 that their makers publish.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::shell::{self, Run};

/// Unpacks `archive` into `folder`. It and the list `sums` are both at the address `base`.
pub fn unpack(base: &str, archive: &str, sums: &str, folder: &Path) -> Result<()> {
    for name in [archive, sums] {
        let url = format!("{}/{name}", base.trim_end_matches('/'));
        Command::new("curl")
            .args(["--fail", "--location", "--progress-bar", "-o", name, &url])
            .current_dir(folder)
            .run()?;
    }
    let found = shell::sha256(&folder.join(archive))?;
    let is_listed =
        |line: &str| line.strip_prefix(&found).is_some_and(|name| name.trim_matches([' ', '*']) == archive);
    ensure!(
        fs::read_to_string(folder.join(sums))?.lines().any(is_listed),
        "{archive} does not match its published SHA-256"
    );
    shell::tar().args(["-xf", archive]).current_dir(folder).run()
}
