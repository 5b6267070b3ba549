//! Speech to text, and text to speech.

use axum::Json;
use axum::extract::State;
use axum::http::header;
use axum::response::IntoResponse;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;
use works_providers::{Endpoint, Failure, PATIENCE, Speech};
use works_wire::Problem;
use works_wire::auth::Module;
use works_wire::robot::Voice;
use works_wire::services::{Ability, Transcript, Utterance};

use super::{Service, defaults, explain};
use crate::auth::Caller;
use crate::extract::{Body, InQuery, Upload};
use crate::points::{self, Wish};
use crate::{Error, Result, Server, downloads};

/// What DashScope takes, which is the least of the vendors': 10 MB in base 64, five minutes, 600 characters.
const LARGEST_SOUND: usize = 7 << 20;
const LONGEST_SECONDS: u32 = 5 * 60;
const MOST_CHARS: usize = 600;

pub fn routes() -> OpenApiRouter<Server> {
    OpenApiRouter::new()
        .routes(routes!(transcribe))
        .layer(crate::bodies::at_most(LARGEST_SOUND))
        .routes(routes!(synthesize))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Purpose {
    /// The module that asks. It must be open to the caller.
    module: Module,
    /// For transcription, such as `zh`.
    language: Option<String>,
}

impl Service {
    pub fn voice(&self) -> &str {
        self.picked.voice.as_deref().unwrap_or(defaults::voice(self.vendor.provider, &self.picked.model))
    }

    pub fn voices(&self) -> Vec<Voice> {
        defaults::voices(self.vendor.provider, &self.picked.model)
    }
}

/// Turns a WAV file into text.
#[utoipa::path(post, path = "/api/speech/transcriptions", security(("accessToken" = [])),
    params(Purpose), request_body(content_type = "audio/wav"), responses(
    (status = OK, body = Transcript), (status = "4XX", body = Problem),
))]
async fn transcribe(
    State(server): State<Server>,
    caller: Caller,
    InQuery(purpose): InQuery<Purpose>,
    Upload(wav): Upload,
) -> Result<Json<Transcript>> {
    caller.require(purpose.module)?;
    Ok(Json(Transcript { text: recognise(server, caller, wav.into(), purpose.language).await? }))
}

pub async fn recognise(
    server: Server,
    caller: Caller,
    wav: Vec<u8>,
    language: Option<String>,
) -> Result<String> {
    let seconds = seconds_of(&wav).filter(|seconds| (1..=LONGEST_SECONDS).contains(seconds));
    let seconds =
        seconds.ok_or_else(|| Error::invalid("录音应是不超过 5 分钟的 WAV 文件。请转换或剪短后重试。"))?;
    let call = |endpoint: Endpoint, model: String, _| async move {
        endpoint.transcribe(&model, wav, language.as_deref()).await
    };
    charged(server, caller, Ability::Transcription, seconds.into(), call).await
}

/// By its size, since a header may claim any length. Rounded up.
fn seconds_of(wav: &[u8]) -> Option<u32> {
    let reader = hound::WavReader::new(wav).ok()?;
    let spec = reader.spec();
    let per_second =
        u64::from(spec.sample_rate) * u64::from(spec.channels) * u64::from(spec.bits_per_sample.div_ceil(8));
    (reader.into_inner().len() as u64).div_ceil(per_second.max(1)).try_into().ok()
}

/// Reads a text aloud, as a WAV file.
#[utoipa::path(post, path = "/api/speech/syntheses", security(("accessToken" = [])),
    params(Purpose), request_body = Utterance, responses(
    (status = OK, content_type = "audio/wav"), (status = "4XX", body = Problem),
))]
async fn synthesize(
    State(server): State<Server>,
    caller: Caller,
    InQuery(purpose): InQuery<Purpose>,
    Body(Utterance { text, voice }): Body<Utterance>,
) -> Result<impl IntoResponse> {
    caller.require(purpose.module)?;
    Ok(([(header::CONTENT_TYPE, "audio/wav")], speak(server, caller, text, voice).await?))
}

/// A WAV file, in the slot's own voice unless one is named.
pub async fn speak(server: Server, caller: Caller, text: String, voice: Option<String>) -> Result<Vec<u8>> {
    let length = text.trim().chars().count();
    if !(1..=MOST_CHARS).contains(&length) {
        return Err(Error::invalid(format!("要朗读的文字需要 1 到 {MOST_CHARS} 个字。请分段后重试。")));
    }
    let fetcher = server.clone();
    let call = |endpoint: Endpoint, model: String, usual_voice| async move {
        synthesize_whole(&fetcher, &endpoint, &model, &voice.unwrap_or(usual_voice), text.trim()).await
    };
    charged(server, caller, Ability::Speech, length as i64, call).await
}

/// Some vendors answer with the sound, and some with its address.
pub async fn synthesize_whole(
    server: &Server,
    endpoint: &Endpoint,
    model: &str,
    voice: &str,
    text: &str,
) -> Result<Vec<u8>, Failure> {
    match endpoint.synthesize(model, voice, text).await? {
        Speech::Wav(sound) => Ok(sound),
        Speech::Elsewhere(recording) => {
            let response =
                downloads::open(server, Some(&endpoint.base_url), &recording.url, PATIENCE).await?;
            recording.read(response).await
        }
    }
}

/// Makes a call whose cost is known beforehand. `call` gets the model and its voice. It runs to its
/// end even if the caller goes, since the vendor charges for it all the same.
async fn charged<T: Send + 'static, Call: Future<Output = Result<T, Failure>> + Send>(
    server: Server,
    caller: Caller,
    ability: Ability,
    measure: i64,
    call: impl FnOnce(Endpoint, String, String) -> Call + Send + 'static,
) -> Result<T> {
    let task = server.tasks.clone().spawn(async move {
        let service = super::find(&server, &caller.me.tenant_id, ability, None).await?;
        let (endpoint, cost, model) =
            (service.endpoint(&server).await?, service.cost(measure), &service.picked.model);
        let reservation =
            points::reserve(&server, &caller, Wish { ability, model, least: cost, most: cost }).await?;
        let outcome =
            reservation.during(&server, call(endpoint, model.clone(), service.voice().into())).await;
        service.observe(&server, outcome.as_ref().err()).await;
        if outcome.is_ok() {
            reservation.settle(&server, cost).await;
        } else {
            reservation.refund(&server).await;
        }
        outcome.map_err(|failure| explain(&failure))
    });
    task.await.map_err(Error::internal)?
}
