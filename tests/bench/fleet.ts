// Bound robots, half with a button and half hands-free, and what their turns add up to.

import { setTimeout as delay } from "node:timers/promises";
import { type Answer, Robot, type Talk } from "../doubles/robot/index.ts";
import type { Account } from "../e2e/support/account.ts";
import { eventually } from "../host/support/eventually.ts";
import { otaUrlOf, RobotAgent, SETTINGS } from "../host/support/robot.ts";
import { REPLY } from "./instant.ts";
import type { Measure } from "./report.ts";

const FIRST_AUDIO = { of: "p95", limit: 150 } as const;
const STOPPING = { of: "max", limit: 120 } as const;
const NONE = { of: "max", limit: 0 } as const;

type Mode = "manual" | "auto";

interface Turn {
  mode: Mode;
  saidAt: number;
  abortedAt: number | undefined;
  answer: Answer;
}

interface Member {
  mode: Mode;
  robot: Robot;
}

export class Fleet {
  readonly members: Member[] = [];
  /** One for each mode, which keeps their histories apart. */
  readonly #agents: Record<Mode, RobotAgent>;
  readonly #talks: Talk[] = [];
  readonly #turns: Turn[] = [];
  #interruptions = 0;

  static async bind(owner: Account, perMode: number): Promise<Fleet> {
    const agents = { manual: await RobotAgent.create(owner), auto: await RobotAgent.create(owner) };
    const fleet = new Fleet(agents);
    for (let count = 0; count < perMode; count++) {
      for (const mode of ["manual", "auto"] as const) {
        const robot = new Robot(otaUrlOf(owner), { mode });
        await agents[mode].adopt(robot);
        fleet.members.push({ mode, robot });
      }
    }
    return fleet;
  }

  private constructor(agents: Record<Mode, RobotAgent>) {
    this.#agents = agents;
  }

  async call({ mode, robot }: Member) {
    const talk = await robot.connect();
    this.#talks.push(talk);
    const turn = async ({ interrupts }: { interrupts: boolean }): Promise<Answer> => {
      await talk.say();
      const abortedAt = interrupts ? await this.#interrupt(talk) : undefined;
      const answer = await talk.answer();
      this.#turns.push({ mode, saidAt: talk.saidAt, abortedAt, answer });
      return answer;
    };
    return { turn, hangUp: () => talk.hangUp() };
  }

  /** `whole` is the number of packets in an answer that nothing disturbs. */
  async measures(whole: number): Promise<Measure[]> {
    const turns = this.#turns;
    const waitsIn = (wanted: Mode) =>
      turns
        .filter(({ mode }) => mode === wanted)
        .map(({ saidAt, answer }) => (answer.packetTimes[0] ?? Number.POSITIVE_INFINITY) - saidAt);
    const afterAbort = (measure: (answer: Answer, at: number) => number) =>
      turns.flatMap(({ answer, abortedAt }) => (abortedAt ? measure(answer, abortedAt) : []));
    const isWrong = ({ abortedAt, answer: { sentences, packets } }: Turn) =>
      !REPLY.startsWith(sentences.join("")) || (!abortedAt && packets.length !== whole);
    const count = (name: string, parts: number[]) => ({
      name,
      samples: [parts.reduce((sum, part) => sum + part, 0)],
    });
    return [
      {
        name: "first audio after listen stop (ms)",
        samples: waitsIn("manual"),
        target: FIRST_AUDIO,
        isHeadline: this.members.length > 2,
      },
      {
        name: "first audio in auto, by the server (ms)",
        samples: await this.#serversWaits(waitsIn("auto").length),
        target: FIRST_AUDIO,
      },
      {
        name: "first audio in auto, less the pause (ms)",
        samples: waitsIn("auto").map((wait) => wait - SETTINGS.pauseMs),
      },
      {
        name: "last packet after abort (ms)",
        samples: afterAbort(({ packetTimes }, at) => Math.max(at, ...packetTimes) - at),
        target: STOPPING,
      },
      {
        name: "tts stop after abort (ms)",
        samples: afterAbort(({ stoppedAt }, at) => Number(stoppedAt) - at),
        target: STOPPING,
      },
      {
        name: "sound then still queued in the robot (ms)",
        samples: afterAbort(({ unplayedMs }) => unplayedMs),
      },
      count(
        "packets played",
        turns.map(({ answer }) => answer.packets.length),
      ),
      {
        ...count(
          "packets dropped",
          this.#talks.map(({ dropped }) => dropped),
        ),
        target: NONE,
      },
      {
        ...count(
          "packets late",
          turns.map(({ answer }) => answer.late),
        ),
        target: NONE,
      },
      {
        ...count(
          "answers failed or cut short",
          turns.map((turn) => Number(isWrong(turn))),
        ),
        target: NONE,
      },
    ];
  }

  /** Well into the first sentence, and each time at another point between two packets. */
  async #interrupt(talk: Talk): Promise<number> {
    await talk.speaking();
    await delay(300 + ((this.#interruptions++ * 23) % 60));
    return talk.abort();
  }

  /** Only the server knows when it decided that the speech had ended. */
  async #serversWaits(count: number): Promise<number[]> {
    const { auto } = this.#agents;
    await eventually(async () => (await auto.turns()).length).toBeGreaterThanOrEqual(count);
    const turns = await auto.turns();
    return turns.map(({ timings }) => timings.firstAudioMs ?? Number.POSITIVE_INFINITY);
  }
}
