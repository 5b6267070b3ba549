//! One robot's connection, from its hello until someone leaves.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use futures::future::{BoxFuture, OptionFuture};
use futures::{FutureExt, Sink, SinkExt, Stream, StreamExt};
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::time::{Instant, sleep_until, timeout};
use works_wire::ProblemCode;
use works_wire::robot::RobotTurn;

use crate::ear::{Ear, Speech};
use crate::mouth::Mouth;
use crate::protocol::{Incoming, Listen, Mode, Outgoing};
use crate::turn::{self, Cue, Said, Turn};
use crate::{Device, Frame, Framing, Home};

/// For a hello to come, and for a frame to go.
const PATIENCE: Duration = Duration::from_secs(10);
/// After a wake word the firmware starts to listen at once. Desktop clients send typed text the same way, and do not.
const WAKING: Duration = Duration::from_secs(1);
/// A robot left beside a television would else talk, and spend, all night.
const LONGEST_CONVERSATION: Duration = Duration::from_secs(60 * 60);
/// In a row. With no points left, it would else apologise to every noise in the room.
const MOST_FAILURES: u32 = 3;
const LONGEST_TYPED: usize = 500;
const FAREWELLS: [&str; 7] = ["再见", "拜拜", "退下", "退下吧", "goodbye", "bye", "byebye"];

/// `session_id` must need no escaping in JSON: the robot echoes it as it is.
pub async fn converse(
    mut incoming: impl Stream<Item = Frame> + Unpin + Send,
    mut outgoing: impl Sink<Frame> + Unpin + Send,
    framing: Framing,
    session_id: &str,
    home: &dyn Home,
) {
    let Ok(Some(Frame::Text(first))) = timeout(PATIENCE, incoming.next()).await else { return };
    let (Ok(Incoming::Hello { features }), Ok(ear)) = (serde_json::from_str(&first), Ear::new()) else {
        return;
    };
    let ((out, queue), began) = (mpsc::unbounded_channel(), Instant::now());
    let _ = out.send(Outgoing::Hello);
    let device = Arc::new(Device::new(out.clone()));
    let mut session = Session {
        home,
        device: device.clone(),
        out,
        queue,
        ear,
        listening: None,
        woken: None,
        started_at: None,
        failures: 0,
        turn: None,
        is_speaking: false,
        active_at: began,
        speech_at: began,
    };
    let discovery = device.discover(features["mcp"] == true).then(|()| pending::<()>());
    let mut welcome = std::pin::pin!(futures::future::select(discovery.boxed(), home.attend(device.clone())));
    let (mut is_over, mut next) = (false, None);
    loop {
        while let Some(message) = next.take().or_else(|| session.queue.try_recv().ok()) {
            session.is_speaking =
                (session.is_speaking || message == Outgoing::Start) && message != Outgoing::Stop;
            let frame = message.into_frame(session_id, framing, began.elapsed().as_millis() as u32);
            if !matches!(timeout(PATIENCE, outgoing.send(frame)).await, Ok(Ok(()))) {
                return;
            }
        }
        if is_over {
            break;
        }
        let deadline = match &session.woken {
            Some((_, at)) => *at + WAKING,
            None => (session.active_at + home.patience())
                .max(session.speech_at + WAKING)
                .min(began + LONGEST_CONVERSATION),
        };
        let is_idle = session.turn.is_none();
        tokio::select! {
            frame = incoming.next() => match frame {
                Some(Frame::Binary(frame)) => framing.packet_of(&frame).into_iter().for_each(|packet| session.hear(packet)),
                // What we do not know is a newer firmware's.
                Some(Frame::Text(text)) => serde_json::from_str(&text).into_iter().for_each(|message| session.take(message)),
                None => return,
            },
            Some(ending) = OptionFuture::from(session.turn.as_mut()) => is_over = session.conclude(ending),
            message = session.queue.recv() => next = message,
            () = sleep_until(deadline), if is_idle => match session.woken.take() {
                Some((typed, _)) => session.begin(Said::Text(typed)),
                None => is_over = true,
            },
            _ = &mut welcome => {
                session.interrupt();
                is_over = true;
            }
        }
    }
    let _ = timeout(PATIENCE, outgoing.close()).await;
}

struct Session<'a> {
    home: &'a dyn Home,
    device: Arc<Device>,
    out: UnboundedSender<Outgoing>,
    queue: UnboundedReceiver<Outgoing>,
    ear: Ear,
    /// `None` while sound is to be ignored, such as the wake word's.
    listening: Option<Mode>,
    /// What came with `detect`, and when.
    woken: Option<(String, Instant)>,
    /// When it began to listen, if no wake word came before and no turn since.
    started_at: Option<Instant>,
    failures: u32,
    turn: Option<BoxFuture<'a, Ending>>,
    /// As far as the robot has been told.
    is_speaking: bool,
    active_at: Instant,
    /// A noise that turns out to be no words puts off the end only while it lasts.
    speech_at: Instant,
}

enum Ending {
    /// It was only a noise.
    Nothing,
    Answered,
    Failed,
    Farewell,
}

impl Session<'_> {
    fn take(&mut self, message: Incoming) {
        match message {
            Incoming::Hello { .. } => {}
            Incoming::Mcp { payload } => self.device.take_reply(payload),
            Incoming::Abort {} => self.interrupt(),
            Incoming::Listen(Listen::Detect { text }) => {
                self.interrupt();
                self.ear.clear();
                // Older firmware starts to listen first, and names its wake word then.
                if self.started_at.take().is_some_and(|at| at.elapsed() < WAKING) {
                    return self.begin(Said::WakeWord);
                }
                self.listening = self.listening.filter(|mode| *mode == Mode::Realtime);
                self.woken = Some((text.chars().take(LONGEST_TYPED).collect(), Instant::now()));
            }
            Incoming::Listen(Listen::Start { mode }) => {
                // A robot that cancels its echo says this once, and may do so while it is answered.
                if mode != Mode::Realtime {
                    self.interrupt();
                }
                self.ear.clear();
                let is_first = self.listening.is_none() && self.woken.is_none() && mode != Mode::Manual;
                self.started_at = is_first.then(Instant::now);
                (self.listening, self.active_at) = (Some(mode), Instant::now());
                // A finger on the button is not waiting for a greeting.
                if self.woken.take().is_some() && mode != Mode::Manual {
                    self.begin(Said::WakeWord);
                }
            }
            Incoming::Listen(Listen::Stop {}) => {
                if let Some(wav) = self.listening.take().and_then(|_| self.ear.take()) {
                    self.begin(Said::Sound(wav));
                }
            }
        }
    }

    fn hear(&mut self, packet: &[u8]) {
        let Some(mode) = self.listening.filter(|mode| !self.is_speaking || *mode == Mode::Realtime) else {
            return;
        };
        self.ear.hear(packet);
        if mode == Mode::Manual {
            // The firmware misses a release that comes while it connects, and then streams for ever.
            if !self.ear.is_full() {
                self.speech_at = Instant::now();
            }
            return;
        }
        let is_answering = self.turn.is_some();
        self.ear.skip_silence(if is_answering && self.is_speaking {
            Speech::Interrupting
        } else {
            Speech::Any
        });
        // Until it speaks, the robot shows that it listens, and a child goes on with their sentence.
        if is_answering
            && if self.is_speaking { self.ear.has(Speech::Interrupting) } else { self.ear.resume() }
        {
            self.interrupt();
        } else if !is_answering && self.ear.has_finished(self.home.pause()) {
            self.ear.take().into_iter().for_each(|wav| self.begin(Said::Sound(wav)));
        } else if self.ear.has(Speech::Any) {
            self.speech_at = Instant::now();
        }
    }

    fn begin(&mut self, said: Said) {
        self.interrupt();
        self.started_at = None;
        self.turn =
            Some(respond(self.home, self.device.clone(), self.out.clone(), said, Instant::now()).boxed());
    }

    /// True if the conversation is over.
    fn conclude(&mut self, ending: Ending) -> bool {
        self.turn = None;
        self.failures = match ending {
            Ending::Nothing => return false,
            Ending::Farewell => return true,
            Ending::Answered => 0,
            Ending::Failed => self.failures + 1,
        };
        self.active_at = Instant::now();
        self.failures >= MOST_FAILURES
    }

    /// Whatever the turn has not sent yet goes with it.
    fn interrupt(&mut self) {
        if self.turn.take().is_some() {
            self.active_at = Instant::now();
        }
        let unsent: Vec<_> = std::iter::from_fn(|| self.queue.try_recv().ok()).collect();
        let kept = unsent.into_iter().filter(|message| matches!(message, Outgoing::Hello | Outgoing::Mcp(_)));
        kept.chain(self.is_speaking.then_some(Outgoing::Stop))
            .for_each(|message| drop(self.out.send(message)));
    }
}

async fn respond(
    home: &dyn Home,
    device: Arc<Device>,
    out: UnboundedSender<Outgoing>,
    said: Said,
    began: Instant,
) -> Ending {
    let Ok(mut mouth) = Mouth::new(out) else { return Ending::Farewell };
    let turn = home.mind().await.ok().map(|mind| Turn::new(mind, began));
    let (sender, mut cues) = mpsc::channel(1);
    let making = async {
        match &turn {
            Some(turn) => turn.run(said, Some(&device), sender).await,
            None => drop({ sender }.send(turn::voiceless().await).await),
        }
    };
    let playing = async {
        let mut has_opened = false;
        while let Some(cue) = cues.recv().await {
            has_opened = true;
            match cue {
                Cue::Heard(text) => {
                    mouth.send(Outgoing::Heard(text));
                    mouth.open();
                }
                Cue::Sentence { text, emotion, sound } => {
                    mouth.ready().await;
                    let face = turn.as_ref().map_or(emotion, |turn| turn.begins(&text, emotion, true));
                    face.into_iter().for_each(|face| mouth.send(Outgoing::Emotion(face)));
                    mouth.say(text, &sound.unwrap_or_default()).await;
                }
            }
        }
        has_opened
    };
    let ((), has_opened) = tokio::join!(making, playing);
    if !has_opened {
        return Ending::Nothing;
    }
    mouth.played().await;
    let notes = turn.as_ref().map(|turn| turn.finish().unwrap_or_default());
    mouth.send(Outgoing::Stop);
    // A question that a vendor refuses says nothing of the next one.
    let went_well = |notes: &RobotTurn| {
        notes.problem.as_ref().is_none_or(|problem| problem.code == ProblemCode::InvalidInput)
    };
    let Some(RobotTurn { heard, .. }) = notes.filter(went_well) else { return Ending::Failed };
    let words: String = heard.to_lowercase().chars().filter(|sign| sign.is_alphanumeric()).collect();
    if FAREWELLS.contains(&&*words) { Ending::Farewell } else { Ending::Answered }
}
