// A second node gives nobody a second allowance.

import { expect } from "@playwright/test";
import { PUPIL } from "../../host/support/app.ts";
import { fillSlots } from "../../host/support/canvas.ts";
import { pointsUsedBy } from "../../host/support/robot.ts";
import { PRICE } from "../../host/support/workspace.ts";
import { onBoth, test } from "./cluster.ts";
import { complete, Design, post, race, tally } from "./requests.ts";

const SLOW = { tag: "@slow" };
const CLASS = "七年级1班";

test("calls that race on both nodes do not overspend", SLOW, async ({ cluster, vendor }) => {
  await cluster.start();
  const admin = await cluster.admin();
  await fillSlots(admin, vendor);
  const pupil = await cluster.enrol(PUPIL);
  // Each call wants a point, and the vendor reports twice that.
  vendor.script([{ repeats: true, steps: [{ text: "好。" }], usage: { input: 10, output: 2000 } }]);
  const spendAll = async (accounts: typeof pupil | (typeof pupil)[0][]) => {
    const counts = await tally(
      race(accounts, 40, (it) => complete(it, "写一篇作文", { max_tokens: 1000 })),
    );
    const { 200: answered = 0, 402: spent = 0, 429: busy = 0 } = counts;
    expect(answered + spent + busy, JSON.stringify(counts)).toBe(40);
    return answered;
  };

  await test.step("a person's allowance", async () => {
    await admin.changePerson(PUPIL.name, { allowance: 5 });
    expect(await spendAll(pupil)).toBe(5);
    expect(await onBoth(pupil, pointsUsedBy)).toEqual([5, 5]);
    expect(await vendor.sent(() => true)).toHaveLength(5);
  });

  await test.step("a class's, shared by two who are at different nodes", async () => {
    const classmate = (name: string) =>
      cluster.enrol({ name, password: PUPIL.password, class: CLASS });
    const both = [(await classmate("小刚"))[0], (await classmate("小丽"))[1]] as const;
    await admin.changeClass(CLASS, { allowance: 5 });
    await spendAll(both);
    const [one, other] = await onBoth(both, pointsUsedBy);
    expect(one + other).toBeLessThanOrEqual(5);
    expect(one + other).toBeGreaterThan(4.5);
  });

  await test.step("points for one picture, and a quote at each node", async () => {
    await admin.changePerson(PUPIL.name, { allowance: 5 + PRICE.images });
    const offers = await onBoth(pupil, async (account) => {
      const design = await Design.create(account);
      return { account, design, quoteId: (await design.quote(account)).id };
    });
    const release = await cluster.database.hold("SELECT FROM users FOR UPDATE");
    const replies = offers.map(({ account, design, quoteId }) =>
      account.fetch("POST", `${design.path}/tasks`, { quoteId }),
    );
    await cluster.database.untilBlocked(2);
    await release();
    expect((await tally(replies))[200]).toBe(1);
    await onBoth(offers, ({ account, design }) => design.works(account));
    expect([vendor.media.jobs.length, await pointsUsedBy(pupil[0])]).toEqual([1, 5 + PRICE.images]);
  });
  await cluster.expectTidy();
});

test(
  "model calls and guessed passwords are counted together",
  SLOW,
  async ({ cluster, vendor }) => {
    await cluster.start({ WORKS_LIMITS_MODEL_CALLS_PER_MINUTE: "7" });
    await (await cluster.admin()).addVendor(vendor);
    const pupil = await cluster.enrol(PUPIL);
    vendor.script([{ repeats: true, steps: [{ text: "好。" }] }]);
    expect(await tally(race(pupil, 20, (it) => complete(it, "在吗")))).toEqual({ 200: 7, 429: 13 });

    const logIn = (password: string) => (node: { address: string }) =>
      post(node.address, "/api/auth/login", { username: PUPIL.name, password });
    expect(await tally(race(cluster.nodes, 12, logIn("记错了的密码")))).toEqual({ 401: 5, 429: 7 });
    expect(await tally([...cluster.nodes, cluster].map(logIn(PUPIL.password)))).toEqual({ 429: 3 });
    await cluster.expectTidy();
  },
);

// A small limit is exact. A larger one may be off by a twentieth for each node.
for (const [limit, slack] of [
  [30, 0],
  [200, 20],
] as const)
  test(`${limit} requests a minute is the limit of both together`, SLOW, async ({ cluster }) => {
    await cluster.start({ WORKS_LIMITS_REQUESTS_PER_MINUTE: String(limit) });
    await cluster.addUser(PUPIL);
    const [pupil, admin] = [await cluster.signIn(PUPIL), await cluster.admin()];
    // The count starts again at each minute of the clock.
    await expect.poll(() => new Date().getSeconds()).toBeLessThan(40);
    const asking = Array.from({ length: 10 }, async () => {
      const replies = [];
      while (replies.length < limit / 5) replies.push(await pupil.fetch("GET", "/api/auth/me"));
      return replies;
    });
    const { 200: allowed = 0, 429: refused = 0 } = await tally((await Promise.all(asking)).flat());
    expect(allowed + refused).toBe(2 * limit);
    expect(Math.abs(allowed - limit), `${allowed} were allowed`).toBeLessThanOrEqual(slack);
    expect((await admin.fetch("GET", "/api/auth/me")).status).toBe(200);
  });
