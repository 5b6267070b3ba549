// A public Pi extension from the real npm registry, installed and used through the host.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { textOf } from "../doubles/model/index.ts";
import { sharedApp } from "../host/support/app.ts";
import { resultOf, toolsOf } from "../host/support/calls.ts";
import { install, pluginOf } from "../host/support/plugins.ts";

/** TypeScript with a dependency. It keeps a list of tasks in the history, and uses no network. */
const NAME = "@juicesharp/rpiv-todo";
const VERSION = "2.11.0";

const network = Object.entries(process.env).filter(([name]) =>
  /^(https?_proxy|no_proxy|node_extra_ca_certs|ssl_cert_(dir|file))$/i.test(name),
);
const app = await sharedApp({
  ...Object.fromEntries(network),
  npm_config_registry: execFileSync("npm", ["config", "get", "registry"], {
    encoding: "utf8",
  }).trim(),
  // Its dependencies are ranges, and newer code in them would run unread.
  npm_config_before: "2026-12-30",
});

test("its tool reaches the model and runs, and its state outlives a restart", async () => {
  const chat = await app.chat({ permission: "full" });
  assert.ok(!(await toolsOf(chat)).includes("todo"));
  await install(chat, "npm", `${NAME}@${VERSION}`);

  assert.ok((await toolsOf(chat)).includes("todo"));
  const created = await resultOf(chat, {
    tool: "todo",
    args: { action: "create", subject: "画小蛇" },
  });
  assert.equal(created, "Created #1: 画小蛇 (pending)");
  const sent = (await chat.model.requests()).at(-1)?.body?.messages.at(-1);
  assert.equal(sent && textOf(sent), created);

  await app.restart();
  await chat.reopen();
  assert.match((await chat.turn("/todos")).join("\n"), /#1 画小蛇/);
  const { version, setAside } = await pluginOf(app, `local:${NAME}`);
  assert.deepEqual([version, setAside], [VERSION, null]);
});
