// A lesson in the real window.

import { expect } from "@playwright/test";
import { joinSchool } from "../accounts/people.ts";
import { test } from "../support/desktop.ts";
import {
  answered,
  button,
  dialog,
  openCode,
  PROJECT,
  send,
  startCoding,
} from "../support/steps.ts";

test("a pupil codes with the school's model, and closing the window saves the project", async ({
  app,
  desktop,
  school,
  vendor,
}) => {
  const admin = await school.admin();
  await admin.addVendor(vendor);
  await joinSchool(app, school);
  await openCode(app);
  await startCoding(app);
  vendor.script([{ steps: [{ text: "做好了。" }] }]);
  await send(app, "做一个网页");
  await answered(app, "做好了。");

  await desktop.closeWindow();
  await button(dialog(app, "先把项目保存到学校吗？"), "保存并退出").waitFor();
  await app.screenshot("save-on-quit");
  await app.endedBy(() => app.pressLast("保存并退出"));
  expect(await admin.ask("GET", "/api/saved-projects")).toMatchObject({
    items: [{ name: PROJECT }],
  });
});
