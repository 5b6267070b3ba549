//! One turn: recognition, the model with its tools, and speech. The three overlap, a sentence apart.
//! Robots and trial chats differ only in what they do with the cues.

mod answer;

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::Instant;
use works_wire::robot::{Language, RobotTurn, Timings};
use works_wire::{Problem, ProblemCode};

use crate::sentences::Sentence;
use crate::{Device, Mind, Result, sound};

/// Of a vendor. A child does not wait longer, and a robot must not be left speaking.
const PATIENCE: Duration = Duration::from_secs(20);
/// For an apology's speech, since that vendor may be the one that hangs.
const APOLOGISING: Duration = Duration::from_secs(4);

/// For when speech itself cannot be had.
const VOICELESS: (&str, &[u8]) =
    ("对不起，我现在说不了话，请稍后再试。", include_bytes!("../../../../../resources/robot/voiceless.wav"));
const NO_POINTS: (&str, &[u8]) =
    ("设计点用完了，请告诉老师。", include_bytes!("../../../../../resources/robot/no-points.wav"));

pub enum Said {
    /// A WAV file.
    Sound(Vec<u8>),
    Text(String),
    /// It gets a greeting, and no model.
    WakeWord,
}

pub enum Cue {
    Heard(String),
    Sentence { text: String, emotion: Option<&'static str>, sound: Option<Vec<i16>> },
}

/// Dropping it before `finish` records an interruption.
pub struct Turn {
    mind: Arc<dyn Mind>,
    began: Instant,
    /// `None` once it is recorded.
    notes: Mutex<Option<RobotTurn>>,
}

impl Turn {
    /// `began` is when the user had finished.
    pub fn new(mind: Arc<dyn Mind>, began: Instant) -> Self {
        Self { mind, began, notes: Mutex::new(Some(RobotTurn::default())) }
    }

    /// Ends with its last cue. `cues` should hold one, so that little is synthesized that an interruption would waste.
    pub async fn run(&self, said: Said, device: Option<&Device>, cues: mpsc::Sender<Cue>) {
        let Err(problem) = self.converse(said, device, &cues).await else { return };
        let is_out_of_points = problem.code == ProblemCode::OutOfPoints;
        let apology = match (problem.code, self.mind.settings().language) {
            (ProblemCode::InvalidInput, Language::En) => {
                "Sorry, I can't answer that. Let's talk about something else."
            }
            (ProblemCode::InvalidInput, _) => "对不起，这个我没法回答，我们聊点别的吧。",
            (_, Language::En) => "Sorry, something went wrong. Please try again later.",
            _ => "对不起，我这边出了点问题，请稍后再试。",
        };
        self.note(|notes| notes.problem = Some(problem));
        let spoken = if is_out_of_points {
            None
        } else {
            tokio::time::timeout(APOLOGISING, self.voice(apology.into())).await.ok().and_then(Result::ok)
        };
        let cue = match spoken {
            Some(sound) => Cue::Sentence { text: apology.into(), emotion: Some("sad"), sound },
            None => built_in(if is_out_of_points { NO_POINTS } else { VOICELESS }).await,
        };
        let _ = cues.send(cue).await;
    }

    async fn converse(&self, said: Said, device: Option<&Device>, cues: &mpsc::Sender<Cue>) -> Result<()> {
        let heard = match said {
            Said::WakeWord => {
                let text = match self.mind.settings().language {
                    Language::Zh | Language::Auto => "我在呢。",
                    Language::En => "I'm here.",
                    Language::Ja => "はい、どうぞ。",
                    Language::Ko => "네, 말씀하세요.",
                };
                return self.pass_on(Sentence { text: text.into(), emotion: Some("happy") }, cues).await;
            }
            Said::Text(text) => text,
            Said::Sound(wav) => {
                let text = in_time(self.mind.recognise(wav)).await?;
                self.time(|timings| &mut timings.recognition_ms, self.began);
                text
            }
        };
        if !heard.contains(char::is_alphanumeric) {
            return Ok(());
        }
        self.note(|notes| notes.heard.clone_from(&heard));
        let _ = cues.send(Cue::Heard(heard.clone())).await;

        // Unbounded, so that the model's call ends, and is settled, long before its words do.
        let (sentences, mut written) = mpsc::unbounded_channel();
        let thinking = async move {
            let outcome = answer::answer(self, heard, device, &sentences).await;
            // What was written before a failure is spoken before its apology.
            outcome.err().into_iter().for_each(|problem| drop(sentences.send(Err(problem))));
            Ok(())
        };
        let speaking = async {
            while let Some(sentence) = written.recv().await {
                self.pass_on(sentence?, cues).await?;
            }
            Ok(())
        };
        tokio::try_join!(thinking, speaking).map(drop)
    }

    async fn pass_on(&self, Sentence { text, emotion }: Sentence, cues: &mpsc::Sender<Cue>) -> Result<()> {
        let (asked, sound) = (Instant::now(), self.voice(text.clone()).await?);
        if sound.is_some() {
            self.time(|timings| &mut timings.speech_ms, asked);
        }
        let _ = cues.send(Cue::Sentence { text, emotion, sound }).await;
        Ok(())
    }

    async fn voice(&self, text: String) -> Result<Option<Vec<i16>>> {
        let Some(wav) = in_time(self.mind.speak(text)).await? else { return Ok(None) };
        prepare(wav, self.mind.settings().speed).await.map(Some)
    }

    /// Whoever takes the cues says when each sentence begins. Returns the face to show, if that changes.
    pub fn begins(&self, text: &str, emotion: Option<&'static str>, has_sound: bool) -> Option<&'static str> {
        if has_sound {
            self.time(|timings| &mut timings.first_audio_ms, self.began);
        }
        let mut notes = self.notes.lock();
        let notes = notes.as_mut()?;
        let face = emotion.or(notes.reply.is_empty().then_some("neutral"));
        notes.emotion = notes.emotion.take().or(face.map(str::to_owned));
        let gap = if notes.reply.ends_with(|last: char| last.is_ascii()) { " " } else { "" };
        notes.reply.extend([gap, text]);
        face
    }

    /// Returns what it recorded.
    pub fn finish(&self) -> Option<RobotTurn> {
        let notes =
            self.notes.lock().take().filter(|notes| !notes.heard.is_empty() || notes.problem.is_some())?;
        self.mind.record(notes.clone());
        Some(notes)
    }

    fn note(&self, change: impl FnOnce(&mut RobotTurn)) {
        self.notes.lock().as_mut().map(change);
    }

    /// Only the first time counts.
    fn time(&self, which: fn(&mut Timings) -> &mut Option<u32>, since: Instant) {
        self.note(|notes| _ = which(&mut notes.timings).get_or_insert(since.elapsed().as_millis() as u32));
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.note(|notes| notes.interrupted = true);
        self.finish();
    }
}

/// Off the async threads, which keep every other robot's time.
pub async fn prepare(wav: Vec<u8>, speed: u32) -> Result<Vec<i16>> {
    let prepared = tokio::task::spawn_blocking(move || sound::prepare(&wav, speed)).await;
    prepared
        .ok()
        .flatten()
        .ok_or_else(|| unavailable("语音合成服务给出的声音无法播放。请管理员检查“模型与服务”。"))
}

/// For when not even the agent can be had.
pub(crate) async fn voiceless() -> Cue {
    built_in(VOICELESS).await
}

async fn built_in((text, wav): (&str, &[u8])) -> Cue {
    Cue::Sentence { text: text.into(), emotion: Some("sad"), sound: prepare(wav.into(), 100).await.ok() }
}

async fn in_time<T>(call: impl Future<Output = Result<T>>) -> Result<T> {
    let late = |_| Err(unavailable("服务商很久没有回应。请稍后再试，或者换一个更快的模型。"));
    tokio::time::timeout(PATIENCE, call).await.unwrap_or_else(late)
}

fn unavailable(message: &str) -> Problem {
    Problem { code: ProblemCode::Unavailable, message: message.into(), detail: None }
}
