// Uses the programs as people would, and leaves all that they stored and showed.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { unzip } from "../e2e/support/zip.ts";
import type { App } from "../host/support/app.ts";
import { seeAsOwner, seeAsPupil, seeInPlace } from "./app-view.ts";
import { workAtHome } from "./at-home.ts";
import { beginDownload, workAtSchool } from "./at-school.ts";
import { worksSquare } from "./commands.ts";
import { formatsIn } from "./formats.ts";
import { seeSchool } from "./school-view.ts";
import { OWNER, PASSPHRASE, PUPIL, SCHOOL_URL, startWorld } from "./world.ts";

export type Recording = Awaited<ReturnType<typeof record>>;

/** `app` has never run. Afterwards its programs are stopped, and their files last as long as it does. */
export async function record(app: App) {
  const [world, sms] = await Promise.all([startWorld(app), app.startSms()]);
  const [school] = await Promise.all([app.startSchool(), app.serve()]);
  await school.restart({ sms }, world.env);
  const relay = await app.startRelay(school.address);
  world.proxy.route("school.test", relay.address);
  const { bridge } = app;

  await bridge.call("app.useKeyFile", null);
  await bridge.call("account.createFirst", { username: OWNER.name, password: OWNER.password });
  await workAtHome(app, world);
  const flash = await workAtSchool(app, school, world);
  const pupil = await seeAsPupil(app);

  await app.signIn(OWNER);
  const owner = await seeAsOwner(app);
  const inPlace = await seeInPlace(app, owner.project.id);
  const appBackup = join(school.computer.home, "app.zip");
  const request = { path: appBackup, passphrase: PASSPHRASE, projects: true };
  await bridge.subscribe("backup.create", request).last();

  await app.signIn(PUPIL, SCHOOL_URL);
  await beginDownload(app, relay);
  await app.host.stop("SIGKILL");

  // Without the sender, whose port would be somebody else's later.
  await school.restart({}, world.env);
  const routes = await seeSchool(school);
  const schoolBackup = join(school.computer.home, "school.zip");
  await worksSquare(school, ["backup", schoolBackup]);
  await school.stop();

  const backups = { app: readFileSync(appBackup), school: readFileSync(schoolBackup) };
  return {
    school,
    backups,
    ofApp: formatsIn(app.computer.home, unzip(school.computer, backups.app)),
    ofSchool: formatsIn(school.dataDir, unzip(school.computer, backups.school)),
    expected: {
      app: { home: app.computer.home, owner, inPlace, pupil },
      school: { routes, flash },
    },
  };
}
