//! Runs the tasks of a `subagent` call, each as one turn in an agent server of its own.

use futures::StreamExt;
use futures::stream::FuturesUnordered;
use makelore_kernel::lease::Lease;
use makelore_kernel::text::shortened;
use makelore_kernel::{Error, ErrorCode, Id, Result, fs, now_ms};
use parking_lot::Mutex;

use super::prompt;
use super::tool_call::Tools;
use crate::runtime::{Channel, Command, Event};
use crate::timeline::{
    Details, Message, NodeKind, Projection, Subtask, SubtaskMode, SubtaskStatus, SubtaskStep, Subtasks,
    Timeline, ToolPhase,
};
use crate::tools::delegate::{Plan, Reach};
use crate::tools::{self, Location, Outcome};

/// Nobody watches a sub-agent closely, so one that never concludes is stopped.
pub(super) const MOST_STEPS: usize = 200;
const STEPS_SHOWN: usize = 50;
/// Of each result, so that all of them fit in one reply.
const RESULT_CHARS: usize = 16_000;

pub struct Child {
    pub title: String,
    reach: Reach,
    /// What its commands left running ends with it.
    pub background_jobs: Mutex<Vec<Lease>>,
}

impl Child {
    pub fn check_write(&self, file: &Location) -> Result<()> {
        match &self.reach {
            Reach::Within(places) if !places.iter().any(|place| file.path.starts_with(&place.path)) => {
                let message = format!("“{}”不在这个子任务可以写入的范围内，没有写入。", file.shown);
                Err(Error::new(ErrorCode::Forbidden, message))
            }
            Reach::Read | Reach::Within(_) | Reach::Full => Ok(()),
        }
    }
}

/// One call's tasks, as its node shows them.
struct Team<'a> {
    tools: &'a Tools,
    node: &'a str,
    board: Mutex<Subtasks>,
}

impl Tools {
    /// Dropping the future ends every process.
    pub(super) async fn delegate(&self, node: &str, Plan { shown, reaches }: Plan) -> Outcome {
        let mode = shown.mode;
        let team = Team { tools: self, node, board: Mutex::new(shown) };
        let tasks = reaches.into_iter().enumerate();
        if mode == SubtaskMode::Chain {
            let mut previous = Ok(None);
            for (index, reach) in tasks {
                match previous {
                    Ok(result) => previous = team.run(index, reach, result).await.map(Some),
                    Err(()) => team.update(index, |task| task.status = SubtaskStatus::Skipped),
                }
            }
        } else {
            futures::future::join_all(tasks.map(|(index, reach)| team.run(index, reach, None))).await;
        }
        outcome_of(team.board.into_inner())
    }

    /// At an abort, what to answer the call at `node` with, so that the tasks that had finished are not lost.
    pub(super) fn stopped_team(&self, call_id: String, node: &str) -> Option<Command<'static>> {
        let node = self.conversation.with_timeline(|timeline| timeline.node(node).cloned())?;
        let NodeKind::Tool { tool } = node.kind else { return None };
        let mut board = tool.subtasks?;
        board.stop();
        let Outcome { text, details, .. } = outcome_of(board);
        Some(Command::ToolResult {
            call_id,
            text,
            is_error: true,
            details: Box::new(Details { stopped: true, ..details }),
        })
    }
}

fn outcome_of(board: Subtasks) -> Outcome {
    let count = board.tasks.len();
    let report = |(index, task): (usize, &Subtask)| {
        let how = match task.status {
            SubtaskStatus::Done => "完成",
            SubtaskStatus::Skipped => "因为前一步失败，没有执行",
            SubtaskStatus::Failed => "失败",
            SubtaskStatus::Queued | SubtaskStatus::Running | SubtaskStatus::Stopped => "被用户中止",
        };
        let result = shortened(&task.result, RESULT_CHARS / count);
        format!("## 子任务 {}：{}（{how}）\n\n{result}", index + 1, task.title).trim_end().to_owned()
    };
    Outcome {
        text: tools::bounded(board.tasks.iter().enumerate().map(report).collect::<Vec<_>>().join("\n\n")),
        is_error: board.tasks.iter().all(|task| task.status != SubtaskStatus::Done),
        details: Details { schema: Some("subagent.v1".into()), subtasks: Some(board), ..Details::default() },
    }
}

impl Team<'_> {
    fn update(&self, index: usize, change: impl FnOnce(&mut Subtask)) {
        let mut board = self.board.lock();
        change(&mut board.tasks[index]);
        let timeline = &mut self.tools.conversation.live.lock().timeline;
        timeline.edit_tool(self.node, |_, tool| tool.subtasks = Some(board.clone()));
    }

    /// A failure is on the board.
    async fn run(&self, index: usize, reach: Reach, previous: Option<String>) -> Result<String, ()> {
        let outcome = self.try_run(index, reach, previous).await;
        self.update(index, |task| match &outcome {
            Ok(result) => task.end(SubtaskStatus::Done, shortened(result, RESULT_CHARS)),
            Err(error) => task.end(SubtaskStatus::Failed, error.message.clone()),
        });
        outcome.map_err(|error| tracing::warn!(%error, "a sub-agent failed"))
    }

    async fn try_run(&self, index: usize, reach: Reach, previous: Option<String>) -> Result<String> {
        let project = self.tools.conversation.project.clone();
        let engine = project.engine.clone();
        let _place = engine.subagent_quota.acquire().await.map_err(Error::internal)?;
        self.update(index, |task| task.status = SubtaskStatus::Running);

        let Subtask { title, task, .. } = self.board.lock().tasks[index].clone();
        let (cache, mode, rules) = (engine.paths.cache.clone(), project.trust().mode, reach.rules());
        let prepare = project.on_disk(move |folder| {
            // Its history is of no use afterwards: the parent's keeps the steps and the result.
            fs::create_private_folder(&cache)?;
            let scratch = tempfile::tempdir_in(&cache).map_err(|cause| Error::io("写入", &cache, &cause))?;
            Ok((scratch, prompt::for_subagent(folder.root(), mode, &rules)))
        });
        let (scratch, system_prompt) = prepare.await?;
        let kit =
            self.tools.kit.for_child(scratch.path().join("history.jsonl"), system_prompt, reach.tools());
        let tools = self.tools.for_child(kit, Child { title, reach, background_jobs: Mutex::default() });
        let text = previous.iter().fold(task, |task, result| format!("{task}\n\n上一步的结果：\n\n{result}"));

        let mut channel = engine.server.for_subagent(index + 1).connect(&[]).await?;
        let work = async {
            channel.open(&tools.kit.spec).await?;
            channel.send(Command::Prompt {
                message: &Message { id: Id::random(), text, attachments: Vec::new() },
            });
            self.follow(index, &tools, &mut channel).await
        };
        let outcome = work.await;
        tools.finish().await;
        outcome.map_err(|error| match error.code {
            ErrorCode::AgentServer => Error {
                message: "子智能体的进程意外退出了，这个子任务没有完成。".into(),
                ..error
            },
            _ => error,
        })
    }

    async fn follow(&self, index: usize, tools: &Tools, channel: &mut Channel) -> Result<String> {
        let conversation = &tools.conversation;
        let (mut timeline, mut projection) = (Timeline::default(), Projection::new(String::new()));
        let mut calls = FuturesUnordered::new();
        loop {
            let event = tokio::select! {
                Some(result) = calls.next() => {
                    channel.send(result);
                    conversation.live.lock().timeline.set_tool_phase(self.node, ToolPhase::Running);
                    continue;
                }
                event = channel.next() => event?,
            };
            match event {
                Event::NeedKey => {
                    channel.send(Command::Key { key: conversation.project.owner.gateway_token().await? })
                }
                Event::ToolCall { call_id, name, arguments } => {
                    calls.push(tools.clone().call(call_id, self.node.to_owned(), name, arguments));
                }
                Event::Entry { entry } => {
                    if let Some(tokens) = entry.tokens() {
                        conversation.live.lock().timeline.edit_state(|state| state.usage.add(tokens));
                    }
                    projection.entry(&mut timeline, entry);
                    let steps = steps_of(&timeline);
                    self.update(index, |task| {
                        task.steps = steps[steps.len().saturating_sub(STEPS_SHOWN)..].to_vec()
                    });
                    if projection.is_stuck() || steps.len() > MOST_STEPS {
                        let message = "子智能体反复尝试也没能完成，为了不浪费用量，先停下了。";
                        return Err(Error::new(ErrorCode::Stuck, message));
                    }
                }
                Event::Settled { error } => {
                    let error = error.map(|detail| Error::new(ErrorCode::AgentServer, "").detail(detail));
                    return projection
                        .end_turn(&mut timeline, error, now_ms())
                        .map_or_else(|| Ok(conclusion(&timeline)), Err);
                }
                Event::Opened { .. }
                | Event::ExtensionCall(_)
                | Event::Dialog(_)
                | Event::DialogClosed { .. }
                | Event::Notice { .. }
                | Event::Failed { .. }
                | Event::Accepted
                | Event::Delta { .. }
                | Event::Retry { .. }
                | Event::Compacting
                | Event::Compacted { .. } => {}
            }
        }
    }
}

fn steps_of(timeline: &Timeline) -> Vec<SubtaskStep> {
    let steps = timeline.nodes().iter().filter_map(|node| match &node.kind {
        NodeKind::Tool { tool } => Some(SubtaskStep {
            label: tool.label.clone(),
            subject: shortened(&tool.subject, 200),
            status: node.status,
        }),
        _ => None,
    });
    steps.collect()
}

/// What it said after its last step.
pub(super) fn conclusion(timeline: &Timeline) -> String {
    let last = timeline.nodes().rsplit(|node| matches!(node.kind, NodeKind::Tool { .. })).next();
    let said =
        last.into_iter().flatten().filter(|node| matches!(node.kind, NodeKind::Text | NodeKind::Notice));
    said.map(|node| node.text.trim()).collect::<Vec<_>>().join("\n\n")
}
