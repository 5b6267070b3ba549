// One conversation: a WebSocket, and the firmware's states. Times are `performance.now()`.

import { EventEmitter, once } from "node:events";
import type { WebSocket } from "ws";
import { durationOf, encode, type Framing, frame, SPEECH, unframe } from "./audio.ts";
import { Fault, insist, type Json, objectIn } from "./fault.ts";
import { checkMessage, readHello } from "./messages.ts";
import { Microphone, type Utterance } from "./microphone.ts";
import { type Arrival, arrival, Speaker } from "./speaker.ts";
import type { Tools } from "./tools.ts";

export type Mode = "auto" | "manual" | "realtime";

export interface Board {
  mode: Mode;
  framing: Framing;
  isPython: boolean;
  queue: number;
  /** Undefined for firmware from before MCP. */
  tools: Tools | undefined;
}

/** All from one `tts start` to its `tts stop`. */
export interface Answer {
  /** The transcript that was shown before it. A greeting has none. */
  heard: string | undefined;
  emotions: string[];
  sentences: string[];
  /** Those that were played. `decode` gives their sound. */
  packets: Buffer[];
  /** When each arrived. */
  packetTimes: number[];
  /** Packets that came after the queue had run dry, within a sentence or before one. */
  late: number;
  startedAt: number;
  stoppedAt: number | undefined;
  /** What was still queued at `tts stop`, which firmware before 2.2.2 cuts off. */
  unplayedMs: number;
}

export class Talk {
  state: "idle" | "listening" | "speaking" | "closed" = "idle";
  readonly answers: Answer[] = [];
  /** Every text message, both ways. */
  readonly log: { at: number; from: "robot" | "server"; message: Json }[] = [];
  /** Packets that came outside the speaking state, or found the queue full. */
  dropped = 0;
  /** When the last packet of the latest `say` left. */
  saidAt = 0;
  /** Is told of each packet from the microphone as it leaves. */
  onSend: ((packet: Buffer) => void) | undefined;
  readonly #socket: WebSocket;
  readonly #board: Board;
  readonly #frameMs: number;
  readonly #microphone: Microphone;
  readonly #speaker: Speaker;
  readonly #changes = new EventEmitter().setMaxListeners(0);
  #session: { sessionId: string; frameMs: number } | undefined;
  #heard: string | undefined;
  #isStreaming = false;
  #draining: NodeJS.Timeout | undefined;
  #fault: Fault | undefined;
  #taken = 0;

  /** Returns once the server has answered the hello. */
  static async over(socket: WebSocket, board: Board): Promise<Talk> {
    const talk = new Talk(socket, board);
    await once(socket, "open");
    const audio = { format: "opus", sample_rate: 16_000, channels: 1 };
    talk.#write({
      type: "hello",
      version: board.framing,
      transport: "websocket",
      features: board.tools ? { mcp: true } : {},
      audio_params: { ...audio, frame_duration: talk.#frameMs },
    });
    await talk.until(() => talk.#session);
    talk.#microphone.start();
    return talk;
  }

  private constructor(socket: WebSocket, board: Board) {
    this.#socket = socket;
    this.#board = board;
    this.#speaker = new Speaker(board.queue);
    this.#frameMs = board.isPython ? 20 : 60;
    this.#microphone = new Microphone(this.#frameMs, (packet) => {
      if (this.#isStreaming) this.#sendAudio(packet);
    });
    socket.on("message", (data: Buffer, isBinary) => this.#receive(data, isBinary));
    socket.on("error", () => this.#end()).on("close", () => this.#end());
  }

  /** What `look` gives, once that is truthy. Fails at a fault, or if the connection ends first. */
  async until<T>(look: () => T): Promise<NonNullable<T>> {
    for (;;) {
      if (this.#fault) throw this.#fault;
      const seen = look();
      if (seen) return seen;
      if (this.state === "closed")
        throw new Error(`The connection ended after ${JSON.stringify(this.log.slice(-5))}`);
      await once(this.#changes, "change");
    }
  }

  /** The wake word: its sound, which is no question, then `detect` and `listen start`. */
  wake(word = "你好小智"): void {
    for (const packet of encode(SPEECH, this.#frameMs)) this.#sendAudio(packet);
    this.type(word);
    this.listen();
  }

  /** How py-xiaozhi sends a typed question. */
  type(text: string): void {
    this.send({ type: "listen", state: "detect", text });
  }

  /** The button. */
  listen(): void {
    this.#speaker.stop();
    this.state = "listening";
    this.#isStreaming = true;
    this.send({ type: "listen", state: "start", mode: this.#board.mode });
  }

  /** Speaks in real time. An idle robot's button is pressed first, and in manual mode let go after. */
  async say(...utterance: Utterance): Promise<void> {
    if (this.state === "idle") this.listen();
    await this.#microphone.hear(utterance.length > 0 ? utterance : [SPEECH]);
    this.saidAt = performance.now();
    if (this.#board.mode !== "manual" || this.state !== "listening") return;
    this.state = "idle";
    this.#isStreaming = false;
    this.send({ type: "listen", state: "stop" });
  }

  /** The next answer that has not been given out, once it has been played to its end. */
  answer(): Promise<Answer> {
    const index = this.#taken++;
    return this.until(() => {
      const answer = this.answers[index];
      const isOver = this.state !== "speaking" || index < this.answers.length - 1;
      return isOver && answer?.stoppedAt ? answer : undefined;
    });
  }

  async ask(...utterance: Utterance): Promise<Answer> {
    await this.say(...utterance);
    return this.answer();
  }

  /** The answer that `answer` will give next, as soon as some of it is heard. */
  speaking(): Promise<Answer> {
    const index = this.#taken;
    return this.until(() =>
      this.answers[index]?.packets.length ? this.answers[index] : undefined,
    );
  }

  /** The robot plays on until the server stops. Gives the time. */
  abort(reason?: "wake_word_detected"): number {
    this.send({ type: "abort", reason });
    return performance.now();
  }

  send(message: Json): void {
    this.#write({ session_id: this.#board.isPython ? "" : this.#session?.sessionId, ...message });
  }

  /** Anything at all: a string as text, and bytes as they are. */
  sendRaw(data: string | Buffer): void {
    this.#socket.send(data);
  }

  /** Returns once the server has closed the connection. */
  async closed(): Promise<void> {
    await this.until(() => this.state === "closed");
  }

  /** Drops TCP with no close frame, as the firmware does. Fails if there has been a fault. */
  hangUp(): void {
    this.#end();
    if (this.#fault) throw this.#fault;
  }

  #write(message: Json): void {
    this.log.push({ at: performance.now(), from: "robot", message });
    this.#socket.send(JSON.stringify(message));
  }

  #sendAudio(packet: Buffer): void {
    this.#socket.send(frame(this.#board.framing, packet, Math.floor(performance.now())));
    this.onSend?.(packet);
  }

  #receive(data: Buffer, isBinary: boolean): void {
    if (this.state === "closed") return;
    try {
      if (isBinary) this.#play(unframe(this.#board.framing, data), arrival());
      else this.#read(objectIn(data.toString()), arrival());
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      this.#fault = error;
      this.#end();
    }
    this.#changes.emit("change");
  }

  #play(packet: Buffer, when: Arrival): void {
    const duration = durationOf(packet);
    insist(duration === this.#session?.frameMs, `a packet of ${duration} ms was not announced`);
    const fate = this.#speaker.take(when, duration);
    const answer = this.answers.at(-1);
    if (fate === "dropped" || !answer) {
      this.dropped++;
      return;
    }
    answer.packets.push(packet);
    answer.packetTimes.push(when.at);
    if (fate === "late") answer.late++;
  }

  #read(message: Json, when: Arrival): void {
    this.log.push({ at: when.at, from: "server", message });
    checkMessage(message);
    const { type, state, text, emotion, payload } = message;
    if (type === "hello") this.#session = readHello(message);
    else if (type === "stt") this.#heard = `${text}`;
    else if (type === "llm") this.answers.at(-1)?.emotions.push(`${emotion}`);
    else if (type === "system") this.#end();
    else if (type === "mcp") this.#serve(payload as Json);
    else if (state === "start") this.#startSpeaking(when);
    else if (state === "sentence_start") this.answers.at(-1)?.sentences.push(`${text}`);
    else if (state === "stop") this.#stopSpeaking(when);
  }

  #serve(request: Json): void {
    insist(this.#board.tools, "MCP for a robot whose hello did not offer it");
    const payload = this.#board.tools.answer(request);
    if (payload) this.send({ type: "mcp", payload });
  }

  #startSpeaking(when: Arrival): void {
    if (this.state === "speaking" && !this.answers.at(-1)?.stoppedAt) return;
    clearTimeout(this.#draining);
    this.state = "speaking";
    this.#isStreaming &&= this.#board.mode === "realtime";
    this.#speaker.start(when);
    this.answers.push({
      heard: this.#heard,
      emotions: [],
      sentences: [],
      packets: [],
      packetTimes: [],
      late: 0,
      startedAt: when.at,
      stoppedAt: undefined,
      unplayedMs: 0,
    });
    this.#heard = undefined;
  }

  #stopSpeaking({ at }: Arrival): void {
    const answer = this.answers.at(-1);
    if (!answer || answer.stoppedAt) return;
    answer.stoppedAt = at;
    answer.unplayedMs = Math.max(0, this.#speaker.endsAt - at);
    this.#speaker.stop();
    this.#draining = setTimeout(() => {
      if (this.state !== "speaking") return;
      if (this.#board.mode === "manual") this.state = "idle";
      else if (this.#isStreaming) this.state = "listening";
      else this.listen();
      this.#changes.emit("change");
    }, answer.unplayedMs);
  }

  #end(): void {
    this.state = "closed";
    this.#microphone.stop();
    clearTimeout(this.#draining);
    this.#socket.terminate();
    this.#changes.emit("change");
  }
}
