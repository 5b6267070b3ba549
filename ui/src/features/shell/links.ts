// `makelore://` links, and the pages that they open.

import { modulePath } from "./modules";

export function robotAgentPath(agentId: string): string {
  return `${modulePath("robot")}?agent=${encodeURIComponent(agentId)}`;
}

export function robotAgentLink(agentId: string): string {
  return `makelore:/${robotAgentPath(agentId)}`;
}

/** Null for a link that this version does not know. Any web page can send one, so it only selects. */
export function linkedPath(link: string): string | null {
  // Windows adds the slash. Older web views cannot parse the host of an unknown scheme.
  const match = /^makelore:\/\/robot\/?(?:\?([^#]*))?(?:#.*)?$/i.exec(link.trim());
  if (!match) return null;
  const agentId = new URLSearchParams(match[1]).get("agent");
  return agentId ? robotAgentPath(agentId) : modulePath("robot");
}
