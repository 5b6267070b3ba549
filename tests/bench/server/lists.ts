// Times every list of the OpenAPI document: for each role, each filter, the first page and a deep one.

import assert from "node:assert/strict";
import { Account } from "../../e2e/support/account.ts";
import { PRINCIPAL } from "../../e2e/support/school.ts";
import { aligned, type Measure, statistic } from "../report.ts";
import { COLLECTION, idOf, NUMBERS, PROJECT_KEY, ROBOT_DAY, usernameOf } from "./term.ts";
import { MODEL } from "./vendor.ts";

/** PostgreSQL may change to a plan for all parameters at the sixth use. */
const [REPEATS, ENOUGH_MS] = [7, 1000];
/** These add up a whole period's usage, so no page makes them short. */
const SUMS = ["/api/usage", "/api/admin/departments"];
const FILTERS: Record<string, string> = {
  userId: idOf("user", NUMBERS.student),
  departmentId: idOf("class", 0),
  search: "同学39",
  query: "小蛇",
  pending: "true",
  days: "90",
};

interface Schema {
  $ref?: string;
  type?: string;
  properties?: Record<string, Schema>;
}

interface Operation {
  parameters?: { name: string; in: string; required?: boolean }[];
  responses: Record<string, { content?: Record<string, { schema?: Schema }> }>;
}

interface OpenApi {
  paths: Record<string, { get?: Operation }>;
  components: { schemas: Record<string, Schema> };
}

export interface Reading {
  route: string;
  /** Who asked, and for what. */
  view: string;
  ms: number;
  kib: number;
  items: number;
}

/** Far down the lists that go by time, and by name. */
export interface Depth {
  time: number;
  username: string;
}

export async function readLists(origin: string, depth: Depth): Promise<Reading[]> {
  const document: OpenApi = await (await fetch(`${origin}/api/openapi.json`)).json();
  const readings: Reading[] = [];
  for (const [role, person] of Object.entries(NUMBERS)) {
    const account = await Account.signIn(origin, usernameOf(person), PRINCIPAL.password);
    for (const { route, path, query, filters } of listsIn(document, ownedBy(person))) {
      const read = async (view: string, more: Record<string, string>) => {
        const reply = await timed(account, `${path}?${new URLSearchParams({ ...query, ...more })}`);
        if (reply) readings.push({ route, view, ...reply.cost });
        return reply?.next;
      };
      for (const filter of [undefined, ...filters]) {
        const view = filter ? `${role}, ${filter}` : role;
        const narrowing = filter ? { [filter]: `${FILTERS[filter]}` } : {};
        const next = await read(view, narrowing);
        if (next) await read(`${view}, deep`, { ...narrowing, cursor: deepen(next, depth) });
      }
    }
  }
  // A list leaves out a record that it cannot read, and would then be quick for the wrong reason.
  for (const { route } of listsIn(document, ownedBy(NUMBERS.admin)))
    assert(
      readings.some((reading) => reading.route === route && reading.items > 0),
      `${route} is empty for everyone. Add its rows to term.ts.`,
    );
  return readings;
}

/** What a route may need to be told. */
function ownedBy(person: number): Record<string, string> {
  return {
    agentId: idOf("agent", person),
    day: ROBOT_DAY,
    workspaceId: idOf("workspace", person * 2),
    projectKey: PROJECT_KEY,
    collection: COLLECTION,
    vendorId: MODEL,
  };
}

/** The routes whose reply is or has an array, but for single records that `known` cannot name. */
function listsIn({ paths, components }: OpenApi, known: Record<string, string>) {
  return Object.entries(paths).flatMap(([route, { get }]) => {
    const named = get?.responses[200]?.content?.["application/json"]?.schema;
    const schema = components.schemas[named?.$ref?.split("/").at(-1) ?? ""] ?? named;
    const isPlainList = schema?.type === "array" || schema?.properties?.items !== undefined;
    const hasList = Object.values(schema?.properties ?? {}).some(({ type }) => type === "array");
    const parameters = get?.parameters ?? [];
    const needed = parameters.filter(({ required }) => required);
    const unknown = needed.find(({ name }) => !(name in known));
    assert(!(isPlainList && unknown), `${route} needs a ${unknown?.name}. Add one to ownedBy.`);
    if (unknown || !(isPlainList || hasList)) return [];
    const inQuery = needed.filter((parameter) => parameter.in === "query");
    return {
      route,
      path: route.replace(/\{(\w+)\}/g, (_, name: string) => `${known[name]}`),
      query: Object.fromEntries(inQuery.map(({ name }) => [name, `${known[name]}`])),
      filters: parameters.map(({ name }) => name).filter((name) => name in FILTERS),
    };
  });
}

/** Paging all the way there would take minutes. A list by position is short, and gets its second page. */
function deepen(next: string, { time, username }: Depth): string {
  if (/^\d{10}\./.test(next)) return `${time}.`;
  return /^-?\d+\./.test(next) ? next : username;
}

/** The median of a few. Nothing if the route is not for this role. */
async function timed(account: Account, path: string) {
  const [times, startedAt] = [[] as number[], performance.now()];
  let text = "";
  while (times.length < REPEATS && performance.now() - startedAt < ENOUGH_MS) {
    const sentAt = performance.now();
    const response = await account.fetch("GET", path);
    text = await response.text();
    if (response.status === 403) return undefined;
    assert(response.ok, `${path}: ${response.status} ${text}`);
    times.push(performance.now() - sentAt);
  }
  const reply = JSON.parse(text);
  const lists: unknown[] = Array.isArray(reply) ? reply : (reply.items ?? Object.values(reply));
  const [ms, kib] = [statistic(times, "median"), Buffer.byteLength(text) / 1024];
  const items = reply.items || Array.isArray(reply) ? lists : lists.filter(Array.isArray).flat();
  return { cost: { ms, kib, items: items.length }, next: reply.next as string | null | undefined };
}

export function listMeasures(usual: Reading[], tenfold: Reading[]): Measure[] {
  const times = (readings: Reading[], isSum: boolean) =>
    readings.filter(({ route }) => SUMS.includes(route) === isSum).map(({ ms }) => ms);
  const sizes = (readings: Reading[]) => readings.map(({ kib }) => kib);
  const atMost = (limit: number) => ({ of: "max", limit }) as const;
  return [
    { name: "lists at 1x (ms)", samples: times(usual, false) },
    { name: "lists at 10x (ms)", samples: times(tenfold, false), target: atMost(100) },
    { name: "sums of usage at 1x (ms)", samples: times(usual, true) },
    { name: "sums of usage at 10x (ms)", samples: times(tenfold, true), target: atMost(1000) },
    { name: "replies at 1x (KiB)", samples: sizes(usual) },
    { name: "replies at 10x (KiB)", samples: sizes(tenfold), target: atMost(256) },
  ];
}

/** A line for each route, with its slowest view and its largest reply. */
export function worstOfEach(usual: Reading[], tenfold: Reading[]): string {
  const lines = [...Map.groupBy(tenfold, ({ route }) => route)].map(([route, after]) => {
    const both = [usual.filter((reading) => reading.route === route), after];
    const most = (of: "ms" | "kib") =>
      both.map((readings) => Math.max(...readings.map((reading) => reading[of])).toFixed(1));
    const slowest = after.reduce((a, b) => (b.ms > a.ms ? b : a));
    return [route, `${after.length}`, ...most("ms"), ...most("kib"), slowest.view];
  });
  return aligned([["", "views", "1x ms", "10x ms", "1x KiB", "10x KiB", "slowest"], ...lines]);
}
