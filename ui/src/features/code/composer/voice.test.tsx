import { screen, waitFor } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { expect, test } from "vitest";
import { administrator, type FakeHost, signedIn } from "../../../test-host";
import { composer, press, startCode, summary } from "../test-app";

async function listen(host: FakeHost): Promise<void> {
  await press("语音输入");
  host.emit("voice.record", { type: "listening", level: 0.4, seconds: 3.7 });
}

test("Enter ends the recording, and the words go to the caret unsent", async () => {
  const host = startCode({}, { "voice.finish": () => null });
  const field = await composer();
  await userEvent.clear(field);
  await userEvent.keyboard("请，谢谢{ArrowLeft>3/}");
  await listen(host);
  expect(screen.getByRole("timer").textContent).toBe("0:03");
  await userEvent.keyboard("{Enter}");
  expect(host.listening("voice.record")).toMatchObject([
    { ...host.calls("voice.finish")[0], module: "code" },
  ]);
  expect(host.calls("voice.finish")).toHaveLength(1);
  host.emit("voice.record", { type: "transcribing" });
  host.emit("voice.record", { type: "done", text: " 做个游戏 " });
  expect([field.value, field.selectionStart]).toEqual(["请做个游戏，谢谢", 5]);
  expect(host.calls("conversations.send")).toEqual([]);
});

test.each([
  ["Esc", () => userEvent.keyboard("{Escape}")],
  ["取消", () => press("取消")],
  ["another conversation", () => press(/另一个/, "link")],
])("%s closes the microphone", async (_, act) => {
  const host = startCode({ conversations: [summary, { ...summary, id: "d", title: "另一个" }] });
  await press(/贪吃蛇/, "link");
  await listen(host);
  expect(host.listening("voice.record")).toHaveLength(1);
  await act();
  await waitFor(() => expect(host.listening("voice.record")).toEqual([]));
  expect(screen.queryByRole("timer")).toBeNull();
});

test("with no transcription, an administrator is led to the key", async () => {
  const message = "还没有语音识别模型。";
  const host = startCode(
    {},
    {},
    {
      "account.session": signedIn("小明", administrator),
      "services.offer": {
        abilities: [{ ability: "transcription", state: "missing", advice: message }],
        models: [],
      },
    },
  );
  await press("语音输入");
  await screen.findByText("正在打开麦克风");
  host.end("voice.record", { code: "unavailable", message, detail: null });
  await screen.findByText(message);
  expect(screen.getAllByRole("button", { name: "去粘贴密钥" })).toHaveLength(1);
});
