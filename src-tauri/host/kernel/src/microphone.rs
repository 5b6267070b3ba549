//! The system's default microphone. The host records, since not every web view can. All of it blocks.

use std::sync::Arc;
use std::time::{Duration, Instant};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{FromSample, SampleFormat, SizedSample};

use parking_lot::Mutex;

use crate::{Error, ErrorCode, Result};

const LONGEST_SECONDS: usize = 60;
/// What speech models take.
const RATE: usize = 16_000;
const TICK: Duration = Duration::from_millis(100);
/// A device that has given nothing for this long has been unplugged.
const STALL: Duration = Duration::from_secs(5);
/// Below this peak it is muted. Models make words up for silence, and it would be paid for.
const QUIETEST: f32 = 0.005;

type Samples = Arc<Mutex<Vec<f32>>>;

/// Until `is_over` says so, or for a minute. `report` hears the level and the seconds so far. Gives a WAV file.
pub fn record(is_over: impl Fn() -> bool, report: impl Fn(f32, f32)) -> Result<Vec<u8>> {
    let samples = Samples::default();
    let (stream, rate) = open(&samples).map_err(|cause| {
        let message = "无法使用麦克风。请确认它已经插好、没有被其他程序占用，并且系统允许 Makelore 使用它。";
        Error::new(ErrorCode::Unavailable, message).detail(cause)
    })?;
    let (mut reported, mut last_sound) = (0, Instant::now());
    while !is_over() && reported < rate * LONGEST_SECONDS && last_sound.elapsed() < STALL {
        std::thread::sleep(TICK);
        let samples = samples.lock();
        if samples.len() > reported {
            last_sound = Instant::now();
        }
        // The root makes ordinary speech move the meter.
        report(peak(&samples[reported..]).min(1.0).sqrt(), samples.len() as f32 / rate as f32);
        reported = samples.len();
    }
    drop(stream);
    let samples = std::mem::take(&mut *samples.lock());
    if peak(&samples) < QUIETEST {
        return Err(Error::invalid("没有听到声音。请检查麦克风是否静音，然后再说一遍。"));
    }
    to_wav(&samples, rate).map_err(Error::internal)
}

fn open(samples: &Samples) -> Result<(cpal::Stream, usize), Box<dyn std::error::Error>> {
    let device = cpal::default_host().default_input_device().ok_or("no input device")?;
    let supported = device.default_input_config()?;
    let (format, config): (_, cpal::StreamConfig) = (supported.sample_format(), supported.into());
    let stream = match format {
        SampleFormat::F32 => capture::<f32>(&device, config, samples.clone()),
        SampleFormat::I32 => capture::<i32>(&device, config, samples.clone()),
        SampleFormat::U8 => capture::<u8>(&device, config, samples.clone()),
        _ => capture::<i16>(&device, config, samples.clone()),
    }?;
    stream.play()?;
    Ok((stream, config.sample_rate as usize))
}

fn capture<T: SizedSample>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    samples: Samples,
) -> Result<cpal::Stream, cpal::Error>
where
    f32: FromSample<T>,
{
    let (channels, most) =
        (usize::from(config.channels).max(1), config.sample_rate as usize * LONGEST_SECONDS);
    let keep = move |data: &[T], _: &_| {
        let mono = data.chunks(channels).map(|frame| {
            frame.iter().map(|sample| f32::from_sample_(*sample)).sum::<f32>() / channels as f32
        });
        let mut samples = samples.lock();
        let room = most - samples.len();
        samples.extend(mono.take(room));
    };
    // A glitch costs a moment of sound, and a lost device shows as a stall.
    device.build_input_stream(config, keep, |_| {}, None)
}

fn peak(samples: &[f32]) -> f32 {
    samples.iter().fold(0.0, |peak, sample| peak.max(sample.abs()))
}

/// Each sample is the mean of those that it replaces, which is filter enough for speech.
fn to_wav(samples: &[f32], rate: usize) -> hound::Result<Vec<u8>> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: RATE as u32,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec)?;
    for index in 0..samples.len() * RATE / rate {
        let start = index * rate / RATE;
        let span = &samples[start..((index + 1) * rate / RATE).max(start + 1)];
        writer.write_sample((span.iter().sum::<f32>() / span.len() as f32 * f32::from(i16::MAX)) as i16)?;
    }
    writer.finalize()?;
    Ok(bytes.into_inner())
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    #[test]
    fn a_tone_keeps_its_pitch_and_length_from_any_rate() {
        for rate in [8_000, 16_000, 44_100, 48_000] {
            let tone: Vec<_> =
                (0..rate).map(|index| (index as f32 / rate as f32 * 440.0 * TAU + 1.0).sin()).collect();
            let wav = super::to_wav(&tone, rate).unwrap();
            let samples: Vec<i16> =
                hound::WavReader::new(&wav[..]).unwrap().samples().map(Result::unwrap).collect();
            let cycles = samples.windows(2).filter(|pair| pair[0] < 0 && pair[1] >= 0).count();
            assert_eq!((samples.len(), cycles), (16_000, 440), "{rate}");
        }
    }
}
