//! Model accounts: an address, a sealed key and the models that the user chose from it.

mod exchange;
pub mod failure;
mod gateway;
mod probe;
pub mod spec;
mod store;

use std::collections::HashSet;

use futures::{Stream, StreamExt};
use makelore_kernel::account::AccountScope;
use makelore_kernel::bridge::latest;
use makelore_kernel::database::Database;
use makelore_kernel::http::Http;
use makelore_kernel::secret::Secret;
use makelore_kernel::text::required_text;
use makelore_kernel::vault::Vault;
use makelore_kernel::{Error, ErrorCode, Id, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use ts_rs::TS;
use works_wire::catalog::address;
pub use works_wire::catalog::{Model, ModelSettings, Preset, Provider, ThinkingLevel, presets};
use works_wire::services::KeyState;

use crate::runtime::ModelSpec;
pub use exchange::{events_of, exchange};
use gateway::Gateway;
pub use probe::{ConnectionReport, Endpoint, ModelList};

use store::StoredAccount;

/// An exact choice. If any part of it is gone, nothing is used in its place. Stored in project files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelChoice {
    pub account_id: Id,
    pub model_id: String,
    #[serde(default)]
    pub thinking_level: ThinkingLevel,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ModelAccount {
    id: Id,
    name: String,
    provider: Provider,
    base_url: String,
    key: KeyState,
    models: Vec<Model>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Connection {
    /// Made by the interface, so that saving twice saves one account.
    account_id: Id,
    provider: Provider,
    base_url: String,
    /// `null` means the saved key, and `""` none.
    api_key: Option<Secret>,
}

#[derive(Deserialize, TS)]
pub struct AccountDraft {
    connection: Connection,
    name: String,
    models: Vec<ModelSettings>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ConnectionTest {
    connection: Connection,
    model_id: Option<String>,
}

pub struct ModelAccounts {
    database: Database,
    vault: Vault,
    http: Http,
    /// Addresses that passed a test, and so need no guessing when they are saved.
    proven: Mutex<HashSet<String>>,
    changes: watch::Sender<()>,
    pub gateway: Gateway,
}

impl ModelAccounts {
    pub fn new(scope: &AccountScope, http: Http) -> Self {
        let (database, vault, gateway) = (scope.database.clone(), scope.vault.clone(), Gateway::new(scope));
        Self { database, vault, http, proven: Mutex::default(), changes: watch::Sender::new(()), gateway }
    }

    /// Yields at once, and whenever `all` may give something new.
    pub fn changes(&self) -> impl Stream<Item = ()> + use<> {
        futures::stream::select(
            latest(self.changes.subscribe()),
            latest(self.gateway.identity.clone()).map(drop),
        )
    }

    pub async fn all(&self) -> Result<Vec<ModelAccount>> {
        let mut accounts = Vec::from_iter(self.gateway.account());
        for stored in store::all(&self.database).await? {
            accounts.push(self.describe(stored).await);
        }
        Ok(accounts)
    }

    /// Those that can be read.
    pub async fn keys(&self) -> Result<Vec<Secret>> {
        let mut keys = Vec::new();
        for account in store::all(&self.database).await? {
            keys.extend(self.key_of(&account).await.ok().flatten());
        }
        Ok(keys)
    }

    pub async fn save(&self, draft: AccountDraft) -> Result<ModelAccount> {
        let name = required_text(&draft.name, "名称", 40)?;
        let models = valid_models(draft.models)?;
        let id = draft.connection.account_id.clone();
        let endpoint = self.endpoint(draft.connection).await?;
        let proven = endpoint.candidates.iter().find(|base| self.proven.lock().contains(*base)).cloned();
        let base_url = match proven {
            Some(base_url) => base_url,
            None => endpoint.settle_address().await,
        };
        let sealed_key = match &endpoint.key {
            Some(key) => Some(self.vault.seal(&key_label(&id), key).await?),
            None => None,
        };
        let stored = StoredAccount { id, name, provider: endpoint.provider, base_url, sealed_key, models };
        store::put(&self.database, stored.clone()).await?;
        self.changes.send_replace(());
        Ok(self.describe(stored).await)
    }

    pub async fn remove(&self, id: Id) -> Result<()> {
        gateway::check_not_ours(&id)?;
        store::remove(&self.database, id).await?;
        self.changes.send_replace(());
        Ok(())
    }

    pub async fn list_models(&self, connection: Connection) -> Result<ModelList> {
        self.endpoint(connection).await?.list().await
    }

    pub async fn test(&self, test: ConnectionTest) -> Result<ConnectionReport> {
        let model_id = test.model_id.as_deref().map(str::trim).filter(|id| !id.is_empty());
        let report = self.endpoint(test.connection).await?.test(model_id).await?;
        self.proven.lock().insert(report.base_url.clone());
        Ok(report)
    }

    /// All that the agent server needs to call the chosen model.
    pub async fn resolve(&self, choice: Option<&ModelChoice>) -> Result<ModelSpec> {
        let not_set = || {
            Error::new(ErrorCode::ModelNotSet, "这个对话的模型还没有配置，或者已被移除。请先选择一个模型。")
        };
        let choice = choice.ok_or_else(not_set)?;
        if choice.account_id.as_str() == gateway::ACCOUNT_ID {
            return self.gateway.resolve(choice).await?.ok_or_else(not_set);
        }
        let account = self.find(&choice.account_id).await?.ok_or_else(not_set)?;
        let settings = account.models.iter().find(|model| model.id == choice.model_id).ok_or_else(not_set)?;
        let key = self.key_of(&account).await?;
        Ok(spec::spec(
            &Model::new(account.provider, settings.clone()),
            account.base_url,
            key,
            choice.thinking_level,
        ))
    }

    async fn find(&self, id: &Id) -> Result<Option<StoredAccount>> {
        Ok(store::all(&self.database).await?.into_iter().find(|account| account.id == *id))
    }

    async fn key_of(&self, account: &StoredAccount) -> Result<Option<Secret>> {
        let Some(sealed) = &account.sealed_key else { return Ok(None) };
        let lost = format!("读不出“{}”的 API 密钥。请在模型账号里重新填写一次。", account.name);
        let key = self.vault.unseal(&key_label(&account.id), sealed).await?;
        key.map(Some).ok_or(Error::new(ErrorCode::ModelKey, lost))
    }

    async fn endpoint(&self, connection: Connection) -> Result<Endpoint> {
        gateway::check_not_ours(&connection.account_id)?;
        let key = match (connection.api_key, self.find(&connection.account_id).await?) {
            (Some(typed), _) => clean_key(typed.expose())?,
            (None, Some(saved))
                if saved.sealed_key.is_some()
                    && !address::is_same_server(&saved.base_url, &connection.base_url)
                        .map_err(bad_address)? =>
            {
                let message = "接口地址换成了另一个服务器。为了不把密钥发错地方，请重新填写 API 密钥。";
                return Err(Error::new(ErrorCode::ModelKey, message));
            }
            (None, Some(saved)) => self.key_of(&saved).await?,
            (None, None) => None,
        };
        Endpoint::new(self.http.clone(), connection.provider, &connection.base_url, key)
    }

    async fn describe(&self, stored: StoredAccount) -> ModelAccount {
        let key = match self.key_of(&stored).await {
            Ok(Some(_)) => KeyState::Saved,
            Ok(None) => KeyState::None,
            Err(_) => KeyState::Lost,
        };
        let StoredAccount { id, name, provider, base_url, models, .. } = stored;
        let models = models.into_iter().map(|settings| Model::new(provider, settings)).collect();
        ModelAccount { id, name, provider, base_url, key, models }
    }
}

/// `None` when nothing was typed.
pub fn clean_key(typed: &str) -> Result<Option<Secret>> {
    address::clean_key(typed)
        .map(|key| key.map(Secret::key))
        .map_err(|message| Error::new(ErrorCode::ModelKey, message))
}

fn bad_address(message: &'static str) -> Error {
    Error::new(ErrorCode::ModelAddress, message)
}

fn key_label(account_id: &Id) -> String {
    format!("model-account/{account_id}")
}

fn valid_models(typed: Vec<ModelSettings>) -> Result<Vec<ModelSettings>> {
    let mut models: Vec<ModelSettings> = Vec::new();
    for model in typed {
        let id = required_text(&model.id, "模型 ID", 200)?;
        if model.context_window.is_some_and(|tokens| !(2048..=10_000_000).contains(&tokens)) {
            return Err(Error::invalid(format!(
                "“{id}”的上下文长度应在 2048 到 10000000 之间。请修改，或留空。"
            )));
        }
        if models.iter().all(|earlier| earlier.id != id) {
            models.push(ModelSettings { id, ..model });
        }
    }
    if models.is_empty() {
        return Err(Error::invalid("还没有添加模型。请获取模型列表后选择，或直接填写模型 ID。"));
    }
    Ok(models)
}
