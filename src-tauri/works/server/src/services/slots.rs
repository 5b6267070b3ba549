//! Which models serve each ability, and testing them.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use sqlx::AnyConnection;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_providers::Reason;
use works_wire::Problem;
use works_wire::catalog::Preset;
use works_wire::services::{Ability, KeyState, ModelTest, PickedModel, Services, Slot, SlotModel};

use super::vendors::{self, StoredVendor};
use super::{Service, defaults, explain};
use crate::admin::audit::Actor;
use crate::auth::{Admin, Caller};
use crate::database::{self, to_json, to_name};
use crate::extract::{Body, InPath};
use crate::{Error, Result, Server, points, text};

const MOST_MODELS: usize = 50;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(read_services)).routes(routes!(set_slot)).routes(routes!(test_model))
}

/// The tenant's vendors and slots.
#[utoipa::path(get, path = "/api/admin/services", security(("accessToken" = [])), responses(
    (status = OK, body = Services), (status = "4XX", body = Problem),
))]
async fn read_services(State(server): State<Server>, Admin(caller): Admin) -> Result<Json<Services>> {
    overview(&server, &caller).await
}

pub async fn overview(server: &Server, caller: &Caller) -> Result<Json<Services>> {
    let (services, mut vendors, mut slots) =
        (super::all(server, &caller.me.tenant_id).await?, Vec::new(), Vec::new());
    for vendor in vendors::all(server, &caller.me.tenant_id).await? {
        vendors.push(vendor.describe(server).await);
    }
    let describe = |service: &Service| SlotModel {
        picked: service.picked.clone(),
        // A test that passed says nothing once the key cannot be read.
        checked_at: service.checked_at.filter(|_| {
            !vendors.iter().any(|vendor| vendor.id == service.vendor.id && vendor.key == KeyState::Lost)
        }),
        problem: service.problem.clone(),
        capabilities: service.capabilities(),
    };
    for ability in Ability::ALL {
        let pricing = defaults::pricing(ability);
        slots.push(Slot {
            status: super::status(server, &services, ability).await?,
            models: services.iter().filter(|service| service.ability == ability).map(describe).collect(),
            unit: pricing.unit.0.into(),
            default_price: pricing.price,
            default_input_price: pricing.input_price,
        });
    }
    Ok(Json(Services { vendors, slots, presets: defaults::vendor_presets() }))
}

/// Replaces a slot's models.
#[utoipa::path(put, path = "/api/admin/slots/{ability}", security(("accessToken" = [])),
    params(("ability" = Ability, Path)), request_body = Vec<PickedModel>, responses(
    (status = OK, body = Services), (status = "4XX", body = Problem),
))]
async fn set_slot(
    State(server): State<Server>,
    Admin(caller): Admin,
    InPath(ability): InPath<Ability>,
    Body(typed): Body<Vec<PickedModel>>,
) -> Result<Json<Services>> {
    let (tenant_id, mut models) = (&caller.me.tenant_id, Vec::<PickedModel>::new());
    let vendors = vendors::all(&server, tenant_id).await?;
    for picked in typed {
        let picked = valid(picked, ability, &vendors)?;
        if models.len() == MOST_MODELS || models.iter().any(|earlier| earlier.model == picked.model) {
            return Err(Error::invalid(format!(
                "“{}”重复了，或者模型超过了 {MOST_MODELS} 个。请删去多余的。",
                picked.model
            )));
        }
        models.push(picked);
    }
    let mut transaction = server.pool.begin().await?;
    database::take_turn(&mut transaction).await?;
    let slot = |sql: &'static str| sqlx::query(sql).bind(tenant_id).bind(to_name(ability));
    // What stays keeps the result of its last test.
    slot("UPDATE slot_models SET position = -1 WHERE tenant_id = $1 AND ability = $2")
        .execute(&mut *transaction)
        .await?;
    put(&mut transaction, tenant_id, ability, &models).await?;
    slot("DELETE FROM slot_models WHERE tenant_id = $1 AND ability = $2 AND position = -1")
        .execute(&mut *transaction)
        .await?;
    let shown = |picked: &PickedModel| {
        format!("{}{}", picked.model, picked.price.map(|price| format!("（{price} 点）")).unwrap_or_default())
    };
    let names = if models.is_empty() {
        "无".into()
    } else {
        models.iter().map(shown).collect::<Vec<_>>().join("、")
    };
    Actor::of(&server, &caller)
        .did(&mut transaction, "slot.update", format!("设置{}模型：{names}", ability.title()))
        .await?;
    transaction.commit().await?;
    overview(&server, &caller).await
}

fn valid(picked: PickedModel, ability: Ability, vendors: &[StoredVendor]) -> Result<PickedModel> {
    let vendor = vendors
        .iter()
        .find(|vendor| vendor.id == picked.vendor_id)
        .ok_or_else(|| Error::not_found("服务商"))?;
    if !defaults::abilities(vendor.provider).contains(&ability) {
        return Err(Error::invalid(format!(
            "“{}”不能用于{}。请换一家服务商。",
            vendor.name,
            ability.title()
        )));
    }
    if picked.context_window.is_some_and(|tokens| !(2048..=10_000_000).contains(&tokens)) {
        return Err(Error::invalid("上下文长度应在 2048 到 10000000 之间。请修改，或留空。"));
    }
    picked
        .price
        .into_iter()
        .chain(picked.input_price)
        .try_for_each(|price| points::from_points(price).map(drop))?;
    let voice = picked
        .voice
        .as_deref()
        .filter(|voice| !voice.trim().is_empty())
        .map(|voice| text::line(voice, "音色", 200))
        .transpose()?;
    Ok(PickedModel { model: text::line(&picked.model, "模型 ID ", 200)?, voice, ..picked })
}

async fn put(
    connection: &mut AnyConnection,
    tenant_id: &str,
    ability: Ability,
    models: &[PickedModel],
) -> Result<()> {
    for (picked, position) in models.iter().zip(0_i64..) {
        sqlx::query(
            "INSERT INTO slot_models (tenant_id, ability, model, vendor_id, position, picked) VALUES ($1, $2, $3, $4, $5, $6)
             ON CONFLICT (tenant_id, ability, model) DO UPDATE SET vendor_id = $4, position = $5, picked = $6,
                 checked_at = CASE WHEN slot_models.vendor_id = $4 THEN slot_models.checked_at END,
                 problem = CASE WHEN slot_models.vendor_id = $4 THEN slot_models.problem END",
        )
        .bind(tenant_id)
        .bind(to_name(ability))
        .bind(&picked.model)
        .bind(&picked.vendor_id)
        .bind(position)
        .bind(to_json(picked))
        .execute(&mut *connection)
        .await?;
    }
    Ok(())
}

pub async fn fill_empty(
    connection: &mut AnyConnection,
    vendor: &StoredVendor,
    preset: &Preset,
) -> Result<()> {
    let filled = sqlx::query_scalar("SELECT DISTINCT ability FROM slot_models WHERE tenant_id = $1")
        .bind(&vendor.tenant_id);
    let filled: Vec<String> = filled.fetch_all(&mut *connection).await?;
    for ability in Ability::ALL.into_iter().filter(|ability| !filled.contains(&to_name(ability))) {
        let pick = |model: &str| PickedModel {
            vendor_id: vendor.id.clone(),
            model: model.into(),
            ..PickedModel::default()
        };
        let models: Vec<_> = defaults::models(preset, ability).into_iter().map(pick).collect();
        put(connection, &vendor.tenant_id, ability, &models).await?;
    }
    Ok(())
}

/// Makes one tiny call, which costs no points. Of an image or video model, only the key is tested.
#[utoipa::path(post, path = "/api/admin/services/test", security(("accessToken" = [])),
    request_body = ModelTest, responses(
    (status = NO_CONTENT), (status = "4XX", body = Problem),
))]
async fn test_model(
    State(server): State<Server>,
    Admin(caller): Admin,
    Body(test): Body<ModelTest>,
) -> Result<StatusCode> {
    let service = super::find(&server, &caller.me.tenant_id, test.ability, Some(&test.model)).await?;
    let (endpoint, model) = (service.endpoint(&server).await?, &test.model);
    let outcome = match test.ability {
        Ability::Chat => endpoint.test_chat(model).await,
        Ability::Image | Ability::Video => endpoint.models().await.map(drop),
        Ability::Transcription => {
            let tone = (0..16_000).map(|sample| ((f64::from(sample) * 0.17).sin() * 3000.0) as i16);
            endpoint.transcribe(model, works_providers::wav(tone, 16_000), None).await.map(drop)
        }
        Ability::Speech => {
            super::speech::synthesize_whole(&server, &endpoint, model, service.voice(), "你好")
                .await
                .map(drop)
        }
    };
    // A vendor that a test cannot reach most likely has a wrong address.
    let reason = outcome.as_ref().err().map(|failure| failure.reason);
    if reason.is_none_or(|reason| reason.is_lasting() || reason == Reason::Unreachable) {
        service.note(&server, reason).await;
    }
    outcome.map(|()| StatusCode::NO_CONTENT).map_err(|failure| explain(&failure).detail(failure.detail))
}
