//! A project's conversations, as listed in `.makelore/conversations.json`. All of it blocks.

use std::time::UNIX_EPOCH;

use makelore_kernel::{Error, ErrorCode, Id, Result};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::ProjectFolder;
use super::records::{Record, Records};
use crate::models::ModelChoice;
use crate::timeline::history;

const TITLE_CHARS: usize = 30;

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    pub id: Id,
    /// May name no agent: one that was removed, or the command line's default one.
    pub agent_id: Id,
    /// Stored empty until the first message, and shown as 新对话.
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub updated_at: u64,
    #[serde(default)]
    pub model: Option<ModelChoice>,
}

impl Record for Listing {
    const FILE: &'static str = "conversations.json";
    const LIST: &'static str = "conversations";

    fn id(&self) -> &Id {
        &self.id
    }
}

pub fn default_agent_id() -> Id {
    Id::try_from("default".to_owned()).expect("it is a valid id")
}

/// Newest first. A history that the file does not list is listed too, so none can vanish.
pub fn all(folder: &ProjectFolder, problems: &mut Vec<Error>) -> Vec<Listing> {
    let mut listings = Records::<Listing>::read(folder, problems);
    let listed: std::collections::HashSet<Id> = listings.iter().map(|listing| listing.id.clone()).collect();
    let unlisted = folder.histories().into_iter().filter(|id| !listed.contains(id));
    listings.extend(unlisted.filter_map(|id| from_history(folder, &id)));
    listings.sort_by_key(|listing| std::cmp::Reverse(listing.updated_at));
    listings
}

pub fn find(folder: &ProjectFolder, id: &Id) -> Result<Listing> {
    Records::<Listing>::load(folder)?.get(id).or_else(|| from_history(folder, id)).ok_or_else(not_found)
}

pub fn update(folder: &ProjectFolder, id: &Id, change: impl FnOnce(&mut Listing)) -> Result<()> {
    Records::<Listing>::update(folder, |records| {
        let mut listing = records.get(id).or_else(|| from_history(folder, id)).ok_or_else(not_found)?;
        change(&mut listing);
        records.put(&listing)
    })
}

pub fn from_history(folder: &ProjectFolder, id: &Id) -> Option<Listing> {
    let path = folder.history_path(id).ok()?;
    let modified = path.metadata().ok()?.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    let title = title_from(&history::first_message(&path).unwrap_or_default());
    Some(Listing {
        id: id.clone(),
        agent_id: default_agent_id(),
        title,
        updated_at: modified.as_millis() as u64,
        model: None,
    })
}

pub fn title_from(first_message: &str) -> String {
    let line = first_message.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    match line.char_indices().nth(TITLE_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}

fn not_found() -> Error {
    Error::new(ErrorCode::NotFound, "找不到这个对话，它可能已被删除。请在左侧选择别的对话。")
}
