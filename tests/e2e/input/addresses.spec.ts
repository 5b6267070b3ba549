// A vendor names the address of each result. It cannot use that to reach a private service.

import type { RequestListener } from "node:http";
import { expect, test } from "@playwright/test";
import { CLIP } from "../../doubles/media/index.ts";
import { type Site, startSite } from "../../doubles/site/index.ts";
import { tone, toWav } from "../../doubles/wav.ts";
import { pointsUsedBy } from "../../host/support/robot.ts";
import { type Enclosure, enclose, expectUntroubled } from "./enclosure.ts";
import { PICTURE, Records } from "./records.ts";

/** Each is 127.0.0.1, where the private service listens. */
const SPELLINGS = ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"];
const REFUSED = expect.stringMatching(/内部网络.*download_origins/);
const ARRIVED = "arrived";

let intranet: Site;
test.beforeEach(async () => {
  // Its files are good, so only the server's refusal keeps them from a student.
  const file =
    (bytes: Buffer): RequestListener =>
    (_, response) =>
      response.end(bytes);
  intranet = await startSite({
    "/png": file(PICTURE),
    "/mp4": file(CLIP),
    "/wav": file(toWav(tone())),
  });
});
test.afterEach(() => intranet.close());

/** Its file of the kind that the vendor has at `url`. */
function privateFile(url: string, host = "127.0.0.1"): string {
  return `${intranet.origin.replace("127.0.0.1", host)}/${/\.(\w+)\?/.exec(url)?.[1]}`;
}

for (const [network, env] of [
  ["directly", { NO_PROXY: "*" }],
  ["through a proxy @slow", {}],
] as const)
  test(`a private address gets no request and costs nothing, ${network}`, async () => {
    await using at = await enclose("SQLite", env);
    const ways = SPELLINGS.flatMap((host) => [
      (url: string) => privateFile(url, host),
      (url: string) => at.vendor.redirectTo(privateFile(url, host)),
    ]);
    // Each medium takes each way once, in whatever order the results are made.
    const untaken = new Map(["png", "mp4", "wav"].map((kind) => [kind, [...ways]]));
    at.vendor.media.announce = (url) =>
      untaken.get(/\.(\w+)\?/.exec(url)?.[1] ?? "")?.pop()?.(url) ?? url;

    const outcomes = await Promise.all(ways.map(() => orderEachMedium(at)));
    expect(intranet.visits).toEqual([]);
    expect(outcomes).toEqual(ways.map(() => [REFUSED, REFUSED, REFUSED]));
    expect(await pointsUsedBy(at.admin)).toBe(0);
    expectUntroubled(at);
  });

test("download_origins admits that origin alone, and the vendor may redirect to itself", async () => {
  await using at = await enclose("SQLite", {
    NO_PROXY: "*",
    WORKS_DOWNLOAD_ORIGINS: intranet.origin,
  });
  const { vendor } = at;
  vendor.media.announce = (url) => vendor.redirectTo(vendor.redirectTo(privateFile(url)));
  expect(await orderEachMedium(at)).toEqual([ARRIVED, ARRIVED, ARRIVED]);
  expect(intranet.visits.map(({ path, headers }) => [path, headers.authorization]).sort()).toEqual([
    ["/mp4", undefined],
    ["/png", undefined],
    ["/wav", undefined],
  ]);
  expect(await pointsUsedBy(at.admin)).toBeGreaterThan(0);

  vendor.media.announce = (url) => privateFile(url, "localhost");
  expect(await speak(at)).toEqual(REFUSED);
  expect(intranet.visits).toHaveLength(3);
});

/** For an image, a video and speech: `ARRIVED`, or what the user is told instead. */
function orderEachMedium(at: Enclosure): Promise<string[]> {
  return Promise.all([generate(at, "image"), generate(at, "video"), speak(at)]);
}

async function generate(at: Enclosure, medium: string): Promise<string> {
  const records = new Records(at, at.admin);
  await records.setField("medium", medium);
  const { assetIds, problem } = await records.task();
  return assetIds.length > 0 ? ARRIVED : `${problem?.message}`;
}

async function speak({ admin }: Enclosure): Promise<string> {
  const response = await admin.fetch("POST", "/api/speech/syntheses?module=robot", {
    text: "你好",
  });
  const reply = await response.text();
  return response.ok ? ARRIVED : reply;
}
