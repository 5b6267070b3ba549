//! The files that one feature has saved and another may open. The interface knows each only by an id.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::{Error, ErrorCode, Id, Result};

#[derive(Clone, Default)]
pub struct Downloads(Arc<Mutex<HashMap<Id, PathBuf>>>);

impl Downloads {
    pub fn remember(&self, id: Id, path: PathBuf) {
        let mut saved = self.0.lock();
        // What was there has been replaced.
        saved.retain(|_, earlier| *earlier != path);
        saved.insert(id, path);
    }

    /// Blocks.
    pub fn find(&self, id: &Id) -> Result<PathBuf> {
        let path = self.0.lock().get(id).cloned();
        path.filter(|path| path.is_file())
            .ok_or_else(|| Error::new(ErrorCode::NotFound, "下载的文件已经被移动或删除了。请重新下载。"))
    }

    pub fn forget_all(&self) {
        self.0.lock().clear();
    }
}
