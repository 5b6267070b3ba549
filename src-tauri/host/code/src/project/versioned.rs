//! The JSON files in `.makelore` that only Makelore writes. All of it blocks.

use makelore_kernel::{Error, ErrorCode, Result, fs};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::ProjectFolder;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    version: u32,
    #[serde(flatten)]
    content: T,
}

/// The default when there is no file.
pub fn read<T: DeserializeOwned + Default>(folder: &ProjectFolder, name: &str) -> Result<T> {
    let path = folder.data_path(name)?;
    let Some(bytes) = fs::read(&path)? else { return Ok(T::default()) };
    let damaged = |cause| {
        let message =
            format!("“{}”已损坏，Makelore 没有改动它。把它移走即可继续，对话记录不受影响。", path.display());
        Error::new(ErrorCode::Damaged, message).detail(cause)
    };
    let Versioned { version, content } = serde_json::from_slice(&bytes).map_err(damaged)?;
    if version > VERSION {
        return Err(Error::newer_version(path.display(), version, VERSION));
    }
    serde_json::from_value(content).map_err(damaged)
}

pub fn write(folder: &ProjectFolder, name: &str, content: &impl Serialize) -> Result<()> {
    let bytes = serde_json::to_vec(&Versioned { version: VERSION, content }).map_err(Error::internal)?;
    fs::write(&folder.writable_path(name)?, &bytes)
}
