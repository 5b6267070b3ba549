//! Judges what a turn's calls need by the permission mode, and asks the user, one question at a time.

use std::collections::HashSet;
use std::sync::Arc;

use makelore_kernel::agent::{Confirmation, Description, Need};
use makelore_kernel::text::shortened;
use makelore_kernel::{Error, ErrorCode, Id, Result};
use parking_lot::Mutex;
use tokio::sync::oneshot;

use super::Conversation;
use crate::project::AllowedTool;
use crate::timeline::{Answer, Question, Remembered, Request, ToolPhase};
use crate::tools::{Access, Verdict, Zone};

/// What a call asks to be allowed.
pub struct Wish {
    access: Access,
    shown: Description,
    reason: Option<String>,
    grant: Option<Grant>,
}

/// What the user may allow for good.
enum Grant {
    Command(String),
    Tool { tool: AllowedTool, lasts: bool },
}

impl Wish {
    pub fn of_own(access: Access, label: String, subject: &str, input: String) -> Self {
        let grant = matches!(access, Access::Command).then(|| Grant::Command(subject.to_owned()));
        Self { access, shown: Description { label, subject: subject.to_owned(), input }, reason: None, grant }
    }
}

pub struct Consent {
    conversation: Arc<Conversation>,
    /// Allowed for the rest of the turn.
    granted: Mutex<HashSet<AllowedTool>>,
    /// Sub-agents ask side by side, and the composer has room for one question.
    line: tokio::sync::Mutex<()>,
}

impl Consent {
    pub fn new(conversation: Arc<Conversation>) -> Self {
        Self { conversation, granted: Mutex::default(), line: ().into() }
    }

    /// For another feature's tool.
    pub async fn meet(&self, node: &str, need: Need, shown: Description) -> Result<()> {
        let wish = match need {
            Need::Nothing => return Ok(()),
            Need::Confirmation(confirmation) => return self.confirm(node, confirmation).await,
            Need::Change => Wish { access: Access::Write(Zone::Project), shown, reason: None, grant: None },
            Need::Command { script, reason } => Wish {
                reason: Some(reason),
                ..Wish::of_own(Access::Command, "运行命令".into(), &script, String::new())
            },
            Need::Outside { grant, identity, only_reads, lasts } => Wish {
                access: if only_reads { Access::Read(Zone::Outside) } else { Access::Command },
                shown,
                reason: lasts.then(|| format!("允许后，智能体在这一轮里可以继续{grant}。")),
                grant: Some(Grant::Tool { tool: AllowedTool { grant, identity }, lasts }),
            },
        };
        self.obtain(node, wish, None).await
    }

    async fn confirm(&self, node: &str, confirmation: Confirmation) -> Result<()> {
        if self.conversation.project.trust().mode.judge(Access::Command) == Verdict::Refuse {
            return Err(only_planning());
        }
        match self.ask_in_line(node, Question::Confirmation(confirmation)).await {
            Answer::Allow | Answer::AllowAlways => Ok(()),
            Answer::Deny | Answer::Text { .. } | Answer::Cancel => Err(denied()),
        }
    }

    pub async fn ask_in_line(&self, node: &str, question: Question) -> Answer {
        let _first_in_line = self.line.lock().await;
        self.ask(node, question).await
    }

    /// `subtask` is the title of the sub-agent that asks.
    pub async fn obtain(&self, node: &str, wish: Wish, subtask: Option<&str>) -> Result<()> {
        if self.judge(&wish) == Verdict::Allow {
            return Ok(());
        }
        let _first_in_line = self.line.lock().await;
        // Again, since the answer before may have settled this too.
        let reason = match self.judge(&wish) {
            Verdict::Allow => return Ok(()),
            Verdict::Refuse => return Err(only_planning()),
            Verdict::Ask(reason) => wish.reason.or(reason.map(Into::into)),
        };
        let reason: String =
            subtask.map(|title| format!("来自子任务“{title}”。")).into_iter().chain(reason).collect();
        let Description { label, subject, input } = wish.shown;
        let question = Question::Approval {
            title: format!("允许{label}吗？"),
            subject,
            preview: input,
            reason: Some(reason).filter(|reason| !reason.is_empty()),
            can_remember: wish.grant.is_some(),
            remembers: match wish.grant {
                Some(Grant::Tool { lasts: true, .. }) => Remembered::Site,
                Some(Grant::Tool { lasts: false, .. }) => Remembered::Tool,
                Some(Grant::Command(_)) | None => Remembered::Command,
            },
        };
        let project = &self.conversation.project;
        match (self.ask(node, question).await, wish.grant) {
            (Answer::AllowAlways, Some(Grant::Command(script))) => {
                project.change_trust(|trust| trust.allowed_commands.push(script)).await
            }
            (Answer::AllowAlways, Some(Grant::Tool { tool, .. })) => {
                project.change_trust(|trust| trust.allowed_tools.push(tool)).await
            }
            (Answer::Allow, Some(Grant::Tool { tool, lasts: true })) => {
                self.granted.lock().insert(tool);
                Ok(())
            }
            (Answer::Allow | Answer::AllowAlways, _) => Ok(()),
            (Answer::Deny | Answer::Text { .. } | Answer::Cancel, _) => Err(denied()),
        }
    }

    fn judge(&self, wish: &Wish) -> Verdict {
        let trust = self.conversation.project.trust();
        let is_granted = match &wish.grant {
            Some(Grant::Command(script)) => trust.allowed_commands.contains(script),
            Some(Grant::Tool { tool, .. }) => {
                trust.allowed_tools.contains(tool) || self.granted.lock().contains(tool)
            }
            None => false,
        };
        match trust.mode.judge(wish.access) {
            Verdict::Ask(_) if is_granted => Verdict::Allow,
            verdict => verdict,
        }
    }

    async fn ask(&self, node: &str, question: Question) -> Answer {
        let (conversation, (sender, answer)) = (&self.conversation, oneshot::channel());
        let news = format!("等你回答：{}", shortened(question.title(), 60));
        let open = OpenRequest { conversation, id: Id::random() };
        {
            let mut live = conversation.live.lock();
            live.answer = Some(sender);
            live.timeline.set_tool_phase(node, ToolPhase::Waiting);
            conversation.edit_state(&mut live, |state| {
                state.request = Some(Request { id: open.id.clone(), question })
            });
        }
        conversation.call_for_attention(&news).await;
        answer.await.unwrap_or(Answer::Cancel)
    }
}

fn only_planning() -> Error {
    Error::new(ErrorCode::Forbidden, "现在是“仅规划”模式，只能读取，不能写文件、运行命令或进行其他操作。")
}

fn denied() -> Error {
    Error::new(ErrorCode::Forbidden, "用户没有允许这个操作，它没有执行。")
}

/// Withdraws the question of a sub-agent that has died while it waited, or of an extension that has given up.
struct OpenRequest<'a> {
    conversation: &'a Conversation,
    id: Id,
}

impl Drop for OpenRequest<'_> {
    fn drop(&mut self) {
        let mut live = self.conversation.live.lock();
        self.conversation.edit_state(&mut live, |state| state.request.take_if(|open| open.id == self.id));
    }
}
