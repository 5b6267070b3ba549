// What a user sees in the app. The bridge is private to a release and saved sets are not, so when
// a command changes, this file turns its new result into the shape that the sets have.

import assert from "node:assert/strict";
import type { App } from "../host/support/app.ts";
import type { Bridge, ConversationRef } from "../host/support/bridge.ts";
import type { Recalled } from "../host/support/memory.ts";
import { boardOf } from "../host/support/plugins.ts";
import { sha256 } from "../host/support/publish.ts";
import { lineOf, replay } from "../host/support/timeline.ts";
import { memory } from "./commands.ts";

function pick<T extends object, Key extends keyof T>(from: T, ...keys: Key[]): Pick<T, Key> {
  return Object.fromEntries(keys.map((key) => [key, from[key]])) as Pick<T, Key>;
}

function each<T, Seen>(items: T[], see: (item: T) => Promise<Seen>): Promise<Seen[]> {
  return Promise.all(items.map(see));
}

export type OwnerView = Awaited<ReturnType<typeof seeAsOwner>>;

/** All that a backup carries. */
export async function seeAsOwner(app: App) {
  const { bridge } = app;
  const [{ id: projectId } = assert.fail("no project")] = await bridge.read("projects.list", null);
  const at = { projectId };
  const project = await bridge.read("projects.watch", at);
  const { vendors, slots } = await bridge.call("services.overview", null);
  const hits = await bridge.call("conversations.search", { query: "草图" });
  const { cards, edges } = await bridge.call("memory.graph", { ...at, around: null });
  const recalled: Recalled = JSON.parse(
    await memory(app.computer, project.path, "recall", "--json"),
  );
  return {
    ...(await seeAccount(app)),
    proxy: await bridge.call("network.proxy", null),
    registry: await bridge.call("network.registry", null),
    vendors,
    slots: slots.map(({ models }) => models.map(({ picked }) => picked.model)),
    models: (await bridge.read("models.accounts", null))
      .filter(({ provider }) => provider !== "school")
      .map((it) => ({
        ...pick(it, "id", "name", "baseUrl", "key"),
        models: it.models.map(({ settings }) => settings),
      })),
    project: pick(project, "id", "name", "kind", "permission", "agents", "problems"),
    conversations: await each(project.conversations, async (summary) => ({
      ...pick(summary, "id", "title", "updatedAt", "model", "archived", "usage"),
      ...(await seeConversation(bridge, { projectId, conversationId: summary.id })),
    })),
    found: hits.map(({ before, matched, after }) => before + matched + after),
    mcp: (await bridge.read("mcp.servers", null)).map((it) => ({
      ...pick(it, "id", "name", "transport", "secretsLost"),
      tools: it.tools?.map(({ name }) => name),
    })),
    assignments: await bridge.call("mcp.assignments", at),
    memory: {
      ...pick(await bridge.read("memory.watch", at), "enabled", "cards"),
      ...pick(recalled, "dirty_flags_count", "recent_updates"),
      edges,
      texts: await each(cards, async ({ id }) => {
        const card = await bridge.call("memory.card", { ...at, id });
        return pick(card, "id", "title", "body", "status", "tags", "aliases", "conversationId");
      }),
    },
    canvas: await each(await bridge.call("canvas.list", null), async ({ id, name }) => ({
      name,
      draft: await bridge.call("canvas.draft", { workspaceId: id }),
    })),
  };
}

/** What stays only while the folders stay where they are. */
export async function seeInPlace(app: App, projectId: string) {
  const { bridge } = app;
  const at = { projectId };
  const browser = bridge.subscribe("browser.watch", { ...at, scale: 1 });
  const { device } = await browser.until(({ phase }) => phase !== "starting");
  bridge.unsubscribe(browser);
  return {
    ...pick(await bridge.read("projects.watch", at), "allowedCommands", "allowedTools"),
    ...pick(await bridge.read("publish.watch", at), "buildApproved"),
    ...pick(await bridge.call("account.server", null), "recent"),
    plugins: await seePlugins(app, projectId),
    device,
  };
}

/** The pupil is signed in at the school. */
export async function seeAsPupil(app: App) {
  const { projects } = await app.bridge.call("school.locker", null);
  const projectId = projects[0]?.projectId ?? assert.fail("no project is tied to the school");
  return {
    ...(await seeAccount(app)),
    saved: projects.map(({ saved, projectId }) => ({ projectId, name: saved.name })),
    plugins: await seePlugins(app, projectId),
  };
}

async function seeAccount(app: App) {
  const { bridge } = app;
  const { user, server } = await app.signedIn();
  const profile = await bridge.subscribe("profile.watch", null).until(({ avatar }) => !!avatar);
  const outbox = await bridge
    .subscribe("sync.watch", null)
    .until(({ entries }) => entries.every(({ state }) => state !== "waiting"));
  return {
    ids: { user: user.id, server: server.id },
    profile,
    avatar: sha256(await bridge.download("profile.avatar", null)),
    outbox: await each(outbox.entries, async ({ conversationId, title, state }) => ({
      title,
      state,
      ...(await bridge.call("sync.read", { conversationId })),
    })),
  };
}

async function seeConversation(bridge: Bridge, at: ConversationRef) {
  const { nodes, state } = replay([await bridge.read("conversations.watch", at)]);
  const attachments = nodes.flatMap((node) => (node.kind === "user" ? node.attachments : []));
  return {
    lines: nodes.map(lineOf),
    queue: state.queue.map(({ text, held }) => ({ text, held })),
    draft: await bridge.call("conversations.draft", at),
    attachments: await each(attachments, async ({ id, name }) => {
      const params = { projectId: at.projectId, attachmentId: id };
      return { name, sha256: sha256(await bridge.download("attachments.read", params)) };
    }),
    changes: await each(await bridge.call("changes.turns", at), ({ turnId, files }) =>
      each(files, async (file) => ({
        ...file,
        diff: await bridge.call("changes.diff", { ...at, turnId, path: file.path }),
      })),
    ),
  };
}

/** Only those that are installed, since a later server brings plugins of its own. */
async function seePlugins(app: App, projectId: string) {
  const { plugins, problems, changedKey } = await boardOf(app, projectId);
  const installed = plugins.flatMap((it): object[] => {
    if (it.source === "local") return [pick(it, "id", "digest", "enabled", "setAside", "skills")];
    if (it.source === "retained" || !it.installed) return [];
    return [pick(it, "id", "installed", "inLibrary", "enabled", "agentIds", "missing")];
  });
  return { installed, problems, changedKey };
}
