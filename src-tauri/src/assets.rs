//! Serves the interface from the resources, where `makelore-cli serve` finds it too. Built into the
//! program, it would ship twice and be decompressed at every start.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

use tauri::utils::assets::{AssetKey, AssetsIter, CspHash};
use tauri::{Assets, Wry};

pub struct Interface(pub PathBuf);

impl Assets<Wry> for Interface {
    fn get(&self, key: &AssetKey) -> Option<Cow<'_, [u8]>> {
        let path = Path::new(key.as_ref().trim_start_matches('/'));
        let is_inside = path.components().all(|part| matches!(part, Component::Normal(_)));
        is_inside.then(|| std::fs::read(self.0.join(path)).ok()).flatten().map(Cow::Owned)
    }

    /// Nothing lists them.
    fn iter(&self) -> Box<AssetsIter<'_>> {
        Box::new(std::iter::empty())
    }

    /// No script is inline.
    fn csp_hashes(&self, _: &AssetKey) -> Box<dyn Iterator<Item = CspHash<'_>> + '_> {
        Box::new(std::iter::empty())
    }
}
