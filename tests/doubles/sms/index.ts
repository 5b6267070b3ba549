// Aliyun's SendSms on loopback. The statuses of its refusals and its limits for one number are
// as commonly reported; they were never compared with the real service.

import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text as readText } from "node:stream/consumers";
import { Loopback } from "../loopback.ts";
import { ALGORITHM, sha256, signatureOf } from "./signature.ts";

export interface SmsAccount {
  accessKeyId: string;
  accessKeySecret: string;
  signName: string;
  templateCode: string;
}

/** The sign name has every kind of letter that encoders disagree about. */
export const SMS_ACCOUNT: SmsAccount = {
  accessKeyId: "testKeyId",
  accessKeySecret: "9d2c.SmsDoubleSecret",
  signName: "测试 A*~",
  templateCode: "SMS_1",
};

export interface Sms {
  phone: string;
  code: string;
}

interface Verdict {
  /** Such as `isv.OUT_OF_SERVICE`. */
  code: string;
  /** Defaults to 200, as for every business failure. */
  status?: number;
}

/** `cut` drops the connection; `webPage` answers as a school's login portal does. */
export type SmsFailure = Verdict | "cut" | "webPage";

const MINUTE = 60_000;
const LIMITS = [
  { within: MINUTE, most: 1 },
  { within: 60 * MINUTE, most: 5 },
  { within: 24 * 60 * MINUTE, most: 10 },
];
const AUTHORIZATION = new RegExp(
  `^${ALGORITHM} Credential=([^,]+),SignedHeaders=([^,]+),Signature=([0-9a-f]{64})$`,
);

export async function startSmsDouble(account = SMS_ACCOUNT, now = Date.now): Promise<SmsDouble> {
  const server = createServer({ keepAliveTimeout: 0 });
  const double = new SmsDouble(await Loopback.listen(server), account, now);
  server.on("request", (request, response) => {
    double.handle(request, response).catch(() => response.destroy());
  });
  return double;
}

export class SmsDouble {
  readonly account: SmsAccount;
  /** The code of every reply so far: `OK`, or why nothing was sent. */
  readonly replies: string[] = [];
  readonly #loopback: Loopback;
  readonly #now: () => number;
  readonly #sent: (Sms & { at: number })[] = [];
  readonly #nonces = new Set<string>();
  readonly #failures: SmsFailure[] = [];

  constructor(loopback: Loopback, account: SmsAccount, now: () => number) {
    this.#loopback = loopback;
    this.account = account;
    this.#now = now;
  }

  get endpoint(): string {
    return this.#loopback.origin;
  }

  /** What phones have received, oldest first. */
  get messages(): Sms[] {
    return this.#sent.map(({ phone, code }) => ({ phone, code }));
  }

  /** The latest code that `phone` has received. */
  codeFor(phone: string): string {
    const message = this.#sent.findLast((sent) => sent.phone === phone);
    if (!message) throw new Error(`${phone} got no message. Replies: ${this.replies}`);
    return message.code;
  }

  /** Each failure answers one request that would have succeeded. */
  failNext(...failures: SmsFailure[]): void {
    this.#failures.push(...failures);
  }

  close(): Promise<void> {
    return this.#loopback.close();
  }

  async handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? "/", "http://double");
    const body = await readText(request);
    const outcome = this.#authenticate(request, url, body) ?? this.#send(url.searchParams);
    this.replies.push(typeof outcome === "string" ? outcome : outcome.code);
    if (outcome === "cut") {
      response.destroy();
    } else if (outcome === "webPage") {
      response.writeHead(200, { "content-type": "text/html" }).end("<h1>Please sign in</h1>");
    } else {
      const { code, status = 200 } = outcome;
      const receipt = code === "OK" && { BizId: `${this.#sent.length}^0` };
      response.writeHead(status, { "content-type": "application/json;charset=utf-8" });
      response.end(
        JSON.stringify({ Code: code, Message: code, RequestId: randomUUID(), ...receipt }),
      );
    }
  }

  #authenticate(request: IncomingMessage, url: URL, body: string): Verdict | undefined {
    const header = (name: string) => request.headers[name]?.toString() ?? "";
    const refuse = (code: string, status = 400) => ({ code, status });
    const [, id, list = "", signature] = AUTHORIZATION.exec(header("authorization")) ?? [];
    const names = list.split(";");
    const required = Object.keys(request.headers).filter((name) => /^(host$|x-acs-)/.test(name));
    if (!id || required.some((name) => !names.includes(name))) return refuse("IncompleteSignature");
    if (id !== this.account.accessKeyId) return refuse("InvalidAccessKeyId.NotFound", 404);

    const headers = Object.fromEntries(names.map((name) => [name, header(name)]));
    const signed = { method: request.method ?? "", url, headers, body };
    const isGenuine = signature === signatureOf(signed, this.account.accessKeySecret);
    if (!isGenuine || header("x-acs-content-sha256") !== sha256(body))
      return refuse("SignatureDoesNotMatch");

    const [date, nonce] = [header("x-acs-date"), header("x-acs-signature-nonce")];
    if (!/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ$/.test(date)) return refuse("InvalidTimeStamp.Format");
    if (Math.abs(Date.parse(date) - this.#now()) > 15 * MINUTE)
      return refuse("InvalidTimeStamp.Expired");
    if (!nonce) return refuse("MissingSignatureNonce");
    if (this.#nonces.has(nonce)) return refuse("SignatureNonceUsed");
    this.#nonces.add(nonce);
    if (header("x-acs-version") !== "2017-05-25") return refuse("InvalidVersion");
    if (header("x-acs-action") !== "SendSms") return refuse("InvalidAction.NotFound", 404);
    return undefined;
  }

  #send(query: URLSearchParams): SmsFailure {
    const phone = query.get("PhoneNumbers") ?? "";
    const code = codeIn(query.get("TemplateParam"));
    const at = this.#now();
    const earlier = this.#sent.filter((sent) => sent.phone === phone);
    const isOver = LIMITS.some(
      ({ within, most }) => earlier.filter((sent) => at - sent.at < within).length >= most,
    );
    if (!/^(\+?86|0086)?1[3-9]\d{9}$/.test(phone)) return { code: "isv.MOBILE_NUMBER_ILLEGAL" };
    if (query.get("SignName") !== this.account.signName)
      return { code: "isv.SMS_SIGNATURE_ILLEGAL" };
    if (query.get("TemplateCode") !== this.account.templateCode)
      return { code: "isv.SMS_TEMPLATE_ILLEGAL" };
    if (!code) return { code: "isv.TEMPLATE_MISSING_PARAMETERS" };
    if (isOver) return { code: "isv.BUSINESS_LIMIT_CONTROL" };

    const failure = this.#failures.shift();
    if (!failure) this.#sent.push({ phone, code, at });
    return failure ?? { code: "OK" };
  }
}

function codeIn(parameters: string | null): string | undefined {
  try {
    const { code } = JSON.parse(parameters ?? "");
    return typeof code === "string" ? code : undefined;
  } catch {
    return undefined;
  }
}
