//! What goes over a robot's WebSocket.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::sound::{PACKET, SPEECH_RATE};

#[derive(Debug, PartialEq)]
pub enum Frame {
    Text(String),
    Binary(Vec<u8>),
}

/// What surrounds an Opus packet, in both directions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Framing {
    Bare,
    Timestamped,
    Short,
}

impl Framing {
    /// By the `Protocol-Version` header.
    pub fn of_version(version: &str) -> Self {
        match version.trim() {
            "2" => Self::Timestamped,
            "3" => Self::Short,
            _ => Self::Bare,
        }
    }

    pub(crate) fn wrap(self, packet: &[u8], timestamp_ms: u32) -> Vec<u8> {
        let length = (packet.len() as u32).to_be_bytes();
        match self {
            Self::Bare => packet.to_vec(),
            Self::Timestamped => {
                [&[0, 2, 0, 0, 0, 0, 0, 0], &timestamp_ms.to_be_bytes()[..], &length, packet].concat()
            }
            Self::Short => [&[0, 0], &length[2..], packet].concat(),
        }
    }

    /// `None` for what is cut short, or is not audio.
    pub(crate) fn packet_of(self, frame: &[u8]) -> Option<&[u8]> {
        match (self, frame) {
            (Self::Bare, _) => Some(frame),
            (Self::Timestamped, [_, _, 0, 0, rest @ ..]) => {
                let (length, packet) = rest.get(8..)?.split_first_chunk()?;
                packet.get(..u32::from_be_bytes(*length) as usize)
            }
            (Self::Short, [0, _, high, low, packet @ ..]) => {
                packet.get(..u16::from_be_bytes([*high, *low]).into())
            }
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Push to talk.
    Manual,
    /// The microphone stays on while it speaks, so a voice interrupts.
    Realtime,
    /// We decide when the user has finished.
    #[default]
    #[serde(other)]
    Auto,
}

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum Incoming {
    Hello {
        #[serde(default)]
        features: Value,
    },
    Listen(Listen),
    Abort {},
    Mcp {
        payload: Value,
    },
}

#[derive(Debug, Deserialize)]
#[serde(tag = "state", rename_all = "lowercase")]
pub enum Listen {
    Start {
        #[serde(default)]
        mode: Mode,
    },
    Stop {},
    Detect {
        #[serde(default)]
        text: String,
    },
}

#[derive(Debug, PartialEq)]
pub enum Outgoing {
    Hello,
    Heard(String),
    Start,
    Emotion(&'static str),
    Sentence(String),
    Audio(Vec<u8>),
    Stop,
    Mcp(Value),
}

impl Outgoing {
    pub fn into_frame(self, session_id: &str, framing: Framing, timestamp_ms: u32) -> Frame {
        let mut message = match self {
            Self::Audio(packet) => return Frame::Binary(framing.wrap(&packet, timestamp_ms)),
            Self::Hello => {
                let audio = json!({ "format": "opus", "sample_rate": SPEECH_RATE, "channels": 1, "frame_duration": PACKET.as_millis() });
                // The firmware crashes without `transport`.
                json!({ "type": "hello", "transport": "websocket", "audio_params": audio })
            }
            Self::Heard(text) => json!({ "type": "stt", "text": text }),
            Self::Start => json!({ "type": "tts", "state": "start" }),
            Self::Emotion(emotion) => json!({ "type": "llm", "emotion": emotion }),
            Self::Sentence(text) => json!({ "type": "tts", "state": "sentence_start", "text": text }),
            Self::Stop => json!({ "type": "tts", "state": "stop" }),
            Self::Mcp(payload) => json!({ "type": "mcp", "payload": payload }),
        };
        message["session_id"] = session_id.into();
        Frame::Text(message.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::Framing;

    #[test]
    fn each_framing_has_the_firmware_s_bytes_and_refuses_a_cut_frame() {
        let expected: [&[u8]; 3] =
            [&[7, 8], &[0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 2, 7, 8], &[0, 0, 0, 2, 7, 8]];
        for (version, frame) in ["1", "2", "3"].into_iter().zip(expected) {
            let framing = Framing::of_version(version);
            assert_eq!(
                (&framing.wrap(&[7, 8], 258)[..], framing.packet_of(frame)),
                (frame, Some(&[7, 8][..]))
            );
            assert!(version == "1" || (0..frame.len()).all(|cut| framing.packet_of(&frame[..cut]).is_none()));
        }
    }

    #[test]
    fn fuzz_frames_cost_only_themselves() {
        let mut encoder = opus::Encoder::new(16_000, opus::Channels::Mono, opus::Application::Voip).unwrap();
        let tone: Vec<_> = (0..960).map(|at| ((at as f32 * 0.17).sin() * 9000.0) as i16).collect();
        let packet = encoder.encode_vec(&tone, 400).unwrap();
        for framing in [Framing::Bare, Framing::Timestamped, Framing::Short] {
            makelore_fuzz::check(&[framing.wrap(&packet, 60)], |frame| {
                let mut ear = crate::ear::Ear::new().unwrap();
                let found = framing.packet_of(frame).unwrap_or_default();
                assert_eq!(framing.packet_of(&framing.wrap(found, 0)), Some(found));
                [found, &packet].into_iter().for_each(|packet| ear.hear(packet));
                assert!(ear.take().is_none_or(|wav| wav.len() < 16_000));
            });
        }
    }
}
