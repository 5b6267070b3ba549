//! Carries out one tool call: judges it, asks the user if need be, and runs it.

use makelore_kernel::{Error, ErrorCode, Id, Result, blocking};
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::Conversation;
use crate::runtime::Command;
use crate::timeline::{Answer, Question, Request, ToolPhase};
use crate::tools::{self, Action, Verdict};

impl Conversation {
    /// `node` shows the call in the timeline. A failure is a result too, which the model can act on.
    pub(super) async fn call_tool(
        &self,
        call_id: String,
        node: String,
        name: String,
        arguments: Value,
    ) -> Command<'static> {
        let result = self.try_tool(&node, name, arguments).await;
        let is_error = result.is_err();
        let is_refused = result.as_ref().is_err_and(|error| error.code == ErrorCode::Forbidden);
        let details = if is_refused { json!({ "refused": true }) } else { json!({}) };
        Command::ToolResult {
            call_id,
            text: result.unwrap_or_else(|error| error.to_string()),
            is_error,
            details,
        }
    }

    async fn try_tool(&self, node: &str, name: String, arguments: Value) -> Result<String> {
        let view = tools::view(&name, &arguments, ToolPhase::Waiting);
        let action = self.project.on_disk(move |folder| {
            // Writing would silently bring a deleted project folder back, half empty.
            folder.check_present()?;
            Action::new(folder.root(), &name, &arguments)
        });
        let action = action.await?;
        let verdict = self.project.permission.lock().judge(action.access());
        match verdict {
            Verdict::Allow => {}
            Verdict::Refuse => {
                return Err(Error::new(ErrorCode::Forbidden, "现在是“仅规划”模式，不能写文件或运行命令。"));
            }
            Verdict::Ask(reason) => {
                let (title, subject) = (format!("允许{}吗？", view.label), action.subject().to_owned());
                let question = Question::Approval {
                    title,
                    subject,
                    preview: view.input,
                    reason: reason.map(Into::into),
                };
                if self.ask(node, question).await != Answer::Allow {
                    return Err(Error::new(ErrorCode::Forbidden, "用户没有允许这个操作，它没有执行。"));
                }
            }
        }
        self.live.lock().timeline.set_tool_phase(node, ToolPhase::Running);
        self.perform(node, action).await
    }

    async fn ask(&self, node: &str, question: Question) -> Answer {
        let (sender, answer) = oneshot::channel();
        {
            let mut live = self.live.lock();
            live.answer = Some(sender);
            live.timeline.set_tool_phase(node, ToolPhase::Waiting);
            self.edit_state(&mut live, |state| state.request = Some(Request { id: Id::random(), question }));
        }
        answer.await.unwrap_or(Answer::Cancel)
    }

    async fn perform(&self, node: &str, action: Action) -> Result<String> {
        let project = self.project.clone();
        match action {
            Action::Read { file, offset, limit } => {
                blocking(move || tools::read::read(&file, offset, limit)).await
            }
            Action::Rewrite { file, rewrite } => {
                blocking(move || {
                    let _turn = project.file_turn.lock();
                    rewrite.apply(&file)
                })
                .await
            }
            Action::Command { script, timeout } => {
                let command = project.engine.shell().await.command(&script, project.folder.root())?;
                let show = |text| self.live.lock().timeline.append(node, text);
                let finished = tools::bash::run(&project.engine.kernel, command, timeout, show).await?;
                project
                    .background_jobs
                    .lock()
                    .entry(self.id.clone())
                    .or_default()
                    .extend(finished.background);
                finished.outcome
            }
        }
    }
}
