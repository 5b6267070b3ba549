//! The school's chat models in OpenAI's shape, for users who never see the key.

mod deltas;
mod meter;
mod relay;
mod reply;

use axum::Json;
use axum::extract::{Request, State};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use serde_json::{Value, json};
use utoipa::ToSchema;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::services::{GATEWAY_ERROR, GatewayModel};
use works_wire::{Problem, ProblemCode};

use crate::auth::GatewayCaller;
use crate::{Error, Result, Server, bodies, services};
pub use deltas::deltas;

/// A long conversation with its pictures.
const LARGEST_REQUEST: usize = 32 << 20;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(list_models))
        .routes(routes!(complete))
        .layer(bodies::at_most(LARGEST_REQUEST))
}

#[derive(Serialize, ToSchema)]
struct ModelList {
    data: Vec<GatewayModel>,
}

/// The chat models, with what each can do.
#[utoipa::path(get, path = "/api/gateway/v1/models", security(("gatewayToken" = []), ("accessToken" = [])), responses(
    (status = OK, body = ModelList), (status = "4XX", body = Problem),
))]
async fn list_models(
    State(server): State<Server>,
    GatewayCaller(caller): GatewayCaller,
) -> Result<Json<ModelList>> {
    Ok(Json(ModelList { data: services::offer(&server, &caller.me.tenant_id).await?.models }))
}

/// OpenAI's chat completions, streamed or not. Near the end of an allowance the answer is cut to what
/// is left. Closing the connection cancels the vendor's call. A failure is also in OpenAI's `error`.
#[utoipa::path(post, path = "/api/gateway/v1/chat/completions", security(("gatewayToken" = []), ("accessToken" = [])),
    request_body = Object, responses(
    (status = OK, content((Object = "application/json"), (String = "text/event-stream"))), (status = "4XX", body = Problem),
))]
async fn complete(State(server): State<Server>, caller: Result<GatewayCaller>, request: Request) -> Response {
    let answer = async {
        // Before the body is read, since it may be large.
        let GatewayCaller(caller) = caller?;
        let (request, room) = bodies::read_json(&server, request).await?;
        relay::start(server, caller, request, room).await
    };
    answer.await.unwrap_or_else(|error| (error.status(), Json(in_both_shapes(error))).into_response())
}

fn in_both_shapes(Error(problem): Error) -> Value {
    // By this code OpenAI's clients know not to try again.
    let code = if problem.code == ProblemCode::OutOfPoints {
        json!("insufficient_quota")
    } else {
        json!(problem.code)
    };
    let mut shaped = json!(problem);
    shaped["error"] =
        json!({ "type": GATEWAY_ERROR, "code": code, "message": problem.message, "detail": problem.detail });
    shaped
}
