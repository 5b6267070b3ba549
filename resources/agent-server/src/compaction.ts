// Fits Pi's compaction, whose defaults assume English and a large window, to the model at hand.

import type { AgentMessage } from "@earendil-works/pi-agent-core";
import { isContextOverflow } from "@earendil-works/pi-ai/utils/overflow";
import { type AgentSession, estimateTokens } from "@earendil-works/pi-coding-agent";

const MAX_RESERVE_TOKENS = 16_384;
const MAX_KEPT_TOKENS = 20_000;

export function fitCompaction(session: AgentSession, contextWindow: number): void {
  const reserveTokens = Math.min(MAX_RESERVE_TOKENS, Math.floor(contextWindow / 4));
  // Pi counts four characters as a token, so in Chinese this is up to a quarter of the window.
  const usuallyKept = Math.min(MAX_KEPT_TOKENS, Math.floor(contextWindow / 16));
  const keep = (keepRecentTokens: number): void =>
    session.settingsManager.applyOverrides({ compaction: { reserveTokens, keepRecentTokens } });

  keep(usuallyKept);
  session.subscribe((event) => {
    if (event.type !== "message_end" || event.message.role !== "assistant") return;
    // The real window can be far below the configured one. If the whole conversation then
    // counted as recent, Pi would find nothing to summarise and every request would fail.
    keep(
      isContextOverflow(event.message)
        ? Math.min(usuallyKept, newestQuarter(session.messages))
        : usuallyKept,
    );
  });
}

/** Estimated tokens in the newest quarter of the messages before the failed answer. */
function newestQuarter(messages: AgentMessage[]): number {
  const said = messages.slice(0, -1).filter((message) => message.role !== "system");
  // With the user's newest message alone, Pi cuts after it and the model gets only a paraphrase.
  const count = Math.max(Math.ceil(said.length / 4), said.length >= 3 ? 2 : 1);
  return said.slice(-count).reduce((sum, message) => sum + estimateTokens(message), 0);
}
