//! Device packages: skills and Pi extensions that the user has confirmed, for every parent conversation here.
//!
//! `tool` is the only way in: `source` reads what the model asks for, `fetch` stages it, `contents` finds what it
//! holds, and `tree` measures it.

mod contents;
mod fetch;
mod source;
mod tool;
mod tree;

use std::path::PathBuf;
use std::sync::Arc;

use makelore_kernel::agent::{Extension, Offer};
use makelore_kernel::{Error, ErrorCode, Id, Result, now_ms};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use works_wire::plugins::PackagedSkill;

use crate::snapshot::{incomplete, skills_in};
use crate::store::{Entry, Hold, Store, not_installed};
pub use tool::InstallTool;
pub use tree::Tree;

/// What the user was shown, and confirmed.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Package {
    pub version: Option<String>,
    pub summary: String,
    /// Where it came from, for people.
    pub origin: String,
    /// Of every file, its dependencies' too.
    pub digest: String,
    /// The package's own folder within the generation. The paths below are from there.
    pub root: String,
    pub skills: Vec<PackagedSkill>,
    pub extensions: Vec<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Installed {
    folder: Id,
    #[serde(flatten)]
    pub package: Package,
    pub installed_at: u64,
    pub enabled: bool,
    /// Why it was disabled without the user.
    pub set_aside: Option<Error>,
}

impl Entry for Installed {
    fn generations(&self) -> impl Iterator<Item = &Id> {
        std::iter::once(&self.folder)
    }
}

/// All of it blocks.
pub struct DevicePackages {
    pub store: Store<Installed>,
    /// Cancelled at the next change, and replaced.
    current: Mutex<CancellationToken>,
    /// What was set aside since the last turn began.
    news: Mutex<Vec<Error>>,
}

impl DevicePackages {
    pub fn new(root: PathBuf, changes: watch::Sender<()>) -> Self {
        Self { store: Store::new(root, changes), current: Mutex::default(), news: Mutex::default() }
    }

    pub fn root_of(&self, installed: &Installed) -> PathBuf {
        self.store.folder(&installed.folder).join(&installed.package.root)
    }

    fn changed(&self, outcome: Result<()>) -> Result<()> {
        std::mem::take(&mut *self.current.lock()).cancel();
        outcome
    }

    fn install(&self, name: String, package: Package, staged: TempDir) -> Result<()> {
        self.changed(self.store.add(staged, |packages, folder| {
            packages.insert(
                name,
                Installed { folder, package, installed_at: now_ms(), enabled: true, set_aside: None },
            );
        }))
    }

    pub fn set_enabled(&self, name: &str, enabled: bool) -> Result<()> {
        self.changed(
            self.store.edit(name, |installed| Ok(Some(Installed { enabled, set_aside: None, ..installed }))),
        )
    }

    pub fn remove(&self, name: &str) -> Result<()> {
        self.changed(self.store.edit(name, |_| Ok(None)))
    }

    /// Only that generation: a newer one may have taken its name since.
    fn set_aside(&self, name: &str, generation: &Id, detail: String) {
        let news =
            format!("插件“{name}”的扩展出了故障，已自动停用。请到“插件”页查看详情，再移除它或重新启用。");
        let reason =
            Error::new(ErrorCode::AgentServer, "它的扩展出了故障，已自动停用。可以重新启用，或者移除它。")
                .detail(detail);
        let disable = |installed: Installed| {
            (installed.folder == *generation && installed.enabled)
                .then(|| Some(Installed { enabled: false, set_aside: Some(reason.clone()), ..installed }))
                .ok_or_else(not_installed)
        };
        match self.changed(self.store.edit(name, disable)) {
            Ok(()) => self.news.lock().push(Error { message: news, ..reason }),
            Err(error) => tracing::warn!(%error, name, "a failed extension was not set aside"),
        }
    }

    pub fn offer(self: &Arc<Self>) -> (Offer, Option<Hold>) {
        // Before reading, so that no change falls in between.
        let outdated = self.current.lock().clone();
        let (packages, hold) = match self.store.read_and_hold() {
            Ok(read) => read,
            Err(error) => return (Offer::failed(error), None),
        };
        let mut offer = Offer { news: std::mem::take(&mut self.news.lock()), ..Offer::default() };
        for (name, installed) in packages.into_iter().filter(|(_, installed)| installed.enabled) {
            let (root, Installed { folder, package, .. }) = (self.root_of(&installed), installed);
            let files: Option<Vec<_>> =
                package.extensions.iter().map(|path| dunce::canonicalize(root.join(path)).ok()).collect();
            let Some((skills, files)) = skills_in(&root, &package.skills).zip(files) else {
                offer.problems.push(incomplete(&name, "安装"));
                continue;
            };
            offer.skills.extend(skills);
            if !files.is_empty() {
                let (this, id, shown) = (self.clone(), folder.clone(), name.clone());
                let set_aside = Arc::new(move |detail| this.set_aside(&name, &folder, detail));
                offer.extensions.push(Extension {
                    id,
                    name: shown,
                    files,
                    outdated: outdated.clone(),
                    set_aside,
                });
            }
        }
        (offer, Some(hold))
    }
}
