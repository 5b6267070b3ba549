// The real window on a desktop, looked at in a school laptop's size and in a large monitor's.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import sharp from "sharp";
import { test as base } from "../../e2e/support/desktop.ts";
import { saveScreen } from "../../e2e/support/fixtures.ts";
import { settle } from "../../e2e/support/in-page.ts";
import { Screen } from "../../e2e/support/screen.ts";

export const LAPTOP = { width: 1280, height: 720 };
export const MONITOR = { width: 1920, height: 1080 };
type Size = typeof LAPTOP;

/** With no frame, the window can be as large as the display. */
const OPENBOX_CONFIG = `<openbox_config xmlns="http://openbox.org/3.4/rc">
  <theme><keepBorder>no</keepBorder></theme>
  <applications><application class="*"><decor>no</decor></application></applications>
</openbox_config>`;

const sizeText = ({ width, height }: Size): string => `${width}x${height}`;

/** Runs in the page: how far its content reaches beyond the right edge. */
export function overflow(): number {
  const { scrollWidth, clientWidth } = document.documentElement;
  return Math.max(scrollWidth, document.body.scrollWidth) - clientWidth;
}

/** `look(name)` checks the screen and saves it at both sizes. Otherwise the window is the laptop's. */
export const test = base.extend<{ look: (name: string) => Promise<void> }>({
  // Like many a computer in a school's lab, and much quicker than an emulated one.
  graphicsCard: false,

  display: async ({ computer }, use) => {
    const folder = join(computer.home, ".config/openbox");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "rc.xml"), OPENBOX_CONFIG);
    using screen = await Screen.start(computer, sizeText(MONITOR));
    await use(screen);
  },

  look: async ({ app, computer }, use) => {
    async function resize(size: Size): Promise<void> {
      await computer.run("wmctrl", "-r", "Makelore", "-e", `0,0,0,${size.width},${size.height}`);
      await expect.poll(() => app.size(), { intervals: [25] }).toBe(sizeText(size));
      await app.evaluate(settle);
    }

    async function keep(name: string, size: Size): Promise<void> {
      const screen = sharp(await app.capture()).extract({ left: 0, top: 0, ...size });
      saveScreen(`${name}-${size.width}`, await screen.png().toBuffer());
      expect.soft(await app.evaluate(overflow), `${name} overflows at ${size.width}`).toBe(0);
    }

    await resize(LAPTOP);
    await use(async (name) => {
      await resize(LAPTOP);
      await keep(name, LAPTOP);
      await app.expectAccessible(name);
      await resize(MONITOR);
      await keep(name, MONITOR);
      await resize(LAPTOP);
    });
  },
});
