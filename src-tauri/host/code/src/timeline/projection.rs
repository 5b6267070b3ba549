//! Turns Pi's entries into nodes. A live run and a history on disk go through the same code, so a
//! conversation looks the same after a restart.

use std::collections::{BTreeMap, HashMap};

use makelore_kernel::{Error, ErrorCode};

use super::arguments::ArgumentReader;
use super::repeats::{MOST_FAILURES, Repeats};
use super::{Details, Node, NodeKind, NodeStatus, Timeline, ToolPhase};
use crate::models::failure;
use crate::runtime::{Block, DeltaKind, Entry, StopReason, StoredMessage};
use crate::tools;

const STOPPED: &str = "已中止。";
const RETRIED: &str = "，已自动重试";
/// Pi's result for a tool call that was under way, or still to come, at an abort.
const PI_ABORTED: &str = "Operation aborted";

pub struct Projection {
    id_prefix: String,
    last_id: u64,
    /// The blocks of the answer that is arriving, by their index in it.
    streaming: BTreeMap<usize, (String, ArgumentReader)>,
    /// The nodes of the tool calls that have no result yet, by call id.
    open_calls: HashMap<String, String>,
    /// A failed answer and its nodes. It is an error only if no other answer follows.
    failed: Option<(Error, Vec<String>)>,
    /// The node of a retry or compaction that is under way.
    interlude: Option<String>,
    /// Whether the model still owes an answer to the last entry.
    awaits_answer: bool,
    repeats: Repeats,
    /// Whether one call has failed too often, which is then why the turn stopped.
    is_stuck: bool,
    /// The time of the last entry.
    pub at: u64,
}

impl Projection {
    /// `id_prefix` tells this projection's nodes from any other's in the conversation.
    pub fn new(id_prefix: String) -> Self {
        Self {
            id_prefix,
            last_id: 0,
            streaming: BTreeMap::new(),
            open_calls: HashMap::new(),
            failed: None,
            interlude: None,
            awaits_answer: false,
            repeats: Repeats::default(),
            is_stuck: false,
            at: 0,
        }
    }

    pub fn is_stuck(&self) -> bool {
        self.is_stuck
    }

    /// The error for a turn that goes no further than what has been read.
    pub fn unfinished(&self) -> Option<Error> {
        (self.awaits_answer && !self.is_stuck)
            .then(|| Error::new(ErrorCode::AgentServer, "上一次回答没有完成。"))
    }

    pub fn awaits_answer(&self) -> bool {
        self.awaits_answer || self.interlude.is_some()
    }

    pub fn delta(
        &mut self,
        timeline: &mut Timeline,
        index: usize,
        kind: DeltaKind,
        text: String,
        name: &str,
        at: u64,
    ) {
        if !self.streaming.contains_key(&index) {
            self.answer_resumed(timeline, at);
            // The model has moved on, so its earlier words stop looking busy.
            for (id, _) in self.streaming.values() {
                if timeline
                    .node(id)
                    .is_some_and(|node| matches!(node.kind, NodeKind::Text | NodeKind::Thinking))
                {
                    timeline.finish(id, NodeStatus::Done, at);
                }
            }
            let kind = match kind {
                DeltaKind::Text => NodeKind::Text,
                DeltaKind::Thinking => NodeKind::Thinking,
                DeltaKind::Tool => NodeKind::Tool {
                    tool: tools::view(name, &serde_json::Value::Null, ToolPhase::Preparing).into(),
                },
            };
            let id = self.add(timeline, kind, NodeStatus::Active, String::new(), at);
            self.streaming.insert(index, (id, ArgumentReader::default()));
        }
        let Some((id, reader)) = self.streaming.get_mut(&index) else { return };
        let had_subject = !reader.subject.is_empty();
        timeline.append(id, if kind == DeltaKind::Tool { reader.feed(&text) } else { text });
        if !had_subject && !reader.subject.is_empty() {
            timeline.edit_tool(id, |_, tool| tool.subject.clone_from(&reader.subject));
        }
    }

    pub fn entry(&mut self, timeline: &mut Timeline, entry: Entry) {
        match entry {
            Entry::Message { timestamp, message } => self.message(timeline, message, timestamp),
            Entry::Compaction { timestamp: at, summary, .. } => {
                let id = self.interlude.take().unwrap_or_else(|| self.new_id());
                timeline.put(Node {
                    id,
                    at,
                    status: NodeStatus::Done,
                    text: without_scaffolding(&summary),
                    kind: NodeKind::Compaction,
                });
            }
            Entry::Session { .. } | Entry::Other => {}
        }
    }

    fn message(&mut self, timeline: &mut Timeline, message: StoredMessage, at: u64) {
        self.is_stuck |= self.repeats.is_stuck_after(&message);
        match message {
            StoredMessage::User { content, makelore } => {
                let steers = makelore.as_ref().is_some_and(|tag| tag.steers);
                let is_command = makelore.as_ref().is_some_and(|tag| tag.command);
                self.end_turn(timeline, self.unfinished().filter(|_| !steers), self.at);
                let (id, attachments) = makelore.map(|tag| (tag.id, tag.attachments)).unzip();
                let attachments = attachments.unwrap_or_default();
                let id = id.filter(|id| timeline.node(id).is_none()).unwrap_or_else(|| self.new_id());
                timeline.put(Node {
                    id,
                    at,
                    status: NodeStatus::Done,
                    text: content.into_text(),
                    kind: NodeKind::User { attachments },
                });
                self.awaits_answer = !is_command;
            }
            StoredMessage::Assistant { content, stop_reason, error_message, .. } => {
                self.answer_resumed(timeline, at);
                let nodes = self.answer(timeline, content, stop_reason, at);
                self.awaits_answer = stop_reason == StopReason::ToolUse;
                match stop_reason {
                    StopReason::Error => {
                        self.failed = Some((failure::explain(&error_message.unwrap_or_default()), nodes))
                    }
                    StopReason::Aborted => self.stopped(timeline, at),
                    StopReason::Length => {
                        self.notice(timeline, "回答达到了模型的长度上限。可以让它继续。", at)
                    }
                    StopReason::Stop if nodes.is_empty() => self.notice(timeline, "模型没有再说什么。", at),
                    StopReason::Stop | StopReason::ToolUse => {}
                }
            }
            StoredMessage::ToolResult { tool_call_id, content, is_error, details } => {
                let Some(id) = self.open_calls.remove(&tool_call_id) else { return };
                let text = content.into_text();
                timeline.edit_tool(&id, |node, tool| {
                    let Details { attachments, refused, stopped, shown, sources, subtasks, .. } =
                        serde_json::from_value(details).unwrap_or_default();
                    shown.into_iter().for_each(|shown| tool.describe(shown));
                    (node.at, tool.attachments, tool.sources) = (at, attachments, sources);
                    tool.subtasks = subtasks.or(tool.subtasks.take());
                    tool.finish();
                    match is_error {
                        true if refused => {
                            (node.status, node.text, tool.phase) =
                                (NodeStatus::Stopped, text, ToolPhase::Refused);
                        }
                        true if stopped || text == PI_ABORTED => node.status = NodeStatus::Stopped,
                        true => (node.status, node.text) = (NodeStatus::Failed, text),
                        false => (node.status, node.text) = (NodeStatus::Done, text),
                    }
                });
            }
            StoredMessage::Other => return,
        }
        self.at = at;
    }

    /// Makes the nodes match the stored answer, and returns their ids.
    fn answer(
        &mut self,
        timeline: &mut Timeline,
        blocks: Vec<Block>,
        stop: StopReason,
        at: u64,
    ) -> Vec<String> {
        let was_cut = matches!(stop, StopReason::Error | StopReason::Aborted);
        let status = if was_cut { NodeStatus::Stopped } else { NodeStatus::Done };
        let mut ids = Vec::new();
        for (index, block) in blocks.into_iter().enumerate() {
            let (kind, text, call_id) = match block {
                Block::Text { text } if !text.trim().is_empty() => (NodeKind::Text, text, None),
                Block::Thinking { thinking } if !thinking.trim().is_empty() => {
                    (NodeKind::Thinking, thinking, None)
                }
                Block::ToolCall { id, name, arguments } => {
                    let mut tool = Box::new(tools::view(&name, &arguments, ToolPhase::Preparing));
                    if was_cut {
                        tool.finish();
                    }
                    (NodeKind::Tool { tool }, String::new(), (!was_cut).then_some(id))
                }
                Block::Text { .. } | Block::Thinking { .. } | Block::Other => continue,
            };
            let id = self.streaming.remove(&index).map_or_else(|| self.new_id(), |(id, _)| id);
            let status = if call_id.is_some() { NodeStatus::Active } else { status };
            // Text that has streamed is not sent a second time.
            if timeline.node(&id).is_some_and(|node| node.kind == kind && node.text == text) {
                timeline.finish(&id, status, at);
            } else {
                timeline.put(Node { id: id.clone(), at, status, text, kind });
            }
            if let Some(namesake) = call_id.and_then(|call_id| self.open_calls.insert(call_id, id.clone())) {
                timeline.finish(&namesake, NodeStatus::Stopped, at);
            }
            ids.push(id);
        }
        for (id, _) in std::mem::take(&mut self.streaming).into_values() {
            timeline.remove(&id);
        }
        ids
    }

    /// The node of a call that has no result yet.
    pub fn tool_node(&self, call_id: &str) -> Option<String> {
        self.open_calls.get(call_id).cloned()
    }

    pub fn retrying(&mut self, timeline: &mut Timeline, attempt: u32, of: u32, delay_ms: u64, at: u64) {
        let cause = self
            .discard_failed(timeline)
            .map_or_else(|| "请求失败".to_owned(), |error| first_sentence(&error));
        self.end_interlude(timeline, NodeStatus::Done, at);
        let text = format!("{cause}，{} 秒后重试（第 {attempt}/{of} 次）", delay_ms.div_ceil(1000));
        self.interlude = Some(self.add(timeline, NodeKind::Retry, NodeStatus::Active, text, at));
    }

    pub fn compacting(&mut self, timeline: &mut Timeline, at: u64) {
        self.end_interlude(timeline, NodeStatus::Done, at);
        self.interlude =
            Some(self.add(timeline, NodeKind::Compaction, NodeStatus::Active, String::new(), at));
    }

    pub fn end_interlude(&mut self, timeline: &mut Timeline, status: NodeStatus, at: u64) {
        let Some(node) = self.interlude.take().and_then(|id| timeline.node(&id).cloned()) else { return };
        // A countdown makes no sense afterwards.
        let text = match node.text.rsplit_once('，') {
            Some((cause, _)) if node.kind == NodeKind::Retry && status == NodeStatus::Done => {
                format!("{cause}{RETRIED}")
            }
            Some((cause, _)) if node.kind == NodeKind::Retry => cause.to_owned(),
            _ => node.text.clone(),
        };
        timeline.put(Node { status, at, text, ..node });
    }

    pub fn notice(&mut self, timeline: &mut Timeline, text: &str, at: u64) {
        self.add(timeline, NodeKind::Notice, NodeStatus::Done, text.to_owned(), at);
    }

    /// Says once that the user stopped the turn.
    pub fn stopped(&mut self, timeline: &mut Timeline, at: u64) {
        if self.is_stuck {
            return;
        }
        if timeline
            .nodes()
            .last()
            .is_none_or(|node| node.status != NodeStatus::Stopped || node.kind != NodeKind::Notice)
        {
            self.add(timeline, NodeKind::Notice, NodeStatus::Stopped, STOPPED.to_owned(), at);
        }
    }

    /// Leaves nothing looking busy, and shows `error` or else the last answer's failure. Returns the one it showed.
    pub fn end_turn(&mut self, timeline: &mut Timeline, error: Option<Error>, at: u64) -> Option<Error> {
        self.end_interlude(timeline, NodeStatus::Stopped, at);
        let streaming = std::mem::take(&mut self.streaming).into_values().map(|(id, _)| id);
        for id in streaming.chain(std::mem::take(&mut self.open_calls).into_values()) {
            timeline.edit_tool(&id, |_, tool| tool.finish());
            timeline.finish(&id, NodeStatus::Stopped, at);
        }
        self.awaits_answer = false;
        let stuck = std::mem::take(&mut self.is_stuck).then(|| {
            let advice = "为了不浪费用量，先停下了。请看看失败的原因，再告诉智能体换个办法。";
            Error::new(ErrorCode::Stuck, format!("同一个操作已经失败了 {MOST_FAILURES} 次，{advice}"))
        });
        let from_history = self.failed.take().map(|(error, _)| error).or(stuck);
        let (error, at) = error.map(|error| (error, at)).or(from_history.map(|error| (error, self.at)))?;
        timeline.put(Node::error(self.new_id(), at, error.clone()));
        Some(error)
    }

    /// Another answer has begun, so a failure before it was retried or compacted away.
    fn answer_resumed(&mut self, timeline: &mut Timeline, at: u64) {
        self.end_interlude(timeline, NodeStatus::Done, at);
        if let Some(error) =
            self.discard_failed(timeline).filter(|error| error.code != ErrorCode::ContextFull)
        {
            self.add(
                timeline,
                NodeKind::Retry,
                NodeStatus::Done,
                format!("{}{RETRIED}", first_sentence(&error)),
                at,
            );
        }
    }

    fn discard_failed(&mut self, timeline: &mut Timeline) -> Option<Error> {
        let (error, nodes) = self.failed.take()?;
        nodes.iter().for_each(|id| timeline.remove(id));
        Some(error)
    }

    fn add(
        &mut self,
        timeline: &mut Timeline,
        kind: NodeKind,
        status: NodeStatus,
        text: String,
        at: u64,
    ) -> String {
        let id = self.new_id();
        timeline.put(Node { id: id.clone(), at, status, text, kind });
        id
    }

    fn new_id(&mut self) -> String {
        self.last_id += 1;
        format!("{}.{}", self.id_prefix, self.last_id)
    }
}

/// Pi joins a summary's parts with fixed English words and tags, which are for the model.
fn without_scaffolding(summary: &str) -> String {
    const WORDING: [(&str, &str); 6] = [
        ("No prior history.\n\n---\n\n", ""),
        ("**Turn Context (split turn):**", "这一轮的前半段："),
        ("<read-files>", "读过的文件："),
        ("\n</read-files>", ""),
        ("<modified-files>", "改过的文件："),
        ("\n</modified-files>", ""),
    ];
    WORDING.into_iter().fold(summary.to_owned(), |text, (english, chinese)| text.replace(english, chinese))
}

/// What happened, without the advice that follows it.
fn first_sentence(error: &Error) -> String {
    error.message.split('。').next().unwrap_or_default().to_owned()
}
