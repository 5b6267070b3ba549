//! 试聊: one turn with an agent, by text or by the microphone.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures::StreamExt;
use makelore_kernel::bridge::Events;
use makelore_kernel::{Error, ErrorCode, Id, Result, blocking, microphone, parameters};
use serde::{Deserialize, Serialize};
use sse_stream::SseStream;
use tokio::sync::mpsc::UnboundedSender;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;
use works_wire::robot::{RobotTurn, TrialCue};

use crate::Robots;
use crate::commands::RobotAgentRef;

const SOUNDS_KEPT: usize = 64;

parameters! { RobotAgentRef:
    /// With no `text`, it is recorded.
    TrialTurn { turn_id: Id, text: Option<String> }
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TrialTurnRef {
    turn_id: Id,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct SoundRef {
    sound_id: Id,
}

#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum TrialEvent {
    /// `level` is from 0 to 1.
    Listening {
        level: f32,
        seconds: f32,
    },
    Heard {
        text: String,
    },
    Emotion {
        emotion: String,
    },
    Sentence {
        text: String,
        sound_id: Option<Id>,
    },
    Done {
        turn: RobotTurn,
    },
}

impl Robots {
    pub(crate) async fn trial(self: Arc<Self>, turn: TrialTurn) -> Result<Events<TrialEvent>> {
        Ok(self.in_background("和智能体试聊", |robots, events, unwanted| async move {
            // A child, so that leaving also closes the microphone.
            let outcome =
                unwanted.run_until_cancelled(robots.take_turn(turn, &events, unwanted.child_token())).await;
            outcome
                .into_iter()
                .for_each(|outcome| drop(events.send(outcome.map(|turn| TrialEvent::Done { turn }))));
        }))
    }

    async fn take_turn(
        &self,
        TrialTurn { at, turn_id, text }: TrialTurn,
        events: &UnboundedSender<Result<TrialEvent>>,
        finish: CancellationToken,
    ) -> Result<RobotTurn> {
        let is_sound = text.is_none();
        let said = &match text {
            Some(text) => text.into_bytes(),
            None => {
                let earlier = self.recording.lock().replace((turn_id.clone(), finish.clone()));
                earlier.inspect(|(_, finish)| finish.cancel());
                let levels = events.clone();
                let report =
                    move |level, seconds| drop(levels.send(Ok(TrialEvent::Listening { level, seconds })));
                blocking(move || microphone::record(|| finish.is_cancelled(), report)).await?
            }
        };
        let (id, turn_id) = (at.agent_id.as_str(), turn_id.as_str());
        let reply = self
            .scope
            .works
            .call(|client| async move { client.try_robot(id, turn_id, said.clone(), is_sound).await })
            .await?;
        let mut cues = SseStream::from_bytes_stream(reply.bytes_stream());
        while let Some(Ok(event)) = cues.next().await {
            let event = match serde_json::from_str(&event.data.unwrap_or_default()) {
                Ok(TrialCue::Heard { text }) => TrialEvent::Heard { text },
                Ok(TrialCue::Emotion { emotion }) => TrialEvent::Emotion { emotion },
                Ok(TrialCue::Sentence { text, wav }) => {
                    TrialEvent::Sentence { text, sound_id: wav.and_then(|wav| self.keep(&wav)) }
                }
                Ok(TrialCue::Done { turn }) if is_sound => {
                    return turn.ok_or_else(|| Error::invalid("没有听清。请靠近麦克风，再说一遍。"));
                }
                Ok(TrialCue::Done { turn }) => {
                    return turn.ok_or_else(|| Error::invalid("这句话里没有文字。请写点什么再发送。"));
                }
                // A kind that is newer than this app.
                Err(_) => continue,
            };
            let _ = events.send(Ok(event));
        }
        Err(Error::new(ErrorCode::Unreachable, "回答到一半，和服务器的连接断了。请检查网络，再说一次。"))
    }

    fn keep(&self, encoded: &str) -> Option<Id> {
        let (id, mut sounds) = (Id::random(), self.sounds.lock());
        sounds.push_front((id.clone(), BASE64_STANDARD.decode(encoded).ok()?));
        sounds.truncate(SOUNDS_KEPT);
        Some(id)
    }

    /// Does nothing for a recording that has ended.
    pub(crate) async fn finish_recording(self: Arc<Self>, turn: TrialTurnRef) -> Result<()> {
        self.recording
            .lock()
            .iter()
            .filter(|(id, _)| *id == turn.turn_id)
            .for_each(|(_, finish)| finish.cancel());
        Ok(())
    }

    pub(crate) async fn sound(self: Arc<Self>, sound: SoundRef) -> Result<Vec<u8>> {
        let found =
            self.sounds.lock().iter().find(|(id, _)| *id == sound.sound_id).map(|(_, wav)| wav.clone());
        found.ok_or_else(|| Error::new(ErrorCode::NotFound, "这段声音已经不在了。请再问一次。"))
    }
}
