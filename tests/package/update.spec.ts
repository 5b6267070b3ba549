// The installed app updates itself, up to the call of `pkexec`: nothing here really installs.

import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect } from "@playwright/test";
import { filesIn } from "../e2e/support/computer.ts";
import { button, chooseServer, openLogin } from "../e2e/support/steps.ts";
import { test } from "../e2e/support/window.ts";
import { signed } from "../e2e/updates/signing.ts";
import { expectStatus, openAbout, press } from "../e2e/updates/steps.ts";
import { publishUpdate } from "../host/support/updates.ts";
import { DEB, debName, PLATFORM, VERSION } from "./installed.ts";

const CAN_SIGN = Boolean(process.env.TAURI_SIGNING_PRIVATE_KEY);
/** A release is built with the public key alone, and signed elsewhere. */
const HAS_KEY = CAN_SIGN || Boolean(process.env.MAKELORE_UPDATE_KEY);
const NEXT = "99.0.0";

test.use({ graphicsCard: false });

test("a package made with no key says that it cannot update", async ({ app }) => {
  test.skip(HAS_KEY, "This one has a key.");
  expect(existsSync(`${DEB}.sig`)).toBe(false);
  await openAbout(app);
  await expectStatus(app, /没有配置更新公钥/);
});

test("a signed package is handed to apt, once that is authorised", async ({
  app,
  computer,
  school,
}) => {
  test.skip(!CAN_SIGN, "Without TAURI_SIGNING_PRIVATE_KEY no update can be signed.");
  const admin = await school.admin();
  const atHome = (name: string) => join(computer.home, name);
  // Tauri's own installer would go on to ask for the password itself. No real one is ever reached.
  for (const name of ["pkexec", "zenity", "kdialog", "sudo", "dpkg", "apt-get"])
    computer.addCommand(name, `echo ${name} >> ~/asked; exit 1`);

  await test.step("the server takes the release as it was built", async () => {
    const signature = readFileSync(`${DEB}.sig`, "utf8");
    const release = await publishUpdate(admin, {
      name: basename(DEB),
      bytes: readFileSync(DEB),
      signature,
    });
    expect(release).toMatchObject({
      platform: PLATFORM,
      version: VERSION,
      fileName: basename(DEB),
    });
    await openLogin(app);
    await chooseServer(app, school.address);
    await button(app, "返回首页").click();
    await openAbout(app);
    await expectStatus(app, /^已是最新版/);
  });

  const path = join(school.computer.home, debName(NEXT));
  copyFileSync(DEB, path);
  const next = signed(path, NEXT, []);

  await test.step("a higher version is downloaded, and the compiled-in key accepts it", async () => {
    await publishUpdate(admin, next);
    await press(app, "检查更新", /有新版本 99\.0\.0/);
    await press(app, "下载更新", /可以安装/);
  });

  await test.step("a refused authorisation leaves the app usable", async () => {
    await button(app, "重启并更新").click();
    await expectStatus(app, /没有获得管理员授权/);
    expect(readFileSync(atHome("asked"), "utf8")).toBe("pkexec\n");
    await app.getByRole("link", { name: "返回首页" }).click();
    await button(app, "登录").waitFor();
    await openAbout(app);
  });

  await test.step("an authorised one gives apt those very bytes, and restarts", async () => {
    computer.addCommand(
      "pkexec",
      `echo "$@" > ~/asked; for last; do :; done; cp "$last" ~/given.deb`,
    );
    await app.endedBy(() => app.pressLast("重启并更新"));
    expect(readFileSync(atHome("asked"), "utf8")).toMatch(
      /^--disable-internal-agent apt-get install --yes --no-remove \/.+\.deb\n$/,
    );
    expect(readFileSync(atHome("given.deb")).equals(next.bytes)).toBe(true);
    const log = () => [...filesIn(join(computer.dataDir, "logs"))].map(([, text]) => text).join("");
    await expect.poll(log).toMatch(/installing an update.* starting /s);
  });
});
