//! The resources as a package carries them: plain files, and a list by which the app knows that all are there.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::{licenses, runtimes};
use crate::build::PROGRAMS;
use crate::shell::{self, Run};

const FOLDERS: [(&str, &str); 6] = [
    ("resources/agent-server/dist", "agent-server"),
    ("resources/brand", "brand"),
    ("resources/coding-skills", "coding-skills"),
    ("resources/player", "player"),
    ("resources/templates", "templates"),
    ("ui/dist", "ui"),
];

pub fn resources(stage: &Path) -> Result<()> {
    for (source, name) in FOLDERS {
        copy_tree(&shell::root().join(source), &stage.join(name))?;
    }
    let notices = stage.join("licenses");
    fs::create_dir(&notices)?;
    fs::copy(shell::root().join("LICENSE"), notices.join("Makelore.txt"))?;
    let programs = ["makelore", "makelore-app", "makelore-memory", "works-server"];
    for (name, text) in [
        ("rust-crates", licenses::of_crates(&programs)?),
        ("interface-and-fonts", licenses::of_npm("ui")?),
        ("agent-server", licenses::of_npm("resources/agent-server")?),
        ("templates", licenses::of_npm("resources/templates/game")?),
        ("node", runtimes::node(&stage.join("node"))?),
    ] {
        fs::write(notices.join(name).with_extension("txt"), text)?;
    }
    if cfg!(windows) {
        fs::write(notices.join("python-and-uv.txt"), runtimes::python_and_uv(stage)?)?;
    }
    if let Some(identity) = shell::variable("APPLE_SIGNING_IDENTITY") {
        sign_for_macos(stage, &identity)?;
    }
    let programs = PROGRAMS.map(|name| format!("program  {name}{EXE_SUFFIX}\n")).concat();
    Ok(fs::write(stage.join("packaged"), programs + &checksums(stage)?)?)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().collect::<Result<Vec<_>, _>>()?;
    Ok(entries
        .into_iter()
        .filter(|entry| !entry.file_type().is_dir())
        .map(|entry| entry.into_path())
        .collect())
}

/// As `sha256sum` writes them.
pub fn checksums(folder: &Path) -> Result<String> {
    let line = |file: &PathBuf| {
        let name = file.strip_prefix(folder)?.to_string_lossy().replace('\\', "/");
        Ok(format!("{}  {name}\n", shell::sha256(file)?))
    };
    files_in(folder)?.iter().map(line).collect()
}

pub fn copy_tree(from: &Path, to: &Path) -> Result<()> {
    let files = files_in(from)?;
    ensure!(!files.is_empty(), "{} is empty", from.display());
    for file in files.iter().filter(|file| !file.ends_with(".stamp")) {
        copy(file, &to.join(file.strip_prefix(from)?))?;
    }
    Ok(())
}

/// Tauri's bundler turns a link into a copy, which no longer finds the modules beside the original. So a link,
/// which here is always one of npm's commands, becomes a script that starts what it pointed to.
pub fn copy(file: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to.parent().context("no parent folder")?)?;
    let failed = || format!("cannot copy {}", file.display());
    match fs::read_link(file) {
        Ok(target) => {
            ensure!(target.is_relative() && file.is_file(), "{} is not a link to a command", file.display());
            fs::write(to, format!("#!/bin/sh\nexec \"${{0%/*}}/{}\" \"$@\"\n", target.display()))?;
        }
        Err(_) => drop(fs::copy(file, to).with_context(failed)?),
    }
    // Whatever the builder's umask, every user must be able to read it.
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let is_program = fs::metadata(file)?.permissions().mode() & 0o100 != 0;
        fs::set_permissions(to, fs::Permissions::from_mode(if is_program { 0o755 } else { 0o644 }))?;
    }
    Ok(())
}

/// Apple notarizes nothing with unsigned code in it, and Tauri signs no resource.
fn sign_for_macos(stage: &Path, identity: &str) -> Result<()> {
    let is_code =
        |file: &&PathBuf| file.ends_with("bin/node") || file.extension().is_some_and(|kind| kind == "node");
    Command::new("codesign")
        .args(["--force", "--timestamp", "--options", "runtime", "--sign", identity, "--entitlements"])
        .arg(shell::root().join("src-tauri/packaging/Node.entitlements"))
        .args(files_in(stage)?.iter().filter(is_code))
        .run()
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_linked_command_still_runs_from_its_own_folder() {
        let folder = tempfile::tempdir().unwrap();
        let (from, to) = (folder.path().join("from"), folder.path().join("张 三"));
        ["tool", ".bin"].iter().for_each(|name| fs::create_dir_all(from.join(name)).unwrap());
        fs::write(from.join("tool/main"), "#!/bin/sh\ncat \"${0%/*}/$1\"").unwrap();
        fs::set_permissions(from.join("tool/main"), fs::Permissions::from_mode(0o700)).unwrap();
        fs::write(from.join("tool/a b"), "beside").unwrap();
        fs::write(from.join(".stamp"), "").unwrap();
        symlink("../tool/main", from.join(".bin/tool")).unwrap();

        copy_tree(&from, &to).unwrap();
        fs::remove_dir_all(from).unwrap();
        let run = Command::new(to.join(".bin/tool")).arg("a b").read();
        assert_eq!(run.unwrap(), "beside");
        let listed = checksums(&to).unwrap();
        assert_eq!(
            listed.lines().map(|line| &line[66..]).collect::<Vec<_>>(),
            [".bin/tool", "tool/a b", "tool/main"]
        );
    }
}
