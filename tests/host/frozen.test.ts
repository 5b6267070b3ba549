// An agent server that stops answering. Most cases wait out the host's 10 s, so they run together.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { expectEnded } from "../e2e/support/computer.ts";
import { lastSent } from "../e2e/support/fixtures.ts";
import type { ProcessInfo } from "../e2e/support/processes.ts";
import { App } from "./support/app.ts";
import { refusalOf } from "./support/bridge.ts";
import type { Chat } from "./support/chat.ts";
import { say } from "./support/replies.ts";

/** Runs `body` on a warm conversation whose server has just been frozen. */
function check(name: string, body: (app: App, chat: Chat, server: ProcessInfo) => Promise<void>) {
  test(name, async () => {
    await using app = new App();
    await app.open();
    const chat = await app.chat();
    await chat.turn("一", say("1"));
    const server = app.theOnlyServer();
    process.kill(server.pid, "SIGSTOP");
    await body(app, chat, server);
  });
}

describe("a frozen server", { concurrency: true }, () => {
  check(
    "blocks only the unconfirmed conversation, whose prompt arrives once",
    async (app, chat, server) => {
      const other = await chat.sibling();
      const model = await app.addModel(chat.model);
      chat.model.script([
        { when: "二", ...say("2") },
        { when: "别的", ...say("好") },
      ]);
      const sending = chat.send("二", { id: "two" });
      await chat.until(({ state }) => state.unconfirmed);
      const blocked = {
        code: "conflict",
        message: "上一条消息还没有得到确认。请再等一等，或者先中止。",
        detail: null,
      };
      const setModel = ({ at }: Chat) =>
        app.bridge.call("conversations.setModel", { ...at, model });
      assert.deepEqual(
        [await refusalOf(chat.send("三")), await refusalOf(setModel(chat)), await setModel(other)],
        [blocked, blocked, null],
      );
      const [again, elsewhere] = [chat.send("二", { id: "two" }), other.send("别的")];
      await other.until(({ state }) => state.run === "starting");

      process.kill(server.pid, "SIGCONT");
      await Promise.all([sending, again]);
      assert.deepEqual(
        [await chat.linesAfter("two"), await other.linesAfter(await elsewhere)],
        [["text: 2"], ["text: 好"]],
      );
      assert.deepEqual(
        [(await chat.model.requests()).length, (await chat.reopen()).state.unconfirmed],
        [3, false],
      );
    },
  );

  check("is replaced after an abort, and the prompt is not resent", async (app, chat, server) => {
    const refusal = refusalOf(chat.send("二"));
    await chat.until(({ state }) => state.unconfirmed);
    await chat.abort();
    assert.equal((await refusal).code, "cancelled");
    await expectEnded([server]);
    assert.deepEqual(
      [await chat.turn("三", say("3")), await lastSent(chat.model), app.agentServers().length],
      [["text: 3"], ["user: 一", "assistant: 1", "user: 三"], 1],
    );
  });

  check("is left behind by a conversation that was not yet open, too", async (_, chat) => {
    const cold = await chat.sibling();
    const refusal = refusalOf(cold.send("二"));
    const { state } = await cold.until(({ state }) => state.unconfirmed);
    await cold.abort();
    assert.deepEqual([state.run, (await refusal).code], ["starting", "cancelled"]);
    assert.deepEqual(await cold.turn("三", say("3")), ["text: 3"]);
  });

  check("does not keep its conversation from being deleted", async (app, chat) => {
    const refusal = refusalOf(chat.send("二"));
    await chat.until(({ state }) => state.unconfirmed);
    await app.bridge.call("conversations.delete", chat.at);
    assert.deepEqual(
      [(await refusal).code, (await chat.project()).conversations],
      ["cancelled", []],
    );
  });

  check("that dies is reconnected to, and only then is that shown", async (_, chat, server) => {
    const shown = () => JSON.stringify(chat.feed.events).includes('"reconnecting":true');
    assert.equal(shown(), false);
    const refusal = refusalOf(chat.send("二"));
    await chat.until(({ state }) => state.unconfirmed);
    process.kill(server.pid, "SIGKILL");
    assert.equal((await refusal).code, "agentServer");
    assert.deepEqual(
      [await chat.turn("三", say("3")), shown(), (await chat.reopen()).state.reconnecting],
      [["text: 3"], true, false],
    );
    assert.deepEqual(await lastSent(chat.model), ["user: 一", "assistant: 1", "user: 三"]);
  });
});
