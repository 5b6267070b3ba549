// What the package carries, and that it refuses to run without any of it.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, renameSync } from "node:fs";
import { join, relative } from "node:path";
import { expect } from "@playwright/test";
import sharp from "sharp";
import {
  BUILD,
  type Computer,
  DEB_RESOURCES,
  filesIn,
  PROGRAMS,
  REPOSITORY,
} from "../e2e/support/computer.ts";
import { test as onDesktop } from "../e2e/support/desktop.ts";
import { API_KEY, test } from "../e2e/support/fixtures.ts";
import { type Outcome, outcomeOf } from "../e2e/support/processes.ts";
import { say } from "../host/support/replies.ts";
import { DEB, RELEASE, RESOURCES, SERVER_ARCHIVE, VERSION } from "./installed.ts";

const SHARE = join(BUILD, "../share");
const NODE = join(RESOURCES, "node/bin/node");

/** Of each kind of resource, the whole folder or one file deep inside it. */
const PARTS = [
  "node",
  "node/bin/node",
  "node/lib/node_modules/npm/bin/npm-cli.js",
  "agent-server/main.js",
  "ui/index.html",
  "coding-skills",
  "player/export.ts",
  "templates/game/node_modules/vite/package.json",
  "brand/mark.svg",
  "licenses/node.txt",
  "packaged",
  ".",
];

/** What each file of licences must name, and words from one of its texts. */
const LICENCES = {
  "Makelore.txt": [/Apache License/],
  "rust-crates.txt": [
    /^tauri \d/m,
    /^tokio \d/m,
    /^libsqlite3-sys \d/m,
    /Permission is hereby granted/,
  ],
  "interface-and-fonts.txt": [
    /^react \d/m,
    /\/inter \d.*OFL/,
    /\/noto-sans-sc \d.*OFL/,
    /SIL OPEN FONT LICENSE/,
  ],
  "agent-server.txt": [/\/pi-coding-agent \d/, /Permission is hereby granted/],
  "templates.txt": [/^vite \d/m, /Permission is hereby granted/],
  "node.txt": [/Copyright Node\.js contributors/, /^npm \(Artistic/m, /The Artistic License 2\.0/],
};

const finish = (computer: Computer, path: string, ...args: string[]): Promise<Outcome> =>
  outcomeOf(computer.start(path, args));

test("the four programs run, and the installation checks out", async ({ computer }) => {
  for (const name of PROGRAMS) {
    expect(await computer.run(computer.program(name), "--version")).toBe(`${name} ${VERSION}\n`);
  }
  // The programs are counted, and the list itself is not.
  const count = [...filesIn(RESOURCES)].length - 1 + PROGRAMS.length;
  expect(await finish(computer, computer.program("makelore-cli"), "check")).toEqual({
    code: 0,
    stdout: `安装完整，已检查 ${count} 个文件。\n`,
    stderr: "",
  });
});

test("nothing in it leads back to where it was built", async ({ computer }) => {
  const telling = [...filesIn(RESOURCES)].filter(([, bytes]) => bytes.includes(`${REPOSITORY}/`));
  expect(telling.map(([path]) => path)).toEqual([]);
  // A Node from conda-forge would look for them in the folder that it was first installed in.
  const trusted = await computer.run(NODE, "-p", "tls.getCACertificates('system').length > 0");
  expect(trusted, "its Node finds the system's certificates").toBe("true\n");
});

test("it has a desktop entry, icons, the brand's assets and the licences", async () => {
  const entry = readFileSync(join(SHARE, "applications/Makelore.desktop"), "utf8").split("\n");
  expect(entry).toEqual(
    expect.arrayContaining([
      "Name=Makelore",
      "Exec=makelore %u",
      "Icon=makelore",
      "MimeType=x-scheme-handler/makelore;",
    ]),
  );
  for (const [folder, width] of Object.entries({ "32x32": 32, "128x128": 128, "256x256@2": 256 })) {
    const icon = sharp(join(SHARE, "icons/hicolor", folder, "apps/makelore.png"));
    expect(await icon.metadata()).toMatchObject({ format: "png", width });
  }
  for (const name of ["brand/mark.svg", "brand/wordmark.svg"]) {
    const source = readFileSync(join(REPOSITORY, "resources", name), "utf8");
    expect(readFileSync(join(RESOURCES, name), "utf8")).toBe(source);
  }
  for (const [name, patterns] of Object.entries(LICENCES)) {
    const text = readFileSync(join(RESOURCES, "licenses", name), "utf8");
    expect
      .soft(
        patterns.filter((it) => !it.test(text)),
        `missing from ${name}`,
      )
      .toEqual([]);
  }
});

test("SHA256SUMS is right for every file of the release", () => {
  const files = readdirSync(RELEASE).filter((name) => name !== "SHA256SUMS");
  expect(files.map((name) => join(RELEASE, name))).toEqual(
    expect.arrayContaining([DEB, SERVER_ARCHIVE]),
  );
  const report = execFileSync("sha256sum", ["--check", "--strict", "SHA256SUMS"], {
    cwd: RELEASE,
    env: { PATH: process.env.PATH },
    encoding: "utf8",
  });
  expect(report.trim().split("\n").toSorted()).toEqual(
    files.map((name) => `${name}: OK`).toSorted(),
  );
});

onDesktop(
  "a copy that lacks any part does not start, whatever else the system has",
  async ({ computer, desktop, model }) => {
    const copy = join(computer.home, "解开的 安装包");
    execFileSync("dpkg-deb", ["-x", DEB, copy]);
    const programs = join(copy, "usr/bin");
    const resources = join(programs, DEB_RESOURCES);
    const cli = (...args: string[]) => finish(computer, join(programs, "makelore-cli"), ...args);
    const turn = [
      "run",
      "--project",
      ".",
      "--base-url",
      model.baseUrl,
      "--model",
      "double-chat",
      "你好",
    ];
    // Both a Node that works and a whole installation are there to fall back on.
    computer.addCommand("node", `exec '${NODE}' "$@"`);
    expect(await computer.run("node", "--version")).toMatch(/^v24\./);
    computer.setEnv({ MAKELORE_API_KEY: API_KEY });

    async function openWindow(): Promise<Outcome> {
      const app = computer.start(join(programs, "makelore"), []);
      const outcome = outcomeOf(app);
      const titles = () => computer.run("wmctrl", "-l");
      await app.whileRunning(expect.poll(titles).toMatch(/^.* Makelore 无法启动\n$/));
      await desktop.closeWindow();
      return outcome;
    }

    await test.step("whole, it works", async () => {
      expect(await cli("check")).toMatchObject({ code: 0 });
      model.script([say("你好！")]);
      expect(await cli(...turn)).toMatchObject({ code: 0, stdout: "你好！\n" });
    });

    const parts = PARTS.map((part) => join(resources, part));
    for (const path of [
      ...parts,
      join(programs, "makelore-memory"),
      join(programs, "works-square"),
    ]) {
      await test.step(`without ${relative(copy, path)}`, async () => {
        const aside = join(computer.home, "拿走的");
        renameSync(path, aside);
        for (const start of [
          () => cli("check"),
          () => cli(...turn),
          () => cli("serve"),
          openWindow,
        ]) {
          const { code, stderr } = await start();
          expect(stderr).toContain("Makelore 的安装不完整");
          expect(stderr).toContain(path);
          expect(code).toBe(1);
        }
        renameSync(aside, path);
      });
    }
    expect(await model.requests()).toHaveLength(1);
  },
);
