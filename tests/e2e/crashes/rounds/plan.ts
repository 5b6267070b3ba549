// What happens in each round, which follows from the seed and the round's number alone.

import { createHash } from "node:crypto";

export const KILLS = ["host killed", "agent killed", "server killed"] as const;
/** A stall ends within two seconds. A silence never does, so the product has to notice it. */
export const MISHAPS = ["cut", "stalled", "silenced", "reply lost", "repeated"] as const;
export type Kill = (typeof KILLS)[number];
export type Mishap = (typeof MISHAPS)[number];
export type Fault = Kill | Mishap;

/** At home the server is inside the host, and only its connections to the vendor can fail. */
export type PlaceName = "school" | "home";

type Weights<Name extends string> = Partial<Record<Name, number>>;

const REMOTE = {
  "host killed": 5,
  "server killed": 5,
  cut: 4,
  stalled: 2,
  "reply lost": 3,
  repeated: 3,
};
/** Where the product gives up on a silent connection within about half a minute. */
const IMPATIENT = { silenced: 1.2, ...REMOTE };
const EMBEDDED = { "host killed": 6, cut: 1, "reply lost": 1 };

/** How often each activity is drawn, and each fault that can touch it there. */
const MENU = {
  chat: {
    weight: 24,
    school: { ...REMOTE, "agent killed": 6 },
    home: { ...EMBEDDED, "agent killed": 2 },
  },
  pictures: { weight: 10, school: REMOTE, home: EMBEDDED },
  video: { weight: 12, school: REMOTE, home: EMBEDDED },
  download: { weight: 14, school: IMPATIENT },
  plugin: { weight: 14, school: IMPATIENT },
  package: { weight: 6, school: { "host killed": 2, "agent killed": 1 } },
  memory: { weight: 12, school: { "host killed": 1 } },
  publishing: { weight: 8, school: REMOTE },
} satisfies Record<string, { weight: number } & Partial<Record<PlaceName, Weights<Fault>>>>;

export type ActivityName = keyof typeof MENU;
export const ACTIVITY_NAMES = Object.keys(MENU) as ActivityName[];

export interface Round {
  number: number;
  activity: ActivityName;
  place: PlaceName;
  fault: Fault;
  /** From 0 to 1: how far into the activity the fault comes, and how long a stall is. */
  moment: number;
  length: number;
  /** Whether `moment` is a share of the time, and not of the beats. Only for a kill. */
  isByTime: boolean;
}

export function drawRound(seed: string, number: number): Round {
  const draw = (what: string) =>
    createHash("sha256").update(`${seed} ${number} ${what}`).digest().readUInt32BE() / 2 ** 32;
  const weights = Object.fromEntries(ACTIVITY_NAMES.map((name) => [name, MENU[name].weight]));
  const activity = pick<ActivityName>(weights, draw("activity"));
  const offer = MENU[activity];
  const isAtHome = "home" in offer && draw("place") < 0.2;
  return {
    number,
    activity,
    place: isAtHome ? "home" : "school",
    fault: pick<Fault>(isAtHome ? offer.home : offer.school, draw("fault")),
    moment: draw("moment"),
    length: draw("length"),
    isByTime: draw("measure") < 0.5,
  };
}

export function describe({ number, activity, place, fault }: Round): string {
  return `round ${number}: ${activity} at ${place}, ${fault}`;
}

export function isKill(fault: Fault): fault is Kill {
  return KILLS.some((kill) => kill === fault);
}

function pick<Name extends string>(weights: Weights<Name>, chance: number): Name {
  const entries = Object.entries(weights) as [Name, number][];
  let left = chance * entries.reduce((sum, [, weight]) => sum + weight, 0);
  for (const [name, weight] of entries) {
    left -= weight;
    if (left < 0) return name;
  }
  throw new Error("There is nothing to draw from.");
}
