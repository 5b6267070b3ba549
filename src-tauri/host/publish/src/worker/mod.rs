//! `makelore-cli release-worker`: snapshots a project, builds it and packs both, outside the host. It reads one
//! [`Task`], and writes a [`Report`] on each line. All of it blocks.
//!
//! The build is the project's own code, with the user's rights. This process is no sandbox; it is there so that
//! a cancel can end all of it, and so that no large file passes through the host.

mod keys;
mod pack;
mod snapshot;
mod tools;

use std::io::Write;
use std::path::PathBuf;

use makelore_kernel::secret::Secret;
use makelore_kernel::{Error, Result};
use makelore_site::archive::{FORMAT, Part};
use serde::{Deserialize, Serialize};
use works_wire::works::WorkManifest;

use crate::job::Stage;

/// These are in the task's `folder`.
pub(crate) const SOURCE_ARCHIVE: &str = "source.zip";
pub(crate) const BUILD_ARCHIVE: &str = "build.zip";
pub(crate) const EXPORTED: &str = "work.html";
const BUILT: &str = "built";

#[derive(Serialize, Deserialize)]
pub(crate) struct Task {
    pub project: PathBuf,
    pub folder: PathBuf,
    pub node: PathBuf,
    /// Its script.
    pub npm: PathBuf,
    pub templates: PathBuf,
    /// To look for.
    pub keys: Vec<String>,
    pub export: Option<Export>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Export {
    pub script: PathBuf,
    pub title: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Report {
    Stage(Stage),
    Log(String),
    Note(String),
    Ended(Result<WorkManifest>),
}

impl Report {
    /// With no host to hear it, there is nothing left to do.
    fn send(self) {
        let line = serde_json::to_string(&self).unwrap_or_default();
        if writeln!(std::io::stdout(), "{line}").is_err() {
            std::process::exit(1);
        }
    }
}

pub fn run() -> Result<()> {
    let task: Task = serde_json::from_reader(std::io::stdin()).map_err(Error::internal)?;
    // So that they are masked in whatever a build prints.
    task.keys.iter().for_each(|key| drop(Secret::key(key)));
    makelore_kernel::process::hide_from_children();
    Report::Ended(task.carry_out()).send();
    Ok(())
}

impl Task {
    fn carry_out(&self) -> Result<WorkManifest> {
        let (source, built, keys) =
            (self.folder.join("source"), self.folder.join(BUILT), keys::Finder::new(&self.keys));
        let files = snapshot::take(&self.project, &source)?;
        // Before any of its code runs, and could change it.
        let source_listing = pack::write(Part::Source, &files, &keys, &self.folder.join(SOURCE_ARCHIVE))?;
        Report::Stage(Stage::Install).send();
        self.install(&source)?;
        Report::Stage(Stage::Build).send();
        self.build(&source)?;
        Report::Stage(Stage::Pack).send();
        let files = snapshot::list(&built, Part::Build)?;
        let build = pack::write(Part::Build, &files, &keys, &self.folder.join(BUILD_ARCHIVE))?;
        if let Some(export) = &self.export {
            self.export(export, &source, &built)?;
        }
        Ok(WorkManifest { format: FORMAT, source: source_listing, build })
    }
}
