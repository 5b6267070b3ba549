import { downloadInBrowser, safeFileName } from "../download";
import { call, upload } from "./client";

/** Lets the user keep `content` as a file, suggesting `name`. False when they cancel. */
export async function saveFile(name: string, content: Blob): Promise<boolean> {
  const { dialogs } = await call("app.info", null);
  if (dialogs) return upload("app.saveFile", { name: safeFileName(name) }, content);
  downloadInBrowser(name, content);
  return true;
}
