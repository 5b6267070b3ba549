// Speaking into the composer, through a real sound device and the school's server.

import { expect, type Page } from "@playwright/test";
import { joinSchool } from "../accounts/people.ts";
import { test } from "../support/browser.ts";
import {
  button,
  composer,
  dialog,
  field,
  openCode,
  signOutWithoutSaving,
  startCoding,
  submit,
} from "../support/steps.ts";

async function speak(page: Page): Promise<void> {
  await button(page, "语音输入").click();
  await expect(page.getByRole("timer")).toHaveText(/0:(0[1-9]|[1-5]\d)/);
}

test("speech becomes a draft, and the microphone closes with its conversation", async ({
  app,
  page,
  computer,
  school,
  vendor,
}) => {
  const admin = await school.admin();
  const vendorId = await admin.addVendor(vendor);
  await admin.pick("transcription");
  await joinSchool(page, school);
  await openCode(page);
  await startCoding(page);
  const draft = field(page, "消息");
  const isOpen = () =>
    computer.programs.some(
      ({ command, child }) =>
        command.endsWith("makelore-cli") && computer.microphone.isOpenIn(child.pid ?? 0),
    );

  await test.step("with no model, it says which key adds one", async () => {
    await button(page, "语音输入").click();
    await page.getByText(/还没有语音识别模型.*阿里云百炼/).waitFor();
    await app.screenshot("missing");
  });

  await test.step("with no microphone, it says so", async () => {
    await admin.pick("transcription", { vendorId, model: "qwen3-asr-flash" });
    await button(page, "语音输入").click();
    await expect(page.getByRole("alert")).toContainText("麦克风");
    await app.screenshot("no-microphone");
  });

  await test.step("the words go to the caret, and are not sent", async () => {
    computer.microphone.play();
    await draft.fill("请，谢谢");
    await draft.press("Home");
    await draft.press("ArrowRight");
    await speak(page);
    expect(isOpen()).toBe(true);
    await app.screenshot("listening");
    const release = vendor.holdTranscripts();
    await button(page, "说完了").click();
    await page.getByText("正在转成文字").waitFor();
    await app.screenshot("transcribing");
    release();
    await expect(draft).toHaveValue(`请${vendor.transcript}，谢谢`);
    await expect(draft).toBeFocused();
    await expect(page.getByRole("log")).toHaveCount(0);
  });

  const ways = {
    Esc: () => page.keyboard.press("Escape"),
    async "another project"() {
      await page.getByRole("button", { name: "切换项目" }).click();
      await page.getByRole("menuitem", { name: "新建项目" }).click();
      await field(page, "项目名称").fill("另一个");
      await submit(dialog(page, "新建项目"), "创建");
      await button(page, "新建智能体").waitFor();
      await expect.poll(isOpen).toBe(false);
      await page.goBack();
      await composer(page).waitFor();
    },
    "logging out": () => signOutWithoutSaving(page),
  };
  for (const [way, leave] of Object.entries(ways)) {
    await test.step(`${way} closes the microphone`, async () => {
      await speak(page);
      await leave();
      await expect(page.getByRole("timer")).toHaveCount(0);
      await expect.poll(isOpen).toBe(false);
    });
  }
  expect(vendor.heard).toHaveLength(1);
});
