//! What of a project goes to school. It blocks.

use std::path::Path;

use makelore_kernel::archive::{self, Item};
use sha2::{Digest, Sha256};

pub struct Contents {
    pub items: Vec<Item>,
    pub note: Option<String>,
    /// Changes when a file does.
    pub fingerprint: String,
}

impl Contents {
    /// `top` is the folder in the ZIP that holds it all.
    pub fn of(root: &Path, top: &str) -> Self {
        let ours = root.join(".makelore");
        // The earlier contents of changed files can outweigh the project many times.
        let is_left_out = |path: &Path| {
            // Memory's index and journal are this computer's, and change with every search.
            let Ok(inside) = path.strip_prefix(&ours) else { return path.ends_with(".pmem/.local") };
            inside == Path::new("changes")
                || inside == Path::new("lock")
                || inside.extension().is_some_and(|end| end == "lock")
        };
        let (items, note) = archive::list_project(root, top, is_left_out);
        let mut hasher = Sha256::new();
        for Item { name, source, .. } in &items {
            if let Some(file) = source.metadata().ok().filter(|found| found.is_file()) {
                hasher.update(format!("{:?}", (&name[top.len()..], file.len(), file.modified().ok())));
            }
        }
        Self { items, note, fingerprint: hex::encode(hasher.finalize()) }
    }
}
