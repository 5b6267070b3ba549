//! The chat models of the user's server, as one more model account.

use std::ops::Range;
use std::time::{Duration, SystemTime};

use makelore_kernel::account::AccountScope;
use makelore_kernel::secret::Secret;
use makelore_kernel::works::Works;
use makelore_kernel::{Error, ErrorCode, Id, Result};
use tokio::sync::{Mutex, watch};
use works_wire::auth::Me;
use works_wire::catalog::Search;

use super::{KeyState, Model, ModelAccount, ModelChoice, ModelSettings, Provider, spec};
use crate::runtime::ModelSpec;

/// The same for everyone and on every computer, so that a project's agents work wherever it is opened.
pub const ACCOUNT_ID: &str = "works-square";
/// Nearer its end than this, a token is replaced.
const MARGIN: Duration = Duration::from_secs(5 * 60);

pub fn check_not_ours(account_id: &Id) -> Result<()> {
    if account_id.as_str() == ACCOUNT_ID {
        return Err(Error::invalid("这个账号由服务器提供，不能在这里修改。请到“模型与服务”里查看。"));
    }
    Ok(())
}

pub struct Gateway {
    works: Works,
    pub identity: watch::Receiver<Me>,
    name: &'static str,
    /// With when it is good, by the wall clock, which goes on while the computer sleeps.
    token: Mutex<Option<(Secret, Range<SystemTime>)>>,
}

impl Gateway {
    pub fn new(scope: &AccountScope) -> Self {
        let name = if scope.is_local { "本机服务" } else { "学校的模型" };
        Self { works: scope.works.clone(), identity: scope.identity.clone(), name, token: Mutex::default() }
    }

    fn models(&self) -> Vec<Model> {
        let offered = self.identity.borrow().offer.models.clone().into_iter();
        let model = |offered: works_wire::services::GatewayModel| {
            let can = offered.model_capabilities;
            Model::new(
                offered.owned_by,
                ModelSettings {
                    id: offered.id,
                    vision: Some(can.images),
                    context_window: Some(can.context_window),
                    web_search: Some(can.web_search),
                },
            )
        };
        offered.map(model).collect()
    }

    /// `None` while the server offers no model.
    pub fn account(&self) -> Option<ModelAccount> {
        let (id, models) = (Id::try_from(ACCOUNT_ID.to_owned()).ok()?, self.models());
        let (name, provider) = (self.name.into(), Provider::School);
        (!models.is_empty()).then(|| ModelAccount {
            id,
            name,
            provider,
            base_url: String::new(),
            key: KeyState::None,
            models,
        })
    }

    /// `None` when the server no longer offers it.
    pub async fn resolve(&self, choice: &ModelChoice) -> Result<Option<ModelSpec>> {
        let Some(model) = self.models().into_iter().find(|model| model.settings.id == choice.model_id) else {
            return Ok(None);
        };
        let base_url = self.works.call(|client| std::future::ready(Ok(client.gateway_url()))).await?;
        Ok(Some(ModelSpec {
            key_from_host: true,
            search: Search::through_gateway(model.provider, &model.settings.id).filter(|_| model.web_search),
            ..spec::spec(&model, base_url, None, choice.thinking_level)
        }))
    }

    /// After a failure: the session may have ended, or the model have been withdrawn.
    pub async fn doubt(&self) {
        self.token.lock().await.take();
        self.works.0.doubt();
    }

    /// For the next request. Being offline or signed out is no error here: that request will fail, and say why.
    pub async fn token(&self) -> Result<Option<Secret>> {
        let mut held = self.token.lock().await;
        // A clock that is put back must not make it last longer.
        let is_fresh = |(_, until): &(Secret, Range<SystemTime>)| until.contains(&SystemTime::now());
        if !held.as_ref().is_some_and(is_fresh) {
            let still_works = held.as_ref().is_some_and(|(_, until)| SystemTime::now() < until.end + MARGIN);
            match self.works.call(|client| async move { client.gateway_token().await }).await {
                Ok(new) => {
                    let (now, lasts) = (
                        SystemTime::now(),
                        Duration::from_secs(new.expires_in.into()).saturating_sub(MARGIN),
                    );
                    *held = Some((Secret::new(new.token), now..now + lasts));
                }
                // Without a token, the request would be told that the login has expired.
                Err(error)
                    if !still_works
                        && matches!(error.code, ErrorCode::Unavailable | ErrorCode::Throttled) =>
                {
                    return Err(error);
                }
                Err(_) => {}
            }
        }
        Ok(held.as_ref().map(|(token, _)| token.clone()))
    }
}
