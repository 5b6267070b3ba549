/** Whether only the server's own computer can use this address. */
export function isLocalOnly({ hostname }: URL): boolean {
  return /^(127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost)$/.test(hostname);
}

export function typedAddress(root: URL): string {
  return root.href.replace(/\/$/, "");
}
