// Everything that a pupil does which writes something, each with a way to see that it was kept.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import type { VendorDouble } from "../../doubles/vendor/index.ts";
import type { App } from "../../host/support/app.ts";
import type { HostError } from "../../host/support/bridge.ts";
import type { Chat } from "../../host/support/chat.ts";
import { putFiles } from "../../host/support/files.ts";
import { pluginOf, publishRelease, releaseOf } from "../../host/support/plugins.ts";
import { pageWith, Release } from "../../host/support/publish.ts";
import { say, use, write } from "../../host/support/replies.ts";
import { gatewayChat } from "../../host/support/services.ts";
import { OpenWorkspace } from "../../host/support/workspace.ts";
import type { Account } from "../support/account.ts";

/** One try at a chore, with its preparations made. */
export interface Attempt {
  /** Gives what the user is told if it fails. */
  run(): Promise<string | undefined>;
  isKept(): Promise<boolean>;
}

type Chores = Awaited<ReturnType<typeof setUpChores>>["chores"];
export type Chore = keyof Chores;

/** Longer than a disk's block, so that it never fits in what a file has to spare. */
export function longText(): string {
  return `${randomUUID()} ${"小蛇吃到苹果就加分。".repeat(200)}完`;
}

/** A refusal is a complaint too. Anything else that is thrown fails the test. */
export async function complaintOf(work: Promise<unknown>): Promise<string | undefined> {
  try {
    const outcome = await work;
    return typeof outcome === "string" ? outcome : undefined;
  } catch (thrown) {
    const { error } = thrown as { error?: HostError };
    if (!error) throw thrown;
    return `${error.code}: ${error.message}`;
  }
}

/** The first line of a turn that reports a failure. */
export function failureIn(lines: string[]): string | undefined {
  return lines.find((line) => /^(error|write .*\(failed\))/.test(line));
}

interface Setting {
  app: App;
  admin: Account;
  vendor: VendorDouble;
  /** Where the test finds what the host sees at `path`. */
  inside?: (path: string) => string;
}

/** For a user who is signed in at a school whose slots `vendor` fills. */
export async function setUpChores({ app, admin, vendor, inside = (path) => path }: Setting) {
  const call: App["bridge"]["call"] = (name, params) => app.bridge.call(name, params);
  await call("app.setPresence", { module: "code", visible: true });
  const chat = await gatewayChat(app, vendor, { permission: "full" });
  const project = { projectId: chat.at.projectId };
  await call("memory.setEnabled", { ...project, enabled: true });
  const workspace = await OpenWorkspace.create(app);
  const game = await call("projects.create", {
    projectId: randomUUID(),
    name: "我的 作品",
    parent: null,
    kind: "game",
  });
  const release = new Release(app, { ...game, path: inside(game.path) });
  await call("publish.approveBuild", release.at);

  const attempt = (run: () => Promise<unknown>, isKept: Attempt["isKept"]): Attempt => ({
    run: () => complaintOf(run()),
    isKept,
  });
  /** A reply that a failed turn leaves unused answers no other. */
  const turn = async (to: Chat, text: string, ...replies: Parameters<Chat["turn"]>[1][]) =>
    failureIn(await to.turn(text, ...replies.map((reply) => ({ ...reply, when: text }))));

  const chores = {
    async chat() {
      const [own, question, answer] = [await chat.sibling(), longText(), longText()];
      return attempt(
        () => turn(own, question, say(answer)),
        async () => {
          const file = inside(own.historyFile);
          const stored = existsSync(file) ? readFileSync(file, "utf8") : "";
          return stored.includes(question) && stored.includes(answer);
        },
      );
    },

    async write() {
      const [own, name] = [await chat.sibling(), `${randomUUID()}.txt`];
      const [before, after] = [longText(), longText().repeat(3)];
      putFiles(inside(chat.folder), { [name]: before });
      return attempt(
        () => turn(own, `改写 ${randomUUID()}`, use(write(name, after)), say("好")),
        async () => {
          const found = readFileSync(inside(chat.path(name)), "utf8");
          assert.ok(found === before || found === after, `${name} is truncated`);
          return found === after;
        },
      );
    },

    async draft() {
      const [{ at }, text] = [await chat.sibling(), longText()];
      return attempt(
        () => call("conversations.saveDraft", { ...at, text }),
        async () => (await call("conversations.draft", at)) === text,
      );
    },

    async memory() {
      const [seed, body] = [randomUUID(), longText()];
      const target = { type: "new", seed, kind: "rule" } as const;
      const lists = { tags: [], aliases: [], sourceFiles: [], links: [] };
      const draft = { target, title: seed, body, status: "active", ...lists };
      return attempt(
        async () => void (await call("memory.save", { ...project, draft })),
        async () => {
          const query = { ...project, query: "", shelf: "all", kind: null, limit: 200 } as const;
          const { cards } = await call("memory.list", query);
          const [card, ...twins] = cards.filter(({ title }) => title === seed);
          assert.deepEqual(twins, []);
          if (!card) return false;
          const stored = await call("memory.card", { ...project, id: card.id });
          assert.ok(stored.body.includes(body), "the card is truncated");
          return true;
        },
      );
    },

    async plugin() {
      const name = `skill-${randomUUID().slice(0, 8)}`;
      const pluginId = `official:${name}` as const;
      await publishRelease(admin, releaseOf(name, "写诗时使用", { "例子.md": longText() }));
      await call("plugins.refresh", null);
      return attempt(
        async () => {
          await call("plugins.setInLibrary", { pluginId, inLibrary: true });
          await call("plugins.deliver", { pluginId });
        },
        async () => (await pluginOf(app, pluginId)).installed !== null,
      );
    },

    async generation() {
      let task: { id: string } | undefined;
      return attempt(
        async () => {
          task = await workspace.confirm();
        },
        async () => {
          if (!task) return false;
          const { status, assetIds } = await workspace.task(task);
          return status === "done" && (await workspace.download(assetIds[0])).length > 0;
        },
      );
    },

    async saving() {
      const own = await app.createProject();
      putFiles(inside(own.path), { "index.html": longText() });
      return attempt(
        () => app.bridge.subscribe("school.save", { projectId: own.id, ifNewer: "ask" }).last(),
        async () => {
          const { projects } = await call("school.locker", null);
          return projects.some(({ projectId, state }) => projectId === own.id && state === "same");
        },
      );
    },

    async publishing() {
      release.put(pageWith(longText()));
      let number: number | null = null;
      return attempt(
        async () => {
          ({ version: number } = await release.start("publish.submit"));
        },
        async () => {
          const works = await call("publish.works", null);
          return works.some(({ versions }) => versions.some((it) => it.number === number));
        },
      );
    },
  };
  return { chores, chat, workspace };
}
