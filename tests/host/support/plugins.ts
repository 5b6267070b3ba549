// Packages to install, releases to publish, and the acts that bring a plugin to an agent.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import type { ReleaseRecord } from "../../../ui/src/console/contract.ts";
import { isFromSubagent, type Step, systemPromptOf } from "../../doubles/model/index.ts";
import type { Account } from "../../e2e/support/account.ts";
import type { Pupil } from "../../e2e/support/school.ts";
import { type App, PUPIL } from "./app.ts";
import type { Bridge, Plugin, PluginBoard, Request } from "./bridge.ts";
import { attempt, beginSteps, type Call, callsIn } from "./calls.ts";
import type { Chat, Choice } from "./chat.ts";
import { type Files, putFiles } from "./files.ts";
import { entriesOf, zipOf } from "./zips.ts";

export type Confirmation = Request & { kind: "confirmation" };
type Host = { bridge: Bridge };

export const DATA_SERVICE = "official:data-service";

/** A SKILL.md. */
export function skillText(name: string, description: string, body = "照着做。"): string {
  return `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n`;
}

/** A Pi extension whose factory runs `body`, with `pi` in scope. */
export function extensionText(body: string): string {
  return `export default function (pi) {\n${body}\n}\n`;
}

/** For `extensionText`: a tool with no parameters, which answers with the expression `result`. */
export function toolText(name: string, result: string): string {
  return `pi.registerTool({
  name: "${name}",
  label: "${name}",
  description: "测试用的工具",
  parameters: { type: "object", properties: {} },
  execute: async (_id, _args, _signal, _update, ctx) => ({
    content: [{ type: "text", text: String(${result}) }],
    details: {},
  }),
});`;
}

/** Commits `files` in `folder`, which becomes a repository if it is none. Gives its URL. */
export function commitPackage(folder: string, files: Files, tag?: string): string {
  putFiles(folder, files);
  const identity = ["-c", "user.name=小明", "-c", "user.email=ming@school.test"];
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null" };
  const git = (...args: string[]) =>
    execFileSync("git", [...identity, ...args], { cwd: folder, env, stdio: "pipe" });
  git("init", "--initial-branch=main");
  git("add", "--all");
  git("commit", "--message=更新");
  if (tag) git("tag", tag);
  return pathToFileURL(folder).href;
}

/** An official package with one skill, which is named as the plugin is. */
export function releaseOf(id: string, description: string, files: Files = {}): Buffer {
  return zipOf(entriesOf({ "SKILL.md": skillText(id, description), ...files }));
}

export function uploadRelease(admin: Account, bytes: Buffer): Promise<ReleaseRecord> {
  return admin.ask("POST", "/api/admin/plugins/releases", bytes);
}

export function setPublished(
  admin: Account,
  { release }: ReleaseRecord,
  published: boolean,
): Promise<ReleaseRecord> {
  return admin.ask("PUT", `/api/admin/plugins/releases/${release.id}`, { published });
}

export async function publishRelease(admin: Account, bytes: Buffer): Promise<ReleaseRecord> {
  return setPublished(admin, await uploadRelease(admin, bytes), true);
}

/** Starts the host, and a school with `PUPIL` in it behind a relay. Nobody is signed in yet. */
export async function schoolBehindRelay(app: App) {
  const limits = { requests_per_minute: 100_000 };
  const [school] = await Promise.all([app.startSchool({ limits }), app.serve()]);
  const [admin, relay] = [await school.admin(), await app.startRelay(school.address)];
  await school.addUser(PUPIL);
  const enter = async (pupil: Pupil = PUPIL) => {
    await app.signIn(pupil, relay.address);
    await app.bridge.call("app.setPresence", { module: "code", visible: true });
  };
  return { school, admin, relay, enter };
}

/** Does the four acts for the chat's agent. `pluginId` is the full identity. */
export async function equip({ bridge }: Host, chat: Chat, pluginId: string): Promise<void> {
  const at = { pluginId, projectId: chat.at.projectId };
  await bridge.call("plugins.refresh", null);
  await bridge.call("plugins.setInLibrary", { pluginId, inLibrary: true });
  await bridge.call("plugins.deliver", { pluginId });
  await bridge.call("plugins.enableInProject", { ...at, enabled: true });
  await bridge.call("plugins.assign", { ...at, agentId: chat.agent.id, assigned: true });
}

/** The page, once the server has answered and it satisfies `isWanted`. */
export async function boardOf(
  { bridge }: Host,
  projectId: string | null = null,
  isWanted: (board: PluginBoard) => boolean = () => true,
): Promise<PluginBoard> {
  const feed = bridge.subscribe("plugins.board", { projectId });
  const board = await feed.until((it) => !it.loading && isWanted(it));
  bridge.unsubscribe(feed);
  return board;
}

export async function pluginsFrom<Source extends Plugin["source"]>(
  host: Host,
  source: Source,
  projectId: string | null = null,
): Promise<(Plugin & { source: Source })[]> {
  const { plugins } = await boardOf(host, projectId);
  return plugins.filter((it): it is Plugin & { source: Source } => it.source === source);
}

export async function pluginOf<Source extends Plugin["source"]>(
  host: Host,
  id: `${Source}:${string}`,
  projectId: string | null = null,
): Promise<Plugin & { source: Source }> {
  const all = await pluginsFrom(host, id.split(":")[0] as Source, projectId);
  return all.find((it) => it.id === id) ?? assert.fail(`${id} is not listed`);
}

/** The skills that the agent is told of in a new turn, by name. */
export async function skillsOf(
  chat: Chat,
): Promise<Record<string, { description: string; path: string }>> {
  await attempt(chat, []);
  const request = (await chat.model.sent((body) => !isFromSubagent(body))).at(-1);
  const prompt = systemPromptOf(request ?? assert.fail("nothing was sent"));
  const lines = prompt.matchAll(/^- (.+?)：(.*)（(\/.*SKILL\.md)）$/gm);
  return Object.fromEntries(
    [...lines].map(([, name, description = "", path = ""]) => [name, { description, path }]),
  );
}

export function installPackage(from: "npm" | "git" | "path", source: string, ref?: string): Step {
  return { tool: "install_package", args: { from, source, ref } };
}

/** Unlike `Chat.question`, it does not take the end of an earlier turn for the end of this one. */
export async function nextRequest(chat: Chat): Promise<Request> {
  return (await chat.until(({ state }) => state.request !== null)).state.request ?? assert.fail();
}

export interface Confirmed {
  call: Call;
  /** Every question, in order. */
  asked: Request[];
}

/**
 * Runs a turn of one call. Approvals are allowed, and a confirmation gets `choice`, which may first
 * do what a user does while it is shown.
 */
export async function confirmStep(
  chat: Chat,
  step: Step,
  choice: Choice | ((shown: Confirmation) => Choice | Promise<Choice>) = "allow",
): Promise<Confirmed> {
  const id = await beginSteps(chat, step);
  const asked: Request[] = [];
  for (;;) {
    const { nodes, state } = await chat.until(
      ({ nodes, state }) =>
        nodes.some((node) => node.id === id) && (state.request !== null || state.run === "idle"),
    );
    const { request } = state;
    if (!request) {
      const turn = nodes.slice(nodes.findIndex((node) => node.id === id));
      assert.equal(turn.at(-1)?.text, "完", JSON.stringify(turn));
      return { call: callsIn(turn)[0] ?? assert.fail("no tool was called"), asked };
    }
    asked.push(request);
    if (request.kind !== "confirmation") await chat.answer(request, "allow");
    else await chat.answer(request, typeof choice === "string" ? choice : await choice(request));
  }
}

/** Installs a device package, which must succeed. Gives what the user confirmed. */
export async function install(
  chat: Chat,
  ...source: Parameters<typeof installPackage>
): Promise<Confirmation> {
  const { call, asked } = await confirmStep(chat, installPackage(...source));
  assert.equal(call.status, "done", call.text);
  const last = asked.at(-1);
  assert.ok(last?.kind === "confirmation", "it was installed with no confirmation");
  return last;
}

/** Takes every device package off the computer. */
export async function removePackages(host: Host): Promise<void> {
  for (const { id: pluginId } of await pluginsFrom(host, "local"))
    await host.bridge.call("plugins.remove", { pluginId });
}
