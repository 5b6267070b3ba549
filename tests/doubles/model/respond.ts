// Writes a scripted answer to an HTTP response.

import type { ServerResponse } from "node:http";
import { type Answer, type Content, type Dialect, joinPieces } from "./dialect.ts";
import type { Piece } from "./script.ts";

export function send(response: ServerResponse, status: number, body: string | object): void {
  const isText = typeof body === "string";
  response.writeHead(status, {
    "content-type": isText ? "text/plain; charset=utf-8" : "application/json",
  });
  response.end(isText ? body : JSON.stringify(body));
}

export async function sendStreamed(
  response: ServerResponse,
  dialect: Dialect,
  answer: Answer,
  pieces: AsyncIterable<Piece>,
): Promise<void> {
  const encoder = dialect.encoder(answer);
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.write(encoder.start());
  for await (const piece of pieces) {
    if (response.destroyed) return;
    if (piece.kind === "cut") return cut(response);
    response.write(encoder.piece(piece));
  }
  response.end(encoder.end());
}

export async function sendWhole(
  response: ServerResponse,
  dialect: Dialect,
  answer: Answer,
  pieces: AsyncIterable<Piece>,
): Promise<void> {
  const content: Content[] = [];
  for await (const piece of pieces) {
    if (piece.kind === "cut") return cut(response);
    content.push(piece);
  }
  send(response, 200, dialect.whole(answer, joinPieces(content)));
}

/** Unlike `destroy`, this still delivers what was written before the cut. */
function cut(response: ServerResponse): void {
  response.socket?.destroySoon();
}
