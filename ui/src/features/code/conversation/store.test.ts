import { expect, test, vi } from "vitest";
import * as client from "../../../host/client";
import { fakeHost, type Handlers, refuse } from "../../../test-host";
import { addFiles } from "../attachments/pictures";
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
    host,
    send(text: string, ...files: File[]) {
      conversation.setDraft(text);
      conversation.store.setState({ pictures: addFiles([], files).pictures });
      return conversation.submit("followUp");
    },
    view: conversation.store.getState,
    sentId: () => host.calls("conversations.send").at(-1)?.message.id ?? "",
    saved: (text: string) =>
      vi.waitFor(() => expect(host.calls("conversations.saveDraft").at(-1)?.text).toBe(text)),
  };
}

test("a message shows at once, until the transcript has it", async () => {
  const chat = open();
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
  const message = {
    id: chat.sentId(),
    text: "再来",
    attachments: [],
    delivery: "followUp" as const,
  };
  expect(chat.view().outgoing).toEqual([{ ...message, queued: true }]);
  chat.emit(batch(2, { op: "state", state: { ...running, queue: [{ ...message, held: false }] } }));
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

test("a message that arrived, though the host's answer did not, is not offered again", async () => {
  const chat = open({
    "conversations.send": ({ message }) => {
      chat.emit(batch(1, put("user1", { id: message.id })));
      return refuse("unreachable", "连接断开了");
    },
  });
  await chat.send("你好");
  expect(chat.view()).toMatchObject({ draft: "", outgoing: [], sendError: null });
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

function pictures(count: number): File[] {
  return Array.from({ length: count }, (_, n) => new File(["图"], `${n}`, { type: "image/png" }));
}

const stored = (name: string) => ({ id: name, name, mime: "image/png" });

/** A conversation whose uploads each wait for `finish`. */
function openWithSlowUploads() {
  const waiting: (() => void)[] = [];
  const chat = open({
    "conversations.abort": () => null,
    "attachments.upload": ({ name }) =>
      new Promise((resolve) => waiting.push(() => resolve(stored(name)))),
  });
  async function finish(count: number): Promise<void> {
    await vi.waitFor(() => expect(waiting).toHaveLength(count));
    for (const resolve of waiting.splice(0).reverse()) resolve();
  }
  return { ...chat, finish };
}

test("images upload four at a time, and neither they nor the next message change order", async () => {
  const chat = openWithSlowUploads();
  const sends = [chat.send("", ...pictures(6)), chat.send("然后")];
  await chat.finish(4);
  await chat.finish(2);
  await Promise.all(sends);
  expect(chat.host.calls("conversations.send").map(({ message }) => message)).toMatchObject([
    { text: "", attachments: [..."012345"].map(stored) },
    { text: "然后", attachments: [] },
  ]);
});

test("an abort during the uploads sends nothing and keeps everything", async () => {
  const chat = openWithSlowUploads();
  const sending = chat.send("看图", ...pictures(6));
  await vi.waitFor(() => expect(chat.host.calls("attachments.upload")).toHaveLength(4));
  await chat.abort();
  await chat.finish(4);
  await sending;
  expect(chat.host.calls("conversations.send")).toEqual([]);
  expect(chat.view()).toMatchObject({ draft: "看图", pictures: { length: 6 }, sendError: null });
});

test("a failed upload keeps text and images, and only it is repeated", async () => {
  const failing = new Set(["1"]);
  const chat = open({
    "attachments.upload": ({ name }) =>
      failing.delete(name) ? refuse("storage", "磁盘已满") : stored(name),
  });
  await chat.send("看图", ...pictures(3));
  expect(chat.view()).toMatchObject({
    draft: "看图",
    pictures: { length: 3 },
    sendError: { code: "storage" },
  });
  await chat.submit("followUp");
  expect(chat.host.calls("attachments.upload").map(({ name }) => name)).toEqual([..."0121"]);
  expect(chat.host.calls("conversations.send")).toMatchObject([
    { message: { text: "看图", attachments: [..."012"].map(stored) } },
  ]);
});

test.each([
  [pictures(16), 16, null],
  [pictures(17), 16, "每条消息最多 16 张图片，多出的没有添加。"],
  [
    [new File([""], "a.svg", { type: "image/svg+xml" }), ...pictures(1)],
    1,
    "没能添加 a.svg：只支持 PNG、JPEG、WebP 和 GIF 图片。",
  ],
])("which files a message takes, case %#", (files, length, refusal) => {
  expect(addFiles([], files)).toMatchObject({ pictures: { length }, refusal });
});
