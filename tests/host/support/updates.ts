// The app's own update packages, and a server's feed of them.

import { createHash, generateKeyPairSync, randomBytes, sign } from "node:crypto";
import type { AppRelease } from "../../../ui/src/console/contract.ts";
import type { Account } from "../../e2e/support/account.ts";

export interface UpdatePackage {
  name: string;
  bytes: Buffer;
  /** The text of its `.sig` file. */
  signature: string;
}

const BEGINNINGS = {
  "_x64-setup.exe": "MZ",
  "_aarch64.app.tar.gz": "\x1f\x8b",
  "_amd64.deb": "!<arch>\n",
  "_arm64.deb": "!<arch>\n",
};

/** It only begins like its kind. The signature is a sound one, by a key that no app trusts. */
export function packageOf(
  version: string,
  ending: keyof typeof BEGINNINGS,
  filling = 64,
): UpdatePackage {
  const name = `Makelore_${version}${ending}`;
  const bytes = Buffer.concat([Buffer.from(BEGINNINGS[ending], "latin1"), randomBytes(filling)]);
  return {
    name,
    bytes,
    signature: minisign(bytes, `timestamp:1\tfile:${name}\tversion:${version}`),
  };
}

/** In the form that `tauri signer sign` writes, with a new key. */
function minisign(bytes: Buffer, comment: string): string {
  const { privateKey } = generateKeyPairSync("ed25519");
  const ofBytes = sign(null, createHash("blake2b512").update(bytes).digest(), privateKey);
  const lines = [
    "untrusted comment: signature from a test's key",
    Buffer.concat([Buffer.from("ED"), randomBytes(8), ofBytes]).toString("base64"),
    `trusted comment: ${comment}`,
    sign(null, Buffer.concat([ofBytes, Buffer.from(comment)]), privateKey).toString("base64"),
  ];
  return Buffer.from(`${lines.join("\n")}\n`).toString("base64");
}

export function uploadUpdate(admin: Account, update: UpdatePackage): Promise<AppRelease> {
  const query = new URLSearchParams({ signature: update.signature });
  return admin.ask("POST", `/api/admin/updates?${query}`, update.bytes);
}

export async function publishUpdate(
  admin: Account,
  update: UpdatePackage,
  notes = "",
): Promise<AppRelease> {
  const { id } = await uploadUpdate(admin, update);
  return admin.ask("PUT", `/api/admin/updates/${id}`, { published: true, notes });
}

export async function withdrawUpdate(admin: Account, { id, notes }: AppRelease): Promise<void> {
  await admin.ask("PUT", `/api/admin/updates/${id}`, { published: false, notes });
}
