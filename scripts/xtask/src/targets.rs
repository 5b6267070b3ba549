//! `cargo xtask check-targets`: lints the Windows and macOS code from Linux. Nothing is linked or run.

use std::process::Command;

use anyhow::Result;

use crate::shell::{self, Run, say};
use crate::system;

const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
/// conda-forge has no macOS library for 1.95.
const CONDA_RUST: &str = "1.96.0";

/// Nothing is linked, so the few crates that compile C or Objective-C are told not to. All Rust is checked.
const WITHOUT_C: [(&str, &str); 5] = [
    ("DOCS_RS", "1"),
    ("LIBSQLITE3_SYS_USE_PKG_CONFIG", "1"),
    ("SQLITE3_LIB_DIR", "unused"),
    ("TARGET_CMAKE", "true"),
    ("TARGET_CMAKE_GENERATOR", "Ninja"),
];

pub fn check() -> Result<()> {
    // Its `llvm-rc` compiles the icon and the manifest of a Windows program.
    system::install(&["llvm"])?;
    let mut clippy = toolchain()?;
    say(&format!("Checking for {}", TARGETS.join(" and ")));
    clippy.args(["clippy", "--locked", "--workspace", "--exclude", "empty-window", "--keep-going"]);
    for target in TARGETS {
        clippy.args([
            "--target",
            target,
            "--config",
            &format!("target.{target}.ring_core_0_17_14_.rustc-link-lib=[]"),
        ]);
    }
    clippy
        .envs(WITHOUT_C)
        .env("CARGO_INCREMENTAL", "0")
        .arg("--target-dir")
        .arg(shell::target().join("cross"));
    clippy.args(["--", "--deny", "warnings"]).run()
}

/// A `cargo` command that has those targets.
fn toolchain() -> Result<Command> {
    if which::which("micromamba").is_err() {
        Command::new("rustup").args(["target", "add"]).args(TARGETS).current_dir(shell::root()).run()?;
        return Ok(shell::cargo(&[]));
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
    let mut cargo = shell::cargo_at(prefix.join("bin/cargo"));
    cargo.env("PATH", path).env_remove("CARGO").env_remove("RUSTC");
    Ok(cargo)
}
