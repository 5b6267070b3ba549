// One record of each kind on a server, each made when it is first asked for.

import assert from "node:assert/strict";
import { randomInt, randomUUID } from "node:crypto";
import type {
  ExhibitRecord,
  FirstPassword,
  LessonRecord,
  Me,
  PluginShelf,
  SavedProject,
} from "../../../ui/src/console/contract.ts";
import { draw } from "../../doubles/media/index.ts";
import { Robot } from "../../doubles/robot/index.ts";
import type {
  DesignRun,
  GenerationTask,
  Quote,
  RobotDay,
  Workspace,
} from "../../host/support/bridge.ts";
import { png } from "../../host/support/files.ts";
import { releaseOf, setPublished, uploadRelease } from "../../host/support/plugins.ts";
import { createWork, review, submitVersion } from "../../host/support/publish.ts";
import { otaUrlOf, RobotAgent } from "../../host/support/robot.ts";
import { packageOf, publishUpdate, uploadUpdate } from "../../host/support/updates.ts";
import { entriesOf, zipOf } from "../../host/support/zips.ts";
import { Account } from "../support/account.ts";
import type { Enclosure } from "./enclosure.ts";

export const PICTURE = png(64);
export const AVATAR = await draw(0, [16, 16], "webp");
export const PAGE = { "index.html": "<!doctype html><p>你好" };
export const LESSON = zipOf(
  entriesOf({ "README.md": "# 小球\n\n让小球跳起来。\n", "封面.png": PICTURE }),
);
export const EXHIBIT = {
  title: "橘猫",
  prompt: "一只橘猫",
  medium: "image",
  scene: "海报",
  style: "水彩",
  subject: "动物",
  author: "王老师",
  source: "课堂",
  licence: "CC0",
  pictureRights: "作者同意",
};
export const OBSERVATION = {
  conversationId: "talk",
  projectName: "贪吃蛇",
  title: "计分",
  messages: [{ fromUser: true, text: "怎么计分？" }],
};
export const COLLECTIONS = { collections: [{ name: "scores", description: "分数" }] };

export const UPDATE = packageOf("9.0.0", "_x64-setup.exe");

export const newName = () => `n${randomUUID().slice(0, 8)}`;
export const newPhone = () => `138${randomInt(1e7, 1e8)}`;

export class Records {
  readonly at: Enclosure;
  readonly admin: Account;
  /** Owns whatever has an owner. */
  readonly user: Account;
  /** The paths of those of which a user may have only a few. */
  readonly #scarce: string[] = [];

  constructor(at: Enclosure, user: Account) {
    this.at = at;
    this.admin = at.admin;
    this.user = user;
  }

  me = once(() => this.user.ask<Me>("GET", "/api/auth/me"));

  department = once(() =>
    this.admin.ask<{ id: string }>("POST", "/api/admin/departments", { name: newName() }),
  );

  /** Has the user's role, and can lose a password or a session without harm to other requests. */
  person = once(async () => {
    const fields = {
      username: newName(),
      name: "路人",
      role: (await this.me()).role,
      phone: newPhone(),
    };
    const first = await this.admin.ask<FirstPassword>("POST", "/api/admin/people", fields);
    const account = await this.#signIn(first);
    const { id } = await account.ask<Me>("GET", "/api/auth/me");
    return {
      ...fields,
      id,
      account,
      login: { username: first.username, password: first.password },
    };
  });

  /** Another organisation, whose vendors and slots no other request depends on. */
  tenant = once(async () => {
    const draft = { name: newName(), administrator: newName() };
    const account = await this.#signIn(await this.admin.ask("POST", "/api/admin/tenants", draft));
    const { tenantId: id } = await account.ask<Me>("GET", "/api/auth/me");
    return { id, account, vendorId: await account.addVendor(this.at.vendor) };
  });

  lesson = once(async () => {
    const path = `/api/admin/learning/projects/${randomUUID()}`;
    await this.admin.ask("PUT", `${path}/archive?name=ball.zip`, LESSON);
    return this.admin.ask<LessonRecord>("POST", `${path}/release`, { publish: true });
  });

  exhibit = once(async () => {
    const path = `/api/admin/museum/prompts/${randomUUID()}`;
    const ask = this.admin.ask.bind(this.admin)<ExhibitRecord>;
    await ask("PUT", path, { ...EXHIBIT, revision: 0 });
    const pictured = await ask("PUT", `${path}/picture`, PICTURE);
    const { revision } = await ask("PUT", path, { ...EXHIBIT, revision: pictured.revision });
    return ask("POST", `${path}/review`, { publish: true, revision });
  });

  draft = once(() => uploadRelease(this.admin, releaseOf(newName(), "讲解代码")));

  release = once(async () => {
    const { release } = await setPublished(this.admin, await this.draft(), true);
    await this.user.ask("PUT", `/api/plugins/library/${release.pluginId}`);
    return release;
  });

  /** The same for all, since a server has room for only a few. */
  update = once(() => publishUpdate(this.admin, UPDATE));

  draftUpdate = once(() =>
    uploadUpdate(this.admin, packageOf(`9.0.${randomInt(1e9)}`, "_arm64.deb")),
  );

  dataService = once(async () => {
    const { plugins } = await this.admin.ask<PluginShelf>("GET", "/api/admin/plugins");
    const { release } =
      plugins.find(({ id }) => id === "data-service")?.releases[0] ?? assert.fail();
    await this.user.ask("PUT", `/api/plugins/library/${release.pluginId}`);
    return release;
  });

  /** Has the collection `scores`, and in it the document `best`. */
  projectKey = once(async () => {
    const [projectKey, { id }] = [newName(), await this.dataService()];
    const call = { projectKey, projectName: "贪吃蛇", arguments: COLLECTIONS };
    await this.user.ask("POST", `/api/plugins/releases/${id}/tools/data_configure`, call);
    this.#scarce.push(`/api/data/${projectKey}`);
    await this.user.ask("PUT", `/api/data/${projectKey}/scores/best`, { score: 1 });
    return projectKey;
  });

  conversationId = once(async () => {
    await this.user.ask("PUT", "/api/profile", { observations: [OBSERVATION] });
    return OBSERVATION.conversationId;
  });

  avatar = once(() => this.user.ask("PUT", "/api/profile/avatar", AVATAR));

  saved = once(() =>
    this.user.ask<SavedProject>("PUT", `/api/saved-projects?name=${newName()}`, LESSON),
  );

  /** Its first version waits for review. */
  work = once(async () => {
    const work = await createWork(this.user);
    this.#scarce.push(`/api/projects/${work.id}`);
    return submitVersion(this.user, work, PAGE);
  });

  liveWork = once(async () => review(this.admin, await this.work()));

  workspace = once(async () => {
    const id = randomUUID();
    const path = `/api/canvas/workspaces/${id}`;
    await this.user.ask("PUT", path, { name: "海报" });
    await this.#set(path, "subject", "一只橘猫");
    return { id, path };
  });

  run = once(async () => {
    const { path } = await this.workspace();
    return this.user.ask<DesignRun>("POST", `${path}/runs`, {
      operationId: newName(),
      text: "画一只猫",
    });
  });

  quote = once(async () =>
    this.user.ask<Quote>("POST", `${(await this.workspace()).path}/quotes`, {
      operationId: newName(),
    }),
  );

  async setField(field: string, value: string | number): Promise<void> {
    const { path } = await this.workspace();
    await this.#set(path, field, value);
  }

  /** It has ended. */
  task = once(async () => {
    const [{ path }, { id: quoteId }] = [await this.workspace(), await this.quote()];
    const { id } = await this.user.ask<GenerationTask>("POST", `${path}/tasks`, { quoteId });
    for (;;) {
      const task = await this.user.ask<GenerationTask>("GET", `${path}/tasks/${id}?wait=25`);
      if (!["queued", "generating", "saving"].includes(task.status)) return task;
    }
  });

  agent = once(async () => {
    const agent = await RobotAgent.create(this.user);
    this.#scarce.push(agent.path);
    return agent;
  });

  /** On which the agent has had a turn. */
  day = once(async () => {
    const agent = await this.agent();
    const trial = await this.user.fetch(
      "POST",
      `${agent.path}/trials?turnId=${newName()}`,
      Buffer.from("讲个故事"),
    );
    await trial.text();
    await agent.untilTurns(1);
    return (await this.user.ask<RobotDay[]>("GET", `${agent.path}/days`))[0]?.day ?? assert.fail();
  });

  activationCode = once(() => new Robot(otaUrlOf(this.at.school)).code());

  deviceId = once(async () => (await this.agent()).adopt(new Robot(otaUrlOf(this.at.school))));

  /** Makes room for new ones. Some may be gone already. */
  async discard(): Promise<void> {
    for (const path of this.#scarce) await (await this.user.fetch("DELETE", path)).text();
  }

  async #set(workspace: string, field: string, value: string | number): Promise<void> {
    const { form } = await this.user.ask<Workspace>("GET", workspace);
    const change = { baseVersion: form.version, edits: [{ type: "set", field, value }] };
    await this.user.ask("POST", `${workspace}/edits`, { operationId: newName(), ...change });
  }

  #signIn({ username, password }: FirstPassword): Promise<Account> {
    return Account.signIn(this.at.school.address, username, password);
  }
}

function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}
