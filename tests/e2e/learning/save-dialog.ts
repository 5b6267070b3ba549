// The system's save dialog on a test's own display, which WebDriver cannot reach.

import { expect } from "@playwright/test";
import { type Computer, PYTHON } from "../support/computer.ts";

/** Presses a key, through the X server's test extension. */
const PRESS = `
import ctypes as c, sys
x, test = c.CDLL("libX11.so.6"), c.CDLL("libXtst.so.6")
x.XOpenDisplay.restype = c.c_void_p
display = c.c_void_p(x.XOpenDisplay(None))
code = x.XKeysymToKeycode(display, x.XStringToKeysym(sys.argv[1].encode())) & 255
for down in (1, 0):
    test.XTestFakeKeyEvent(display, code, down, 0)
x.XSync(display, 0)`;

async function dialogs(computer: Computer): Promise<string[]> {
  const windows = (await computer.run("wmctrl", "-l")).split("\n").filter(Boolean);
  return windows.filter((line) => !line.endsWith(" Makelore")).map((line) => line.slice(0, 10));
}

/** Waits for the dialog, and presses a key until it has gone: it ignores them while it loads. */
export async function answerDialog(computer: Computer, key: "Return" | "Escape"): Promise<void> {
  await expect.poll(() => dialogs(computer), "a dialog").toHaveLength(1);
  const [id = ""] = await dialogs(computer);
  await expect(async () => {
    await computer.run("wmctrl", "-ia", id);
    await computer.run(PYTHON, "-c", PRESS, key);
    await expect.poll(() => dialogs(computer), { timeout: 5000 }).toEqual([]);
  }).toPass({ timeout: 60_000 });
}
