//! A conversation's visible state: a snapshot, and the numbered patches that follow it.

mod arguments;
mod details;
mod feed;
pub mod history;
mod node;
mod projection;
mod repeats;
mod state;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Weak};

use futures::stream::BoxStream;

pub use details::*;
use feed::Outbox;
pub use node::*;
pub use projection::Projection;
pub use state::*;

#[derive(Default)]
pub struct Timeline {
    /// Changes whenever the nodes are read anew from disk, as patches do not carry over.
    generation: u64,
    page: HistoryPage,
    state: ConversationState,
    listeners: Vec<Weak<Outbox>>,
}

impl Timeline {
    pub fn nodes(&self) -> &[Node] {
        &self.page.nodes
    }

    pub fn node(&self, id: &str) -> Option<&Node> {
        self.page.nodes.iter().rfind(|node| node.id == id)
    }

    pub fn state(&self) -> &ConversationState {
        &self.state
    }

    /// Starts a new generation from `page`. Listeners get a snapshot.
    pub fn reset(&mut self, page: HistoryPage) {
        static LAST_GENERATION: AtomicU64 = AtomicU64::new(0);
        self.generation = LAST_GENERATION.fetch_add(1, Ordering::Relaxed) + 1;
        self.page = page;
        for listener in self.listeners.iter().filter_map(Weak::upgrade) {
            listener.restart(self.snapshot());
        }
    }

    /// Keeps only `page`, the latest part of the history, for snapshots to come. Listeners keep what they have.
    pub fn shorten(&mut self, page: HistoryPage) {
        self.page = page;
    }

    pub fn listen(&mut self) -> BoxStream<'static, ConversationEvent> {
        let outbox = Arc::new(Outbox::default());
        outbox.restart(self.snapshot());
        self.listeners.retain(|listener| listener.strong_count() > 0);
        self.listeners.push(Arc::downgrade(&outbox));
        outbox.into_stream()
    }

    pub fn put(&mut self, node: Node) {
        self.apply(Patch::Put { node });
    }

    pub fn append(&mut self, id: &str, text: String) {
        if !text.is_empty() {
            self.apply(Patch::Append { id: Some(id.to_owned()), text });
        }
    }

    pub fn finish(&mut self, id: &str, status: NodeStatus, at: u64) {
        self.apply(Patch::Finish { id: id.to_owned(), status, at });
    }

    pub fn remove(&mut self, id: &str) {
        self.apply(Patch::Remove { id: id.to_owned() });
    }

    pub fn edit_tool(&mut self, id: &str, edit: impl FnOnce(&mut Node, &mut ToolView)) {
        let Some(mut node) = self.node(id).cloned() else { return };
        let NodeKind::Tool { mut tool } = std::mem::replace(&mut node.kind, NodeKind::Notice) else { return };
        edit(&mut node, &mut tool);
        self.put(Node { kind: NodeKind::Tool { tool }, ..node });
    }

    pub fn set_tool_phase(&mut self, id: &str, phase: ToolPhase) {
        self.edit_tool(id, |_, tool| tool.phase = phase);
    }

    pub fn edit_state<T>(&mut self, edit: impl FnOnce(&mut ConversationState) -> T) -> T {
        let mut state = self.state.clone();
        let result = edit(&mut state);
        if state != self.state {
            self.apply(Patch::State { state });
        }
        result
    }

    /// A patch for a node that is not there is dropped, so listeners never see one.
    fn apply(&mut self, patch: Patch) {
        let nodes = &mut self.page.nodes;
        let target = match &patch {
            Patch::Put { node } => Some(&node.id),
            Patch::Append { id, .. } => id.as_ref(),
            Patch::Finish { id, .. } | Patch::Remove { id } => Some(id),
            Patch::State { .. } => None,
        };
        let index = target.and_then(|id| nodes.iter().rposition(|node| node.id == *id));
        if index.is_none() && !matches!(patch, Patch::Put { .. } | Patch::State { .. }) {
            return;
        }
        for listener in self.listeners.iter().filter_map(Weak::upgrade) {
            listener.push(patch.clone());
        }
        match (patch, index) {
            (Patch::Put { node }, Some(index)) => nodes[index] = node,
            (Patch::Put { node }, None) => nodes.push(node),
            (Patch::Append { text, .. }, Some(index)) => nodes[index].text += &text,
            (Patch::Finish { status, at, .. }, Some(index)) => {
                (nodes[index].status, nodes[index].at) = (status, at)
            }
            (Patch::Remove { .. }, Some(index)) => drop(nodes.remove(index)),
            (Patch::State { state }, _) => self.state = state,
            (Patch::Append { .. } | Patch::Finish { .. } | Patch::Remove { .. }, None) => {}
        }
    }

    fn snapshot(&self) -> ConversationEvent {
        let Self { generation, page, state, .. } = self;
        let (nodes, earlier) = (page.nodes.clone(), page.earlier);
        ConversationEvent::Snapshot {
            generation: *generation,
            seq: 0,
            nodes,
            earlier,
            state: Box::new(state.clone()),
        }
    }
}

#[cfg(test)]
mod tests;
#[cfg(test)]
mod traffic;
