//! A run of the design agent: one model call through the gateway's relay, and so through the ledger.

use std::time::Duration;

use axum::Json;
use axum::extract::State;
use futures::StreamExt;

use serde_json::{Map, Value, json};
use tokio::time::Instant;

use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::canvas::{Effects, Run, RunStatus, Saying, WorkspaceEvent};
use works_wire::catalog::Provider;
use works_wire::services::Ability;
use works_wire::{Problem, ProblemCode};

use super::answer::{self, Answer};
use super::events::Patience;
use super::form::reduce;
use super::store::{self, Change, Claim, Kind, Record};
use super::{ItemPath, Owner, WorkspacePath};
use crate::auth::Caller;
use crate::extract::{Body, InPath, InQuery};
use crate::{Error, Result, Server, gateway, services, text};

const LONGEST_SAYING: usize = 4000;
const RUNS_REMEMBERED: i64 = 12;
/// With room for a model that thinks first.
const ANSWER_TOKENS: u32 = 4096;
/// Each piece of a reply is a write to the database.
const REPLY_PACE: Duration = Duration::from_millis(200);

impl Record for Run {
    const KIND: Kind = Kind::Run;
}

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(start_run)).routes(routes!(read_run, cancel_run))
}

/// Says something to the design agent. The same operation again gives the same run.
#[utoipa::path(post, path = "/api/canvas/workspaces/{workspaceId}/runs", security(("accessToken" = [])),
    params(WorkspacePath), request_body = Saying, responses((status = OK, body = Run), (status = "4XX", body = Problem)))]
async fn start_run(
    State(server): State<Server>,
    owner: Owner,
    Body(saying): Body<Saying>,
) -> Result<Json<Run>> {
    let (id, said) = (text::id(saying.operation_id)?, saying.text.trim().to_owned());
    if !(1..=LONGEST_SAYING).contains(&said.chars().count()) {
        return Err(Error::invalid(format!("消息需要 1 到 {LONGEST_SAYING} 个字。请修改后重试。")));
    }
    let service = services::find(&server, &owner.caller.me.tenant_id, Ability::Chat, None).await;
    // A task of its own, so that a client who leaves cannot come between the record and its run.
    let start = server.tasks.clone().spawn(async move {
        let mut change = Change::begin(&server, &owner.workspace_id).await?;
        if let Some(earlier) = change.get(&id).await? {
            return Ok(earlier);
        }
        let (service, mut runs) = (service?, change.latest::<Run>(RUNS_REMEMBERED).await?);
        if runs.last().is_some_and(|last| last.status == RunStatus::Running) {
            return Err(Error::conflict("设计师还在回答上一条消息。请等它说完，或者先停止。"));
        }
        let (status, reply, effects) = (RunStatus::Running, String::new(), Effects::default());
        let run = Run {
            id: id.clone(),
            at: server.now(),
            status,
            said,
            reply,
            question: None,
            effects,
            problem: None,
        };
        let claim = Claim::new(&server, Kind::Run, owner.workspace_id, id)
            .ok_or_else(|| Error::internal("a run began twice"))?;
        change.put(&claim.id, &run, true).await?;
        claim.hold(&server, change.connection()).await?;
        let form = change.commit(WorkspaceEvent::Changed).await?.form;
        runs.push(run.clone());

        let mut request = Map::from_iter([
            ("model".into(), json!(service.picked.model)),
            ("max_tokens".into(), json!(ANSWER_TOKENS)),
        ]);
        // LM Studio refuses this kind. Whatever comes is validated all the same.
        request.extend(
            (service.provider() != Provider::LmStudio)
                .then(|| ("response_format".into(), json!({ "type": "json_object" }))),
        );
        let turn = Turn { server: server.clone(), caller: owner.caller, claim, request, seen: form.version };
        server.tasks.spawn(turn.take(answer::messages(&form, &runs)));
        Ok(run)
    });
    start.await.map_err(Error::internal)?.map(Json)
}

/// A run, as it is now or once it has ended.
#[utoipa::path(get, path = "/api/canvas/workspaces/{workspaceId}/runs/{itemId}", security(("accessToken" = [])),
    params(ItemPath, Patience), responses((status = OK, body = Run), (status = "4XX", body = Problem)))]
async fn read_run(
    State(server): State<Server>,
    _: Owner,
    InPath(path): InPath<ItemPath>,
    InQuery(patience): InQuery<Patience>,
) -> Result<Json<Run>> {
    patience.until(&server, &path, "回答", |run: &Run| run.status != RunStatus::Running).await.map(Json)
}

/// Stops a run, which then changes nothing.
#[utoipa::path(delete, path = "/api/canvas/workspaces/{workspaceId}/runs/{itemId}", security(("accessToken" = [])),
    params(ItemPath), responses((status = OK, body = Run), (status = "4XX", body = Problem)))]
async fn cancel_run(
    State(server): State<Server>,
    _: Owner,
    InPath(path): InPath<ItemPath>,
) -> Result<Json<Run>> {
    let mut change = Change::begin(&server, &path.workspace_id).await?;
    let mut run: Run = change.get(&path.item_id).await?.ok_or_else(|| Error::not_found("回答"))?;
    if run.status == RunStatus::Running {
        cancel_running(&mut change).await?;
        change.commit(WorkspaceEvent::Changed).await?;
        run.status = RunStatus::Cancelled;
    }
    Ok(Json(run))
}

/// Its node finds the claim gone, and drops the call.
pub async fn cancel_running(change: &mut Change<'_>) -> Result<()> {
    match change.latest::<Run>(1).await?.pop().filter(|run| run.status == RunStatus::Running) {
        Some(run) => change.put(&run.id.clone(), &Run { status: RunStatus::Cancelled, ..run }, false).await,
        None => Ok(()),
    }
}

/// For a run whose node has gone. Asking the model again is the user's decision, since it costs points.
pub async fn give_up(server: &Server, workspace_id: &str, id: &str) -> Result<()> {
    let lost = Error::new(
        ProblemCode::Unavailable,
        "服务器中途重启了，这次回答没有完成，表单没有改动。请重新发送。",
    );
    let Some(claim) = Claim::new(server, Kind::Run, workspace_id.into(), id.into()) else { return Ok(()) };
    conclude(server, &claim, 0, Err(lost)).await
}

async fn conclude(server: &Server, claim: &Claim, seen: u64, outcome: Result<Answer>) -> Result<()> {
    let Some(mut change) = Change::under(server, claim).await? else { return Ok(()) };
    let run: Run = change.get(&claim.id).await?.ok_or_else(store::gone)?;
    let run = match outcome {
        Ok(Answer { reply, question, actions }) => Run {
            status: RunStatus::Done,
            reply,
            question,
            effects: reduce(&mut change.row.form, seen, actions),
            ..run
        },
        // Words that speak of changes which were not made would mislead.
        Err(Error(problem)) => {
            Run { status: RunStatus::Failed, reply: String::new(), problem: Some(problem), ..run }
        }
    };
    change.put(&claim.id, &run, false).await?;
    change.commit(WorkspaceEvent::Changed).await.map(drop)
}

struct Turn {
    server: Server,
    caller: Caller,
    claim: Claim,
    request: Map<String, Value>,
    /// The version of the form that the model was shown.
    seen: u64,
}

impl Turn {
    async fn take(self, messages: Vec<Value>) {
        tokio::select! {
            // If even this fails, the claim runs out and the patrol ends the run.
            _ = async { conclude(&self.server, &self.claim, self.seen, self.answer(messages).await).await } => {}
            () = self.claim.lost(&self.server) => {}
        }
    }

    /// A flawed answer gets one chance to be mended.
    async fn answer(&self, mut messages: Vec<Value>) -> Result<Answer> {
        let first = self.ask(&messages).await?;
        let flaw = match Answer::read(&first) {
            Ok(answer) => return Ok(answer),
            Err(flaw) => flaw,
        };
        messages.extend((!first.trim().is_empty()).then(|| json!({ "role": "assistant", "content": first })));
        messages.push(json!({ "role": "user", "content": format!("上面的输出不合要求（{flaw}）。请只输出改正后的 json 对象。") }));
        Answer::read(&self.ask(&messages).await?).map_err(|flaw| {
            let message = "没能读懂设计师这次的回答，表单没有改动。请再说一次，或者直接在表单里修改。";
            Error::new(ProblemCode::Unavailable, message).detail(flaw)
        })
    }

    async fn ask(&self, messages: &[Value]) -> Result<String> {
        let mut request = self.request.clone();
        request.insert("messages".into(), messages.into());
        let mut deltas = gateway::deltas(self.server.clone(), self.caller.clone(), request).await?;
        let (mut text, mut shown, mut due) = (String::new(), String::new(), Instant::now());
        loop {
            let reply = answer::reply_so_far(&text);
            tokio::select! {
                delta = deltas.next() => match delta {
                    Some(delta) => text += delta?["content"].as_str().unwrap_or_default(),
                    None => return Ok(text),
                },
                () = tokio::time::sleep_until(due), if reply != shown => {
                    self.show(&reply).await?;
                    (shown, due) = (reply, Instant::now() + REPLY_PACE);
                }
            }
        }
    }

    async fn show(&self, reply: &str) -> Result<()> {
        let mut change = Change::under(&self.server, &self.claim).await?.ok_or_else(store::gone)?;
        let run: Run = change.get(&self.claim.id).await?.ok_or_else(store::gone)?;
        change.put(&self.claim.id, &Run { reply: reply.into(), ..run }, true).await?;
        change
            .commit(WorkspaceEvent::Reply { run_id: self.claim.id.clone(), text: reply.into() })
            .await
            .map(drop)
    }
}
