// Alibaba Cloud's ACS3-HMAC-SHA256.

import { createHash, createHmac } from "node:crypto";

export const ALGORITHM = "ACS3-HMAC-SHA256";

export interface Signed {
  method: string;
  url: URL;
  /** Only those that are signed, with lower-case names. */
  headers: Record<string, string>;
  body: string;
}

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** The query is decoded and encoded again, since the vendor's own SDK sends spaces as `+`. */
export function canonicalRequest({ method, url, headers, body }: Signed): string {
  const query = new URLSearchParams(url.search);
  query.sort();
  const names = Object.keys(headers).sort();
  return [
    method,
    url.pathname,
    [...query].map((pair) => pair.map(encode).join("=")).join("&"),
    names.map((name) => `${name}:${headers[name]?.trim()}\n`).join(""),
    names.join(";"),
    sha256(body),
  ].join("\n");
}

export function signatureOf(request: Signed, secret: string): string {
  const text = `${ALGORITHM}\n${sha256(canonicalRequest(request))}`;
  return createHmac("sha256", secret).update(text).digest("hex");
}

function encode(text: string): string {
  const hex = (letter: string) => `%${letter.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(text).replace(/[!'()*]/g, hex);
}
