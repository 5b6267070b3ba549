//! Our own Node 24, which builds the interface and runs the agents. The system's is never used.

use std::env::consts::{ARCH, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::shell::{self, Run, say};
use crate::stamp::unless_fresh;

/// The official build to download. conda-forge and `MAKELORE_NODE` may supply another 24.
const VERSION: &str = "24.16.0";

pub struct Node {
    /// The folder of a whole installation, with npm.
    pub prefix: PathBuf,
}

impl Node {
    pub fn install() -> Result<Self> {
        if let Some(chosen) = std::env::var_os("MAKELORE_NODE").filter(|path| !path.is_empty()) {
            let path = fs::canonicalize(chosen).context("MAKELORE_NODE does not exist")?;
            let node =
                path.ancestors().take(3).map(|prefix| Self { prefix: prefix.to_owned() }).find(Self::works);
            return node.context(
                "MAKELORE_NODE must name Node 24.14 or a later 24, with npm: the program, or its installation's folder",
            );
        }
        let node = Self { prefix: shell::target().join("node") };
        if !node.works() {
            shell::remove(&node.prefix)?;
            if which::which("micromamba").is_ok() {
                say("Installing Node 24 from conda-forge");
                shell::conda_forge("nodejs>=24.14,<25", &node.prefix).run()?;
            } else {
                say(&format!("Downloading Node {VERSION}"));
                let mirror = std::env::var("MAKELORE_NODE_MIRROR")
                    .unwrap_or_else(|_| "https://nodejs.org/dist".into());
                download(&mirror, &node.prefix)
                    .context("set MAKELORE_NODE to a Node 24, or MAKELORE_NODE_MIRROR to a mirror")?;
            }
            ensure!(node.works(), "the Node in {} does not run", node.prefix.display());
        }
        Ok(node)
    }

    fn programs(&self) -> PathBuf {
        if cfg!(windows) { self.prefix.clone() } else { self.prefix.join("bin") }
    }

    fn npm_program(&self) -> PathBuf {
        self.programs().join(if cfg!(windows) { "npm.cmd" } else { "npm" })
    }

    fn works(&self) -> bool {
        let version = Command::new(self.programs().join("node")).arg("--version").read();
        // The agent server sets its proxy with a function that came in 24.14.
        let minor = |version: String| version.strip_prefix("v24.")?.split('.').next()?.parse::<u32>().ok();
        version.ok().and_then(minor).is_some_and(|minor| minor >= 14) && self.npm_program().exists()
    }

    /// Gives `command` this Node, ahead of any other.
    pub fn first_on_path(&self, mut command: Command) -> Result<Command> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        command.env(
            "PATH",
            std::env::join_paths([self.programs()].into_iter().chain(std::env::split_paths(&path)))?,
        );
        Ok(command)
    }

    /// Tauri's command line, in `src-tauri`.
    pub fn tauri(&self, arguments: &[&str]) -> Result<Command> {
        self.npm("ui", &[])?;
        let mut command = Command::new(self.programs().join("node"));
        command.arg(shell::root().join("ui/node_modules/@tauri-apps/cli/tauri.js")).args(arguments);
        command.current_dir(shell::root().join("src-tauri"));
        Ok(command)
    }

    /// An npm command in `package`, a folder of this repository, whose dependencies it installs first.
    pub fn npm(&self, package: &str, arguments: &[&str]) -> Result<Command> {
        let folder = shell::root().join(package);
        let npm = |arguments: &[&str]| -> Result<Command> {
            let mut command = self.first_on_path(Command::new(self.npm_program()))?;
            command.args(arguments).current_dir(&folder).env("npm_config_update_notifier", "false");
            Ok(command)
        };
        unless_fresh(&folder.join("node_modules"), &[folder.join("package-lock.json")], || {
            say(&format!("Installing npm packages for {package}"));
            npm(&["ci", "--ignore-scripts", "--no-audit", "--no-fund"])?.run()
        })?;
        npm(arguments)
    }
}

fn build_name() -> String {
    let system = match OS {
        "macos" => "darwin",
        "windows" => "win",
        other => other,
    };
    format!("node-v{VERSION}-{system}-{}", if ARCH == "aarch64" { "arm64" } else { "x64" })
}

fn download(mirror: &str, prefix: &Path) -> Result<()> {
    let parent = prefix.parent().context("no parent folder")?;
    fs::create_dir_all(parent)?;
    let scratch = tempfile::tempdir_in(parent)?;
    let archive = format!("{}.{}", build_name(), if cfg!(windows) { "zip" } else { "tar.gz" });
    let base = format!("{}/v{VERSION}", mirror.trim_end_matches('/'));
    crate::download::unpack(&base, &archive, "SHASUMS256.txt", scratch.path())?;
    Ok(fs::rename(scratch.path().join(build_name()), prefix)?)
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use sha2::{Digest, Sha256};

    use super::*;

    #[test]
    fn an_archive_is_unpacked_only_if_its_checksum_matches() {
        let folder = tempfile::tempdir().unwrap();
        let (release, prefix) =
            (folder.path().join(format!("v{VERSION}")), folder.path().join("target/node"));
        let archive = format!("{}.tar.gz", build_name());
        fs::create_dir_all(release.join(build_name()).join("bin")).unwrap();
        Command::new("tar").args(["-czf", &archive, &build_name()]).current_dir(&release).run().unwrap();
        let install_with = |digest: &[u8]| {
            fs::write(release.join("SHASUMS256.txt"), format!("{}  {archive}\n", hex::encode(digest)))
                .unwrap();
            (
                download(&format!("file://{}", folder.path().display()), &prefix).is_ok(),
                prefix.join("bin").exists(),
            )
        };
        assert_eq!(install_with(&[0; 32]), (false, false));
        assert_eq!(install_with(&Sha256::digest(fs::read(release.join(&archive)).unwrap())), (true, true));
    }
}
