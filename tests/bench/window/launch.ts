// Starting and then resting at the launcher, beside an empty Tauri window and an empty Chromium one.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { BUILD, type Computer, expectEnded } from "../../e2e/support/computer.ts";
import { NOWHERE } from "../../e2e/support/nowhere.ts";
import type { Env, Program } from "../../e2e/support/processes.ts";
import { type Screen, whenShown } from "../../e2e/support/screen.ts";
import { pssMib } from "../pss.ts";
import type { Measure } from "../report.ts";
import { against, headline, interleave, measure, scaled } from "../rounds.ts";
import { Seat } from "./seat.ts";

/** Of the empty page, and of the 进入 that a module's card shows only once it can be clicked. */
const BRAND = 0x3a5578;
/** Wider than any stroke of a picture, and narrower than that button. */
const PATCH_PX = 40;
const STILL_MS = 1000;
const RESTING_MS = 5000;
const EMPTY_PAGE = pathToFileURL(join(import.meta.dirname, "../empty-window/page/index.html"));

/** Starts a program, and closes it once `during` has had its look at it. */
type Launch = (during: (run: Run) => Promise<number>) => Promise<number>;

interface Run {
  program: Program;
  usableMs: number;
  /** The time until the screen is as it stays: for Makelore, with its fonts, signed in and greeted. */
  settledMs(): Promise<number>;
}

/** The right end of the lowest of the rightmost patches of the brand's colour. */
function landmark(screen: Screen): [x: number, y: number] {
  let found: [number, number] | undefined;
  for (let y = 0; y < screen.height; y++) {
    const row = screen.pixels(0, y, screen.width);
    const x = row.lastIndexOf(BRAND);
    const isPatch =
      x >= PATCH_PX && row.subarray(x - PATCH_PX, x).every((pixel) => pixel === BRAND);
    if (isPatch && x >= (found?.[0] ?? 0)) found = [x - PATCH_PX / 2, y];
  }
  return found ?? assert.fail("nothing on the screen has the brand's colour");
}

/** When the screen last changed, once it has been still for a while. A few columns see any line of text change. */
async function whenStill(screen: Screen): Promise<number> {
  const rows = Array.from({ length: screen.height / 10 }, (_, row) => row * 10);
  let last = { picture: "", at: performance.now() };
  while (performance.now() - last.at < STILL_MS) {
    const picture = rows.map((y) => screen.pixels(screen.width / 2 - 32, y, 64).join()).join();
    if (picture !== last.picture) last = { picture, at: performance.now() };
    await setTimeout(10);
  }
  return last.at;
}

async function launcherOf(
  computer: Computer,
  screen: Screen,
  start: () => Program,
): Promise<Launch> {
  const close = async (program: Program): Promise<void> => {
    const [started, exited] = [program.descendants(), once(program.child, "exit")];
    await computer.run("wmctrl", "-c", ":ACTIVE:");
    await exited;
    await expectEnded(started);
  };
  // A rehearsal fills the caches, and shows what to look for.
  const rehearsal = start();
  await rehearsal.whileRunning(setTimeout(RESTING_MS));
  const mark = landmark(screen);
  await close(rehearsal);
  const isUsable = () => screen.pixels(...mark, 1)[0] === BRAND;

  return async (during) => {
    await whenShown(() => !isUsable());
    await setTimeout(300);
    const startedAt = performance.now();
    const program = start();
    const usableMs = (await program.whileRunning(whenShown(isUsable, 2))) - startedAt;
    const settledMs = async () => (await whenStill(screen)) - startedAt;
    const result = await during({ program, usableMs, settledMs });
    await close(program);
    return result;
  };
}

/** Takes `sample` of each program in turns. */
async function compare(
  unit: string,
  limit: number,
  rounds: number,
  sample: (run: Run, isOurs: boolean) => Promise<number>,
): Promise<Measure[]> {
  await using seat = new Seat();
  const screen = await seat.prepare("1440x900");
  const { computer, host } = seat.app;
  await host.stop();
  // The pointer is part of the picture, and changes its shape.
  await computer.run("xdotool", "mousemove", "0", "0");
  const chromium = [
    `--app=${EMPTY_PAGE}`,
    "--window-size=1280,800",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    `--proxy-server=${NOWHERE}`,
    // The second keeps a warning about the first off the page.
    ...(process.getuid?.() === 0 ? ["--no-sandbox", "--test-type"] : []),
  ];
  const [makelore, empty] = [computer.program("makelore"), join(BUILD, "empty-window")];
  const by = async (program: string, args: string[], env?: Env) => {
    const launch = await launcherOf(computer, screen, () => computer.start(program, args, env));
    return () => launch((run) => sample(run, program === makelore && !env));
  };
  const peer = measure(`empty Tauri window (${unit})`);
  const ours = headline(`Makelore (${unit})`, { of: "median", limit, peer });
  const [inSoftware, inChromium] = [
    measure(`the same, drawing in software (${unit})`),
    measure(`empty chromium --app (${unit})`),
  ];
  const measures = await interleave(scaled(rounds), [
    [ours, await by(makelore, [])],
    [peer, await by(empty, [])],
    // With no graphics card Makelore draws in software, and a plain Tauri app does not. These two leave that out.
    [inSoftware, await by(empty, [], { WEBKIT_DISABLE_DMABUF_RENDERER: "1" })],
    [
      measure(`Makelore, drawing as the empty window does (${unit})`, { of: "median", peer }),
      await by(makelore, [], { WEBKIT_DISABLE_DMABUF_RENDERER: "0" }),
    ],
    [inChromium, await by("chromium", chromium)],
  ]);
  return [
    ...measures,
    against(ours, inSoftware, `software (${unit})`),
    against(ours, inChromium, `Chromium (${unit})`),
  ];
}

export async function start(): Promise<Measure[]> {
  const greeted = measure("Makelore, until signed in and greeted (ms)");
  const measures = await compare("ms", 1.2, 15, async ({ usableMs, settledMs }, isOurs) => {
    const ms = await settledMs();
    if (isOurs) greeted.samples.push(ms);
    return usableMs;
  });
  // The first frame comes before the app's script, and a click on it is carried out once that has run.
  return [...measures, { ...greeted, target: { of: "median", peer: measures[0]?.target?.peer } }];
}

export function idleMemory(): Promise<Measure[]> {
  return compare("MiB", 1.25, 5, async ({ program }, isOurs) => {
    await setTimeout(RESTING_MS);
    if (isOurs) assertSignedInAtEmbeddedServer(program);
    return pssMib(program);
  });
}

/** Each of the two has a database open. */
function assertSignedInAtEmbeddedServer({ child }: Program): void {
  const folder = `/proc/${child.pid}/fd`;
  const open = readdirSync(folder).map((name) => readlinkSync(join(folder, name)));
  for (const part of ["/accounts/", "/works-square/"])
    assert.ok(
      open.some((path) => path.includes(part)),
      part,
    );
}
