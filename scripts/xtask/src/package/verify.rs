//! `cargo xtask verify-package`: installs the `.deb` for real, and runs `tests/package` against it.

use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::node::Node;
use crate::shell::{Run, say};
use crate::system::{self, apt_get};

const USER: &str = "makelore-verify";

/// `names` choose some of the tests.
pub fn verify(names: &[&str]) -> Result<()> {
    ensure!(which::which("apt-get").is_ok(), "only the .deb is verified, on Debian or Ubuntu");
    ensure!(
        !system::missing(&["makelore"])?.is_empty(),
        "Makelore is installed here, and this would replace and then remove it: run `apt-get remove makelore` first"
    );
    system::install(&[system::BUILD, system::TEST].concat())?;
    let package = super::make()?;
    let mut suite = Node::install()?.npm("tests", &["run", "package", "--"])?;
    suite.args(names).env("MAKELORE_BIN", "/usr/bin").env("MAKELORE_RELEASE", super::release_folder());

    // Root can read and write anything, and so would prove little.
    let is_known = Command::new("id").arg(USER).stdout(Stdio::null()).stderr(Stdio::null()).run().is_ok();
    let needs_user = system::is_root() && !is_known;
    if needs_user {
        Command::new("useradd").args(["--no-create-home", "--shell", "/bin/bash", USER]).run()?;
    }
    suite.envs(system::is_root().then_some(("MAKELORE_USER", USER)));

    say("Installing the package");
    let installed = apt_get().args(["install", "--yes", "--no-install-recommends"]).arg(package).run();
    let outcome = installed.and_then(|()| suite.run());
    say("Removing the package");
    let removed = apt_get().args(["purge", "--yes", "makelore"]).run();
    let dismissed = if needs_user { Command::new("userdel").arg(USER).run() } else { Ok(()) };
    outcome.and(removed).and(dismissed)
}
