import { expect, test, vi } from "vitest";
import * as client from "../../../host/client";
import { fakeHost, type Handlers, refuse } from "../../../test-host";
import { createConversation } from "./store";
import { batch, node, put, running, snapshot } from "./test-data";

const ref = { projectId: "p", conversationId: "c" };

function open(handlers: Handlers = {}) {
  const host = fakeHost({
    "conversations.draft": () => "",
    "conversations.saveDraft": () => null,
    "conversations.prepare": () => null,
    "conversations.send": () => null,
    "conversations.withdraw": () => null,
    ...handlers,
  });
  const conversation = createConversation(ref);
  const close = conversation.open();
  const emit = host.emit.bind(null, "conversations.watch");
  emit(snapshot());
  return {
    ...conversation,
    close,
    emit,
    view: conversation.store.getState,
    sentId: () => host.calls("conversations.send").at(-1)?.message.id ?? "",
    saved: (text: string) =>
      vi.waitFor(() => expect(host.calls("conversations.saveDraft").at(-1)?.text).toBe(text)),
  };
}

test("a message shows at once, until the transcript has it", async () => {
  const chat = open();
  chat.setDraft("你好\n");
  await chat.send("你好\n");
  const id = chat.sentId();
  expect(chat.view()).toMatchObject({ draft: "", outgoing: [{ id, text: "你好", queued: false }] });
  chat.emit(batch(1, put("user1", { id })));
  expect(chat.view().outgoing).toEqual([]);
});

test("a message sent during a run shows in the queue, and can be taken back", async () => {
  const chat = open();
  chat.emit(batch(1, { op: "state", state: running }));
  await chat.send("再来");
  const message = { id: chat.sentId(), text: "再来" };
  expect(chat.view().outgoing).toEqual([{ ...message, queued: true }]);
  chat.emit(batch(2, { op: "state", state: { ...running, queue: [message] } }));
  await chat.withdraw(message);
  expect(chat.view()).toMatchObject({ draft: "再来", outgoing: [] });
});

test("a refused message stays saved throughout, and returns ahead of newer typing", async () => {
  let fail = () => {};
  const chat = open({
    "conversations.send": () =>
      new Promise((resolve) => {
        fail = () => resolve(refuse("agentServer", "没能启动"));
      }),
  });
  const sending = chat.send("第一句");
  await chat.saved("第一句");
  chat.setDraft("第二句");
  chat.close();
  fail();
  await sending;
  expect(chat.view()).toMatchObject({
    draft: "第一句\n\n第二句",
    outgoing: [],
    sendError: { code: "agentServer" },
  });
  await chat.saved("第一句\n\n第二句");
});

test("an accepted message leaves the saved draft", async () => {
  const chat = open({ "conversations.draft": () => "草稿" });
  await vi.waitFor(() => expect(chat.view().draft).toBe("草稿"));
  await chat.send("草稿");
  await chat.saved("");
});

test.each([
  ["fails at once", ["error1"], "", "你好"],
  ["fails after retrying", ["retry1", "error1"], "", "你好"],
  ["fails after some work", ["tool1", "error1"], "", ""],
  ["fails while something new is typed", ["error1"], "别的", "别的"],
])("the composer after a turn that %s", async (_, ids, typed, expected) => {
  const chat = open();
  await chat.send("你好");
  chat.setDraft(typed);
  chat.emit(batch(1, put("user1", { id: chat.sentId(), text: "你好" })));
  chat.emit(batch(2, ...ids.map((id) => put(id))));
  expect(chat.view().draft).toBe(expected);
});

test("an old failure in the history does not fill the composer", () => {
  const chat = open();
  chat.emit(snapshot([node("user1", { text: "你好" }), node("error1")]));
  expect(chat.view().draft).toBe("");
});

test("typing before the saved draft arrives loses neither", async () => {
  const chat = open({ "conversations.draft": () => "旧的" });
  chat.setDraft("新的");
  chat.close();
  await chat.saved("旧的\n\n新的");
});

test("a gap subscribes again, and a host that never recovers is reported", () => {
  const chat = open();
  const subscribe = vi.mocked(client.subscribe).mockClear();
  // Only the first listener hears this one: the others wait for their snapshots.
  subscribe.mockImplementationOnce(() => () => {});
  chat.emit(batch(2, put("text1")));
  expect(subscribe.mock.calls.map(([, params]) => params)).toEqual([ref]);
  expect(chat.view().transcript?.turns).toEqual([]);

  for (let round = 0; round < 10 && !chat.view().watchError; round++) {
    const onEvent = subscribe.mock.lastCall?.[2];
    subscribe.mockImplementationOnce(() => () => {});
    onEvent?.(snapshot());
    onEvent?.(batch(2));
  }
  expect(chat.view().watchError?.code).toBe("internal");
});
