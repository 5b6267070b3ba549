import { screen, waitFor } from "@testing-library/react";
import { expect, test } from "vitest";
import type { Rendering } from "../../../host";
import type { FakeHost } from "../../../test-host";
import { open, press } from "../test-app";

const hardware: Rendering = { mode: "hardware", reason: null, saved: null };

function start(rendering: Rendering, work: string[] = []): FakeHost {
  return open(
    "performance",
    {
      "app.rendering": () => rendering,
      "app.setSafeMode": ({ on }) => ({
        ...rendering,
        saved: on ? { reason: "setting", at: 1 } : null,
      }),
      "app.work": () => work,
      "app.restart": () => null,
    },
    {
      "app.performance": {
        leases: [],
        processes: [],
        rendering,
        lag: { latestMs: 0, worstMs: 0 },
        stalls: { count: 0, totalMs: 0, worstMs: 0 },
      },
    },
  );
}

test("safe mode after failed starts says so, and a restart leaves it", async () => {
  const reason = "failedStarts";
  const host = start({ mode: "software", reason, saved: { reason, at: 1 } });
  await screen.findByText(/连续几次没能正常启动/);
  await press(/安全模式/, "switch");
  await screen.findByText("下次启动时退出安全模式。");
  await press("立即重启");
  await waitFor(() => expect(host.calls("app.restart")).toEqual([null]));
  expect(host.calls("app.setSafeMode")).toEqual([{ on: false }]);
});

test("a restart during work asks first", async () => {
  const host = start(hardware, ["对话“贪吃蛇”"]);
  await press(/安全模式/, "switch");
  await press("立即重启");
  await screen.findByText("重启会中止：对话“贪吃蛇”。");
  expect(host.calls("app.restart")).toEqual([]);
  await press("仍然重启");
  expect(host.calls("app.restart")).toEqual([null]);
});
