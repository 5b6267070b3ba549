//! What device packages' extensions ask of a turn: leave to run a tool, and the user's answer to a dialog.

use futures::FutureExt;
use futures::future::BoxFuture;
use makelore_kernel::Id;
use makelore_kernel::agent::{Description, Need};
use makelore_kernel::text::shortened;
use serde_json::Value;

use super::tool_call::{Tools, result_of};
use crate::changes::Tracker;
use crate::runtime::{Command, Dialog, ExtensionCall};
use crate::timeline::{Answer, Question};
use crate::tools::{Outcome, bounded};

const LONGEST_TITLE: usize = 2000;

impl Tools {
    /// An extension's words are always shown as its package's.
    pub fn signed(&self, extension: &Id, text: &str) -> String {
        format!("插件“{}”：{}", self.package_of(extension), shortened(text, LONGEST_TITLE))
    }

    fn package_of(&self, id: &Id) -> &str {
        self.kit
            .spec
            .extensions
            .iter()
            .find(|extension| extension.id == *id)
            .map_or("", |extension| &extension.name)
    }

    /// The tool then runs in the agent server. It may do anything, and so is judged as an MCP tool is.
    pub fn permit(self, call: ExtensionCall, node: String) -> BoxFuture<'static, Command<'static>> {
        async move {
            let ExtensionCall { call_id, extension, name, label, arguments } = call;
            let package = self.package_of(&extension);
            let shown = Description {
                label: "使用插件的工具".into(),
                subject: format!("{package} · {}", shortened(&label, 60)),
                input: bounded(format!("{arguments:#}")),
            };
            let grant = format!("使用插件“{package}”的工具 {name}");
            let need =
                Need::Outside { grant, identity: extension.to_string(), only_reads: false, lasts: false };
            self.describe(&node, &shown);
            let permitted = self.begin_guest(&node, need, shown.clone()).await;
            if permitted.is_ok() {
                let running = self.track(Tracker::before_command).await;
                *self.extension_at_work.lock() = Some(running);
            }
            result_of(call_id, permitted.map(|()| Outcome::from(String::new())), Some(shown))
        }
        .boxed()
    }

    /// Records what an extension's tool has changed, if one was running.
    pub async fn extension_has_finished(&self) {
        let was_running = self.extension_at_work.lock().take().is_some();
        if was_running {
            self.track(Tracker::catch_up).await;
        }
    }

    pub fn dialog(
        self,
        Dialog { dialog_id, extension, ask }: Dialog,
    ) -> BoxFuture<'static, Command<'static>> {
        async move {
            let title = self.signed(&extension, &ask.title);
            let value = match ask.titled(title).into_question() {
                Ok(question) => value_of(self.consent.ask_in_line("", question.clone()).await, &question),
                Err(_) => Value::Null,
            };
            Command::DialogResult { dialog_id, value }
        }
        .boxed()
    }
}

/// An extension gets only the type that its dialog gives, and otherwise hears that it was cancelled.
fn value_of(answer: Answer, question: &Question) -> Value {
    match (question, answer) {
        (Question::Confirm { .. }, Answer::Allow | Answer::AllowAlways) => true.into(),
        (Question::Confirm { .. }, Answer::Deny) => false.into(),
        (
            Question::Select { .. } | Question::Input { .. } | Question::Editor { .. },
            Answer::Text { text },
        ) => text.into(),
        _ => Value::Null,
    }
}
