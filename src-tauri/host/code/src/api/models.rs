use std::sync::Arc;

use makelore_kernel::bridge::{Api, Events};
use makelore_kernel::{Id, Result};
use serde::Deserialize;
use ts_rs::TS;

use crate::Workspace;
use crate::models::{
    AccountDraft, Connection, ConnectionReport, ConnectionTest, ModelAccount, ModelList, Preset, presets,
};

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct AccountRef {
    account_id: Id,
}

pub fn declare(api: Api<Workspace>) -> Api<Workspace> {
    api.command("models.presets", all_presets)
        .command("models.save", save)
        .command("models.remove", remove)
        .command("models.list", list)
        .command("models.test", test)
        .stream("models.accounts", watch)
}

async fn all_presets(_: Arc<Workspace>, (): ()) -> Result<Vec<Preset>> {
    Ok(presets::all())
}

async fn save(workspace: Arc<Workspace>, draft: AccountDraft) -> Result<ModelAccount> {
    workspace.models.save(draft).await
}

async fn remove(workspace: Arc<Workspace>, account: AccountRef) -> Result<()> {
    workspace.models.remove(account.account_id).await
}

async fn list(workspace: Arc<Workspace>, connection: Connection) -> Result<ModelList> {
    workspace.models.list_models(connection).await
}

async fn test(workspace: Arc<Workspace>, test: ConnectionTest) -> Result<ConnectionReport> {
    workspace.models.test(test).await
}

async fn watch(workspace: Arc<Workspace>, (): ()) -> Result<Events<Vec<ModelAccount>>> {
    let models = workspace.models.clone();
    Ok(workspace.follow(workspace.models.changes(), move || {
        let models = models.clone();
        async move { models.all().await }
    }))
}
