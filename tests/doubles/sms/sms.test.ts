import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { type TestContext, test } from "node:test";
import { SMS_ACCOUNT, type SmsDouble, startSmsDouble } from "./index.ts";
import { ALGORITHM, canonicalRequest, sha256, signatureOf } from "./signature.ts";

// What the signer of the vendor's SDK makes of a made-up account.
const SECRET = "testKeySecret";
const QUERY =
  "PhoneNumbers=13800000000&SignName=%E6%B5%8B%E8%AF%95%20A%2A~&TemplateCode=SMS_1&TemplateParam=%7B%22code%22%3A%22123456%22%7D";
const HEADERS = {
  host: "dysmsapi.aliyuncs.com",
  "x-acs-action": "SendSms",
  "x-acs-content-sha256": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
  "x-acs-date": "2026-01-02T03:04:05Z",
  "x-acs-signature-nonce": "nonce-0001",
  "x-acs-version": "2017-05-25",
};
const HASH = "c5ebac73fd45d1fba30222174e3f6265eb742bf51ee433edd902833fa502185f";
const SIGNATURE = "3b6201765f9c29e76e2965a27226639e340d8b4f01473843b1d09ea0776794fa";

interface Changes {
  query?: string;
  headers?: Record<string, string>;
  unsigned?: Record<string, string>;
  id?: string;
  signature?: string;
}

async function start(t: TestContext, clock = { minutes: 0 }): Promise<SmsDouble> {
  const now = () => Date.parse(HEADERS["x-acs-date"]) + clock.minutes * 60_000;
  const double = await startSmsDouble({ ...SMS_ACCOUNT, accessKeySecret: SECRET }, now);
  t.after(() => double.close());
  return double;
}

/** Sends the vector with `changes` to the double, and gives the status and the code. */
async function send(double: SmsDouble, changes: Changes = {}): Promise<string> {
  const url = new URL(`/?${changes.query ?? QUERY}`, double.endpoint);
  const headers = { ...HEADERS, ...changes.headers };
  const signature =
    changes.signature ?? signatureOf({ method: "POST", url, headers, body: "" }, SECRET);
  const names = Object.keys(headers).join(";");
  const authorization = `${ALGORITHM} Credential=${changes.id ?? "testKeyId"},SignedHeaders=${names},Signature=${signature}`;
  const options = { method: "POST", headers: { ...headers, ...changes.unsigned, authorization } };
  const [response] = await once(request(url, options).end(), "response");
  return `${response.statusCode} ${((await json(response)) as { Code: string }).Code}`;
}

const anew = (): Changes => ({ headers: { "x-acs-signature-nonce": randomUUID() } });

test("signs as the vendor's SDK does", () => {
  const url = new URL(`http://double/?${QUERY}`);
  const signed = { method: "POST", url, headers: HEADERS, body: "" };
  assert.deepEqual(
    [sha256(canonicalRequest(signed)), signatureOf(signed, SECRET)],
    [HASH, SIGNATURE],
  );
});

function check(name: string, changes: Changes, expected: string): void {
  test(`${name}: ${expected}`, async (t) => {
    const double = await start(t);
    const messages = expected === "200 OK" ? [{ phone: "13800000000", code: "123456" }] : [];
    assert.deepEqual([await send(double, changes), double.messages], [expected, messages]);
  });
}

const query = (from: string, to: string) => ({ query: QUERY.replace(from, to) });
const header = (name: string, value: string) => ({ headers: { [`x-acs-${name}`]: value } });
const signature = SIGNATURE;

check("the vector", { signature }, "200 OK");
check("a space as +", { ...query("%20", "+"), signature }, "200 OK");
check("another order", { query: QUERY.split("&").reverse().join("&"), signature }, "200 OK");
check("a changed number", { ...query("138", "139"), signature }, "400 SignatureDoesNotMatch");
check("another body's hash", header("content-sha256", HASH), "400 SignatureDoesNotMatch");
check("an unsigned header", { unsigned: { "x-acs-extra": "1" } }, "400 IncompleteSignature");
check("an unknown key", { id: "other" }, "404 InvalidAccessKeyId.NotFound");
check("an old date", header("date", "2026-01-02T02:04:05Z"), "400 InvalidTimeStamp.Expired");
check("milliseconds", header("date", "2026-01-02T03:04:05.000Z"), "400 InvalidTimeStamp.Format");
check("another action", header("action", "SendBatchSms"), "404 InvalidAction.NotFound");
check("a short number", query("138", "38"), "200 isv.MOBILE_NUMBER_ILLEGAL");
check("another sign name", query("%20A", ""), "200 isv.SMS_SIGNATURE_ILLEGAL");
check("another template", query("SMS_1", "SMS_2"), "200 isv.SMS_TEMPLATE_ILLEGAL");
check("another variable", query("%22code", "%22pin"), "200 isv.TEMPLATE_MISSING_PARAMETERS");

test("a nonce works once, and a number gets one message a minute", async (t) => {
  const clock = { minutes: 0 };
  const double = await start(t, clock);
  const replies = [await send(double), await send(double), await send(double, anew())];
  clock.minutes = 1;
  assert.deepEqual(
    [...replies, await send(double, anew())],
    ["200 OK", "400 SignatureNonceUsed", "200 isv.BUSINESS_LIMIT_CONTROL", "200 OK"],
  );
});

test("fails as it is told to, and sends nothing then", async (t) => {
  const double = await start(t);
  double.failNext({ code: "isv.OUT_OF_SERVICE" }, "cut", "webPage");
  assert.equal(await send(double, anew()), "200 isv.OUT_OF_SERVICE");
  await assert.rejects(send(double, anew()), { code: "ECONNRESET" });
  await assert.rejects(send(double, anew()), SyntaxError);
  assert.deepEqual(double.messages, []);
  assert.equal(await send(double, anew()), "200 OK");
});
