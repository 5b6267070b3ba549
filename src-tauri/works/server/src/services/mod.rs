//! A tenant's vendors, the models that are picked from them, and calling those.

mod defaults;
mod slots;
mod speech;
mod vendors;

use serde_json::{Value, json};
use utoipa_axum::router::OpenApiRouter;
use works_providers::{Endpoint, Failure, Reason};
use works_wire::ProblemCode;
use works_wire::catalog::{Model, ModelSettings, Provider, Search};
use works_wire::services::{
    Ability, AbilityState, AbilityStatus, GatewayModel, ModelCapabilities, Offer, PickedModel,
};

use crate::database::{from_json, from_name, to_name};
use crate::{Error, Result, Server, points};
pub use speech::{recognise, speak};
use vendors::StoredVendor;

pub fn routes() -> OpenApiRouter<Server> {
    vendors::routes().merge(slots::routes()).merge(speech::routes())
}

/// A model in a slot, with its vendor.
pub struct Service {
    pub ability: Ability,
    pub picked: PickedModel,
    vendor: StoredVendor,
    checked_at: Option<i64>,
    problem: Option<String>,
}

/// In each slot's own order.
pub async fn all(server: &Server, tenant_id: &str) -> Result<Vec<Service>> {
    use sqlx::Row;
    let select = "SELECT vendors.*, ability, picked, checked_at, problem FROM slot_models
                  JOIN vendors ON vendors.tenant_id = slot_models.tenant_id AND vendors.id = vendor_id
                  WHERE slot_models.tenant_id = $1 ORDER BY position";
    let rows = sqlx::query(select).bind(tenant_id).fetch_all(&server.pool).await?;
    let service = |row: &sqlx::any::AnyRow| {
        Ok(Service {
            ability: from_name(row.try_get("ability")?)?,
            picked: from_json(row.try_get("picked")?)?,
            vendor: StoredVendor::from_row(row)?,
            checked_at: row.try_get("checked_at")?,
            problem: row.try_get("problem")?,
        })
    };
    rows.iter().map(service).collect()
}

/// The slot's first model, unless one is named.
pub async fn find(
    server: &Server,
    tenant_id: &str,
    ability: Ability,
    model: Option<&str>,
) -> Result<Service> {
    let mut slot = all(server, tenant_id).await?.into_iter().filter(|service| service.ability == ability);
    slot.find(|service| model.is_none_or(|model| model == service.picked.model)).ok_or_else(|| match model {
        Some(_) => Error::new(ProblemCode::NotFound, "服务器已经不提供这个模型了。请换一个模型。"),
        None => Error::new(ProblemCode::Unavailable, advice_when_missing(ability)),
    })
}

pub async fn vendor_endpoint(server: &Server, tenant_id: &str, vendor_id: &str) -> Result<Endpoint> {
    vendors::find(server, tenant_id, vendor_id)
        .await?
        .ok_or_else(|| Error::not_found("服务商"))?
        .endpoint(server)
        .await
}

/// `None` once the vendor has been removed.
pub async fn vendor_url(server: &Server, tenant_id: &str, vendor_id: &str) -> Result<Option<String>> {
    Ok(vendors::find(server, tenant_id, vendor_id).await?.map(|vendor| vendor.base_url))
}

pub fn advice_when_missing(ability: Ability) -> String {
    format!(
        "还没有{}模型。管理员在“模型与服务”里添加{}，就可以使用。",
        ability.title(),
        defaults::source(ability)
    )
}

pub async fn offer(server: &Server, tenant_id: &str) -> Result<Offer> {
    let (services, mut abilities) = (all(server, tenant_id).await?, Vec::new());
    for ability in Ability::ALL {
        abilities.push(status(server, &services, ability).await?);
    }
    let model = |service: &Service| {
        Some(GatewayModel {
            id: service.picked.model.clone(),
            owned_by: service.vendor.provider,
            model_capabilities: service.capabilities()?,
        })
    };
    Ok(Offer { abilities, models: services.iter().filter_map(model).collect() })
}

async fn status(server: &Server, services: &[Service], ability: Ability) -> Result<AbilityStatus> {
    let mut problems = Vec::new();
    let in_use = if ability == Ability::Chat { usize::MAX } else { 1 };
    for service in services.iter().filter(|service| service.ability == ability).take(in_use) {
        problems.push(
            service.vendor.key(server).await.err().map(|error| error.0.message).or(service.problem.clone()),
        );
    }
    let (state, advice) = match problems.first() {
        None => (AbilityState::Missing, Some(advice_when_missing(ability))),
        Some(first) if problems.iter().all(Option::is_some) => (AbilityState::Failing, first.clone()),
        Some(_) => (AbilityState::Ready, None),
    };
    Ok(AbilityStatus { ability, state, advice })
}

impl Service {
    pub fn provider(&self) -> Provider {
        self.vendor.provider
    }

    pub async fn endpoint(&self, server: &Server) -> Result<Endpoint> {
        self.vendor.endpoint(server).await
    }

    /// `None` unless it is for chat.
    pub fn capabilities(&self) -> Option<ModelCapabilities> {
        let PickedModel { model, images, context_window, web_search, .. } = self.picked.clone();
        let known = Model::new(
            self.vendor.provider,
            ModelSettings { id: model, vision: images, context_window, web_search },
        );
        (self.ability == Ability::Chat).then(|| ModelCapabilities {
            images: known.vision,
            thinking_levels: known.thinking_levels,
            web_search: Search::through_gateway(self.vendor.provider, &self.picked.model).is_some()
                && web_search.unwrap_or(defaults::searches_the_web(self.vendor.provider)),
            context_window: known.context_window,
        })
    }

    /// The request's field for an answer that someone is waiting to hear.
    pub fn least_thinking(&self) -> Option<(String, Value)> {
        let settings = ModelSettings {
            id: self.picked.model.clone(),
            vision: None,
            context_window: None,
            web_search: None,
        };
        let thinking = Model::new(self.vendor.provider, settings).thinking?;
        let (field, value) = match (thinking.can_be_off, thinking.format) {
            (true, "qwen") => ("enable_thinking", json!(false)),
            (true, _) => ("thinking", json!({ "type": "disabled" })),
            (false, _) => ("reasoning_effort", json!(thinking.efforts.first()?.1)),
        };
        Some((field.into(), value))
    }

    /// Of so many tokens of output, seconds or characters, rounded up.
    pub fn cost(&self, measure: i64) -> i64 {
        self.at_price(self.picked.price.unwrap_or(defaults::pricing(self.ability).price), measure)
    }

    pub fn input_cost(&self, tokens: i64) -> i64 {
        self.at_price(
            self.picked.input_price.or(defaults::pricing(self.ability).input_price).unwrap_or(0.0),
            tokens,
        )
    }

    fn at_price(&self, price: f64, measure: i64) -> i64 {
        let per = defaults::pricing(self.ability).unit.1;
        points::from_points(price).unwrap_or(0).saturating_mul(measure.max(0)).saturating_add(per - 1) / per
    }

    /// Notes what a user's call has shown of the model. A passing fault shows nothing.
    pub async fn observe(&self, server: &Server, failure: Option<&Failure>) {
        if let Some(failure) = failure {
            tracing::warn!(model = self.picked.model, %failure, "a vendor failed");
            server.metrics.vendor_failed(failure.reason);
        }
        let reason = failure.map(|failure| failure.reason);
        let is_news = self.checked_at.is_none() || reason.map(Reason::message) != self.problem.as_deref();
        if is_news && reason.is_none_or(Reason::is_lasting) {
            self.note(server, reason).await;
        }
    }

    /// The key and the balance are the vendor's, so what is learnt of them holds for all its models.
    async fn note(&self, server: &Server, reason: Option<Reason>) {
        let update = "UPDATE slot_models SET problem = $2, checked_at = CASE WHEN ability = $5 AND model = $6 OR $7 = 1 THEN $1 END
                      WHERE tenant_id = $3 AND vendor_id = $4 AND (ability = $5 AND model = $6 OR $7 = 1 OR $2 IS NULL AND problem IN ($8, $9))";
        let update = sqlx::query(update)
            .bind(server.now())
            .bind(reason.map(Reason::message))
            .bind(&self.vendor.tenant_id)
            .bind(&self.vendor.id)
            .bind(to_name(self.ability))
            .bind(&self.picked.model)
            .bind(i64::from(matches!(reason, Some(Reason::BadKey | Reason::Balance))))
            .bind(Reason::BadKey.message())
            .bind(Reason::Balance.message());
        if let Err(cause) = update.execute(&server.pool).await {
            tracing::error!(%cause, "cannot note how a model is");
        }
    }
}

/// The vendor's own words stay in the log: they are about the school's account.
pub fn explain(failure: &Failure) -> Error {
    let code = match failure.reason {
        Reason::RateLimit => ProblemCode::Throttled,
        Reason::Refused | Reason::Invalid => ProblemCode::InvalidInput,
        Reason::BadKey | Reason::Balance | Reason::Setup | Reason::PrivateAddress => {
            ProblemCode::VendorRefused
        }
        Reason::Unreachable | Reason::Failed => ProblemCode::Unavailable,
    };
    Error::new(code, failure.reason.message())
}
