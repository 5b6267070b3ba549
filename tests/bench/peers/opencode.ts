// opencode, with everything that would reach the network switched off.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import type { Computer } from "../../e2e/support/computer.ts";
import { NOWHERE } from "../../e2e/support/nowhere.ts";
import { freePort } from "../../e2e/support/webdriver.ts";
import { API_KEY, MODEL_ID } from "../../host/support/replies.ts";
import type { Agent } from "./agent.ts";

const PROGRAM = join(
  import.meta.dirname,
  `node_modules/opencode-linux-${process.arch}/bin/opencode`,
);
const OFFLINE = {
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  HTTP_PROXY: NOWHERE,
  HTTPS_PROXY: NOWHERE,
  NO_PROXY: "127.0.0.1",
  npm_config_registry: NOWHERE,
};

export function opencode(computer: Computer, baseURL: string): Agent {
  const settings = join(computer.home, ".config/opencode");
  const double = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL, apiKey: API_KEY },
    models: { [MODEL_ID]: {} },
  };
  const config = { provider: { double }, model: `double/${MODEL_ID}`, share: "disabled" };
  // Unless these say that it has its plug-in kit, every start tries to install that.
  const lock = { packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } };
  mkdirSync(join(settings, "node_modules"), { recursive: true });
  writeFileSync(join(settings, "package-lock.json"), JSON.stringify(lock));
  writeFileSync(join(settings, "opencode.json"), JSON.stringify(config));
  // With a title, it makes no request for one.
  const title = "基准";
  return {
    name: "opencode",
    run: (folder, prompt) =>
      computer.start(PROGRAM, ["run", "--title", title, prompt], OFFLINE, folder),
    async converse(folder, text, count) {
      const port = await freePort();
      const args = ["serve", "--hostname=127.0.0.1", `--port=${port}`];
      const server = computer.start(PROGRAM, args, OFFLINE, folder);
      await server.whileRunning(
        expect.poll(() => server.output, { timeout: 60_000 }).toContain("listening"),
      );
      const post = async (path: string, body: object): Promise<string> => {
        const response = await fetch(`http://127.0.0.1:${port}${path}`, {
          method: "POST",
          headers: { "content-type": "application/json" },
          body: JSON.stringify(body),
        });
        assert.ok(response.ok, `${path}: ${response.status}`);
        return response.text();
      };
      for (let opened = 0; opened < count; opened++) {
        const { id } = JSON.parse(await post("/session", { title }));
        await post(`/session/${id}/prompt_async`, { parts: [{ type: "text", text }] });
      }
      return [server];
    },
  };
}
