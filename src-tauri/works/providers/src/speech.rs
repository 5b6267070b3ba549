//! Speech to text and back, in OpenAI's shape and DashScope's. Sound is WAV, which all of them take.

use base64::prelude::{BASE64_STANDARD, Engine};
use reqwest::multipart::{Form, Part};
use serde_json::{Value, json};
use works_wire::catalog::Provider;

use crate::{Endpoint, Failure, LARGEST_REPLY, Result, read_at_most};

const SPEECH_RATE: u32 = 24_000;

/// Mono, 16 bits.
pub fn wav(samples: impl IntoIterator<Item = i16>, sample_rate: u32) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let written = hound::WavWriter::new(&mut bytes, spec).and_then(|mut writer| {
        samples.into_iter().try_for_each(|sample| writer.write_sample(sample))?;
        writer.finalize()
    });
    written.expect("memory takes any sound");
    bytes.into_inner()
}

pub enum Speech {
    Wav(Vec<u8>),
    Elsewhere(Recording),
}

/// The caller fetches it, since only it knows which addresses may be reached.
pub struct Recording {
    pub url: String,
    is_raw: bool,
}

impl Recording {
    /// As WAV, from the reply at its address.
    pub async fn read(&self, response: reqwest::Response) -> Result<Vec<u8>> {
        let sound = read_at_most(LARGEST_REPLY, response.error_for_status()?).await?;
        if self.is_raw {
            return Ok(wav(sound.as_chunks().0.iter().map(|pair| i16::from_le_bytes(*pair)), SPEECH_RATE));
        }
        checked(sound)
    }
}

fn checked(sound: Vec<u8>) -> Result<Vec<u8>> {
    if sound.starts_with(b"RIFF") { Ok(sound) } else { Err(Failure::unexpected("no WAV")) }
}

impl Endpoint {
    /// With no `language`, the model works it out.
    pub async fn transcribe(&self, model: &str, wav: Vec<u8>, language: Option<&str>) -> Result<String> {
        let (request, place) = if self.provider == Provider::DashScope {
            let audio = json!({ "data": format!("data:audio/wav;base64,{}", BASE64_STANDARD.encode(wav)) });
            let messages =
                json!([{ "role": "user", "content": [{ "type": "input_audio", "input_audio": audio }] }]);
            (
                self.post("chat/completions").json(&json!({ "model": model, "messages": messages })),
                "/choices/0/message/content",
            )
        } else {
            let file = Part::bytes(wav).file_name("speech.wav").mime_str("audio/wav")?;
            let form = Form::new().text("model", model.to_owned()).part("file", file);
            // This family refuses the field.
            let language = language.filter(|_| !model.starts_with("gpt-transcribe"));
            let form =
                language.into_iter().fold(form, |form, language| form.text("language", language.to_owned()));
            (self.post("audio/transcriptions").multipart(form), "/text")
        };
        Ok(text_at(&self.json(request).await?, place)?.trim().to_owned())
    }

    pub async fn synthesize(&self, model: &str, voice: &str, text: &str) -> Result<Speech> {
        if self.provider == Provider::DashScope {
            return self.synthesize_on_dashscope(model, voice, text).await.map(Speech::Elsewhere);
        }
        let request = json!({ "model": model, "input": text, "voice": voice, "response_format": "wav" });
        checked(self.bytes(self.post("audio/speech").json(&request)).await?).map(Speech::Wav)
    }

    async fn synthesize_on_dashscope(&self, model: &str, voice: &str, text: &str) -> Result<Recording> {
        let is_cosyvoice = model.starts_with("cosyvoice");
        let (route, input) = if is_cosyvoice {
            (
                "audio/tts/SpeechSynthesizer",
                json!({ "text": text, "voice": voice, "format": "pcm", "sample_rate": SPEECH_RATE }),
            )
        } else {
            ("aigc/multimodal-generation/generation", json!({ "text": text, "voice": voice }))
        };
        let native = self.dashscope_base();
        let reply = self
            .json(
                self.http
                    .post(format!("{native}/services/{route}"))
                    .json(&json!({ "model": model, "input": input })),
            )
            .await?;
        Ok(Recording { url: text_at(&reply, "/output/audio/url")?.into(), is_raw: is_cosyvoice })
    }
}

fn text_at<'a>(reply: &'a Value, place: &str) -> Result<&'a str> {
    reply.pointer(place).and_then(Value::as_str).ok_or_else(|| Failure::unexpected(format!("no {place}")))
}
