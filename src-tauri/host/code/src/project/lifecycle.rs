//! Forking and deleting a conversation's files. All of it blocks.

use makelore_kernel::text::parse_javascript_json;
use makelore_kernel::{Error, ErrorCode, Id, Result, fs, now_ms};
use serde_json::{Value, json};

use super::records::{Record, Records};
use super::{Agent, Listing, ProjectFolder, catalog, versioned};
use crate::runtime::{Entry, StoredMessage};
use crate::timeline::{Message, Usage, history};
use crate::{attachments, changes};

/// For what needs all of one in memory: branching, and finding its attachments.
const LARGEST_HISTORY_MB: u64 = 512;

/// Makes `new` with the history of `source` before a user's message, and returns that message.
pub fn fork(folder: &ProjectFolder, source: &Id, message_id: Id, new: Id) -> Result<Message> {
    let path = folder.history_path(source)?;
    let mut messages_before = 0;
    let found = history::entries_from(&path, 0).find_map(|(line, entry)| match entry {
        Entry::Message { message: StoredMessage::User { content, makelore: Some(tag) }, .. }
            if tag.id == message_id.as_str() =>
        {
            Some((
                line.start,
                Message { id: message_id.clone(), text: content.into_text(), attachments: tag.attachments },
            ))
        }
        Entry::Message { message: StoredMessage::User { .. }, .. } => {
            messages_before += 1;
            None
        }
        _ => None,
    });
    let unsaved =
        || Error::new(ErrorCode::NotFound, "这条消息还没有保存到对话记录里。请等它发出后再创建分支。");
    let (length, message) = found.ok_or_else(unsaved)?;
    let original = catalog::find(folder, source)?;
    Records::<Listing>::update(folder, |listings| {
        if listings.get(&new).is_some() {
            return Ok(());
        }
        if messages_before > 0 {
            let mut prefix = fs::read_at_most(&path, LARGEST_HISTORY_MB)?.unwrap_or_default();
            prefix.truncate(length as usize);
            fs::write(&folder.history_path(&new)?, &with_session_id(&prefix, &new))?;
        }
        if !message.attachments.is_empty() {
            // Until it is sent, nothing else says that the new conversation needs these pictures.
            versioned::write(
                folder,
                &format!("sessions/{new}.fork.json"),
                &json!({ "attachments": message.attachments }),
            )?;
        }
        let title = format!("{}（分支）", original.title.trim_end_matches("（分支）"));
        let usage = Usage::default();
        listings.put(&Listing {
            id: new,
            title,
            updated_at: now_ms(),
            archived: false,
            unread: false,
            usage,
            ..original
        })
    })?;
    Ok(message)
}

/// Some providers are told the session's id, and two conversations must not share one.
fn with_session_id(history: &[u8], id: &Id) -> Vec<u8> {
    let (first, rest) = history.split_at(history.iter().position(|byte| *byte == b'\n').unwrap_or(0));
    match parse_javascript_json::<Value>(first) {
        Ok(mut header) if header["type"] == "session" => {
            header["id"] = id.as_str().into();
            [header.to_string().as_bytes(), rest].concat()
        }
        _ => history.to_vec(),
    }
}

/// Removes a conversation's history, its changes, and the pictures that nothing else uses.
pub fn delete(folder: &ProjectFolder, id: &Id) -> Result<()> {
    let lock = folder.lock_history(id)?;
    let session_file = |suffix: &str| folder.data_path(&format!("sessions/{id}.{suffix}"));
    let mut unused = std::collections::HashSet::new();
    Records::<Listing>::update(folder, |listings| {
        for path in [session_file("jsonl")?, session_file("queue.json")?, session_file("fork.json")?] {
            unused.extend(attachments::mentioned_in(
                &fs::read_at_most(&path, LARGEST_HISTORY_MB)?.unwrap_or_default(),
            ));
            fs::remove(&path)?;
        }
        listings.remove(id);
        Ok(())
    })?;
    drop(lock);
    fs::remove(&session_file("lock")?)?;
    fs::remove(&folder.data_path(&changes::store::folder_name(id))?)?;

    let sessions = folder.data_path("sessions")?.read_dir().into_iter().flatten().flatten();
    let others =
        sessions.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file())).map(|entry| entry.path());
    for path in others.chain([folder.data_path(Agent::FILE)?]) {
        if unused.is_empty() {
            break;
        }
        unused = &unused
            - &attachments::mentioned_in(&fs::read_at_most(&path, LARGEST_HISTORY_MB)?.unwrap_or_default());
    }
    unused.iter().try_for_each(|attachment| attachments::remove(folder, attachment))
}
