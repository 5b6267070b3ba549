import { expect, test, vi } from "vitest";
import { toast } from "../../../design";
import { type DesignEditResult, type DesignField, unsavedEdits } from "../../../host";
import { deferred, refuse } from "../../../test-host";
import { stateOf } from "../fields";
import { formAt, noEffects, quote } from "../test-data";
import { withQueued } from "./shown";
import { lost, open } from "./test-studio";

const done = (version: number, stale: DesignField[] = []): DesignEditResult => ({
  form: formAt(version),
  effects: { ...noEffects, stale },
});

test("typing outlasts an event, and is sent against the version that it began on", async () => {
  const info = vi.spyOn(toast, "info");
  const { host, studio, state, becomes } = open({ "canvas.edit": () => done(3, ["subject"]) });
  studio.type("subject", "橘");
  becomes({ form: formAt(2, { subject: "小狗" }) });
  studio.type("subject", "橘猫 ");
  expect(state().typed.subject?.text).toBe("橘猫 ");
  await studio.flush();
  expect(host.calls("canvas.edit")).toMatchObject([
    { baseVersion: 1, edits: [{ type: "set", field: "subject", value: "橘猫" }] },
  ]);
  expect(info).toHaveBeenCalledWith(expect.stringContaining("“主体”刚刚在别处变了"));
});

test.each([
  ["our own change does not make the next one stale", [], 2],
  ["a change that was itself stale vouches for nothing", ["count"], 1],
] as const)("edits go one at a time, and %s", async (_, stale, base) => {
  const first = deferred<DesignEditResult>();
  const { host, studio, state } = open({
    "canvas.edit": vi.fn().mockReturnValueOnce(first.promise).mockReturnValue(done(3)),
  });
  void studio.edit([{ type: "set", field: "count", value: 2 }]);
  void studio.edit([{ type: "set", field: "count", value: 3 }]);
  const all = studio.edit([{ type: "lock", field: "style" }]);
  expect(host.calls("canvas.edit")).toHaveLength(1);
  expect(stateOf(withQueued(formAt(1), state().queue), "count").value).toBe(3);
  first.resolve(done(2, [...stale]));
  expect(await all).toBe(true);
  expect(host.calls("canvas.edit").map(({ baseVersion }) => baseVersion)).toEqual([1, base, 1]);
});

test("an edit with an unknown outcome is repeated exactly once the server is back", async () => {
  const { host, studio, state, becomes } = open({
    "canvas.edit": vi.fn().mockImplementationOnce(lost).mockReturnValue(done(2)),
  });
  void studio.edit([{ type: "set", field: "count", value: 2 }]);
  expect(await studio.edit([{ type: "lock", field: "count" }])).toBe(false);
  expect([state().queue.length, unsavedEdits()]).toEqual([2, ["“海报”的设计表单"]]);

  host.emit("canvas.watch", { type: "offline", error: await lost().catch((error) => error) });
  becomes();
  await vi.waitFor(() => expect(state().queue).toEqual([]));
  const [first, again, next] = host.calls("canvas.edit");
  expect(again).toEqual(first);
  expect(next?.edits).toEqual([{ type: "lock", field: "count" }]);
  expect([state().stalled, state().offline, unsavedEdits()]).toEqual([null, null, []]);
});

test("refused text goes back into its field, and no quote is made without it", async () => {
  const { host, studio, state } = open({ "canvas.edit": () => refuse("invalidInput", "太长了。") });
  studio.type("style", "水彩");
  await studio.quote();
  expect([state().typed.style?.text, state().editError?.message]).toEqual(["水彩", "太长了。"]);
  expect(host.calls("canvas.quote")).toEqual([]);
  expect(unsavedEdits()).toEqual(["“海报”的设计表单"]);
  studio.revert("style");
  expect([state().editError, unsavedEdits()]).toEqual([null, []]);
});

test("a quote tries a lost upload again, and goes ahead once that is given up", async () => {
  const { host, studio, state } = open({ "canvas.upload": lost, "canvas.quote": () => quote });
  await studio.attach(new File([], "猫.png"));
  await studio.quote();
  const [first, again] = host.calls("canvas.upload");
  expect([again, state().order.phase]).toEqual([first, "idle"]);
  studio.dropUpload();
  await studio.quote();
  expect(state().order.phase).toBe("quoted");
});

test.each([
  ["palette", "蓝，白、红", [["红", "蓝", "白"]]],
  ["palette", " 红 ", []],
  ["lettering", "你好，世界", [["红", "你好，世界"]]],
  ["style", "水彩 ", []],
  ["style", " ", [null]],
] as const)("typing in %s: %j sets %j", async (field, text, values) => {
  const { host, studio, state, becomes } = open({ "canvas.edit": () => done(3) });
  becomes({ form: formAt(2, { palette: ["红"], lettering: ["红"], style: "水彩" }) });
  studio.type(field, text);
  await studio.flush();
  expect(host.calls("canvas.edit").flatMap(({ edits }) => edits)).toEqual(
    values.map((value) => ({ type: "set", field, value })),
  );
  expect(state().typed).toEqual({});
});

test("an event that is older than an edit's answer does not undo it", async () => {
  const { studio, state, becomes } = open({ "canvas.edit": () => done(3) });
  await studio.edit([{ type: "lock", field: "count" }]);
  becomes({ form: formAt(2) });
  expect(state().workspace?.form.version).toBe(3);
  becomes({ form: formAt(4) });
  expect(state().workspace?.form.version).toBe(4);
});
