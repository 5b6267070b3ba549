// The work's files in the exported page. They pretend to lie beside it, and each gets a blob:
// address when first asked for. This runs as its own text, with only references.ts in scope.

import { mapCss, mapHtml } from "./references.ts";

export type Packed = [path: string, type: string, base64: string][];
export type Files = ReturnType<typeof openFiles>;

export function openFiles(packed: Packed, modulePrefix: string) {
  const PAGE_PARAMETER = "makelore-page";
  const root = new URL("./", location.href).href;
  const files = new Map(packed.map(([path, type, base64]) => [path, { type, base64 }]));
  const asked = new URLSearchParams(location.search).get(PAGE_PARAMETER) ?? "";
  const pagePath = files.get(asked)?.type === "text/html" ? asked : "index.html";
  const blobs = new Map<string, Blob>();
  const blobUrls = new Map<string, string>();
  const originals = new Map<string, string>();

  const urlOf = (path: string) => root + path.split("/").map(encodeURIComponent).join("/");

  /** Null for an address outside the work. */
  function pathOf(address: string, from = pagePath): string | null {
    if (/^(#|\?|data:|blob:|$)/.test(address)) return null;
    try {
      const url = new URL(address, urlOf(from)).href.replace(/[?#].*/, "");
      if (!url.startsWith(root)) return null;
      // A name may have a percent sign that escapes nothing.
      const path = decodeURIComponent(url.slice(root.length).replace(/%(?![\da-f]{2})/gi, "%25"));
      return url.endsWith("/") ? `${path}index.html` : path;
    } catch {
      return null;
    }
  }

  function bytesOf(path: string): Uint8Array<ArrayBuffer> {
    const binary = atob(files.get(path)?.base64 ?? "");
    const bytes = new Uint8Array(binary.length);
    for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
    return bytes;
  }

  const textOf = (path: string) => new TextDecoder().decode(bytesOf(path));

  function blobOf(path: string): Blob | undefined {
    const type = files.get(path)?.type;
    if (type === undefined || blobs.has(path)) return blobs.get(path);
    // First, so that style sheets that import each other come to an end.
    blobs.set(path, new Blob([bytesOf(path)], { type }));
    if (type === "text/css") {
      const css = mapCss(textOf(path), (address) => locate(address, path));
      blobs.set(path, new Blob([css], { type }));
    }
    return blobs.get(path);
  }

  function blobUrlOf(path: string): string | undefined {
    const blob = blobOf(path);
    if (blob && !blobUrls.has(path)) {
      const url = URL.createObjectURL(blob);
      blobUrls.set(path, url);
      originals.set(url, urlOf(path));
    }
    return blobUrls.get(path);
  }

  /** Where to load `address` from: itself, unless it is one of the work's files. */
  function locate(anyAddress: unknown, from = pagePath): string {
    const address = String(anyAddress);
    const path = pathOf(address, from);
    const url = path === null ? undefined : blobUrlOf(path);
    return url ? url + fragmentOf(address) : address;
  }

  const fragmentOf = (address: string) => address.match(/#.*/)?.[0] ?? "";

  function locateFor(address: string, tag: string): string {
    const path = tag === "a" ? pathOf(address) : null;
    if (path === null || files.get(path)?.type !== "text/html") return locate(address);
    // Another page is this same file, asked to show it.
    const query = new URLSearchParams(address.match(/\?[^#]*/)?.[0]);
    query.set(PAGE_PARAMETER, path);
    return `?${query}${fragmentOf(address)}`;
  }

  return {
    pathOf,
    blobOf,
    locate,
    locateFor,
    /** Undoes `locate`, for code that reads an address back. */
    original: (url: string) => originals.get(url) ?? url,
    /** Stands in for a module's `import.meta`. */
    meta: (path: string) => ({
      url: urlOf(path),
      resolve: (address: string) => new URL(address, urlOf(path)).href,
    }),
    /** The HTML to show, after the import map that its modules need. */
    page(): string {
      const modules = packed.filter(([, type]) => /javascript|json/.test(type));
      const imports = Object.fromEntries(
        modules.map(([path]) => [modulePrefix + path, blobUrlOf(path)]),
      );
      const map = Object.assign(document.createElement("script"), { type: "importmap" });
      map.text = JSON.stringify({ imports });
      document.head.append(map);
      return mapHtml(textOf(pagePath), locateFor);
    },
  };
}
