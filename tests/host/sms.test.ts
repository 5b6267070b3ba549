// Signing in with a code, from the bridge through a school's server to Aliyun's double.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import type { SmsFailure } from "../doubles/sms/index.ts";
import { App, PUPIL } from "./support/app.ts";
import { codeOf, refusalOf } from "./support/bridge.ts";

const app = new App();
after(() => app[Symbol.asyncDispose]());
const sms = await app.startSms();
const [school] = await Promise.all([app.startSchool({ sms }), app.serve()]);
const { bridge } = app;
let pupils = 0;

/** Limits count by number, so each test has its own. */
async function newPhone(): Promise<string> {
  const phone = String(13_900_000_000 + ++pupils);
  await school.addUser({ ...PUPIL, name: `同学${pupils}`, phone });
  await bridge.call("account.logout", null);
  await bridge.call("account.chooseServer", { address: school.address });
  return phone;
}

const sendCode = (phone: string) => bridge.call("account.sendCode", { phone });
const login = (phone: string, code: string) => bridge.call("account.loginByCode", { phone, code });
const otherThan = (code: string) => (code === "000000" ? "000001" : "000000");

test("this computer has no sender, and says so", async () => {
  assert.equal((await bridge.call("account.chooseServer", { address: null })).sms, false);
  assert.match((await refusalOf(sendCode(PUPIL.phone))).message, /短信/);
});

test("a code signs in once, and survives a typing mistake", async () => {
  const phone = await newPhone();
  assert.equal((await bridge.call("account.server", null)).sms, true);
  assert.deepEqual(await sendCode(phone), { resendIn: 60 });
  const code = sms.codeFor(phone);
  assert.match(code, /^\d{6}$/);
  assert.equal(await codeOf(login(phone, otherThan(code))), "wrongCredentials");
  await login(phone, code);
  assert.equal((await app.signedIn()).user.username, `同学${pupils}`);

  await bridge.call("account.logout", null);
  assert.equal(await codeOf(login(phone, code)), "wrongCredentials");
});

test("a number and a code work as people paste them", async () => {
  const phone = await newPhone();
  await sendCode(`+86 ${phone.replace(/(...)(....)/, "$1 $2 ")}`);
  await login(phone.replace(/(...)(....)/, "$1-$2-"), ` ${sms.codeFor(phone)}\n`);
  assert.equal((await app.signedIn()).user.username, `同学${pupils}`);
});

test("a second request at once sends nothing, and leaves the first code good", async () => {
  const phone = await newPhone();
  await sendCode(phone);
  const asked = sms.replies.length;
  assert.deepEqual([await codeOf(sendCode(phone)), sms.replies.length], ["throttled", asked]);
  await login(phone, sms.codeFor(phone));
});

test("a number with no account is answered alike, and gets nothing", async () => {
  await newPhone();
  const asked = sms.replies.length;
  assert.deepEqual([await sendCode("13700000000"), sms.replies.length], [{ resendIn: 60 }, asked]);
  assert.equal(await codeOf(sendCode("1370000")), "invalidInput");
});

function check(failure: SmsFailure, advice: RegExp): void {
  test(`${JSON.stringify(failure)} from the sender is explained`, async () => {
    const phone = await newPhone();
    sms.failNext(failure);
    const error = await refusalOf(sendCode(phone));
    assert.match(error.message, advice);
    assert.doesNotMatch(error.message, /[a-z]/i);
    assert.ok(!JSON.stringify(error).includes(sms.account.accessKeySecret));
  });
}

check({ code: "isv.OUT_OF_SERVICE" }, /管理员/);
check({ code: "isv.SMS_TEMPLATE_ILLEGAL" }, /管理员/);
check({ code: "SignatureDoesNotMatch", status: 400 }, /管理员/);
check({ code: "isv.BUSINESS_LIMIT_CONTROL" }, /再试/);
check("cut", /再试/);
check("webPage", /再试/);
