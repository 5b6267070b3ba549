//! Finds the extension that brought an agent server down. The server keeps a file that names whose code is
//! running, since one that aborts or loops for ever has no last words.

use std::path::{Path, PathBuf};

use makelore_kernel::agent::Extension;
use makelore_kernel::{Id, fs};

pub const VARIABLE: &str = "MAKELORE_CULPRIT_FILE";

pub struct Suspects {
    pub extensions: Vec<Extension>,
    pub file: PathBuf,
}

impl Suspects {
    pub fn new(extensions: &[Extension], cache: &Path) -> Self {
        Self { extensions: extensions.to_vec(), file: cache.join(format!("running-{}", Id::random())) }
    }

    /// Sets the culprit aside, if there is one, and gives its name. It blocks, for one small file.
    pub fn convict(&self, how_it_ended: &str) -> Option<String> {
        let running = std::fs::read_to_string(&self.file).ok()?;
        let culprit = self.extensions.iter().find(|extension| extension.id.as_str() == running.trim())?;
        (culprit.set_aside)(how_it_ended.to_owned());
        Some(culprit.name.clone())
    }
}

impl Drop for Suspects {
    fn drop(&mut self) {
        let _ = fs::remove(&self.file);
    }
}
