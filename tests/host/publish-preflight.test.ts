// What the preflight finds in real Chromium, and what it lets pass.

import assert from "node:assert/strict";
import { test } from "node:test";
import sharp from "sharp";
import { sharedApp } from "./support/app.ts";
import { codeOf, type ReleaseJob } from "./support/bridge.ts";
import { OFFLINE, pageWith, Release } from "./support/publish.ts";

const app = await sharedApp(OFFLINE);
const { bridge } = app;

/** For the desktop and the phone, each finding's kind and first line. */
function findingsOf({ preflight, notes, error }: ReleaseJob): string[][] {
  assert.deepEqual(
    [preflight.map(({ device }) => device), notes, error],
    [["desktop", "phone"], [], null],
  );
  return preflight.map(({ findings }) =>
    findings.map(({ kind, text }) => `${kind} ${text.split("\n")[0]}`).sort(),
  );
}

async function checkClean(release: Release): Promise<void> {
  const job = await release.run();
  assert.deepEqual([findingsOf(job), job.status, job.version], [[[], []], "done", 1]);
}

test("both templates pass, with a screenshot of each size", async () => {
  await checkClean(await Release.create(app, {}, "app"));
  const game = await Release.create(app);
  await checkClean(game);
  const sizes = [];
  for (const device of ["desktop", "phone"] as const) {
    const picture = sharp(await bridge.download("publish.screenshot", { ...game.at, device }));
    const { format, width, height } = await picture.metadata();
    assert.ok((await picture.stats()).entropy > 0, "it is of one colour");
    sizes.push([format, width, height]);
  }
  assert.deepEqual(sizes, [
    ["png", 1280, 720],
    ["png", 390, 844],
  ]);
});

test("a game that is one plain canvas, greets with alert() and keeps a score passes", async () => {
  const script = `alert("点一下开始");
    localStorage.setItem("最高分", "0");
    document.querySelector("canvas").getContext("2d").fillRect(0, 0, 300, 150);`;
  const canvas = `<canvas style="position: fixed; inset: 0; width: 100%; height: 100%"></canvas>`;
  await checkClean(await Release.create(app, pageWith(canvas, script)));
});

test("a blank page, a missing asset, a CDN and errors wait for the author, who may go on", async () => {
  const cdn = await app.startSite();
  const engine = cdn.serve("/engine.js", `document.write("引擎")`);
  const script = `new Image().src = "./图/猫.png";
    const isPhone = navigator.maxTouchPoints > 0 && /Mobile/.test(navigator.userAgent);
    if (isPhone) Promise.reject(new RangeError("只在手机上"));
    throw new TypeError("处处出错");`;
  const body = `<script src="${engine}"></script><div id="app"></div>`;
  const release = await Release.create(app, pageWith(body, script));

  const works = await bridge.call("publish.works", null);
  const job = await release.run();
  const [desktop = [], phone = []] = findingsOf(job);
  const everywhere = [
    /^blank /,
    /^error .*处处出错/,
    RegExp(`^resource ${engine}`),
    /^resource 图\/猫\.png/,
  ];
  const check = (found: string[], expected: RegExp[]) =>
    assert.ok(
      found.length === expected.length &&
        expected.every((one) => found.some((text) => one.test(text))),
      found.join("\n"),
    );
  check(desktop, everywhere);
  check(phone, [...everywhere, /^error .*只在手机上/]);
  assert.match(job.repair ?? "", /\[电脑\] 图\/猫\.png.*\[手机\] [^\n]*只在手机上/s);
  assert.deepEqual([job.status, cdn.visits], ["waiting", []]);
  assert.deepEqual(await bridge.call("publish.works", null), works);

  await bridge.call("publish.proceed", release.at);
  const ended = await release.until(({ job }) => job?.status === "done");
  assert.deepEqual([ended.job?.version, ended.job?.repair], [1, null]);
  assert.equal(await codeOf(bridge.call("publish.proceed", release.at)), "notFound");
});
