//! Messages that wait for their turn. They are the user's words, so they outlive a restart. Blocks.

use makelore_kernel::{Error, Id, Result, fs};
use serde::{Deserialize, Serialize};

use crate::project::ProjectFolder;
use crate::timeline::Message;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    messages: Vec<Message>,
}

fn file_name(conversation: &Id) -> String {
    format!("sessions/{conversation}.queue.json")
}

pub fn load(folder: &ProjectFolder, conversation: &Id) -> Result<Vec<Message>> {
    let path = folder.data_path(&file_name(conversation))?;
    match fs::read(&path)?.map(|bytes| serde_json::from_slice(&bytes)).transpose().map_err(Error::internal)? {
        Some(Stored { version, .. }) if version > VERSION => {
            Err(Error::newer_version(path.display(), version, VERSION))
        }
        stored => Ok(stored.map_or_else(Vec::new, |stored| stored.messages)),
    }
}

pub fn save(folder: &ProjectFolder, conversation: &Id, messages: Vec<Message>) -> Result<()> {
    // What cannot be read is not overwritten.
    load(folder, conversation)?;
    let path = folder.writable_path(&file_name(conversation))?;
    if messages.is_empty() {
        return std::fs::remove_file(&path)
            .or_else(|cause| if path.exists() { Err(Error::io("删除", &path, &cause)) } else { Ok(()) });
    }
    fs::write(&path, &serde_json::to_vec(&Stored { version: VERSION, messages }).map_err(Error::internal)?)
}
