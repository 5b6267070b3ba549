import type { HostError } from "../../host";

/** Without the BOM, Excel on a Chinese Windows reads it as GBK. */
export function csvFile(lines: string[]): Blob {
  return new Blob([`\ufeff${lines.join("\r\n")}\r\n`]);
}

/** For a file that is not worth sending. */
export function refusal(message: string): HostError {
  return { code: "invalidInput", message, detail: null };
}
