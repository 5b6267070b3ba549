// The package under test: where it is installed, and the folder that it came from.

import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { BUILD, DEB_RESOURCES, REPOSITORY } from "../e2e/support/computer.ts";

const WORKSPACE = readFileSync(join(REPOSITORY, "Cargo.toml"), "utf8");
export const VERSION = /^version = "(.+)"$/m.exec(WORKSPACE)?.[1] ?? "";

export const RESOURCES = join(BUILD, DEB_RESOURCES);
export const RELEASE = resolve(REPOSITORY, process.env.MAKELORE_RELEASE ?? "release");

const IS_ARM = process.arch === "arm64";
export const PLATFORM = IS_ARM ? "linux-aarch64" : "linux-x86_64";
export const debName = (version: string) => `Makelore_${version}_${IS_ARM ? "arm64" : "amd64"}.deb`;
export const DEB = join(RELEASE, debName(VERSION));
export const SERVER_ARCHIVE = join(RELEASE, `works-square_${VERSION}_${PLATFORM}.tar.gz`);

export const NO_USER = "Only root can run the programs as another user, and hide things from them.";
