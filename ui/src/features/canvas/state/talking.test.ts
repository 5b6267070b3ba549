import { expect, test, vi } from "vitest";
import { savesSettled } from "../../../host";
import { deferred, type Handlers, refuse } from "../../../test-host";
import { formAt, noEffects, runOf } from "../test-data";
import { lost, open } from "./test-studio";

const accept: Handlers["canvas.say"] = ({ operationId, text }) => runOf(operationId, text);

test("what is being typed in the form goes before the message", async () => {
  const edit = deferred();
  const { host, studio, state } = open({
    "canvas.edit": () => edit.promise.then(() => ({ form: formAt(2), effects: noEffects })),
    "canvas.say": accept,
  });
  studio.type("style", "水彩");
  studio.setDraft("再亮一点");
  const said = studio.say();
  await vi.waitFor(() => expect(host.calls("canvas.edit")).toHaveLength(1));
  expect(host.calls("canvas.say")).toEqual([]);
  edit.resolve();
  await said;
  expect(state()).toMatchObject({
    draft: "",
    outgoing: null,
    workspace: { runs: [{ said: "再亮一点" }] },
  });
});

test("a message with an unknown outcome stays on disk, blocks others, and is repeated exactly", async () => {
  const { host, studio, state } = open({
    "canvas.say": vi.fn().mockImplementationOnce(lost).mockImplementation(accept),
  });
  const onDisk = () => savesSettled().then(() => host.calls("canvas.setDraft").at(-1)?.text);
  studio.setDraft("画只猫");
  await studio.say();
  await studio.say("另一句");
  expect([state().outgoing?.unknown?.code, await onDisk()]).toEqual(["unreachable", "画只猫"]);
  await studio.sayAgain();
  const [first, ...rest] = host.calls("canvas.say");
  expect([rest, state().outgoing, await onDisk()]).toEqual([[first], null, ""]);
});

test("it settles by itself when its run shows up", async () => {
  const { host, studio, state, becomes } = open({ "canvas.say": lost });
  await studio.say("画只猫");
  becomes({
    runs: host.calls("canvas.say").map(({ operationId, text }) => runOf(operationId, text)),
  });
  expect([state().outgoing, state().draft]).toEqual([null, ""]);
});

test("a refused message returns to the draft, before what was typed since", async () => {
  const { studio, state } = open({ "canvas.say": () => refuse("outOfPoints", "设计点用完了。") });
  studio.setDraft("画只猫");
  const said = studio.say();
  studio.setDraft("橘色的");
  await said;
  expect([state().draft, state().sayError?.code]).toEqual(["画只猫\n\n橘色的", "outOfPoints"]);
});

test("a prompt joins a stored draft that has not been read yet, and a choice leaves both", async () => {
  const { studio, state } = open({ "canvas.draft": () => "昨天写的", "canvas.say": accept });
  studio.addToDraft("一只纸鹤");
  await savesSettled();
  await studio.say("水彩");
  expect(state().draft).toBe("昨天写的\n\n一只纸鹤");
});
