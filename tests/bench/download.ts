// The host saves a Learning project from `works-square`, in turns with the shell's way to fetch,
// hash and keep the same file from the same server.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { Account } from "../e2e/support/account.ts";
import { type Computer, PYTHON } from "../e2e/support/computer.ts";
import { outcomeOf } from "../e2e/support/processes.ts";
import { PRINCIPAL } from "../e2e/support/school.ts";
import { App } from "../host/support/app.ts";
import type { Lesson } from "../host/support/bridge.ts";
import { peakMibDuring, pssMib } from "./pss.ts";
import type { Measure } from "./report.ts";
import { headline, interleave, measure, scaled, timed } from "./rounds.ts";

const MIB = scaled(1024);
const ROUNDS = 5;

const PACK = `
import os, sys, zipfile
with zipfile.ZipFile(sys.argv[1], "w") as archive:
    archive.writestr("README.md", "# 大文件\\n\\n用来测量下载的速度。\\n")
    with archive.open("noise.bin", "w", force_zip64=True) as noise:
        for _ in range(int(sys.argv[2])):
            noise.write(os.urandom(1 << 20))`;
const CURL = `curl -fsSL -H "authorization: Bearer $TOKEN"`;
const UPLOAD = `${CURL} -H "content-type: application/zip" -T "$FILE" "$URL"`;
const FETCH = `${CURL} "$URL" | tee "$FILE" | sha256sum && sync "$FILE"`;

export async function download(): Promise<Measure[]> {
  await using app = new App();
  const [school] = await Promise.all([app.startSchool(), app.serve()]);
  await school.addUser(PRINCIPAL);
  // The school's usual address is a relay in this process.
  const { origin } = new URL(await school.program.firstLine());
  const owner = await Account.signIn(origin, PRINCIPAL.name, PRINCIPAL.password);
  const path = join(app.folder("下载"), "大文件.zip");
  console.error(`download: publishing ${MIB} MiB`);
  const { id: lessonId, archive } = await publishNoise(app.computer, owner, path);

  await app.signIn(PRINCIPAL, origin);
  await app.bridge.call("app.setPresence", { module: "learning", visible: true });
  // As the interface does, so that reporting progress is part of the cost.
  await app.bridge.read("learning.downloads", null);
  await app.bridge.call("learning.read", { lessonId });

  // Taken once, so that what one download leaves behind counts against the next.
  const restingMib = pssMib(app.host);
  const rises: number[] = [];
  const byHost = async () => {
    const saving = app.bridge.call("learning.download", {
      downloadId: randomUUID(),
      lessonId,
      path,
    });
    rises.push((await peakMibDuring(app.host, saving)) - restingMib);
    assert.equal(await saving, "saved");
  };
  const byShell = async () => {
    const route = `/api/learning/projects/${lessonId}/archive?sha256=${archive.sha256}`;
    assert.equal(await shell(app.computer, FETCH, owner, route, path), `${archive.sha256}  -\n`);
  };

  const afresh = (save: () => Promise<void>) => async () => {
    // Neither pays for writing out what came before.
    rmSync(path);
    await app.computer.run("sync", "--file-system", app.computer.home);
    const ms = await timed(save);
    assert.equal(statSync(path).size, archive.bytes);
    return ms;
  };
  const peer = measure(`${MIB} MiB by curl | tee | sha256sum, and sync (ms)`);
  const ours = headline(`${MIB} MiB, verified and saved (ms)`, { of: "median", limit: 1.1, peer });
  return [
    ...(await interleave(ROUNDS, [
      [ours, afresh(byHost)],
      [peer, afresh(byShell)],
    ])),
    { name: "rise in the host's memory (MiB)", samples: rises, target: { of: "max", limit: 16 } },
    { name: "host's memory before (MiB)", samples: [restingMib] },
  ];
}

/** Random bytes, stored, so that nothing on the way can shrink them. They are left at `path`. */
async function publishNoise(computer: Computer, owner: Account, path: string): Promise<Lesson> {
  const id = randomUUID();
  const route = `/api/admin/learning/projects/${id}`;
  await computer.run(PYTHON, "-c", PACK, path, `${MIB}`);
  await shell(computer, UPLOAD, owner, `${route}/archive?name=noise.zip`, path);
  await owner.ask("POST", `${route}/release`, { publish: true });
  return owner.ask("GET", `/api/learning/projects/${id}`);
}

async function shell(
  computer: Computer,
  script: string,
  owner: Account,
  route: string,
  path: string,
): Promise<string> {
  const env = { TOKEN: owner.token, URL: owner.address + route, FILE: path };
  const { code, stdout, stderr } = await outcomeOf(
    computer.start("bash", ["-o", "pipefail", "-c", script], env),
  );
  assert.equal(code, 0, stderr);
  return stdout;
}
