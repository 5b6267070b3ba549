//! Turns whatever WAV a vendor gives into what a robot plays. It blocks.

use std::num::{NonZeroU16, NonZeroU32};
use std::time::Duration;

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Fft, FixedSync, Resampler};

pub const SPEECH_RATE: u32 = 24_000;
pub const PACKET: Duration = Duration::from_millis(60);

/// Mono samples at [`SPEECH_RATE`], at `speed` percent and the same pitch. Not every vendor can change the
/// speed, so none is asked to. `None` for what is no sound.
pub fn prepare(wav: &[u8], speed: u32) -> Option<Vec<i16>> {
    let (mut samples, rate) = decode(wav)?;
    if rate != SPEECH_RATE {
        let mut resampler = Fft::new(rate as usize, SPEECH_RATE as usize, 1024, 1, FixedSync::Input).ok()?;
        let input = InterleavedSlice::new(&samples, 1, samples.len()).ok()?;
        samples = resampler.process_all(&input, samples.len(), None).ok()?.take_data();
    }
    if speed != 100 {
        samples =
            wsola::stretch(&samples, NonZeroU32::new(SPEECH_RATE)?, NonZeroU16::MIN, speed as f32 / 100.0)
                .ok()?;
    }
    Some(samples.into_iter().map(|sample| (sample * 32768.0) as i16).collect())
}

pub fn to_wav(samples: Vec<i16>) -> Vec<u8> {
    works_providers::wav(samples, SPEECH_RATE)
}

fn decode(wav: &[u8]) -> Option<(Vec<f32>, u32)> {
    // A vendor that streams writes the header first, with a length of zero or of four gigabytes.
    let data = wav.windows(4).position(|tag| tag == b"data")? + 8;
    let (mut head, mut body) = (wav.get(..data)?.to_vec(), &wav[data..]);
    let claimed = u32::from_le_bytes(*head.last_chunk()?) as usize;
    body = body.get(..claimed).filter(|_| claimed > 0).unwrap_or(body);
    head[data - 4..].fill(0);
    let spec = hound::WavReader::new(&head[..]).ok()?.spec();
    let width = usize::from(spec.bits_per_sample.div_ceil(8));
    let sample = |bytes: &[u8]| match (spec.sample_format, bytes) {
        (hound::SampleFormat::Float, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]),
        (_, [only]) => f32::from(*only) / 128.0 - 1.0,
        (_, [.., low, high]) => f32::from(i16::from_le_bytes([*low, *high])) / 32768.0,
        (_, []) => 0.0,
    };
    let mono = |frame: &[u8]| frame.chunks(width).map(sample).sum::<f32>() / f32::from(spec.channels);
    let samples: Vec<_> = body.chunks_exact((width * usize::from(spec.channels)).max(1)).map(mono).collect();
    ((8_000..=192_000).contains(&spec.sample_rate) && !samples.is_empty())
        .then_some((samples, spec.sample_rate))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A second of 440 Hz.
    fn tone(rate: u32) -> Vec<u8> {
        let wave = |index| (index as f32 / rate as f32 * 440.0 * std::f32::consts::TAU).sin() * 9000.0;
        works_providers::wav((0..rate).map(|index| wave(index) as i16), rate)
    }

    #[track_caller]
    fn check(wav: &[u8], speed: u32, seconds: f32) {
        let samples = prepare(wav, speed).unwrap();
        let length = samples.len() as f32 / SPEECH_RATE as f32;
        let middle = &samples[2400..2400 + SPEECH_RATE as usize / 2];
        let pitch = middle.windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count() * 2;
        assert!((length - seconds).abs() < 0.06 && pitch.abs_diff(440) <= 4, "{length} s at {pitch} Hz");
    }

    #[test]
    fn any_rate_and_speed_keeps_the_pitch() {
        for rate in [16_000, 22_050, 24_000, 44_100] {
            check(&tone(rate), 100, 1.0);
        }
        check(&tone(24_000), 125, 0.8);
        check(&tone(22_050), 80, 1.25);
    }

    #[test]
    fn a_streamed_header_may_claim_any_length() {
        for claim in [0, 0xff] {
            let mut wav = tone(24_000);
            wav[40..44].fill(claim);
            check(&wav, 100, 1.0);
        }
        assert!((0..46).all(|cut| prepare(&tone(24_000)[..cut], 100).is_none()));
    }

    #[test]
    fn fuzz_a_vendor_s_sound_gives_no_more_than_it_holds() {
        makelore_fuzz::check(&[&tone(24_000)[..120], &tone(16_000)[..120]], |wav| {
            // From 8 kHz and one byte a sample, with the resampler's own delay.
            assert!(prepare(wav, 100).is_none_or(|samples| samples.len() <= 3 * wav.len() + 4096));
        });
    }
}
