// One exchange carried a step at a time, so that a test can break it at any point.

import { once } from "node:events";
import { request as forward, type IncomingMessage, type ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";

/** What is about to go on: the request, its body's second half, the reply's head, or more of its body. */
export type Stage = "request" | "upload" | "reply" | "piece";

/**
 * Only at `request`: `lose` lets the server finish and drops its reply, and `repeat` sends it a
 * copy as well.
 */
export type Verdict = "pass" | "cut" | "lose" | "repeat";

/** Is asked before each step, which stalls until it answers. `line` is `METHOD /path?query`. */
export type Overseer = (line: string, stage: Stage) => Verdict | Promise<Verdict>;

/** Between the steps of a reply that is not a stream of events. */
const STRIDE = 256 << 10;

export async function carry(
  target: string,
  request: IncomingMessage,
  response: ServerResponse,
  overseer: Overseer,
): Promise<void> {
  const { method, url, headers } = request;
  const ask = async (stage: Stage) => {
    const verdict = await overseer(`${method} ${url}`, stage);
    if (verdict === "cut" || response.destroyed) throw new Error("the connection is cut");
    return verdict;
  };
  const open = () => {
    const onward = forward(target + url, { method, headers, agent: false });
    const replied = new Promise<IncomingMessage>((resolve, reject) =>
      onward.once("response", resolve).on("error", reject),
    );
    // It may break while a step is stalled, when nothing waits for it yet.
    replied.catch(() => {});
    return { onward, replied };
  };
  const sendUnheard = async (body: Buffer) => {
    const { onward, replied } = open();
    onward.end(body);
    const reply = await replied;
    // A read has no effect to wait for, and may never end.
    if (method === "GET") onward.destroy();
    else await once(reply.resume(), "end");
  };

  try {
    const body = await buffer(request);
    const verdict = await ask("request");
    if (verdict === "lose") {
      await sendUnheard(body);
      response.destroy();
      return;
    }
    if (verdict === "repeat") sendUnheard(body).catch(() => {});

    const { onward, replied } = open();
    response.on("close", () => onward.destroy());
    if (body.length > 0) {
      onward.write(body.subarray(0, body.length >> 1));
      await ask("upload");
    }
    onward.end(body.subarray(body.length >> 1));

    const reply = await replied;
    await ask("reply");
    response.writeHead(reply.statusCode ?? 502, reply.headers).flushHeaders();
    const stride = reply.headers["content-type"]?.includes("event-stream") ? 0 : STRIDE;
    let sinceStep = stride;
    for await (const bytes of reply as AsyncIterable<Buffer>) {
      response.write(bytes.subarray(0, bytes.length >> 1));
      if (sinceStep >= stride) {
        await ask("piece");
        sinceStep = 0;
      }
      response.write(bytes.subarray(bytes.length >> 1));
      sinceStep += bytes.length;
    }
    response.end();
  } catch {
    // What has been written still arrives.
    response.socket?.destroySoon();
  }
}
