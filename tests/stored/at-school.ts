// What a school and one of its pupils do, so that each of the server's tables has rows.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import type {
  ExhibitRecord,
  LessonListing,
  Services,
  Tenant,
} from "../../ui/src/console/contract.ts";
import { draw } from "../doubles/media/index.ts";
import type { Relay } from "../doubles/relay/index.ts";
import { Robot } from "../doubles/robot/index.ts";
import type { Account } from "../e2e/support/account.ts";
import type { School } from "../e2e/support/school.ts";
import type { App } from "../host/support/app.ts";
import { designed, fillSlots } from "../host/support/canvas.ts";
import { png } from "../host/support/files.ts";
import { README } from "../host/support/learning.ts";
import {
  confirmStep,
  DATA_SERVICE,
  equip,
  publishRelease,
  releaseOf,
} from "../host/support/plugins.ts";
import { createWork, review, submitVersion } from "../host/support/publish.ts";
import { say, use, write } from "../host/support/replies.ts";
import { otaUrlOf, RobotAgent, scriptTurn } from "../host/support/robot.ts";
import { dashScopeAt, gatewayChat } from "../host/support/services.ts";
import { packageOf, publishUpdate, uploadUpdate } from "../host/support/updates.ts";
import { OpenWorkspace } from "../host/support/workspace.ts";
import { entriesOf, zipOf } from "../host/support/zips.ts";
import { EXHIBIT, PRINCIPAL, PUPIL, SCHOOL_URL, TEACHER, VENDOR_URL, type World } from "./world.ts";

const LESSONS = "/api/admin/learning/projects";
const PROMPTS = "/api/admin/museum/prompts";
const LESSON_ID = "ball";
const PHONE = "13800000001";

/** What a bound robot keeps in its flash. */
export type Flash = Pick<Robot, "mac" | "clientId"> & { token: string | undefined };

/** The school has an SMS sender, and `SCHOOL_URL` leads to it. */
export async function workAtSchool(app: App, school: School, world: World): Promise<Flash> {
  for (const person of [PRINCIPAL, TEACHER, { ...PUPIL, phone: PHONE }])
    await school.addUser(person);
  const [admin, pupil] = [await school.signIn(PRINCIPAL), await school.signIn(PUPIL)];
  await setUp(admin, world);
  await stockLearning(admin);
  await stockMuseum(admin);
  await publishRelease(admin, releaseOf("class-rules", "七年级1班的约定"));
  await publishUpdate(admin, packageOf("2.1.0", "_x64-setup.exe"), "打开更快了。\n修好了预览。");
  await uploadUpdate(admin, packageOf("2.2.0", "_x64-setup.exe"));

  await app.signIn(PUPIL, SCHOOL_URL);
  await app.bridge.call("profile.save", { name: "红红", age: 12, gender: "female" });
  await app.bridge.upload("profile.setAvatar", null, png(2));
  await code(app, pupil, world);
  await paint(app, world);
  await submitWork(pupil, await school.signIn(TEACHER));
  const flash = await bindRobot(app, school, pupil, world);

  // What is short-lived: a login code, and a robot that waits to be bound.
  await pupil.ask("POST", "/api/auth/sms/code", { phone: PHONE });
  await new Robot(otaUrlOf(school)).code();
  // Only now by name, since the double gives its results' addresses by number.
  const { vendors } = await admin.ask<Services>("GET", "/api/admin/services");
  const renamed = dashScopeAt(world.vendor, { baseUrl: VENDOR_URL });
  await admin.ask("PUT", `/api/admin/vendors/${vendors[0]?.id}`, renamed);
  return flash;
}

async function setUp(admin: Account, { vendor }: World): Promise<void> {
  await fillSlots(admin, vendor);
  const [tenant] = await admin.ask<Tenant[]>("GET", "/api/admin/tenants");
  // Any other period would make the points that were used depend on the date.
  const fields = { name: "第一中学", period: "total", allowanceEach: 1000 };
  await admin.ask("PUT", `/api/admin/tenants/${tenant?.id}`, fields);
  await admin.ask("POST", "/api/admin/tenants", { name: "少年宫", administrator: "赵主任" });
  await admin.changeClass(PUPIL.class ?? "", { allowance: 9000, switches: { robot: true } });
  await admin.changePerson(TEACHER.name, { teaches: [PUPIL.class], switches: { canvas: false } });
}

/** The starter projects are deleted: they are large, and must stay deleted. */
async function stockLearning(admin: Account): Promise<void> {
  for (const { id } of await admin.ask<LessonListing[]>("GET", LESSONS))
    await admin.ask("DELETE", `${LESSONS}/${id}`);
  const files = { "README.md": README, "封面.png": await draw(3, [64, 36]), "球.js": "跳();" };
  await admin.ask("PUT", `${LESSONS}/${LESSON_ID}/archive?name=ball.zip`, zipOf(entriesOf(files)));
  await admin.ask("POST", `${LESSONS}/${LESSON_ID}/release`, { publish: true });
}

async function stockMuseum(admin: Account): Promise<void> {
  const path = `${PROMPTS}/${randomUUID()}`;
  const words = {
    title: EXHIBIT,
    prompt: "日落时的远山",
    scene: "海报",
    style: "剪纸",
    subject: "风景",
  };
  const rights = {
    author: "李老师",
    source: "美术课",
    licence: "CC BY 4.0",
    pictureRights: "作者同意",
  };
  await admin.ask("PUT", path, { revision: 0, medium: "image", ...words, ...rights });
  const picture = await draw(4, [96, 64]);
  const { revision } = await admin.ask<ExhibitRecord>("PUT", `${path}/picture`, picture);
  await admin.ask("POST", `${path}/review`, { revision, publish: true });
}

async function code(app: App, pupil: Account, { vendor }: World): Promise<void> {
  const { bridge } = app;
  await bridge.call("app.setPresence", { module: "code", visible: true });
  const chat = await gatewayChat(app, vendor);
  const { projectId } = chat.at;
  await chat.turn("做一个记分板", use(write("index.html", "<p>记分板</p>")), say("做好了。"));
  await equip(app, chat, "official:class-rules");
  await equip(app, chat, DATA_SERVICE);
  const collections = [{ name: "scores", description: "最高分" }];
  await confirmStep(chat, { tool: "data_configure", args: { collections } });
  const { currentKey } = await bridge.call("data.usage", { projectId });
  await pupil.ask("PUT", `/api/data/${currentKey}/scores/best`, { 分: 98, 关卡: [1, null] });
  await bridge.subscribe("school.save", { projectId, ifNewer: "ask" }).last();
  await bridge.subscribe("sync.watch", null).until(({ entries }) => entries[0]?.state === "sent");
}

async function paint(app: App, { vendor }: World): Promise<void> {
  await app.bridge.call("app.setPresence", { module: "canvas", visible: true });
  const workspace = await OpenWorkspace.create(app);
  vendor.script([designed({ reply: "试试水彩。", suggestions: { style: ["水彩", "显得柔和"] } })]);
  await workspace.answered(await workspace.say("画得柔和一些"));
  await workspace.upload(png(32));
  // A picture of the size that was ordered would outweigh all the rest.
  const small = await draw(5, [96, 96]);
  const made = vendor.media.job(0, ({ results }) => results.length > 0);
  const shrunk = made.then(({ results }) => Object.assign(results[0] ?? {}, { bytes: small }));
  const [task] = await Promise.all([workspace.generate(), shrunk]);
  assert.equal(task.status, "done");
}

async function submitWork(pupil: Account, teacher: Account): Promise<void> {
  const first = await submitVersion(pupil, await createWork(pupil), { "index.html": "第一版" });
  await review(teacher, first);
  const second = await submitVersion(pupil, first, { "index.html": "第二版" });
  await review(teacher, second, "星星落得太快");
}

async function bindRobot(app: App, school: School, pupil: Account, world: World): Promise<Flash> {
  const [agent, robot] = [await RobotAgent.create(pupil), new Robot(otaUrlOf(school))];
  await agent.change(await agent.adopt(robot), { type: "rename", alias: "讲台上的" });
  await pupil.ask("PUT", `${agent.path}/memory`, { text: "小红喜欢天文。", revision: 0 });
  scriptTurn(world.vendor, "月亮有多远", "[happy]大约三十八万公里。");
  const turn = { agentId: agent.id, turnId: randomUUID(), text: "月亮有多远" };
  await app.bridge.subscribe("robot.trial", turn).last();
  await agent.untilTurns(1);
  return { mac: robot.mac, clientId: robot.clientId, token: robot.websocket.token };
}

/** Returns once the pupil's download is under way. It never ends, so the host must be killed. */
export async function beginDownload(app: App, relay: Relay): Promise<void> {
  const held = Promise.withResolvers<unknown>();
  relay.meddle(/^GET \/api\/learning\/downloads\//, async (exchange) =>
    held.resolve(exchange.hold(await exchange.ask(), 10)),
  );
  await app.bridge.call("app.setPresence", { module: "learning", visible: true });
  const path = join(app.folder("下载"), "小球.zip");
  const feed = app.bridge.subscribe("learning.downloads", null);
  const download = { downloadId: randomUUID(), lessonId: LESSON_ID, path };
  app.bridge.call("learning.download", download).catch(() => {});
  await held.promise;
  await feed.until(([first]) => first?.state.type === "running" && first.state.done > 0);
}
