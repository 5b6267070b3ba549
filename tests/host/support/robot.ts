// Agents and bound robots on a real server, and what the vendor hears and answers.

import { randomUUID } from "node:crypto";
import { test } from "node:test";
import type { Reply, Step } from "../../doubles/model/index.ts";
import { Robot, type RobotOptions } from "../../doubles/robot/index.ts";
import { startVendorDouble, type VendorDouble } from "../../doubles/vendor/index.ts";
import type { Account } from "../../e2e/support/account.ts";
import { School, type SchoolConfig } from "../../e2e/support/school.ts";
import type { Balance, RobotDay, RobotOverview, RobotSettings, RobotTurn } from "./bridge.ts";
import { eventually } from "./eventually.ts";

/** It does not remember, so that hanging up takes no reply from the script. */
export const SETTINGS: RobotSettings = {
  name: "小智",
  persona: "你是三年二班的科学伙伴。",
  model: null,
  voice: null,
  speed: 100,
  language: "zh",
  pauseMs: 600,
  remembers: false,
};

/** The next speech is heard as `heard`. Each of `rounds` answers one call of the model about it. */
export function scriptTurn(vendor: VendorDouble, heard: string, ...rounds: Round[]): void {
  vendor.transcript = heard;
  vendor.script(rounds.map((round): Reply => ({ when: heard, steps: stepsOf(round) })));
}

export type Round = string | Step[];

function stepsOf(round: Round): Step[] {
  return typeof round === "string" ? [{ text: round, chunk: 3 }] : round;
}

/** An agent, as its owner reaches it through the server's routes. */
export class RobotAgent {
  readonly id: string = randomUUID();
  readonly owner: Account;
  readonly path = `/api/robot/agents/${this.id}`;

  static async create(owner: Account, settings?: Partial<RobotSettings>): Promise<RobotAgent> {
    const agent = new RobotAgent(owner);
    await agent.save(settings);
    return agent;
  }

  private constructor(owner: Account) {
    this.owner = owner;
  }

  async save(settings?: Partial<RobotSettings>): Promise<void> {
    await this.owner.ask("PUT", this.path, { ...SETTINGS, ...settings });
  }

  /** Types a code. */
  bind(code: string, deviceId: string = randomUUID()): Promise<Response> {
    return this.owner.fetch("PUT", `/api/robot/devices/${deviceId}`, { agentId: this.id, code });
  }

  /** Activates `robot` for this agent, and gives the id that it is listed under. */
  async adopt(robot: Robot): Promise<string> {
    await robot.activate(async (code) => {
      const response = await this.bind(code);
      if (!response.ok) throw new Error(`binding: ${response.status} ${await response.text()}`);
    });
    const { devices } = await this.overview();
    return devices.find(({ mac }) => mac === robot.mac)?.id ?? "";
  }

  /** As in `change(deviceId, { type: "volume", level: 30 })`. */
  change(deviceId: string, change: object): Promise<RobotOverview> {
    return this.owner.ask("POST", `/api/robot/devices/${deviceId}/changes`, change);
  }

  overview(): Promise<RobotOverview> {
    return this.owner.ask("GET", "/api/robot");
  }

  /** Its whole history. A turn is written a moment after it has been spoken. */
  async turns(): Promise<RobotTurn[]> {
    const days = await this.owner.ask<RobotDay[]>("GET", `${this.path}/days`);
    const read = ({ deviceId, day }: RobotDay) =>
      this.owner.ask<RobotTurn[]>("GET", `${this.path}/turns?deviceId=${deviceId}&day=${day}`);
    return (await Promise.all(days.toReversed().map(read))).flat();
  }

  async untilTurns(count: number): Promise<RobotTurn[]> {
    await eventually(() => this.turns()).toHaveLength(count);
    return this.turns();
  }
}

export function otaUrlOf({ address }: { address: string }): string {
  return `${address}/xiaozhi/ota/`;
}

export interface ClassroomOptions {
  school?: SchoolConfig;
  agent?: Partial<RobotSettings>;
  robot?: RobotOptions;
}

/** A school of its own with every slot filled, its administrator's agent, and a bound robot. */
export async function startClassroom(options: ClassroomOptions = {}) {
  await using owned = new AsyncDisposableStack();
  const vendor = owned.adopt(await startVendorDouble(), (double) => double.close());
  const school = owned.adopt(await School.start(options.school), (server) => server.close());
  const admin = await school.admin();
  const vendorId = await admin.addVendor(vendor);
  const agent = await RobotAgent.create(admin, options.agent);
  const robot = owned.use(new Robot(otaUrlOf(school), options.robot));
  const deviceId = await agent.adopt(robot);
  const kept = owned.move();
  const script = (heard: string, ...rounds: Round[]) => scriptTurn(vendor, heard, ...rounds);
  const parts = { school, vendor, vendorId, admin, agent, robot, deviceId, script };
  return { ...parts, [Symbol.asyncDispose]: () => kept.disposeAsync() };
}

export type Classroom = Awaited<ReturnType<typeof startClassroom>>;

/** A test with a classroom of its own, so that many can listen and speak at once. */
export function inClassroom(
  name: string,
  options: ClassroomOptions,
  body: (room: Classroom) => Promise<void>,
): void {
  test(name, async () => {
    await using room = await startClassroom(options);
    await body(room);
  });
}

export async function pointsUsedBy(account: Account): Promise<number> {
  return (await account.ask<Balance>("GET", "/api/points")).used;
}
