//! System packages. They are installed on Debian and Ubuntu; elsewhere they are named.

use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::shell::{Run, say};

pub const BUILD: &[&str] = &[
    "build-essential",
    "ca-certificates",
    "cmake",
    "curl",
    // The window plays no H.264 without it, and WebKit only recommends it.
    "gstreamer1.0-libav",
    "libasound2-dev",
    "libwebkit2gtk-4.1-dev",
    "pkg-config",
];
pub const TEST: &[&str] = &[
    "chromium",
    "dbus",
    "fonts-noto-cjk",
    "gnome-keyring",
    "libglib2.0-bin",
    "openbox",
    "postgresql",
    "pyflakes3",
    "python3-dbusmock",
    "webkit2gtk-driver",
    "wmctrl",
    "xvfb",
];
pub const BENCH: &[&str] = &["git", "ripgrep", "xdotool"];
pub const SLOW_TEST: &[&str] = &["libfaketime", "nginx-light"];

pub fn install(packages: &[&str]) -> Result<()> {
    if which::which("apt-get").is_err() {
        if cfg!(target_os = "linux") {
            let advice = format!("install your distribution's equivalents of: {}", packages.join(" "));
            Command::new("pkg-config").args(["--exists", "webkit2gtk-4.1"]).run().context(advice)?;
        }
        return Ok(());
    }
    let missing = missing(packages)?;
    if missing.is_empty() {
        return Ok(());
    }
    say(&format!("Installing system packages: {}", missing.join(" ")));
    // One unreachable extra source fails the update, though the packages may well be at hand.
    if let Err(error) = apt_get().arg("update").run() {
        eprintln!("warning: {error}");
    }
    apt_get().args(["install", "--yes", "--no-install-recommends"]).args(missing).stdout(Stdio::null()).run()
}

pub fn missing<'a>(packages: &[&'a str]) -> Result<Vec<&'a str>> {
    let format = "-f=${db:Status-Status} ${Package}\n";
    let known =
        Command::new("dpkg-query").args(["-W", format]).args(packages).stderr(Stdio::null()).output()?;
    let known = String::from_utf8_lossy(&known.stdout);
    let is_installed =
        |package: &&str| known.lines().any(|line| line.strip_prefix("installed ") == Some(package));
    Ok(packages.iter().copied().filter(|package| !is_installed(package)).collect())
}

pub fn is_root() -> bool {
    cfg!(unix) && Command::new("id").arg("-u").read().is_ok_and(|id| id.trim() == "0")
}

pub fn apt_get() -> Command {
    let mut command = Command::new(if is_root() { "env" } else { "sudo" });
    command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"]);
    command
}
