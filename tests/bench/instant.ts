// A vendor in OpenAI's shape that answers at once. Unlike `doubles/vendor` it checks and keeps
// nothing, since it shares the cores with what is measured.

import { createServer, type ServerResponse } from "node:http";
import { Loopback } from "../doubles/loopback.ts";
import { openai } from "../doubles/model/openai.ts";
import { send, sendStreamed } from "../doubles/model/respond.ts";
import { Script } from "../doubles/model/script.ts";
import { SPEECH } from "../doubles/robot/index.ts";
import { type Sound, toWav } from "../doubles/wav.ts";

export const MODEL = "instant";
export const REPLY = "今天是晴天。很适合出去玩。";

/** Each sentence. Speech, which costs an encoder more than a tone, at the vendors' usual rate. */
const SENTENCE = toWav(resampled(SPEECH, 24_000));

export function startInstantVendor(): Promise<Loopback> {
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    request.resume().on("end", () => answer(`${request.url}`, response));
  });
  return Loopback.listen(server);
}

function answer(path: string, response: ServerResponse): unknown {
  switch (path) {
    case "/v1/audio/transcriptions":
      return send(response, 200, { text: "今天天气怎么样？" });
    case "/v1/chat/completions": {
      const about = { model: MODEL, usage: { input: 100, output: 20 } };
      const pieces = new Script().play([{ text: `[happy]${REPLY}`, chunk: 3 }]);
      return sendStreamed(
        response,
        openai,
        { ...about, finish: undefined, search: undefined },
        pieces,
      );
    }
    case "/v1/audio/speech":
      return response.writeHead(200, { "content-type": "audio/wav" }).end(SENTENCE);
    default:
      return send(response, 404, "404 page not found");
  }
}

function resampled(sound: Sound, rate: number): Sound {
  const step = sound.rate / rate;
  const at = (index: number) => sound.pcm.readInt16LE(index * 2);
  const samples = Int16Array.from({ length: (sound.pcm.length / 2 - 1) / step }, (_, index) => {
    const [before, share] = [Math.floor(index * step), (index * step) % 1];
    return at(before) * (1 - share) + at(before + 1) * share;
  });
  return { rate, channels: 1, pcm: Buffer.from(samples.buffer) };
}
