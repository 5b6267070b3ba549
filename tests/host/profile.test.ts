// A user's name and picture, which follow the account.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { App, PUPIL } from "./support/app.ts";
import { codeOf } from "./support/bridge.ts";
import { WAV } from "./support/files.ts";

const app = new App();
after(() => app[Symbol.asyncDispose]());
const school = await app.openAtSchool();
const { bridge } = app;

const DETAILS = { name: "王小红", age: 12, gender: "female" } as const;

/** Each shows the same four grey squares, once it is turned and cropped. */
const picture = (name: string) => readFileSync(join(import.meta.dirname, "fixtures/avatars", name));

async function avatarFrom(name: string): Promise<Buffer> {
  await bridge.upload("profile.setAvatar", null, picture(name));
  return bridge.download("profile.avatar", null);
}

test("a picture does not answer the first login's question", async () => {
  await avatarFrom("upright.jpg");
  assert.equal((await bridge.read("profile.watch", null)).confirmed, false);
});

test("JPEG, WebP and PNG are turned upright and cropped to their centre", async () => {
  const upright = await avatarFrom("upright.jpg");
  assert.equal(upright.toString("latin1", 8, 12), "WEBP");
  for (const name of ["sideways.jpg", "upright.webp", "wide.png"]) {
    assert.ok(upright.equals(await avatarFrom(name)), name);
  }
});

function checkRefused(name: string, bytes: Uint8Array): void {
  test(`${name} is refused, and the picture stays`, async () => {
    const before = await avatarFrom("upright.jpg");
    assert.equal(await codeOf(bridge.upload("profile.setAvatar", null, bytes)), "invalidInput");
    assert.deepEqual(await bridge.download("profile.avatar", null), before);
  });
}

checkRefused("an empty file", Buffer.alloc(0));
checkRefused("a sound", WAV);
checkRefused("an SVG", Buffer.from('<svg xmlns="http://www.w3.org/2000/svg"/>'));
checkRefused("half a PNG", picture("wide.png").subarray(0, 60));

const MISTAKES = {
  "a blank name": { name: " \u3000" },
  "a long name": { name: "名".repeat(200) },
  "an age of 200": { age: 200 },
};
for (const [name, change] of Object.entries(MISTAKES)) {
  test(`${name} is refused`, async () => {
    const saving = bridge.call("profile.save", { ...DETAILS, ...change });
    assert.equal(await codeOf(saving), "invalidInput");
  });
}

test("another computer shows the same profile, and follows its changes", async () => {
  await bridge.call("profile.save", { ...DETAILS, name: ` ${DETAILS.name} ` });
  const avatar = await avatarFrom("wide.png");
  const profile = await bridge.read("profile.watch", null);
  assert.deepEqual(profile, { ...DETAILS, avatar: profile.avatar, confirmed: true });

  await using other = new App();
  await other.serve();
  await other.signIn(PUPIL, school.address);
  assert.deepEqual(await other.bridge.read("profile.watch", null), profile);
  assert.deepEqual(await other.bridge.download("profile.avatar", null), avatar);

  await bridge.call("profile.removeAvatar", null);
  await other.bridge.call("account.check", null);
  assert.deepEqual(await other.bridge.read("profile.watch", null), { ...profile, avatar: null });
});

test("a change that cannot reach the school is refused, not lost", async () => {
  const before = await bridge.read("profile.watch", null);
  await school.stop();
  const code = await codeOf(bridge.call("profile.save", { ...DETAILS, name: "红红" }));
  await school.restart();
  assert.deepEqual([code, await bridge.read("profile.watch", null)], ["unreachable", before]);
});
