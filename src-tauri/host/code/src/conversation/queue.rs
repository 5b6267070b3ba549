//! Messages that wait for their turn. They are the user's words, so they outlive a restart. Blocks.

use makelore_kernel::{Error, Id, Result, fs};
use serde::{Deserialize, Serialize};

use crate::project::ProjectFolder;
use crate::timeline::Message;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    messages: Vec<Message>,
}

fn file_name(conversation: &Id) -> String {
    format!("sessions/{conversation}.queue.json")
}

pub fn load(folder: &ProjectFolder, conversation: &Id) -> Vec<Message> {
    let bytes = folder.data_path(&file_name(conversation)).and_then(|path| fs::read(&path)).ok().flatten();
    bytes
        .and_then(|bytes| serde_json::from_slice::<Stored>(&bytes).ok())
        .map_or_else(Vec::new, |stored| stored.messages)
}

pub fn save(folder: &ProjectFolder, conversation: &Id, messages: Vec<Message>) -> Result<()> {
    let path = folder.writable_path(&file_name(conversation))?;
    if messages.is_empty() {
        return std::fs::remove_file(&path)
            .or_else(|cause| if path.exists() { Err(Error::io("删除", &path, &cause)) } else { Ok(()) });
    }
    fs::write(&path, &serde_json::to_vec(&Stored { version: 1, messages }).map_err(Error::internal)?)
}
