//! Delivers one listener's patches in numbered batches, as few and as small as keeps text flowing.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use futures::stream::{self, BoxStream};
use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::time::Instant;

use super::{ConversationEvent, Patch};

/// The least time between two events. A patch after a quiet spell goes at once.
const PACE: Duration = Duration::from_millis(45);

#[derive(Default)]
pub struct Outbox {
    pending: Mutex<Pending>,
    filled: Notify,
}

#[derive(Default)]
struct Pending {
    snapshot: Option<ConversationEvent>,
    patches: Vec<Patch>,
    generation: u64,
    seq: u64,
    /// The node that an `append` with no id would mean.
    current_node: Option<String>,
}

impl Outbox {
    pub fn restart(&self, snapshot: ConversationEvent) {
        let (ConversationEvent::Snapshot { generation, seq, .. }
        | ConversationEvent::PatchBatch { generation, seq, .. }) = snapshot;
        *self.pending.lock() = Pending { snapshot: Some(snapshot), generation, seq, ..Pending::default() };
        self.filled.notify_one();
    }

    pub fn push(&self, mut patch: Patch) {
        let mut pending = self.pending.lock();
        match &mut patch {
            Patch::Put { node } => pending.current_node = Some(node.id.clone()),
            Patch::Append { id, .. } if *id == pending.current_node => *id = None,
            Patch::Append { id, .. } => pending.current_node.clone_from(id),
            Patch::Finish { .. } | Patch::Remove { .. } | Patch::State { .. } => {}
        }
        match (pending.patches.last_mut(), patch) {
            (Some(Patch::Append { text, .. }), Patch::Append { id: None, text: more }) => *text += &more,
            (_, patch) => pending.patches.push(patch),
        }
        self.filled.notify_one();
    }

    pub fn into_stream(self: Arc<Self>) -> BoxStream<'static, ConversationEvent> {
        stream::unfold((self, None), |(outbox, last_sent): (Arc<Self>, Option<Instant>)| async move {
            if let Some(last_sent) = last_sent {
                tokio::time::sleep_until(last_sent + PACE).await;
            }
            loop {
                if let Some(event) = outbox.take() {
                    return Some((event, (outbox, Some(Instant::now()))));
                }
                outbox.filled.notified().await;
            }
        })
        .boxed()
    }

    fn take(&self) -> Option<ConversationEvent> {
        let mut pending = self.pending.lock();
        if pending.snapshot.is_some() || pending.patches.is_empty() {
            return pending.snapshot.take();
        }
        pending.seq += 1;
        let patches = std::mem::take(&mut pending.patches);
        Some(ConversationEvent::PatchBatch { generation: pending.generation, seq: pending.seq, patches })
    }
}
