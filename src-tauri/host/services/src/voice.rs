//! A recording, from the microphone to its text. It lasts only while its stream is listened to.

use std::sync::Arc;

use futures::StreamExt;
use makelore_kernel::bridge::{Events, latest};
use makelore_kernel::lease::Kind;
use makelore_kernel::{Error, ErrorCode, Id, Module, Result, blocking, microphone, parameters};
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use ts_rs::TS;
use works_wire::services::{Ability, AbilityState};

use crate::Services;

pub struct Recording {
    id: Id,
    finish: CancellationToken,
    discard: CancellationToken,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RecordingRef {
    recording_id: Id,
}

parameters! { RecordingRef:
    /// `module` must be open to the user.
    NewRecording { module: Module }
}

#[derive(Clone, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum VoiceEvent {
    /// `level` is from 0 to 1.
    Listening {
        level: f32,
        seconds: f32,
    },
    Transcribing,
    Done {
        text: String,
    },
}

impl Services {
    pub(crate) async fn record(
        self: Arc<Self>,
        NewRecording { at: RecordingRef { recording_id: id }, module }: NewRecording,
    ) -> Result<Events<VoiceEvent>> {
        let me = self.scope.identity.borrow().clone();
        if !me.modules.is_open(module) {
            return Err(Error::new(ErrorCode::Forbidden, module.closed_message()));
        }
        let missing =
            me.offer.abilities.into_iter().find(|status| {
                (status.ability, status.state) == (Ability::Transcription, AbilityState::Missing)
            });
        if let Some(advice) = missing.and_then(|status| status.advice) {
            return Err(Error::new(ErrorCode::Service, advice));
        }
        let discard = self.closed.child_token();
        // A child, so that discarding also closes the microphone.
        let finish = discard.child_token();
        let earlier =
            self.recording.lock().replace(Recording { id, finish: finish.clone(), discard: discard.clone() });
        earlier.inspect(|earlier| earlier.discard.cancel());

        let (sender, events) = watch::channel(None);
        let (services, unwanted) = (self.clone(), discard.clone());
        self.leases.acquire(module, Kind::Service, "语音输入").run(async move {
            let heard = unwanted.run_until_cancelled(services.listen(module, sender.clone(), finish)).await;
            sender.send_replace(Some(
                heard.unwrap_or_else(|| Err(Error::cancelled())).map(|text| VoiceEvent::Done { text }),
            ));
        });
        let while_wanted = discard.drop_guard();
        let events = latest(events).filter_map(move |event| {
            let _held = &while_wanted;
            std::future::ready(event)
        });
        Ok(self.while_signed_in(events.boxed()))
    }

    async fn listen(
        &self,
        module: Module,
        events: watch::Sender<Option<Result<VoiceEvent>>>,
        finish: CancellationToken,
    ) -> Result<String> {
        let levels = events.clone();
        let report = move |level, seconds| {
            drop(levels.send_replace(Some(Ok(VoiceEvent::Listening { level, seconds }))))
        };
        let wav = &blocking(move || microphone::record(|| finish.is_cancelled(), report)).await?;
        events.send_replace(Some(Ok(VoiceEvent::Transcribing)));
        let transcript =
            self.change(|client| async move { client.transcribe(module, "zh", wav.clone()).await }).await?;
        Some(transcript.text)
            .filter(|text| !text.is_empty())
            .ok_or_else(|| Error::invalid("没有听清。请靠近麦克风，再说一遍。"))
    }

    /// Does nothing for a recording that has ended.
    pub(crate) async fn finish_recording(self: Arc<Self>, wanted: RecordingRef) -> Result<()> {
        self.recording
            .lock()
            .iter()
            .filter(|recording| recording.id == wanted.recording_id)
            .for_each(|recording| recording.finish.cancel());
        Ok(())
    }
}
