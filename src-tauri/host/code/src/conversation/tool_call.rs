//! Carries out a turn's tool calls, and its sub-agents'.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::agent::{Description, Need, Output, Tool};
use makelore_kernel::{Error, ErrorCode, Result, blocking};
use parking_lot::Mutex;
use serde_json::Value;

use super::Conversation;
use super::consent::{Consent, Wish};
use super::kit::Kit;
use super::subagent::Child;
use crate::changes::Tracker;
use crate::project::catalog;
use crate::runtime::Command;
use crate::timeline::{Details, Message, ToolPhase, ToolView};
use crate::tools::{self, Action, Outcome, Zone};
use crate::{attachments, web_search};

#[derive(Clone)]
pub struct Tools {
    pub conversation: Arc<Conversation>,
    pub kit: Arc<Kit>,
    /// Set when the calls are a sub-agent's.
    pub child: Option<Arc<Child>>,
    tracker: Arc<Mutex<Tracker>>,
    pub(super) consent: Arc<Consent>,
    /// Counts as a running command, for the tracker.
    pub(super) extension_at_work: Arc<Mutex<Option<Arc<()>>>>,
}

impl Tools {
    pub fn new(conversation: Arc<Conversation>, message: &Message, kit: Kit) -> Self {
        let (project, id) = (&conversation.project, conversation.id.clone());
        let tracker = Tracker::new(
            project.folder.clone(),
            project.scanner(),
            id,
            message.id.clone(),
            catalog::title_of(message),
        );
        let consent = Arc::new(Consent::new(conversation.clone()));
        Self {
            conversation,
            kit: Arc::new(kit),
            child: None,
            tracker: Arc::new(Mutex::new(tracker)),
            consent,
            extension_at_work: Arc::default(),
        }
    }

    /// A sub-agent's changes are the turn's, and its questions wait in the same line.
    pub fn for_child(&self, kit: Kit, child: Child) -> Self {
        Self { kit: Arc::new(kit), child: Some(Arc::new(child)), ..self.clone() }
    }

    /// `node` shows the call in the timeline. A failure is a result too, which the model can act on.
    pub fn call(
        self,
        call_id: String,
        node: String,
        name: String,
        arguments: Value,
    ) -> BoxFuture<'static, Command<'static>> {
        async move {
            let guest = self.kit.guest(&name);
            let shown = guest.as_ref().map(|tool| tool.describe(&arguments));
            let outcome = match guest.zip(shown.clone()) {
                Some((tool, shown)) => self.call_guest(&node, tool, shown, arguments).await,
                None => self.call_own(&node, name, arguments).await,
            };
            result_of(call_id, outcome, shown)
        }
        .boxed()
    }

    /// Records what a call that was cut short had changed by then. At a turn's end, other features hear of it all.
    pub async fn finish(&self) {
        self.track(Tracker::catch_up).await;
        let (files, project) = (self.track(|tracker| tracker.paths()).await, &self.conversation.project);
        if let Some(open) = project.as_open().filter(|_| self.child.is_none() && !files.is_empty()) {
            for toolbox in project.engine.toolboxes() {
                toolbox.files_changed(open.clone(), files.clone()).await;
            }
        }
    }

    async fn call_own(&self, node: &str, name: String, arguments: Value) -> Result<Outcome> {
        // Pi refuses these too, but it is not Pi's word that a boundary rests on.
        if !self.kit.offers(&name) {
            return Err(Error::new(ErrorCode::Forbidden, "你没有这个工具。"));
        }
        let ToolView { label, input, .. } = tools::view(&name, &arguments, ToolPhase::Waiting);
        let (project, kit) = (self.conversation.project.clone(), self.kit.clone());
        let data = project.engine.paths.data.clone();
        let action = project.on_disk(move |folder| {
            // Writing would silently bring a deleted project folder back, half empty.
            folder.check_present()?;
            Action::new(folder.root(), &kit.skill_folders, &name, &arguments)
                .and_then(|action| keep_out_of(&data, action))
        });
        let action = action.await?;
        if let (Some(child), Action::Rewrite { file, .. }) = (&self.child, &action) {
            child.check_write(file)?;
        }
        let wish = action.access().map(|(access, subject)| Wish::of_own(access, label, subject, input));
        if let Some(wish) = wish {
            self.consent.obtain(node, wish, self.child.as_ref().map(|child| child.title.as_str())).await?;
        }
        self.conversation.live.lock().timeline.set_tool_phase(node, ToolPhase::Running);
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
            Action::Ask(question) => {
                Ok(tools::ask::reply(self.consent.ask_in_line(node, question).await).into())
            }
            Action::Delegate(plan) => Ok(self.delegate(node, plan).await),
            Action::Search(query) => self.search(&query).await,
        }
    }

    async fn call_guest(
        &self,
        node: &str,
        tool: Arc<dyn Tool>,
        shown: Description,
        arguments: Value,
    ) -> Result<Outcome> {
        self.describe(node, &shown);
        let mut step = tool.prepare(arguments).await?;
        let (text, pictures) = loop {
            self.begin_guest(node, step.need, shown.clone()).await?;
            match step.run.await.map_err(|error| Error { message: tools::bounded(error.message), ..error })? {
                Output { next: Some(next), .. } => step = next,
                Output { text, pictures, next: None } => break (text, pictures),
            }
        };
        let store = move |folder: &_| {
            let mut outcome = Outcome::from(tools::bounded(text));
            for (name, bytes) in pictures.into_iter().take(attachments::MOST_PER_MESSAGE) {
                match attachments::store(folder, &name, &bytes) {
                    Ok(picture) => outcome.details.attachments.push(picture),
                    Err(error) => outcome.text += &format!("\n[有一张图片没能保存：{}]", error.message),
                }
            }
            Ok(outcome)
        };
        self.conversation.project.on_disk(store).await
    }

    pub(super) fn describe(&self, node: &str, shown: &Description) {
        self.conversation.live.lock().timeline.edit_tool(node, |_, tool| tool.describe(shown.clone()));
    }

    pub(super) async fn begin_guest(&self, node: &str, need: Need, shown: Description) -> Result<()> {
        self.consent.meet(node, need, shown).await?;
        self.conversation.live.lock().timeline.set_tool_phase(node, ToolPhase::Running);
        Ok(())
    }

    async fn command(&self, node: &str, script: &str, timeout: Duration) -> Result<String> {
        let Conversation { id, project, live, .. } = &*self.conversation;
        let command = project.engine.kernel.script(script, project.folder.root()).await?;
        let running = self.track(Tracker::before_command).await;
        let finished = tools::bash::run(&project.engine.kernel, command, timeout, |text| {
            if self.child.is_none() {
                live.lock().timeline.append(node, text);
            }
        })
        .await?;
        match &self.child {
            Some(child) => child.background_jobs.lock().extend(finished.background),
            None => project.background_jobs.lock().entry(id.clone()).or_default().extend(finished.background),
        }
        drop(running);
        self.track(Tracker::catch_up).await;
        finished.outcome
    }

    async fn search(&self, query: &str) -> Result<Outcome> {
        let (project, model) = (&self.conversation.project, &self.kit.spec.model);
        let key =
            if model.key_from_host { project.owner.gateway_token().await? } else { model.api_key.clone() };
        let found = web_search::search(&project.engine.kernel.http, model, key, query).await?;
        self.conversation.live.lock().timeline.edit_state(|state| state.usage.add(found.tokens));
        let text = tools::bounded(found.report());
        Ok(Outcome {
            text,
            is_error: false,
            details: Details { sources: found.sources, ..Details::default() },
        })
    }

    /// Runs `work` off the async threads, and shows the changes so far.
    pub(super) async fn track<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Tracker) -> T + Send + 'static,
    ) -> T {
        let (tracker, conversation) = (self.tracker.clone(), self.conversation.clone());
        blocking(move || {
            let mut tracker = tracker.lock();
            let result = work(&mut tracker);
            // Under the tracker's lock, so that of two sub-agents' summaries the later one stays.
            conversation.live.lock().timeline.edit_state(|state| state.changes = tracker.summary());
            result
        })
        .await
    }
}

pub fn result_of(call_id: String, outcome: Result<Outcome>, shown: Option<Description>) -> Command<'static> {
    let Outcome { text, is_error, details } = outcome.unwrap_or_else(|error| Outcome {
        text: error.to_string(),
        is_error: true,
        details: Details { refused: error.code == ErrorCode::Forbidden, ..Details::default() },
    });
    Command::ToolResult { call_id, text, is_error, details: Box::new(Details { shown, ..details }) }
}

/// In every mode, or a write could stand in for the user's confirmation. Blocks.
fn keep_out_of(data: &Path, action: Action) -> Result<Action> {
    match &action {
        Action::Rewrite { file, .. }
            if file.zone == Zone::Outside
                && dunce::canonicalize(data).is_ok_and(|data| file.path.starts_with(data)) =>
        {
            Err(Error::new(
                ErrorCode::Forbidden,
                "不能改动 Makelore 自己的数据。要安装插件，请用 install_package。",
            ))
        }
        _ => Ok(action),
    }
}
