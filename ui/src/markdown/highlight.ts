// Code is coloured in a worker: compiling a grammar would freeze the page for most of a second.

import { useEffect, useRef, useState } from "react";
import type { ThemedToken } from "shiki/core";
import type { Language } from "./languages";
import type { TokenReply, TokenRequest } from "./tokenizer";

/** The coloured start of a code block, in whole lines. */
type Highlighted = { source: string; lines: ThemedToken[][] };

const NOTHING: Highlighted = { source: "", lines: [] };

const listeners = new Map<number, (reply: TokenReply) => void>();
let worker: Worker | undefined;
let blockCount = 0;

function post(request: TokenRequest): void {
  if (!worker) {
    worker = new Worker(new URL("./tokenizer.worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<TokenReply>) => listeners.get(data.block)?.(data);
  }
  worker.postMessage(request);
}

/** As much of `code`, which ends with a line break, as has been coloured so far. */
export function useHighlighted(code: string, language: Language | undefined): Highlighted {
  const [latest, setLatest] = useState(NOTHING);
  const current = useRef(0);

  useEffect(() => {
    if (!language) return undefined;
    const block = ++blockCount;
    current.current = block;
    listeners.set(block, ({ source, firstLine, lines }) =>
      setLatest((old) => ({ source, lines: [...old.lines.slice(0, firstLine), ...lines] })),
    );
    return () => {
      listeners.delete(block);
      post({ type: "forget", block });
    };
  }, [language]);

  useEffect(() => {
    if (language) post({ type: "colour", block: current.current, language, code });
  }, [code, language]);

  return language && code.startsWith(latest.source) ? latest : NOTHING;
}
