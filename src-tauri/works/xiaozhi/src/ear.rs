//! Decodes what a robot hears, and finds where speech begins and ends. It counts samples and not
//! time, so a network that delivers in bursts cuts nobody off.

use std::time::Duration;

use earshot::Detector;

const RATE: usize = 16_000;
/// What the detector takes.
const WINDOW: usize = 256;
const VOICED: f32 = 0.5;
/// Less is a cough or a knock.
const SHORTEST_SPEECH: usize = RATE * 160 / 1000;
/// To talk over the robot takes more, since some of its own voice gets through.
const INTERRUPTING_SPEECH: usize = RATE * 320 / 1000;
/// Kept from around the speech, which begins and ends softly.
const MARGIN: usize = RATE * 400 / 1000;
const LONGEST_SPEECH: usize = RATE * 30;
/// After more, the answer is not put off again: beside a television it would never come.
const LONGEST_TO_CONTINUE: usize = RATE * 15;
/// The longest packet that Opus has.
const LONGEST_PACKET: usize = RATE * 120 / 1000;

pub struct Ear {
    decoder: opus::Decoder,
    detector: Box<Detector>,
    samples: Vec<i16>,
    /// What was last taken, in case the speaker had not finished.
    taken: Vec<i16>,
    /// How many of `samples` the detector has seen; of those, how many were voiced, and how many since the last that was.
    judged: usize,
    voiced: usize,
    quiet: usize,
}

impl Ear {
    pub fn new() -> opus::Result<Self> {
        let decoder = opus::Decoder::new(RATE as u32, opus::Channels::Mono)?;
        Ok(Self {
            decoder,
            detector: Detector::default_boxed(),
            samples: Vec::new(),
            taken: Vec::new(),
            judged: 0,
            voiced: 0,
            quiet: 0,
        })
    }

    /// A packet that does not decode costs only itself.
    pub fn hear(&mut self, packet: &[u8]) {
        let mut decoded = [0; LONGEST_PACKET];
        // To Opus an empty packet is a lost one, for which it would make sound up.
        if !packet.is_empty() && !self.is_full() {
            let length = self.decoder.decode(packet, &mut decoded, false).unwrap_or(0);
            self.samples.extend(&decoded[..length]);
        }
        while let Some(window) = self.samples.get(self.judged..self.judged + WINDOW) {
            self.judged += WINDOW;
            if self.detector.predict_i16(window) >= VOICED {
                (self.voiced, self.quiet) = (self.voiced + WINDOW, 0);
            } else {
                self.quiet += WINDOW;
            }
        }
    }

    /// Forgets silence and short noises, so that only speech is paid for.
    pub fn skip_silence(&mut self, least_voiced: Speech) {
        if !self.has(least_voiced) && self.quiet > MARGIN {
            self.samples.drain(..self.judged - MARGIN);
            (self.judged, self.voiced, self.quiet) = (MARGIN, 0, MARGIN);
        }
    }

    pub fn has(&self, speech: Speech) -> bool {
        self.voiced >= speech as usize
    }

    pub fn has_finished(&self, pause: Duration) -> bool {
        self.has(Speech::Any) && self.quiet as u128 * 1000 >= pause.as_millis() * RATE as u128
            || self.is_full()
    }

    pub fn is_full(&self) -> bool {
        self.samples.len() >= LONGEST_SPEECH
    }

    /// If the speaker has gone on, puts what was last taken back in front.
    pub fn resume(&mut self) -> bool {
        let goes_on = self.has(Speech::Any) && self.taken.len() < LONGEST_TO_CONTINUE;
        if goes_on {
            self.judged += self.taken.len();
            self.samples.splice(..0, self.taken.drain(..));
        }
        goes_on
    }

    /// A WAV file, unless nobody spoke: recognisers make words up for silence. It then begins afresh.
    pub fn take(&mut self) -> Option<Vec<u8>> {
        let (spoke, end) = (self.voiced > 0, self.samples.len() - self.quiet.saturating_sub(MARGIN));
        let mut samples = std::mem::take(&mut self.samples);
        samples.truncate(end);
        self.clear();
        self.taken = samples;
        spoke.then(|| works_providers::wav(self.taken.iter().copied(), RATE as u32))
    }

    pub fn clear(&mut self) {
        self.samples.clear();
        self.taken.clear();
        (self.judged, self.voiced, self.quiet) = (0, 0, 0);
    }
}

/// How many voiced samples it takes.
#[derive(Clone, Copy)]
#[repr(usize)]
pub enum Speech {
    Any = SHORTEST_SPEECH,
    Interrupting = INTERRUPTING_SPEECH,
}
