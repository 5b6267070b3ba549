import { clearMocks, mockIPC } from "@tauri-apps/api/mocks";
import { afterEach, expect, test, vi } from "vitest";
import { tauriTransport } from "./tauri";
import type { Frame } from "./transport";

afterEach(clearMocks);

test("a cancel waits until the host has the subscription", async () => {
  const commands: string[] = [];
  let accept = () => {};
  mockIPC((command) => {
    commands.push(command);
    return new Promise<void>((resolve) => {
      accept = resolve;
    });
  });

  tauriTransport().subscribe("a", null, () => {})();
  await new Promise((resolve) => setTimeout(resolve));
  expect(commands).toEqual(["subscribe"]);

  accept();
  await vi.waitFor(() => expect(commands).toEqual(["subscribe", "unsubscribe"]));
});

test("a refused subscription ends with a Chinese error, whatever was thrown", async () => {
  mockIPC(() => Promise.reject("command subscribe not allowed"));
  const frame = await new Promise<Frame>((resolve) =>
    tauriTransport().subscribe("a", null, resolve),
  );
  expect(frame).toEqual({
    end: {
      code: "internal",
      message: expect.stringContaining("请重试"),
      detail: "command subscribe not allowed",
    },
  });
});

test.each([[[0, 255]], [new Uint8Array([0, 255]).buffer]])(
  "a download gives bytes",
  async (sent) => {
    mockIPC(() => sent);
    expect([...new Uint8Array(await tauriTransport().download("a", null))]).toEqual([0, 255]);
  },
);
