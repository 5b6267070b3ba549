//! Carries out a turn's tool calls: judges each, asks the user if need be, and runs it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use makelore_kernel::{Error, ErrorCode, Id, Result, blocking};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::Conversation;
use crate::changes::Tracker;
use crate::project::catalog;
use crate::runtime::Command;
use crate::timeline::{Answer, Message, Question, Request, ToolPhase, ToolView};
use crate::tools::{self, Action, Outcome, Verdict};

#[derive(Clone)]
pub struct Tools {
    conversation: Arc<Conversation>,
    tracker: Arc<Mutex<Tracker>>,
    /// The agent's skills, which it may read without asking.
    pub skill_folders: Vec<PathBuf>,
}

impl Tools {
    pub fn new(conversation: Arc<Conversation>, message: &Message) -> Self {
        let (folder, id) = (conversation.project.folder.clone(), conversation.id.clone());
        let tracker = Tracker::new(folder, id, message.id.clone(), catalog::title_of(message));
        Self { conversation, tracker: Arc::new(Mutex::new(tracker)), skill_folders: Vec::new() }
    }

    /// `node` shows the call in the timeline. A failure is a result too, which the model can act on.
    pub async fn call(
        self,
        call_id: String,
        node: String,
        name: String,
        arguments: Value,
    ) -> Command<'static> {
        let (text, is_error, details) = match self.try_call(&node, name, arguments).await {
            Ok(Outcome { text, attachments }) => (text, false, json!({ "attachments": attachments })),
            Err(error) => (error.to_string(), true, json!({ "refused": error.code == ErrorCode::Forbidden })),
        };
        Command::ToolResult { call_id, text, is_error, details }
    }

    /// Records what a call that was cut short had changed by then.
    pub async fn finish(&self) {
        self.track(Tracker::after_command).await;
    }

    async fn try_call(&self, node: &str, name: String, arguments: Value) -> Result<Outcome> {
        let (view, skills) = (tools::view(&name, &arguments, ToolPhase::Waiting), self.skill_folders.clone());
        let action = self.conversation.project.on_disk(move |folder| {
            // Writing would silently bring a deleted project folder back, half empty.
            folder.check_present()?;
            Action::new(folder.root(), &skills, &name, &arguments)
        });
        let action = action.await?;
        self.authorize(node, &action, view).await?;
        self.conversation.live.lock().timeline.set_tool_phase(node, ToolPhase::Running);
        let project = self.conversation.project.clone();
        match action {
            Action::Read { file, offset, limit } => {
                blocking(move || tools::read::read(&project.folder, &file, offset, limit)).await
            }
            Action::Rewrite { file, rewrite } => {
                let write = move |tracker: &mut Tracker| {
                    let _turn = project.file_turn.lock();
                    tracker.around_write(&file, || rewrite.apply(&file))
                };
                self.track(write).await.map(Outcome::from)
            }
            Action::Command { script, timeout } => {
                self.command(node, &script, timeout).await.map(Outcome::from)
            }
            Action::Ask(question) => Ok(tools::ask::reply(self.ask(node, question).await).into()),
        }
    }

    async fn authorize(&self, node: &str, action: &Action, view: ToolView) -> Result<()> {
        let project = &self.conversation.project;
        let Some((access, subject)) = action.access() else { return Ok(()) };
        let (trust, is_command) = (project.trust(), matches!(action, Action::Command { .. }));
        let reason = match trust.mode.judge(access) {
            Verdict::Allow => return Ok(()),
            Verdict::Refuse => {
                return Err(Error::new(ErrorCode::Forbidden, "现在是“仅规划”模式，不能写文件或运行命令。"));
            }
            Verdict::Ask(_)
                if is_command && trust.allowed_commands.iter().any(|allowed| allowed == subject) =>
            {
                return Ok(());
            }
            Verdict::Ask(reason) => reason.map(Into::into),
        };
        let (title, subject) = (format!("允许{}吗？", view.label), subject.to_owned());
        let question = Question::Approval {
            title,
            subject: subject.clone(),
            preview: view.input,
            reason,
            can_remember: is_command,
        };
        match self.ask(node, question).await {
            Answer::AllowAlways if is_command => {
                project.change_trust(|trust| trust.allowed_commands.push(subject)).await
            }
            Answer::Allow | Answer::AllowAlways => Ok(()),
            Answer::Deny | Answer::Text { .. } | Answer::Cancel => {
                Err(Error::new(ErrorCode::Forbidden, "用户没有允许这个操作，它没有执行。"))
            }
        }
    }

    async fn ask(&self, node: &str, question: Question) -> Answer {
        let (conversation, (sender, answer)) = (&self.conversation, oneshot::channel());
        let news = format!("等你回答：{}", crate::shortened(question.title(), 60));
        {
            let mut live = conversation.live.lock();
            live.answer = Some(sender);
            live.timeline.set_tool_phase(node, ToolPhase::Waiting);
            conversation
                .edit_state(&mut live, |state| state.request = Some(Request { id: Id::random(), question }));
        }
        conversation.call_for_attention(&news).await;
        answer.await.unwrap_or(Answer::Cancel)
    }

    async fn command(&self, node: &str, script: &str, timeout: Duration) -> Result<String> {
        let Conversation { id, project, live, .. } = &*self.conversation;
        let mut command = project.engine.shell().await.command(script, project.folder.root())?;
        project.engine.kernel.http.pass_proxy_to(&mut command);
        self.track(Tracker::before_command).await;
        let finished = tools::bash::run(&project.engine.kernel, command, timeout, |text| {
            live.lock().timeline.append(node, text)
        })
        .await?;
        project.background_jobs.lock().entry(id.clone()).or_default().extend(finished.background);
        self.track(Tracker::after_command).await;
        finished.outcome
    }

    /// Runs `work` off the async threads, and shows the changes so far.
    async fn track<T: Send + 'static>(&self, work: impl FnOnce(&mut Tracker) -> T + Send + 'static) -> T {
        let tracker = self.tracker.clone();
        let tracked = move || {
            let mut tracker = tracker.lock();
            (work(&mut tracker), tracker.summary())
        };
        let (result, summary) = blocking(tracked).await;
        self.conversation.live.lock().timeline.edit_state(|state| state.changes = summary);
        result
    }
}
