//! `cargo xtask check-targets`: lints the Windows and macOS code from any system. Nothing is linked or run.

use std::process::Command;

use anyhow::Result;

use crate::shell::{self, Run, say};

const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
/// Only crates that compile no C can be checked without that system's tools.
const CRATES: [&str; 1] = ["makelore-wifi"];
/// conda-forge has no macOS library for 1.95.
const CONDA_RUST: &str = "1.96.0";

pub fn check() -> Result<()> {
    let toolchain = toolchain()?;
    for target in TARGETS {
        say(&format!("Checking for {target}"));
        let mut clippy = toolchain();
        clippy
            .args(["clippy", "--locked", "--target", target, "--target-dir"])
            .arg(shell::target().join("cross"));
        clippy
            .args(CRATES.map(|name| format!("--package={name}")))
            .args(["--", "--deny", "warnings"])
            .run()?;
    }
    Ok(())
}

/// What makes a `cargo` command that has those targets.
fn toolchain() -> Result<Box<dyn Fn() -> Command>> {
    if which::which("micromamba").is_err() {
        Command::new("rustup").args(["target", "add"]).args(TARGETS).current_dir(shell::root()).run()?;
        return Ok(Box::new(|| shell::cargo(&[])));
    }
    let prefix = shell::target().join("cross-rust");
    if !prefix.join("bin/cargo").exists() {
        say("Installing Rust for other systems");
        let libraries = TARGETS.map(|target| format!("rust-std-{target}={CONDA_RUST}"));
        shell::conda_forge(&format!("rust={CONDA_RUST}"), &prefix).args(libraries).run()?;
    }
    let inherited = std::env::var_os("PATH").unwrap_or_default();
    let path =
        std::env::join_paths([prefix.join("bin")].into_iter().chain(std::env::split_paths(&inherited)))?;
    Ok(Box::new(move || {
        let mut cargo = Command::new(prefix.join("bin/cargo"));
        cargo.env("PATH", &path).env_remove("CARGO").env_remove("RUSTC").current_dir(shell::root());
        cargo
    }))
}
