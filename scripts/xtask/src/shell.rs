//! Running programs, and the folders they run in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};

pub fn root() -> PathBuf {
    // Cargo sets it at run time too, which stays true when a checkout has been moved.
    let manifest =
        std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    Path::new(&manifest).ancestors().nth(2).expect("xtask is two folders down").to_owned()
}

pub fn target() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

pub fn say(doing: &str) {
    eprintln!("==> {doing}");
}

/// An empty variable counts as unset, which is how CI passes a secret that it does not have.
pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

pub fn sha256(file: &Path) -> Result<String> {
    let bytes = fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
    Ok(hex::encode(Sha256::digest(bytes)))
}

/// On Windows the system's own, since Git's knows no ZIP.
pub fn tar() -> Command {
    Command::new(variable("SystemRoot").map_or("tar".into(), |system| format!(r"{system}\System32\tar.exe")))
}

pub fn conda_forge(package: &str, prefix: &Path) -> Command {
    let mut create = Command::new("micromamba");
    create
        .args(["create", "--yes", "--quiet", "--override-channels", "-c", "conda-forge", package, "-p"])
        .arg(prefix);
    create
}

pub fn cargo(arguments: &[&str]) -> Command {
    let mut command = cargo_at(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()).into());
    command.args(arguments);
    command
}

pub fn cargo_at(program: PathBuf) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root());
    // Build scripts watch these, so inheriting xtask's would rebuild what a plain `cargo build` left.
    for (name, _) in std::env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}

pub trait Run {
    /// Runs it to the end, and fails if it does.
    fn run(&mut self) -> Result<()>;

    /// Like `run`, and returns what it printed.
    fn read(&mut self) -> Result<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let status = self.status().with_context(|| format!("cannot start `{}`", describe(self)))?;
        ensure!(status.success(), "`{}` failed ({status})", describe(self));
        Ok(())
    }

    fn read(&mut self) -> Result<String> {
        let output = self
            .stderr(Stdio::inherit())
            .output()
            .with_context(|| format!("cannot start `{}`", describe(self)))?;
        ensure!(output.status.success(), "`{}` failed ({})", describe(self), output.status);
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

fn describe(command: &Command) -> String {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ")
}

/// Makes `at` show the folder `source`: a link, or a copy where links need special rights.
pub fn mirror(source: &Path, at: &Path) -> Result<()> {
    if fs::read_link(at).is_ok_and(|linked| linked == source) {
        return Ok(());
    }
    remove(at)?;
    fs::create_dir_all(at.parent().context("no parent folder")?)?;
    #[cfg(unix)]
    std::os::unix::fs::symlink(source, at)?;
    #[cfg(windows)]
    // Robocopy reports success with any status below 8.
    ensure!(
        Command::new("robocopy").args([source, at]).arg("/MIR").output()?.status.code() < Some(8),
        "cannot copy {}",
        source.display()
    );
    Ok(())
}

/// Removes a folder, or a link without what it points to.
pub fn remove(path: &Path) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        fs::remove_dir_all(path).with_context(|| format!("cannot remove {}", path.display()))?;
    }
    Ok(())
}
