/** A browser reads a download's address some time after the click. */
const KEEP_URL_MS = 60_000;

export function safeFileName(name: string): string {
  return name.replace(/[\\/:*?"<>|\p{Cc}]/gu, "_");
}

/** Hands `content` to the browser's downloads. */
export function downloadInBrowser(name: string, content: Blob): void {
  const link = document.createElement("a");
  // Without a type of its own, the content cannot be opened as a page of this origin.
  link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  link.download = safeFileName(name);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), KEEP_URL_MS);
}
