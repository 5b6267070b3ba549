import { expect, test } from "vitest";
import type { HostError, VisitEvent } from "../../../host";
import { type Action, advance, type Purpose, readCode, START, type Step } from "./steps";
import { OPEN, OURS } from "./test-data";

const FAILURE: HostError = { code: "unavailable", message: "没能连上。", detail: null };

const addressed = (purpose: Purpose, address = OPEN): Action => ({
  type: "addressed",
  purpose,
  address,
});
const told = (event: VisitEvent): Action => ({ type: "visited", event });
const connected = (otaUrl: string, canRedirect = true) =>
  told({ type: "connected", canRedirect, otaUrl });

const join: Action = { type: "join", ssid: "Xiaozhi-1A2B" };
const joining = [addressed("guided"), join];
const asked = [...joining, connected("")];
const set: Action[] = [...asked, { type: "redirected" }];
const returned = (error: HostError | null) => [
  told({ type: "returning" }),
  told({ type: "ended", error }),
];

function check(actions: Action[], step: Step, place: "hotspot" | "home"): void {
  const flow = actions.reduce(advance, START);
  expect([flow.step, flow.visit ? "hotspot" : "home"]).toEqual([step, place]);
}

test("both ways ask for the listener first", () => {
  const address = { ...OPEN, isListening: false };
  check([addressed("guided", address)], { name: "listen", address }, "home");
  check([addressed("code", address)], { name: "listen", address }, "home");
  check([addressed("guided")], { name: "find", error: null }, "home");
});

test("only the guided way needs to know the address", () => {
  const address = { ...OPEN, otaUrl: null, problem: FAILURE };
  check([addressed("guided", address)], { name: "listen", address }, "home");
  check([addressed("code", address)], { name: "code", returnError: null }, "home");
});

test("a failed join carries on once the robot is found", () => {
  const failed = [...joining, told({ type: "waiting", error: FAILURE })];
  check(failed, { name: "waiting", error: FAILURE }, "hotspot");
  check([...failed, connected("")], { name: "consent", current: "" }, "hotspot");
});

test("consent is asked for, unless nothing would change", () => {
  check([...joining, connected("other")], { name: "consent", current: "other" }, "hotspot");
  check([...joining, connected(OURS)], { name: "wifi" }, "hotspot");
  check([...set, connected("")], { name: "wifi" }, "hotspot");
});

test("old firmware ends the visit", () => {
  check([...joining, connected("", false)], { name: "oldFirmware" }, "home");
});

test("the code follows the visit, even if the computer could not return", () => {
  check([...set, ...returned(null)], { name: "code", returnError: null }, "home");
  check([...set, ...returned(FAILURE)], { name: "code", returnError: FAILURE }, "home");
  check([...set, { type: "configured" }], { name: "code", returnError: null }, "home");
});

test("a hotspot that closes early leads back to the search, with a reason", () => {
  const error = expect.objectContaining({ code: "unreachable" });
  check([...asked, ...returned(null)], { name: "find", error }, "home");
  const refused: Action = { type: "visitOver", error: FAILURE };
  check([...joining, refused], { name: "find", error: FAILURE }, "home");
});

test("what arrives after going back changes nothing", () => {
  const late: Action[] = [{ type: "redirected" }, { type: "visitOver", error: FAILURE }];
  check(
    [...asked, { type: "find" }, ...late, connected("")],
    { name: "find", error: null },
    "home",
  );
});

test("restoring needs no address, and ends the visit by itself", () => {
  const restoring: Action[] = [{ type: "restore" }, join];
  check([...restoring, connected(OURS)], { name: "consent", current: OURS }, "hotspot");
  check([...restoring, connected(OURS), { type: "redirected" }], { name: "restored" }, "home");
  check([...restoring, connected("", false)], { name: "restored" }, "home");
});

test.each([
  ["012345", "012345"],
  ["０１２　３４５", "012345"],
  ["激活码：012-345\n", "012345"],
  ["01234", null],
  ["0123456", null],
  ["", null],
])("the code in %j is %j", (text, code) => {
  expect(readCode(text)).toBe(code);
});
