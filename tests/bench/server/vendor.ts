// A chat vendor, as a program: it prints its address, and answers at once with `max_tokens` pieces.
// It parses and keeps nothing, since it shares the cores with what is measured.

import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

export const MODEL = "steady";
export const PIECE = "小蛇";
export const PIECE_EVERY_MS = 100;

const event = (fields: object) =>
  `data: ${JSON.stringify({ id: "chatcmpl-1", object: "chat.completion.chunk", model: MODEL, ...fields })}\n\n`;
const PIECE_EVENT = event({ choices: [{ index: 0, delta: { content: PIECE } }] });

function answer(response: ServerResponse, pieces: number): void {
  let left = pieces;
  const next = () => {
    if (left-- > 0) return response.write(PIECE_EVENT);
    clearInterval(timer);
    const choices = [{ index: 0, delta: {}, finish_reason: "stop" }];
    const usage = { prompt_tokens: 5000, completion_tokens: pieces };
    return response.end(`${event({ choices, usage })}data: [DONE]\n\n`);
  };
  const timer = setInterval(next, PIECE_EVERY_MS);
  response.on("close", () => clearInterval(timer));
  response.writeHead(200, { "content-type": "text/event-stream" });
  next();
}

if (import.meta.main) {
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    if (request.method === "GET") return response.end(JSON.stringify({ data: [{ id: MODEL }] }));
    const parts: Buffer[] = [];
    request.on("data", (part: Buffer) => parts.push(part));
    return request.on("end", () => {
      const limit = /"max_tokens":(\d+)/.exec(Buffer.concat(parts).toString("latin1"));
      answer(response, Number(limit?.[1]));
    });
  });
  server.listen({ host: "127.0.0.1", port: 0, backlog: 4096 }, () =>
    console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`),
  );
}
