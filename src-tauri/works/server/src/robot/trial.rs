//! 试聊: one turn of the robots' pipeline, for someone with no robot.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::IntoResponse;
use axum::response::sse::{Event, Sse};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use tokio::sync::mpsc;
use tokio::time::Instant;
use tokio_util::task::TaskTracker;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_wire::Problem;
use works_wire::robot::TrialCue;
use works_xiaozhi::sound;
use works_xiaozhi::turn::{Cue, Said, Turn};

use super::activation::header_of;
use super::mind::{AgentMind, Place};
use super::{AgentPath, Owner};
use crate::database::to_json;
use crate::extract::{InQuery, Upload};
use crate::{Error, Result, Server, text};

/// A minute of the app's recording, with room to spare.
const LARGEST_SOUND: usize = 4 << 20;
const LONGEST_TEXT: usize = 500;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new().routes(routes!(try_agent)).layer(crate::bodies::at_most(LARGEST_SOUND))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct NewTurn {
    /// One that has been answered is refused.
    turn_id: String,
}

/// Answers a text or a WAV file with server-sent events, each a `TrialCue`. Closing the connection interrupts.
#[utoipa::path(post, path = "/api/robot/agents/{agentId}/trials", security(("accessToken" = [])), params(AgentPath, NewTurn),
    request_body(content((String = "text/plain"), ("audio/wav"))),
    responses((status = OK, content_type = "text/event-stream", body = TrialCue), (status = "4XX", body = Problem)))]
async fn try_agent(
    State(server): State<Server>,
    Owner(caller, agent): Owner,
    InQuery(NewTurn { turn_id }): InQuery<NewTurn>,
    headers: HeaderMap,
    Upload(body): Upload,
) -> Result<impl IntoResponse> {
    let said = match header_of(&headers, "content-type").starts_with("audio/") {
        true => Said::Sound(body.into()),
        false => Said::Text(text::paragraphs(&text::decode(&body), "消息", LONGEST_TEXT)?),
    };
    let (turn_id, select) =
        (text::id(turn_id)?, sqlx::query("SELECT id FROM robot_turns WHERE agent_id = $1 AND id = $2"));
    if select.bind(&agent.id).bind(&turn_id).fetch_optional(&server.pool).await?.is_some() {
        return Err(Error::conflict("这句话已经回答过了。请到聊天记录里查看。"));
    }
    let (place, recording) = (Place { device_id: String::new(), name: "试聊".into() }, TaskTracker::new());
    let mind = Arc::new(AgentMind::new(server.clone(), caller, agent, place, turn_id, recording.clone()));
    let (out, mut cues) = mpsc::channel(1);
    server.tasks.spawn(async move {
        tokio::select! {
            () = answer(mind, said, &out, recording) => {}
            () = out.closed() => {}
        }
    });
    let event = |cue: TrialCue| Ok::<_, Infallible>(Event::default().data(to_json(&cue)));
    let events = futures::stream::poll_fn(move |context| cues.poll_recv(context).map(|cue| cue.map(event)));
    // The header keeps nginx from holding events back.
    Ok(([("x-accel-buffering", "no")], Sse::new(events)))
}

async fn answer(mind: Arc<AgentMind>, said: Said, out: &mpsc::Sender<TrialCue>, recording: TaskTracker) {
    let (turn, (sender, mut cues)) = (Turn::new(mind.clone(), Instant::now()), mpsc::channel(1));
    // If the client has gone, the caller hears of it.
    let send = async |cue| drop(out.send(cue).await);
    let passing_on = async {
        while let Some(cue) = cues.recv().await {
            match cue {
                Cue::Heard(text) => send(TrialCue::Heard { text }).await,
                Cue::Sentence { text, emotion, sound } => {
                    if let Some(emotion) = turn.begins(&text, emotion, sound.is_some()) {
                        send(TrialCue::Emotion { emotion: emotion.into() }).await;
                    }
                    send(TrialCue::Sentence {
                        text,
                        wav: sound.map(|samples| BASE64_STANDARD.encode(sound::to_wav(samples))),
                    })
                    .await;
                }
            }
        }
    };
    tokio::join!(turn.run(said, None, sender), passing_on);
    let turn = turn.finish().map(|turn| mind.stamped(turn));
    // So that whoever reads the history next finds it.
    recording.close();
    recording.wait().await;
    send(TrialCue::Done { turn }).await;
}
