//! A quote: a form compiled for one model at one price. It never changes.

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_providers::media::Shape;
use works_wire::canvas::{Field, Form, Medium, Quote, QuoteRequest, WorkspaceEvent};
use works_wire::services::Ability;
use works_wire::{Problem, ProblemCode};

use super::assets::StoredAsset;
use super::fields::{self, ASPECTS, Values};
use super::store::{Change, Kind, Record};
use super::{Owner, WorkspacePath, prompt};
use crate::extract::Body;
use crate::services::{self, Service};
use crate::{Error, Result, Server, points, text};

/// DashScope cuts a longer prompt without saying so.
const LONG_PROMPT: usize = 1500;
const MUCH_LETTERING: usize = 30;

#[derive(Serialize, Deserialize)]
pub struct StoredQuote {
    pub quote: Quote,
    pub plan: Plan,
    pub form: Form,
}

impl Record for StoredQuote {
    const KIND: Kind = Kind::Quote;
}

/// All that a provider is asked for. It stays on the server. A quote is outdated once its form gives another.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub medium: Medium,
    pub vendor_id: String,
    pub model: String,
    pub prompt: String,
    pub aspect: (u32, u32),
    pub count: u32,
    pub seconds: u32,
    pub picture_id: Option<String>,
    /// Of one work, in thousandths of a point.
    pub cost_each: i64,
}

pub fn ability_of(medium: Medium) -> Ability {
    if medium == Medium::Video { Ability::Video } else { Ability::Image }
}

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(make_quote))
}

/// Quotes the form as it is now. It costs nothing. The same operation again gives the same quote.
#[utoipa::path(post, path = "/api/canvas/workspaces/{workspaceId}/quotes", security(("accessToken" = [])),
    params(WorkspacePath), request_body = QuoteRequest, responses((status = OK, body = Quote), (status = "4XX", body = Problem)))]
async fn make_quote(
    State(server): State<Server>,
    owner: Owner,
    Body(request): Body<QuoteRequest>,
) -> Result<Json<Quote>> {
    let (id, offered) =
        (text::id(request.operation_id)?, services::all(&server, &owner.caller.me.tenant_id).await?);
    let mut change = Change::begin(&server, &owner.workspace_id).await?;
    if let Some(StoredQuote { quote, .. }) = change.get(&id).await? {
        return Ok(Json(quote));
    }
    let (plan, shape, warnings) = plan(&mut change, &offered).await?;
    let quote = Quote {
        id,
        form_version: change.row.form.version,
        medium: plan.medium,
        aspect: fields::name_of(plan.aspect),
        count: plan.count,
        format: shape.format(plan.medium).into(),
        duration_seconds: (plan.medium == Medium::Video).then_some(plan.seconds),
        warnings,
        points: points::to_points(plan.cost_each * i64::from(plan.count)),
        expires_at: server.now() + Quote::VALID_SECONDS,
    };
    change
        .put(&quote.id, &StoredQuote { quote: quote.clone(), plan, form: change.row.form.clone() }, false)
        .await?;
    change.commit(WorkspaceEvent::Changed).await?;
    Ok(Json(quote))
}

/// With the warnings for the user.
pub async fn plan(change: &mut Change<'_>, offered: &[Service]) -> Result<(Plan, Shape, Vec<String>)> {
    let form = change.row.form.clone();
    let (values, mut warnings) = (Values(&form), Vec::new());
    let (medium, picture_id) = (values.medium(), values.text(Field::Reference));
    let is_video = medium == Medium::Video;
    let prompt = prompt::compile(&values);
    // With a picture, any one wish is enough to go on.
    if if picture_id.is_some() { prompt.lines().count() < 2 } else { values.get(Field::Subject).is_none() } {
        return Err(Error::invalid("还不知道要画什么。请先在“主体”里写一句，或者告诉设计师。"));
    }
    let (service, shape) = choose(offered, medium, picture_id.is_some())?;

    let mut aspect = values.aspect();
    if let Some(id) = picture_id {
        let asset = StoredAsset::picture(change, id).await?.asset;
        if let Some(problem) = asset.first_frame_problem.filter(|_| is_video) {
            return Err(Error::invalid(problem));
        }
        let ratio = |(width, height): (u32, u32)| (f64::from(width) / f64::from(height)).ln();
        let distance =
            |aspect: &(u32, u32)| (ratio(*aspect) - asset.width.zip(asset.height).map_or(0.0, ratio)).abs();
        let own = ASPECTS
            .into_iter()
            .min_by(|one, other| distance(one).total_cmp(&distance(other)))
            .unwrap_or(aspect);
        if own != aspect && is_video {
            aspect = own;
            warnings.push(format!("视频的画幅跟随首帧，接近 {}。", fields::name_of(own)));
        } else if own != aspect {
            warnings.push(format!("参考图接近 {}，和所选的画幅不同，构图会有变化。", fields::name_of(own)));
        }
    }
    let wanted = values.number(Field::Duration);
    let seconds = if is_video { shape.video_seconds(&service.picked.model, wanted) } else { 0 };
    if is_video && seconds != wanted {
        warnings.push(format!("现在的服务做不了 {wanted} 秒的视频，已改按 {seconds} 秒计算。"));
    }
    let undecided = form
        .fields
        .iter()
        .filter(|(field, state)| state.suggestion.is_some() && fields::applies(**field, medium));
    let undecided: Vec<_> = undecided.map(|(field, _)| fields::title(*field)).collect();
    let lettering: usize = values.list(Field::Lettering).iter().map(|words| words.chars().count()).sum();
    warnings.extend(
        (!undecided.is_empty())
            .then(|| format!("“{}”还有没采纳的建议，这次不会用到。", undecided.join("”、“"))),
    );
    warnings.extend(
        (lettering > MUCH_LETTERING || is_video && lettering > 0)
            .then(|| "画面里的文字可能会写错或变形，生成后请检查。".into()),
    );
    warnings
        .extend((prompt.chars().count() > LONG_PROMPT).then(|| "描述很长，靠后的要求可能会被忽略。".into()));
    let plan = Plan {
        medium,
        vendor_id: service.picked.vendor_id.clone(),
        model: service.picked.model.clone(),
        prompt,
        aspect,
        count: if is_video { 1 } else { values.number(Field::Count) },
        seconds,
        picture_id: picture_id.map(str::to_owned),
        cost_each: service.cost(seconds.max(1).into()),
    };
    Ok((plan, shape, warnings))
}

/// The slot's first model that can do it.
fn choose(offered: &[Service], medium: Medium, has_picture: bool) -> Result<(&Service, Shape)> {
    let ability = ability_of(medium);
    let slot: Vec<_> = offered.iter().filter(|service| service.ability == ability).collect();
    let suitable = slot.iter().find_map(|service| {
        let model = &service.picked.model;
        Shape::of(service.provider(), medium, model)
            .filter(|shape| shape.suits(model, has_picture))
            .map(|shape| (*service, shape))
    });
    let message = match (slot.is_empty(), has_picture) {
        (true, _) => services::advice_when_missing(ability),
        (false, true) => format!(
            "现在的{}模型不能使用参考图。请去掉参考图，或请管理员在“模型与服务”里添加一个可以的。",
            ability.title()
        ),
        (false, false) => format!(
            "现在的{}模型不能只凭文字生成。请选一张参考图，或请管理员检查“模型与服务”。",
            ability.title()
        ),
    };
    suitable.ok_or_else(|| Error::new(ProblemCode::Unavailable, message))
}
