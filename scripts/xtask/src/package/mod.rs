//! `cargo xtask package`: this system's installer and the server's archive, in `release/`. See `docs/release.md`.

mod licenses;
mod runtimes;
mod stage;
mod verify;

use std::env::consts::{ARCH, EXE_SUFFIX, OS};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use serde_json::json;

use crate::build::{self, PROGRAMS, Profile};
use crate::node::Node;
use crate::shell::{self, Run, say};
use crate::update_key;
pub use verify::verify;

const VERSION: &str = env!("CARGO_PKG_VERSION");

fn release_folder() -> PathBuf {
    shell::root().join("release")
}

/// Returns the package that an update installs.
pub fn make() -> Result<PathBuf> {
    let is_signed = update_key::can_sign()?;
    build::everything(Profile::Release)?;
    let (work, release) = (shell::target().join("package"), release_folder());
    for folder in [&work, &release, &Profile::Release.folder().join("bundle")] {
        shell::remove(folder)?;
        fs::create_dir_all(folder)?;
    }
    say("Gathering the resources");
    stage::resources(&work.join("resources"))?;
    let package = bundle(&work, &release)?;
    if is_signed {
        update_key::sign(&package, VERSION)?;
    }
    server_archive(&work, &release)?;
    fs::write(release.join("SHA256SUMS"), stage::checksums(&release)?)?;
    say(&format!("Wrote {}", release.display()));
    Ok(package)
}

fn host_triple() -> Result<String> {
    Ok(Command::new("rustc").args(["--print", "host-tuple"]).read()?.trim().to_owned())
}

fn bundle(work: &Path, release: &Path) -> Result<PathBuf> {
    // Tauri finds a further program by the target's name, and ships it without.
    let (others, triple) = (&PROGRAMS[1..], host_triple()?);
    for name in others {
        fs::copy(Profile::Release.program(name), work.join(format!("{name}-{triple}{EXE_SUFFIX}")))?;
    }
    let mut places = json!({ "bundle": {
        "externalBin": others.iter().map(|name| work.join(name)).collect::<Vec<_>>(),
        "resources": { work.join("resources").to_string_lossy(): "resources" },
    } });
    let (bundles, folder, ending) = match OS {
        "linux" => ("deb", "deb", ".deb"),
        "windows" => ("nsis", "nsis", "-setup.exe"),
        "macos" => ("app,dmg", "dmg", ".dmg"),
        other => bail!("there is no package for {other}"),
    };
    if OS == "linux" {
        // The programs ask for symbols as new as this machine's.
        let glibc = Command::new("getconf").arg("GNU_LIBC_VERSION").read()?.replace("glibc", "");
        let depends = [&format!("libc6 (>= {})", glibc.trim()), "libasound2", "gstreamer1.0-libav"];
        places["bundle"]["linux"] = json!({ "deb": { "depends": depends } });
    }
    let mut tauri = Node::install()?.tauri(&["bundle", "--ci", "--bundles", bundles])?;
    for (name, _) in std::env::vars().filter(|(name, value)| name.starts_with("APPLE_") && value.is_empty()) {
        tauri.env_remove(name);
    }
    tauri.args(["--config", "packaging/bundle.json", "--config", &places.to_string()]).run()?;

    let bundled = Profile::Release.folder().join("bundle");
    let mut names = fs::read_dir(bundled.join(folder))?.flatten().map(|entry| entry.file_name());
    let name =
        names.find(|name| name.to_string_lossy().ends_with(ending)).context("Tauri made no installer")?;
    let installer = release.join(&name);
    fs::copy(bundled.join(folder).join(name), &installer)?;
    if OS != "macos" {
        return Ok(installer);
    }
    // A disk image is for people. The updater takes the app itself.
    let update = installer.with_extension("app.tar.gz");
    tar(&update, &bundled.join("macos"), "Makelore.app").map(|()| update)
}

/// The console is inside the program.
fn server_archive(work: &Path, release: &Path) -> Result<()> {
    let name = format!("works-square_{VERSION}_{OS}-{ARCH}");
    let folder = work.join(&name);
    fs::create_dir(&folder)?;
    fs::copy(Profile::Release.program("works-square"), folder.join(format!("works-square{EXE_SUFFIX}")))?;
    fs::copy(shell::root().join("LICENSE"), folder.join("LICENSE"))?;
    let notices = licenses::of_crates(&["works-server"])? + &licenses::of_npm("ui")?;
    fs::write(folder.join("THIRD-PARTY-LICENSES.txt"), notices)?;
    tar(&release.join(format!("{name}.{}", if cfg!(windows) { "zip" } else { "tar.gz" })), work, &name)
}

fn tar(archive: &Path, parent: &Path, name: &str) -> Result<()> {
    let mut tar = shell::tar();
    // Unpacked by root, its files must not belong to whoever has the builder's id.
    tar.args(if OS == "linux" { &["--owner=0", "--group=0"][..] } else { &[] });
    // macOS would add a `._` file for each file's attributes, which breaks the bundle's signature.
    tar.env("COPYFILE_DISABLE", "1").arg("-caf").arg(archive).arg(name).current_dir(parent).run()
}
