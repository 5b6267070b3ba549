// An administrator presets a lab's computers, and looks after the feed of updates.

import { dirname } from "node:path";
import { expect } from "@playwright/test";
import type { FirstPassword } from "../../../ui/src/console/contract.ts";
import { App } from "../../host/support/app.ts";
import { putFiles } from "../../host/support/files.ts";
import { packageOf, type UpdatePackage } from "../../host/support/updates.ts";
import { atDesk as test } from "../school/console.ts";
import { PRINCIPAL } from "../support/school.ts";
import { button, field, logIn, signOut, submit } from "../support/steps.ts";

const fileOf = (name: string, content: string | Buffer) => ({
  name,
  mimeType: "",
  buffer: Buffer.from(content),
});
const filesOf = ({ name, bytes, signature }: UpdatePackage) =>
  [fileOf(name, bytes), fileOf(`${name}.sig`, `${signature}\r\n`)] as const;

test("a preset is downloaded, and updates are uploaded, published and withdrawn", async ({
  desk,
  school,
}) => {
  const { page } = desk;
  const admin = await school.admin();
  const uploader = page.getByRole("dialog", { name: "上传安装包" });
  const offers = page.getByRole("list", { name: "各系统现在收到的版本" }).getByRole("listitem");
  const choose = (...files: ReturnType<typeof fileOf>[]) =>
    field(page, "安装包和签名").setInputFiles(files);
  async function feed(platform: string): Promise<unknown> {
    const response = await fetch(`${school.address}/api/updates/${platform}`);
    const { version, notes } = await response.json();
    return response.ok ? [version, notes] : response.status;
  }

  await page.goto(desk.address);
  await logIn(page, PRINCIPAL);
  await desk.open("客户端");

  await test.step("the preset warns of a loopback address, and an app takes it", async () => {
    const warning = page.getByText("只在这台电脑上有效");
    await expect(field(page, "服务器地址")).toHaveValue(desk.address);
    await expect(offers).toHaveText(Array(5).fill(/还没有发布/));
    await expect(warning).toBeHidden();
    await desk.screenshot("empty");
    await field(page, "服务器地址").fill(`${school.address}/console/`);
    await field(page, "项目文件夹（可不填）").fill("作品");
    await button(page, "下载预设文件").click();
    await expect(page.getByRole("alert")).toContainText("完整的路径");
    await expect(warning).toBeVisible();
    await desk.screenshot("preset-problems");

    await field(page, "项目文件夹（可不填）").fill('"~/Li\'s 作品"');
    const { name, bytes } = await desk.download("下载预设文件");
    const { publicKey } = await admin.ask<{ publicKey: string }>("GET", "/api/plugins/key");
    expect([name, `${bytes}`]).toEqual([
      "makelore-preset.toml",
      expect.stringContaining(publicKey),
    ]);
    await using lab = new App({ packaged: true });
    putFiles(dirname(lab.computer.program("makelore-cli")), { [name]: bytes });
    await lab.serve();
    await lab.bridge.call("account.login", {
      username: PRINCIPAL.name,
      password: PRINCIPAL.password,
    });
    expect(await lab.bridge.call("projects.defaultFolder", null)).toContain(
      `${lab.computer.home}/Li's 作品`,
    );
    await page.reload();
  });

  await test.step("several go up at once, and each that cannot says why", async () => {
    const [mac, macSignature] = filesOf(packageOf("2.10.0", "_aarch64.app.tar.gz"));
    const [linux, linuxSignature] = filesOf(packageOf("2.10.0", "_amd64.deb"));
    // Large enough to be still on its way when the server has seen its signature.
    const [large] = filesOf(packageOf("2.10.0", "_arm64.deb", 16 << 20));
    await button(page, "上传安装包").click();
    await choose(
      ...filesOf(packageOf("2.9.0", "_x64-setup.exe")),
      ...filesOf(packageOf("2.10.0", "_x64-setup.exe")),
      mac,
      linuxSignature,
      fileOf("Makelore_2.10.0_aarch64.dmg", "磁盘映像"),
      large,
      fileOf(`${large.name}.sig`, "<html>请先登录"),
    );
    await expect(uploader.getByRole("alert")).toHaveText([
      /app\.tar\.gz还缺它的签名.*app\.tar\.gz\.sig/,
      /deb\.sig还缺它的安装包/,
      /只用于第一次安装/,
      /arm64\.deb签名文件读不懂/,
    ]);
    await desk.screenshot("setbacks");

    await page.route("**/api/admin/updates?*", (route) => route.abort(), { times: 1 });
    await choose(macSignature, linux);
    await expect(uploader.getByRole("alert")).toHaveText([/app\.tar\.gz.*连不上/]);
    await submit(uploader, "重试");
    await expect(desk.rows("安装包")).toHaveText([
      ...Array(3).fill(/^2\.10\.0.*未发布/),
      /^2\.9\.0.*Windows.*未发布/,
    ]);
    expect(await feed("windows-x86_64")).toBe(404);
  });

  await test.step("each system gets its highest published version", async () => {
    const notes = "<b>预览</b>更快了。\n修好了语音输入。";
    await desk.menu("Windows 2.10.0", "发布");
    await field(page, "更新说明").fill(notes);
    await page.getByRole("checkbox", { name: "同时发布" }).click();
    await desk.screenshot("publish");
    await submit(page.getByRole("dialog", { name: "发布" }), "发布");
    await expect(offers).toHaveText([/2\.10\.0/, /2\.10\.0/, /没有/, /2\.10\.0/, /没有/]);
    await desk.menu("Windows 2.9.0", "发布");
    await page.getByText("更高的 2.10.0 已经发布").waitFor();
    await submit(page.getByRole("dialog", { name: "发布" }), "发布");
    await expect(desk.rows("安装包")).toHaveText(Array(4).fill(/已发布/));
    for (const platform of ["windows-x86_64", "darwin-aarch64"])
      expect(await feed(platform)).toEqual(["2.10.0", notes]);
    await desk.screenshot("published");
  });

  await test.step("withdrawing falls back to the version before, and then it can be deleted", async () => {
    await desk.menu("Windows 2.10.0", "撤回");
    await expect(page.getByRole("alertdialog")).toContainText(/不会退回旧版本.*会收到 2\.9\.0/);
    await desk.confirm("撤回");
    await expect(offers.first()).toContainText("2.9.0");
    await desk.menu("Windows 2.9.0", "修改更新说明");
    await field(page, "更新说明").fill("稳定版");
    await submit(page.getByRole("dialog", { name: "更新说明" }), "保存");
    expect(await feed("windows-x86_64")).toEqual(["2.9.0", "稳定版"]);
    await desk.menu("Windows 2.10.0", "删除");
    await desk.confirm("删除");
    await expect(desk.rows("安装包")).toHaveCount(3);
  });

  await test.step("another school's administrator has the preset, and no say in updates", async () => {
    const tenant = { name: "少年宫", administrator: "赵主任" };
    const first = await admin.ask<FirstPassword>("POST", "/api/admin/tenants", tenant);
    await signOut(page);
    await logIn(page, { name: first.username, password: first.password });
    await desk.open("客户端");
    await button(page, "下载预设文件").waitFor();
    await button(page, "上传安装包").waitFor({ state: "hidden" });
  });
});
