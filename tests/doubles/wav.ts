// WAV files of 16-bit samples, read and written by another implementation than the product's.

export interface Sound {
  rate: number;
  channels: number;
  /** Interleaved, little-endian. */
  pcm: Buffer;
}

export function toWav({ rate, channels, pcm }: Sound): Buffer<ArrayBuffer> {
  const head = Buffer.from("RIFF....WAVEfmt \x10\0\0\0\x01\0............\x10\0data....", "latin1");
  head.writeUInt32LE(36 + pcm.length, 4);
  head.writeUInt16LE(channels, 22);
  head.writeUInt32LE(rate, 24);
  head.writeUInt32LE(rate * channels * 2, 28);
  head.writeUInt16LE(channels * 2, 32);
  head.writeUInt32LE(pcm.length, 40);
  return Buffer.concat([head, pcm]);
}

/** Undefined for anything else, and for a file with no samples. */
export function fromWav(bytes: Buffer): Sound | undefined {
  if (!/^RIFF.{4}WAVE/s.test(bytes.toString("latin1", 0, 12))) return undefined;
  const chunks = new Map<string, Buffer>();
  for (let at = 12; at + 8 <= bytes.length; ) {
    const size = bytes.readUInt32LE(at + 4);
    chunks.set(bytes.toString("latin1", at, at + 4), bytes.subarray(at + 8, at + 8 + size));
    at += 8 + size + (size % 2);
  }
  const [format, pcm] = [chunks.get("fmt "), chunks.get("data")];
  if (!format || format.length < 16 || format.readUInt16LE(14) !== 16 || !pcm?.length) return;
  return { rate: format.readUInt32LE(4), channels: format.readUInt16LE(2), pcm };
}

/** One second of 440 Hz, in the format that most microphones have. A `volume` of 0 is silence. */
export function tone({ volume = 0.5, rate = 48_000, channels = 2 } = {}): Sound {
  const sample = (index: number) =>
    volume * 32_767 * Math.sin((2 * Math.PI * 440 * Math.floor(index / channels)) / rate);
  const samples = Int16Array.from({ length: rate * channels }, (_, index) => sample(index));
  return { rate, channels, pcm: Buffer.from(samples.buffer) };
}

export function secondsOf({ rate, channels, pcm }: Sound): number {
  return pcm.length / (rate * channels * 2);
}

/** The frequency of a tone in one channel. */
export function pitchOf(sound: Sound): number {
  let rises = 0;
  for (let at = 2; at < sound.pcm.length; at += 2) {
    if (sound.pcm.readInt16LE(at - 2) < 0 && sound.pcm.readInt16LE(at) >= 0) rises++;
  }
  return rises / secondsOf(sound);
}
