// For each operation of the server, a request that it accepts. Bad input that starts from one gets
// past the look-up of a record, and so reaches the handler's own work.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { tone, toWav } from "../../doubles/wav.ts";
import { designed } from "../../host/support/canvas.ts";
import { releaseOf } from "../../host/support/plugins.ts";
import { versionOf } from "../../host/support/publish.ts";
import { SETTINGS } from "../../host/support/robot.ts";
import { SCHOOL_MODEL } from "../../host/support/services.ts";
import type { Account } from "../support/account.ts";
import type { Enclosure } from "./enclosure.ts";
import {
  AVATAR,
  COLLECTIONS,
  EXHIBIT,
  LESSON,
  newName,
  newPhone,
  OBSERVATION,
  PAGE,
  PICTURE,
  Records,
  UPDATE,
} from "./records.ts";

export interface Sample {
  token: string;
  path: Record<string, string>;
  query?: Record<string, string>;
  json?: object;
  bytes?: Buffer;
  /** Makes it a multipart form, whose first part is `json`. */
  form?: { jsonPart: string; files: Record<string, Buffer> };
}

type Recipe = (records: Records) => Promise<Partial<Sample>>;

export const METRICS_TOKEN = "metrics-token-of-the-test";
const SOUND = toWav(tone());
const WORKSPACE = "/api/canvas/workspaces/{workspaceId}";
const LESSONS = "/api/admin/learning/projects/{lessonId}";
const EXHIBITS = "/api/admin/museum/prompts/{exhibitId}";
const AGENT = "/api/robot/agents/{agentId}";

/** What stands in a path, unless the recipe says otherwise. */
const IDS: Record<string, (records: Records) => Promise<string>> = {
  ability: async () => "chat",
  agentId: async (it) => (await it.agent()).id,
  collection: async () => "scores",
  conversationId: (it) => it.conversationId(),
  departmentId: async (it) => (await it.department()).id,
  deviceId: (it) => it.deviceId(),
  documentId: async () => "best",
  exhibitId: async (it) => (await it.exhibit()).id,
  itemId: async (it) => `${(await it.task()).assetIds[0]}`,
  lessonId: async (it) => (await it.lesson()).id,
  number: async () => "1",
  pictureId: async (it) => `${(await it.lesson()).coverId}`,
  platform: async (it) => (await it.update()).platform,
  pluginId: async (it) => (await it.release()).pluginId,
  projectId: async (it) => (await it.saved()).id,
  projectKey: (it) => it.projectKey(),
  releaseId: async (it) => (await it.release()).id,
  sha256: async (it) => (await it.lesson()).archive.sha256,
  tenantId: async (it) => (await it.tenant()).id,
  userId: async (it) => (await it.person()).id,
  vendorId: async (it) => (await it.tenant()).vendorId,
  version: async (it) => (await it.update()).version,
  workId: async (it) => (await it.work()).id,
  workspaceId: async (it) => (await it.workspace()).id,
};

const json =
  (value: object): Recipe =>
  async () => ({ json: value });
const bytes =
  (value: Buffer, query = {}): Recipe =>
  async () => ({ bytes: value, query });
const inTenant = async (it: Records) => ({ token: (await it.tenant()).account.token });
const ofPerson = async (it: Records) => ({ token: (await it.person()).account.token });
const ofRun: Recipe = async (it) => ({ path: { itemId: (await it.run()).id } });
const ofTask: Recipe = async (it) => ({ path: { itemId: (await it.task()).id } });
const ofUpdate: Recipe = async (it) => ({ path: { releaseId: (await it.draftUpdate()).id } });
const ofDay: Recipe = async (it) => ({ query: { day: await it.day(), deviceId: "" } });
const personFields = () => ({
  name: "小明",
  role: "teacher",
  department: "一班",
  phone: newPhone(),
  teaches: ["一班"],
});

async function refreshTokenOf(it: Records): Promise<string> {
  const { login } = await it.person();
  return (await it.user.ask<{ refreshToken: string }>("POST", "/api/auth/login", login))
    .refreshToken;
}

async function revisionAt({ admin }: Records, path: string): Promise<number> {
  return (await admin.ask<{ revision: number }>("GET", path)).revision;
}

const exhibitRevision = async (it: Records) =>
  revisionAt(it, EXHIBITS.replace("{exhibitId}", (await it.exhibit()).id));

/** An operation that is not here needs only its path. */
const RECIPES: Record<string, Recipe> = {
  "GET /metrics": async () => ({ token: METRICS_TOKEN }),

  "POST /api/auth/login": async (it) => ({ json: (await it.person()).login }),
  "POST /api/auth/logout": async (it) => ({ json: { refreshToken: await refreshTokenOf(it) } }),
  "POST /api/auth/refresh": async (it) => ({
    json: { refreshToken: await refreshTokenOf(it), operationId: randomUUID() },
  }),
  "POST /api/auth/password": async (it) => ({
    ...(await ofPerson(it)),
    json: { current: (await it.person()).login.password, password: "另一个密码-2026" },
  }),
  "POST /api/auth/recovery-code": async (it) => ({
    ...(await ofPerson(it)),
    json: { password: (await it.person()).login.password },
  }),
  "POST /api/auth/recover": async (it) => {
    const { account, login } = await it.person();
    const { recoveryCode } = await account.ask<{ recoveryCode: string }>(
      "POST",
      "/api/auth/recovery-code",
      login,
    );
    return { json: { recoveryCode, password: "另一个密码-2026" } };
  },
  "POST /api/auth/sms/code": async () => ({ json: { phone: newPhone() } }),
  "POST /api/auth/sms/login": async (it) => {
    const { phone } = await it.person();
    await it.user.fetch("POST", "/api/auth/sms/code", { phone });
    return { json: { phone, code: it.at.sms.codeFor(phone) } };
  },
  "POST /api/auth/ticket/login": async (it) => ({
    json: await it.admin.ask<object>("POST", "/api/auth/ticket"),
  }),

  "PUT /api/profile": json({
    details: { name: "小明", age: 12, gender: "other" },
    observations: [OBSERVATION],
  }),
  "PUT /api/profile/avatar": bytes(AVATAR),
  "GET /api/profile/avatar": (it) => it.avatar().then(() => ({})),
  "GET /api/observations/{userId}/{conversationId}": async (it) => ({
    path: { userId: (await it.me()).id },
  }),
  "PUT /api/saved-projects": async () => ({ query: { name: newName() }, bytes: LESSON }),

  "POST /api/admin/departments": async () => ({ json: { name: newName() } }),
  "PUT /api/admin/departments/{departmentId}": async () => ({ json: { name: newName() } }),
  "POST /api/admin/people": async () => ({ json: { ...personFields(), username: newName() } }),
  "PUT /api/admin/people/{userId}": async () => ({ json: personFields() }),
  "POST /api/admin/passwords": async (it) => ({ json: { userIds: [(await it.person()).id] } }),
  "POST /api/admin/passwords/export": json([
    { name: "小明", username: "ming", department: "一班", password: "abcd-2345" },
  ]),
  "POST /api/admin/roster/preview": bytes(Buffer.from("姓名,学号,班级\n小明,2026001,一班\n")),
  "POST /api/admin/roster": async () => ({
    json: {
      rows: [
        {
          name: "小明",
          username: newName(),
          department: "一班",
          phone: "",
          role: "学生",
          place: "第 2 行",
        },
      ],
    },
  }),
  "POST /api/admin/tenants": async () => ({ json: { name: newName(), administrator: newName() } }),
  "PUT /api/admin/tenants/{tenantId}": async () => ({ json: { name: newName(), period: "week" } }),

  "PUT /api/admin/vendors/{vendorId}": async (it) => {
    const { dashScopeUrl: baseUrl, key: apiKey } = it.at.vendor;
    return {
      ...(await inTenant(it)),
      json: { provider: "dashscope", name: "百炼", baseUrl, apiKey },
    };
  },
  "DELETE /api/admin/vendors/{vendorId}": inTenant,
  "GET /api/admin/vendors/{vendorId}/models": inTenant,
  "PUT /api/admin/slots/{ability}": async (it) => ({
    ...(await inTenant(it)),
    json: [{ vendorId: (await it.tenant()).vendorId, model: SCHOOL_MODEL, voice: "Cherry" }],
  }),
  "POST /api/admin/services/test": json({ ability: "chat", model: SCHOOL_MODEL }),
  "POST /api/gateway/v1/chat/completions": json({
    model: SCHOOL_MODEL,
    stream: true,
    messages: [{ role: "user", content: "讲个故事" }],
  }),
  "POST /api/speech/syntheses": async () => ({
    query: { module: "robot" },
    json: { text: "你好", voice: "Cherry" },
  }),
  "POST /api/speech/transcriptions": bytes(SOUND, { module: "code" }),

  [`PUT ${WORKSPACE}`]: json({ name: "海报" }),
  [`DELETE ${WORKSPACE}`]: async () => ({ query: { name: "海报" } }),
  [`PUT ${WORKSPACE}/assets/{itemId}`]: async () => ({
    path: { itemId: randomUUID() },
    query: { name: "照片.png" },
    bytes: PICTURE,
  }),
  [`POST ${WORKSPACE}/edits`]: async (it) => {
    const { form } = await it.user.ask<{ form: { version: number } }>(
      "GET",
      (await it.workspace()).path,
    );
    const edits = [
      { type: "set", field: "style", value: "水彩" },
      { type: "set", field: "lettering", value: ["春天"] },
    ];
    return { json: { operationId: randomUUID(), baseVersion: form.version, edits } };
  },
  [`POST ${WORKSPACE}/quotes`]: async () => ({ json: { operationId: randomUUID() } }),
  [`POST ${WORKSPACE}/runs`]: async () => ({
    json: { operationId: randomUUID(), text: "画一只猫" },
  }),
  [`GET ${WORKSPACE}/runs/{itemId}`]: ofRun,
  [`DELETE ${WORKSPACE}/runs/{itemId}`]: ofRun,
  [`POST ${WORKSPACE}/tasks`]: async (it) => ({ json: { quoteId: (await it.quote()).id } }),
  [`GET ${WORKSPACE}/tasks/{itemId}`]: ofTask,
  [`DELETE ${WORKSPACE}/tasks/{itemId}`]: ofTask,

  "POST /api/admin/museum/imports": async () => ({
    query: { name: "提示词.csv" },
    bytes: Buffer.from(`标题,提示词\n${newName()},一只橘猫\n`),
  }),
  [`PUT ${EXHIBITS}`]: async (it) => ({
    json: { ...EXHIBIT, revision: await exhibitRevision(it) },
  }),
  [`PUT ${EXHIBITS}/picture`]: bytes(PICTURE),
  [`POST ${EXHIBITS}/review`]: async (it) => ({
    json: { publish: true, revision: await exhibitRevision(it) },
  }),

  [`PUT ${LESSONS}`]: async (it) => {
    const revision = await revisionAt(it, LESSONS.replace("{lessonId}", (await it.lesson()).id));
    return {
      json: {
        title: "小球",
        summary: "会跳",
        level: "beginner",
        tags: ["游戏"],
        readme: "让它跳。",
        revision,
      },
    };
  },
  [`PUT ${LESSONS}/archive`]: async () => ({
    path: { lessonId: randomUUID() },
    query: { name: "小球.zip" },
    bytes: LESSON,
  }),
  [`PUT ${LESSONS}/cover`]: bytes(PICTURE),
  [`POST ${LESSONS}/move`]: async (it) => ({ json: { before: (await it.lesson()).id } }),
  [`POST ${LESSONS}/release`]: json({ publish: true }),
  "GET /api/learning/downloads/{lessonId}/{sha256}": async (it) => {
    const located = await it.user.fetch(
      "GET",
      `/api/learning/projects/${(await it.lesson()).id}/archive`,
    );
    await located.arrayBuffer();
    return { query: Object.fromEntries(new URL(located.url).searchParams) };
  },

  "POST /api/admin/plugins/releases": async () => ({ bytes: releaseOf(newName(), "讲解代码") }),
  "PUT /api/admin/plugins/releases/{releaseId}": json({ published: true }),
  "DELETE /api/admin/plugins/releases/{releaseId}": async (it) => ({
    path: { releaseId: (await it.draft()).release.id },
  }),
  "POST /api/plugins/releases/{releaseId}/tools/{tool}": async (it) => ({
    path: { releaseId: (await it.dataService()).id, tool: "data_configure" },
    json: { projectKey: await it.projectKey(), projectName: "贪吃蛇", arguments: COLLECTIONS },
  }),
  "PUT /api/data/{projectKey}/{collection}/{documentId}": json({ player: "小明", score: 2 }),

  "POST /api/admin/updates": bytes(UPDATE.bytes, { signature: UPDATE.signature }),
  "PUT /api/admin/updates/{releaseId}": async (it) => ({
    ...(await ofUpdate(it)),
    json: { published: true, notes: "打开更快了。" },
  }),
  "DELETE /api/admin/updates/{releaseId}": ofUpdate,

  // A person has room for only so many works.
  "POST /api/projects/with-cover": async (it) => ({
    ...(await ofPerson(it)),
    json: {
      operationId: randomUUID(),
      key: newName(),
      kind: "game",
      title: "星星",
      summary: "接住它",
    },
    form: { jsonPart: "details", files: { cover: PICTURE } },
  }),
  "POST /api/projects/{workId}/versions": async (it) => {
    const { submission, archives } = versionOf(
      await it.user.ask("GET", `/api/projects/${(await it.work()).id}`),
      { ...PAGE, "notes.txt": newName() },
    );
    return { json: submission, form: { jsonPart: "submission", files: archives } };
  },
  "POST /api/projects/{workId}/versions/{number}/review": json({
    approve: false,
    reason: "再改改",
  }),
  "PUT /api/projects/{workId}/live": async (it) => ({
    json: { expected: (await it.liveWork()).liveVersion, version: null, reason: "再改改" },
  }),
  "GET /api/projects/{workId}/versions/{number}/source": async () => ({
    query: { path: "index.html" },
  }),

  [`PUT ${AGENT}`]: json({ ...SETTINGS, model: SCHOOL_MODEL, voice: "Cherry" }),
  [`PUT ${AGENT}/memory`]: json({ text: "喜欢恐龙", revision: 0 }),
  [`POST ${AGENT}/trials`]: async () => ({
    query: { turnId: randomUUID() },
    bytes: Buffer.from("讲个故事"),
  }),
  [`GET ${AGENT}/turns`]: ofDay,
  [`DELETE ${AGENT}/turns`]: ofDay,
  "PUT /api/robot/devices/{deviceId}": async (it) => ({
    path: { deviceId: randomUUID() },
    json: { agentId: (await it.agent()).id, code: await it.activationCode() },
  }),
  "POST /api/robot/devices/{deviceId}/changes": json({ type: "rename", alias: "讲台" }),
  "POST /api/robot/previews": json({ language: "zh", speed: 100, voice: "Cherry" }),
};

/** After one success, their records will not do for another. */
const USES_UP =
  /^DELETE|auth\/(password|recover|sms\/login)$|\{number\}\/review|\/live$|PUT .*(\{deviceId\}|memory)$/;

/** An operation is named as in `GET /api/projects/{workId}`. */
export class Samples {
  readonly #at: Enclosure;
  readonly #user: Account;
  /** Reads share their records. Each write has its own, which it may spoil. */
  readonly #records = new Map<string, Records>();

  constructor(at: Enclosure, user: Account) {
    this.#at = at;
    this.#user = user;
    at.vendor.script([{ ...designed({ reply: "好的。" }), repeats: true }]);
  }

  async of(operation: string): Promise<Sample> {
    const owner = operation.startsWith("GET") ? "GET" : operation;
    const records = this.#records.get(owner) ?? new Records(this.#at, this.#user);
    this.#records.set(owner, records);
    const sample = {
      token: this.#user.token,
      path: {},
      ...(await RECIPES[operation]?.(records)),
    } as Sample;
    for (const [, name = ""] of operation.matchAll(/\{(\w+)\}/g))
      sample.path[name] ??= await (IDS[name] ?? assert.fail(`no record for {${name}}`))(records);
    return sample;
  }

  async succeeded(operation: string): Promise<void> {
    if (!USES_UP.test(operation)) return;
    await this.#records.get(operation)?.discard();
    this.#records.delete(operation);
  }
}
