// Learning in the real window: WebKit's pictures, and the system's own save dialog.

import { basename, dirname } from "node:path";
import { expect } from "@playwright/test";
import { joinSchool } from "../accounts/people.ts";
import { filesIn } from "../support/computer.ts";
import { test } from "../support/desktop.ts";
import { button, dialog, submit } from "../support/steps.ts";
import { answerDialog } from "./save-dialog.ts";
import { downloadPanel, openLearning, openLesson, publish, STARTERS } from "./shelf.ts";

const TITLE = "会眨眼的灯";
const PAGE = "<!doctype html><title>灯</title>";
const DIAGRAM = `<svg xmlns="http://www.w3.org/2000/svg" width="240" height="80"><circle cx="40" cy="40" r="32" fill="#f26a3d"/></svg>`;
const README = `# ${TITLE}\n\n**先看图：**照着接线。\n\n![接线图](接线.svg)\n\n\`\`\`python\n# 眨一下\nblink()\n\`\`\`\n`;

test("a project is read, saved with the system's dialog, and imported", async ({
  app,
  computer,
  school,
}) => {
  const panel = downloadPanel(app);
  const archives = () => [...filesIn(computer.home)].filter(([path]) => /\.(zip|part)$/.test(path));
  const files = { "README.md": README, "接线.svg": DIAGRAM, "index.html": PAGE };
  const { archive } = await publish(school, { title: TITLE }, files);
  await joinSchool(app, school);
  await openLearning(app);
  await app.getByText(`共 ${STARTERS.length + 1} 个项目`).waitFor();
  await expect.poll(() => app.pictureWidth("main")).toBe(1280);
  await app.screenshot("catalog");

  await openLesson(app, TITLE);
  await expect.poll(() => app.pictureWidth("article")).toBe(240);
  await expect.poll(() => app.codeColour("# 眨一下")).toBe("rgb(92, 105, 123)");
  await app.screenshot("project");

  await test.step("closing the dialog saves nothing", async () => {
    await button(panel, "下载项目").click();
    await panel.getByText("请选择保存的位置").waitFor();
    await answerDialog(computer, "Escape");
    await button(panel, "下载项目").waitFor();
    expect(archives()).toEqual([]);
  });

  await test.step("accepting it saves the archive under the project's name", async () => {
    await button(panel, "下载项目").click();
    await answerDialog(computer, "Return");
    await panel.getByText("已保存到电脑").waitFor();
    await app.screenshot("saved");
    const saved = archives();
    expect(saved.map(([path, bytes]) => [basename(path), bytes])).toEqual([
      [`${TITLE}.zip`, archive],
    ]);
    await button(panel, "在文件夹中显示").click();
    await expect.poll(() => computer.opened()).toEqual(saved.map(([path]) => dirname(path)));
  });

  await button(panel, "导入到 Code").click();
  await submit(dialog(app, "从 ZIP 导入"), "导入");
  await app.getByRole("link", { name: "Makelore Code，返回首页" }).waitFor();
  await app.screenshot("imported");
  const pages = [...filesIn(computer.projectsDir)].filter(([path]) => path.endsWith("index.html"));
  expect(pages.map(([path, bytes]) => [basename(dirname(path)), String(bytes)])).toEqual([
    [TITLE, PAGE],
  ]);
});
