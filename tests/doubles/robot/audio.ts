// Opus packets, and the three ways to put one in a WebSocket message.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import OpusScript from "opusscript";
import { fromWav, type Sound } from "../wav.ts";
import { insist } from "./fault.ts";

export type Framing = 1 | 2 | 3;

const RATE = 16_000;
const SET_DTX = 4016;
const QUIET: Sound = { rate: RATE, channels: 1, pcm: Buffer.alloc(RATE * 2) };

/** Real speech, since voice detection ignores a tone. */
export const SPEECH = fromWav(readFileSync(join(import.meta.dirname, "speech.wav"))) as Sound;

/** One codec lives at a time: the library writes outside its buffers, and so into a second one. */
function withCodec<T>(rate: 16_000 | 24_000, work: (codec: OpusScript) => T): T {
  const codec = new OpusScript(rate, 1, OpusScript.Application.VOIP);
  try {
    return work(codec);
  } finally {
    codec.delete();
  }
}

const encoded = new WeakMap<Sound, Map<number, Buffer[]>>();

/** Each sound is encoded once, however many robots say it. */
export function encode(sound: Sound, frameMs: number): Buffer[] {
  if (sound.rate !== RATE || sound.channels !== 1) throw new Error("A robot hears 16 kHz mono.");
  const known = encoded.get(sound) ?? new Map<number, Buffer[]>();
  const samples = (RATE * frameMs) / 1000;
  const packets =
    known.get(frameMs) ??
    withCodec(RATE, (codec) => {
      codec.encoderCTL(SET_DTX, 1);
      return Array.from({ length: Math.ceil(sound.pcm.length / 2 / samples) }, (_, index) =>
        codec.encode(
          Buffer.concat([sound.pcm.subarray(index * samples * 2)], samples * 2),
          samples,
        ),
      );
    });
  encoded.set(sound, known.set(frameMs, packets));
  return packets;
}

/** The tiny packet that an encoder settles on in a quiet room. */
export function silence(frameMs: number): Buffer {
  return encode(QUIET, frameMs).at(-1) as Buffer;
}

/** What the packets sound like. Throws unless each is real Opus. */
export function decode(packets: Buffer[]): Sound {
  const frames = withCodec(24_000, (codec) => packets.map((packet) => codec.decode(packet)));
  return { rate: 24_000, channels: 1, pcm: Buffer.concat(frames) };
}

/** Read from the packet's first bytes (RFC 6716, section 3.1), so that nothing need be decoded. */
export function durationOf(packet: Buffer): number {
  const [toc, count = 0] = packet;
  insist(toc !== undefined, "an empty audio packet");
  insist((toc & 4) === 0, "a stereo packet");
  const config = toc >> 3;
  const sizes = config < 12 ? [10, 20, 40, 60] : config < 16 ? [10, 20] : [2.5, 5, 10, 20];
  return (sizes[config % sizes.length] ?? 0) * ([1, 2, 2][toc & 3] ?? count & 63);
}

export function frame(framing: Framing, packet: Buffer, timestamp = 0): Buffer {
  if (framing === 1) return packet;
  const head = Buffer.alloc(framing === 2 ? 16 : 4);
  if (framing === 2) {
    head.writeUInt16BE(2, 0);
    head.writeUInt32BE(timestamp, 8);
  }
  head.writeUInt16BE(packet.length, head.length - 2);
  return Buffer.concat([head, packet]);
}

export function unframe(framing: Framing, message: Buffer): Buffer {
  if (framing === 1) return message;
  const head = framing === 2 ? 16 : 4;
  insist(message.length >= head, "a message shorter than its header: the robot reads past it");
  const length = framing === 2 ? message.readUInt32BE(12) : message.readUInt16BE(2);
  insist(length === message.length - head, "a wrong length in a header, which the robot trusts");
  return message.subarray(head);
}
