/** A server as people say it. Whether it is encrypted is told in words, not by its scheme. */
export function serverName({ address }: { address: string | null }): string {
  return address?.replace(/^https?:\/\//, "").replace(/\/$/, "") ?? "本机";
}
