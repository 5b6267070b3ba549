import { expect, test, vi } from "vitest";
import type { Asset } from "../../../host";
import { deferred, refuse } from "../../../test-host";
import { formAt, noEffects, quote, task } from "../test-data";
import { isOutdated } from "./shown";
import { NO_ORDER } from "./state";
import { lost, open } from "./test-studio";

test("while a confirmation is unknown there is no other quote, only the same confirmation", async () => {
  const { host, studio, state } = open({
    "canvas.quote": () => quote,
    "canvas.confirm": vi.fn().mockImplementationOnce(lost).mockReturnValue(task),
  });
  await studio.quote();
  await Promise.all([studio.confirm(), studio.confirm()]);
  studio.dismissQuote();
  await studio.quote();
  expect(state().order).toMatchObject({ phase: "confirming", unknown: { code: "unreachable" } });
  await studio.confirm();
  expect(host.calls("canvas.quote")).toHaveLength(1);
  expect(host.calls("canvas.confirm").map(({ quoteId }) => quoteId)).toEqual(["q", "q"]);
  expect([state().order, state().workspace?.tasks]).toEqual([NO_ORDER, [task]]);
});

test.each(["before", "after"])(
  "a task that shows up %s its answer is lost settles it",
  async (when) => {
    const { studio, state, becomes } = open({
      "canvas.quote": () => quote,
      "canvas.confirm": lost,
    });
    await studio.quote();
    const confirmed = studio.confirm();
    if (when === "after") await confirmed;
    becomes({ tasks: [task] });
    await confirmed;
    expect(state().order).toEqual(NO_ORDER);
  },
);

test("a refused confirmation can be replaced by a new quote", async () => {
  const { host, studio, state } = open({
    "canvas.quote": () => quote,
    "canvas.confirm": () => refuse("conflict", "过期了。"),
  });
  await studio.quote();
  await studio.confirm();
  expect(state().order).toMatchObject({ phase: "quoted", error: { code: "conflict" } });
  await studio.quote();
  expect(new Set(host.calls("canvas.quote").map(({ operationId }) => operationId)).size).toBe(2);
});

test("a quote waits for the reference that is being uploaded", async () => {
  const uploaded = deferred<Asset>();
  const order: string[] = [];
  const { studio } = open({
    "canvas.upload": () => uploaded.promise,
    "canvas.edit": () => {
      order.push("edit");
      return { form: formAt(2), effects: noEffects };
    },
    "canvas.quote": () => {
      order.push("quote");
      return quote;
    },
  });
  void studio.attach(new File([], "猫.png"));
  const quoted = studio.quote();
  uploaded.resolve({ id: "a" } as Asset);
  await quoted;
  expect(order).toEqual(["edit", "quote"]);
});

test.each([
  [{}, false],
  [{ motion: "奔跑" }, false],
  [{ style: "水彩" }, true],
  [{ medium: "video" }, true],
])("after a change of %j a quote for images is outdated: %s", (values, expected) => {
  const { state, becomes } = open({});
  becomes({ form: formAt(2, values) });
  expect(isOutdated(state(), quote)).toBe(expected);
});
