use std::sync::Arc;

use makelore_kernel::bridge::{Api, Events};
use makelore_kernel::{Id, Result};
use serde::Deserialize;
use ts_rs::TS;

use crate::Workspace;
use crate::conversation::Conversation;
use crate::models::ModelChoice;
use crate::project::ConversationSummary;
use crate::timeline::{Answer, ConversationEvent, HistoryPage, Message};

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct ConversationRef {
    project_id: Id,
    conversation_id: Id,
}

/// Declares the parameters of a command: a conversation, and some more fields.
macro_rules! parameters {
    ($($name:ident { $($field:ident: $kind:ty),+ })+) => {$(
        #[derive(Deserialize, TS)]
        #[serde(rename_all = "camelCase")]
        struct $name {
            #[serde(flatten)]
            at: ConversationRef,
            $($field: $kind),+
        }
    )+};
}

parameters! {
    NewConversation { agent_id: Id }
    ModelChange { model: ModelChoice }
    Sending { message: Message }
    Withdrawal { message_id: Id }
    Answering { request_id: Id, answer: Answer }
    PageRequest { before: u64 }
    DraftChange { text: String }
}

pub fn declare(api: Api<Workspace>) -> Api<Workspace> {
    api.command("conversations.create", create)
        .command("conversations.prepare", prepare)
        .command("conversations.setModel", set_model)
        .command("conversations.send", send)
        .command("conversations.withdraw", withdraw)
        .command("conversations.abort", abort)
        .command("conversations.answer", answer)
        .command("conversations.earlier", earlier)
        .command("conversations.draft", draft)
        .command("conversations.saveDraft", save_draft)
        .stream("conversations.watch", watch)
}

async fn find(workspace: &Workspace, at: ConversationRef) -> Result<Arc<Conversation>> {
    workspace.project(&at.project_id).await?.conversation(at.conversation_id).await
}

async fn create(
    workspace: Arc<Workspace>,
    NewConversation { at, agent_id }: NewConversation,
) -> Result<ConversationSummary> {
    workspace.project(&at.project_id).await?.create_conversation(at.conversation_id, agent_id).await
}

async fn prepare(workspace: Arc<Workspace>, at: ConversationRef) -> Result<()> {
    find(&workspace, at).await?.prepare().await
}

/// Takes effect from the next message.
async fn set_model(workspace: Arc<Workspace>, ModelChange { at, model }: ModelChange) -> Result<()> {
    workspace
        .project(&at.project_id)
        .await?
        .update_listing(at.conversation_id, |listing| listing.model = Some(model))
        .await
}

async fn send(workspace: Arc<Workspace>, Sending { at, message }: Sending) -> Result<()> {
    find(&workspace, at).await?.send(message).await
}

async fn withdraw(workspace: Arc<Workspace>, Withdrawal { at, message_id }: Withdrawal) -> Result<()> {
    find(&workspace, at).await?.withdraw(&message_id).await
}

async fn abort(workspace: Arc<Workspace>, at: ConversationRef) -> Result<()> {
    find(&workspace, at).await?.abort();
    Ok(())
}

async fn answer(workspace: Arc<Workspace>, Answering { at, request_id, answer }: Answering) -> Result<()> {
    find(&workspace, at).await?.answer(&request_id, answer)
}

async fn earlier(workspace: Arc<Workspace>, PageRequest { at, before }: PageRequest) -> Result<HistoryPage> {
    find(&workspace, at).await?.page(Some(before)).await
}

async fn draft(workspace: Arc<Workspace>, at: ConversationRef) -> Result<String> {
    workspace.registry.draft(at.project_id, at.conversation_id).await
}

async fn save_draft(workspace: Arc<Workspace>, DraftChange { at, text }: DraftChange) -> Result<()> {
    workspace.registry.save_draft(at.project_id, at.conversation_id, text).await
}

async fn watch(workspace: Arc<Workspace>, at: ConversationRef) -> Result<Events<ConversationEvent>> {
    Ok(workspace.while_open(find(&workspace, at).await?.watch()))
}
