// What a school's people get from its routes. Routes are promises, so replies are kept as they came.

import assert from "node:assert/strict";
import type * as Console from "../../ui/src/console/contract.ts";
import type { Account } from "../e2e/support/account.ts";
import type { School } from "../e2e/support/school.ts";
import type * as Host from "../host/support/bridge.ts";
import { sha256 } from "../host/support/publish.ts";
import { EXHIBIT, PRINCIPAL, PUPIL } from "./world.ts";

/** Each reader's replies, by path. */
export type SchoolView = Record<"principal" | "pupil", Record<string, unknown>>;

/** Fields that come from the build, the configuration or the clock, and not from what is stored. */
const NOT_STORED = new Set([
  "presets",
  "capabilities",
  "unit",
  "defaultPrice",
  "defaultInputPrice",
  "advice",
  "offer",
  "permissions",
  "quota",
  "firstFrameProblem",
]);

/** JSON, or the hash of a file. */
async function replyTo(reader: Account, path: string): Promise<unknown> {
  const response = await reader.fetch("GET", path);
  const bytes = Buffer.from(await response.arrayBuffer());
  assert.ok(response.ok, `${path}: ${response.status} ${bytes}`);
  if (!response.headers.get("content-type")?.includes("json")) return sha256(bytes);
  return JSON.parse(bytes.toString(), (field, value) => {
    if (NOT_STORED.has(field)) return undefined;
    return field === "link" && value ? new URL(value).pathname : value;
  });
}

export type Readers = Record<keyof SchoolView, Account>;

export async function signInReaders(school: School): Promise<Readers> {
  const [principal, pupil] = await Promise.all([school.signIn(PRINCIPAL), school.signIn(PUPIL)]);
  return { principal, pupil };
}

/** Asks again for all that is in `earlier`. */
export async function seeSchoolAgain(readers: Readers, earlier: SchoolView): Promise<SchoolView> {
  const view: SchoolView = { principal: {}, pupil: {} };
  for (const who of ["principal", "pupil"] as const)
    for (const path of Object.keys(earlier[who]))
      view[who][path] = await replyTo(readers[who], path);
  return view;
}

/** Follows the lists to all that they name. */
export async function seeSchool(school: School): Promise<SchoolView> {
  const view: SchoolView = { principal: {}, pupil: {} };
  const reading = (reader: Account, replies: Record<string, unknown>): Get => {
    return async <T>(path: string) => {
      replies[path] = await replyTo(reader, path);
      return replies[path] as T;
    };
  };
  const { principal, pupil } = await signInReaders(school);
  const get = reading(pupil, view.pupil);
  await seeConsole(reading(principal, view.principal));
  await seeOwn(get);
  // The shelf itself is left out, since it grows with each build's starter plugins.
  const { plugins } = await principal.ask<Console.PluginShelf>("GET", "/api/admin/plugins");
  for (const { releases } of plugins.filter(({ acquiredBy }) => acquiredBy > 0))
    await get(`/api/plugins/releases/${releases[0]?.release.id}/archive`);
  return view;
}

type Get = <T>(path: string) => Promise<T>;

async function seeConsole(get: Get): Promise<void> {
  for (const list of ["audit", "tenants", "departments", "people", "services", "museum/works"])
    await get(`/api/admin/${list}`);
  for (const { id, versions } of (await get<Console.Page<Console.Work>>("/api/reviews")).items) {
    await get(`/api/projects/${id}/cover`);
    for (const { number } of versions)
      await get(`/api/projects/${id}/versions/${number}/source?path=index.html`);
  }
  const asked = await get<Console.Page<Console.ObservationSummary>>("/api/observations");
  for (const { userId, conversationId } of asked.items)
    await get(`/api/observations/${userId}/${conversationId}`);
  for (const { id } of (await get<Console.Page<Console.SavedProject>>("/api/saved-projects")).items)
    await get(`/api/saved-projects/${id}`);
  const { items: exhibits } = await get<Host.MuseumPage>(`/api/museum/prompts?query=${EXHIBIT}`);
  for (const { id } of exhibits) {
    await get(`/api/admin/museum/prompts/${id}`);
    await get(`/api/museum/prompts/${id}/picture`);
  }
  for (const { id, coverId } of (await get<Host.LessonPage>("/api/learning/projects")).items) {
    await get(`/api/admin/learning/projects/${id}`);
    await get(`/api/learning/projects/${id}/pictures/${coverId}`);
    await get(`/api/learning/projects/${id}/archive`);
  }
  const updates = await get<Console.AppRelease[]>("/api/admin/updates");
  for (const { platform, version } of updates.filter(({ published }) => published)) {
    await get(`/api/updates/${platform}`);
    await get(`/api/updates/${platform}/${version}`);
  }
}

async function seeOwn(get: Get): Promise<void> {
  for (const path of ["auth/me", "profile/avatar", "points", "projects"]) await get(`/api/${path}`);
  for (const path of ["key", "library"]) await get(`/api/plugins/${path}`);
  for (const { key, collections } of (await get<Host.DataOverview>("/api/data")).projects)
    for (const { name } of collections) await get(`/api/data/${key}/${name}`);
  for (const { id } of await get<Host.WorkspaceSummary[]>("/api/canvas/workspaces")) {
    const path = `/api/canvas/workspaces/${id}`;
    for (const asset of (await get<Host.Workspace>(path)).assets)
      await get(`${path}/assets/${asset.id}`);
  }
  for (const { id } of (await get<Host.RobotOverview>("/api/robot")).agents) {
    const path = `/api/robot/agents/${id}`;
    for (const { deviceId, day } of await get<Host.RobotDay[]>(`${path}/days`))
      await get(`${path}/turns?deviceId=${deviceId}&day=${day}`);
  }
}
