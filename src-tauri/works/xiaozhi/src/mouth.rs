//! Sends speech at the pace at which a robot plays it. Its queue holds 40 packets, 10 in old firmware,
//! and silently loses any more.

use std::time::Duration;

use tokio::sync::mpsc::UnboundedSender;
use tokio::time::{Instant, sleep_until};

use crate::protocol::Outgoing;
use crate::sound::{PACKET, SPEECH_RATE};

const PACKET_SAMPLES: usize = (SPEECH_RATE as u128 * PACKET.as_millis() / 1000) as usize;
/// Five packets go at once. That rides out a hiccup in the Wi-Fi, and is all that plays on after an interruption.
const LEAD: Duration = PACKET.saturating_mul(4);
/// A robot enters its speaking state a moment after it is told to, and drops what comes sooner.
const SETTLING: Duration = Duration::from_millis(100);

pub struct Mouth {
    out: UnboundedSender<Outgoing>,
    encoder: opus::Encoder,
    /// When the robot will have played all that it was sent. `None` before it is told to speak.
    played_at: Option<Instant>,
    ready_at: Instant,
}

impl Mouth {
    pub fn new(out: UnboundedSender<Outgoing>) -> opus::Result<Self> {
        // A class's robots share two cores. At this rate the speech mode would run both of Opus's codecs, and this runs one.
        let mut encoder = opus::Encoder::new(SPEECH_RATE, opus::Channels::Mono, opus::Application::LowDelay)?;
        encoder.set_bitrate(opus::Bitrate::Bits(32_000))?;
        // More is lost on their small speakers.
        encoder.set_complexity(3)?;
        Ok(Self { out, encoder, played_at: None, ready_at: Instant::now() })
    }

    pub fn send(&self, message: Outgoing) {
        // The connection is closing, and takes this with it.
        let _ = self.out.send(message);
    }

    /// As early as can be, so that the robot settles while the answer is made.
    pub fn open(&mut self) {
        if self.played_at.is_none() {
            self.send(Outgoing::Start);
            self.ready_at = Instant::now() + SETTLING;
            self.played_at = Some(self.ready_at);
        }
    }

    /// Resolves when the next packet may go.
    pub async fn ready(&mut self) {
        self.open();
        let due = self.played_at.and_then(|played_at| played_at.checked_sub(LEAD));
        sleep_until(due.map_or(self.ready_at, |due| due.max(self.ready_at))).await;
    }

    pub async fn say(&mut self, text: String, samples: &[i16]) {
        self.send(Outgoing::Sentence(text));
        for part in samples.chunks(PACKET_SAMPLES) {
            let (mut frame, mut packet) = ([0; PACKET_SAMPLES], vec![0; 1000]);
            frame[..part.len()].copy_from_slice(part);
            let Ok(length) = self.encoder.encode(&frame, &mut packet) else { continue };
            packet.truncate(length);
            self.ready().await;
            self.send(Outgoing::Audio(packet));
            // After a stall the schedule begins again, or catching up would overflow the queue.
            self.played_at = self.played_at.max(Some(Instant::now())).map(|start| start + PACKET);
        }
    }

    /// Old firmware cuts off whatever it has not played by `tts stop`.
    pub async fn played(&mut self) {
        if let Some(played_at) = self.played_at {
            sleep_until(played_at + PACKET).await;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn five_packets_go_at_once_and_the_rest_by_the_clock_even_after_a_stall() {
        let ((out, mut sent), began) = (tokio::sync::mpsc::unbounded_channel(), Instant::now());
        let speaking = async move {
            let mut mouth = Mouth::new(out).unwrap();
            mouth.say(String::new(), &[0; PACKET_SAMPLES * 6 + 1]).await;
            sleep_until(began + Duration::from_secs(5)).await;
            mouth.say(String::new(), &[0; PACKET_SAMPLES * 6]).await;
            mouth.played().await;
        };
        let mut times = Vec::new();
        let listening = async {
            while let Some(message) = sent.recv().await {
                times.extend(matches!(message, Outgoing::Audio(_)).then(|| began.elapsed().as_millis()));
            }
        };
        tokio::join!(speaking, listening);
        assert_eq!(times, [100, 100, 100, 100, 100, 160, 220, 5000, 5000, 5000, 5000, 5000, 5060]);
        assert_eq!(began.elapsed().as_millis(), 5420);
    }
}
