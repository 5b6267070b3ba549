//! Builds the programs, and puts what they need at run time beside them.

use std::env::consts::EXE_SUFFIX;
use std::path::PathBuf;

use anyhow::Result;

use crate::node::Node;
use crate::shell::{self, Run, cargo, say};
use crate::stamp::unless_fresh;
use crate::{system, update_key};

pub const PROGRAMS: [&str; 4] = ["makelore", "makelore-cli", "makelore-memory", "works-square"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Profile {
    Debug,
    Release,
}

impl Profile {
    pub fn folder(self) -> PathBuf {
        shell::target().join(if self == Self::Release { "release" } else { "debug" })
    }

    pub fn program(self, name: &str) -> PathBuf {
        self.folder().join(format!("{name}{EXE_SUFFIX}"))
    }
}

pub fn everything(profile: Profile) -> Result<()> {
    resources(profile)?;
    programs(profile, &PROGRAMS)
}

pub fn resources(profile: Profile) -> Result<()> {
    system::install(system::BUILD)?;
    let (node, root, resources) = (Node::install()?, shell::root(), profile.folder().join("resources"));
    shell::mirror(&node.prefix, &resources.join("node"))?;
    // Every template has the same dependencies, which ship in this one.
    node.npm("resources/templates/game", &[])?;
    for name in ["coding-skills", "player", "templates"] {
        shell::mirror(&root.join("resources").join(name), &resources.join(name))?;
    }
    for (package, name, other_input) in
        [("ui", "ui", Some("resources/brand")), ("resources/agent-server", "agent-server", None)]
    {
        let inputs: Vec<_> = [package].into_iter().chain(other_input).map(|input| root.join(input)).collect();
        let output = root.join(package).join("dist");
        unless_fresh(&output, &inputs, || {
            let mut build = node.npm(package, &["run", "--silent", "build"])?;
            say(&format!("Building {package}"));
            build.read().map(drop)
        })?;
        shell::mirror(&output, &resources.join(name))?;
    }
    Ok(())
}

pub fn programs(profile: Profile, names: &[&str]) -> Result<()> {
    say("Building the programs");
    // Always the whole workspace: a single package would get other features, and rebuild its dependencies.
    let mut build = cargo(&["build", "--locked", "--workspace"]);
    build.env(update_key::PUBLIC, update_key::for_build(profile)?);
    build.args((profile == Profile::Release).then_some("--release"));
    build.args(names.iter().map(|name| format!("--bin={name}"))).run()
}

/// Needs no interface, which may not compile until this has run.
pub fn bindings() -> Result<()> {
    system::install(system::BUILD)?;
    programs(Profile::Debug, &["makelore-cli"])?;
    for (file, flag) in [("ui/src/host/bindings.ts", None), ("ui/src/console/contract.ts", Some("--console"))]
    {
        let module = std::process::Command::new(Profile::Debug.program("makelore-cli"))
            .arg("bindings")
            .args(flag)
            .read()?;
        say(&format!("Writing {file}"));
        std::fs::write(shell::root().join(file), module)?;
    }
    Ok(())
}
