import { call, upload } from "./client";

/** A browser reads a download's address some time after the click. */
const KEEP_URL_MS = 60_000;

/** Lets the user keep `content` as a file, suggesting `name`. False when they cancel. */
export async function saveFile(name: string, content: Blob): Promise<boolean> {
  const safeName = name.replace(/[\\/:*?"<>|\p{Cc}]/gu, "_");
  const { dialogs } = await call("app.info", null);
  if (dialogs) return upload("app.saveFile", { name: safeName }, content);

  const link = document.createElement("a");
  // Without a type of its own, the content cannot be opened as a page of this origin.
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = safeName;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_URL_MS);
  return true;
}
