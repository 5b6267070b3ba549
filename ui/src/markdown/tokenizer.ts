// The worker's side of `highlight.ts`.

import {
  createCssVariablesTheme,
  createHighlighterCore,
  type GrammarState,
  type LanguageInput,
  type ThemedToken,
} from "shiki/core";
import { createOnigurumaEngine } from "shiki/engine/oniguruma";
// The loader in "shiki/wasm" needs Safari 18, and the window may not fetch, not even its own files.
import oniguruma from "shiki/onig.wasm?url&inline";
import type { Language } from "./languages";

const grammars = {
  bash: () => import("shiki/langs/shellscript.mjs"),
  c: () => import("shiki/langs/c.mjs"),
  cpp: () => import("shiki/langs/cpp.mjs"),
  css: () => import("shiki/langs/css.mjs"),
  diff: () => import("shiki/langs/diff.mjs"),
  go: () => import("shiki/langs/go.mjs"),
  html: () => import("shiki/langs/html.mjs"),
  java: () => import("shiki/langs/java.mjs"),
  javascript: () => import("shiki/langs/javascript.mjs"),
  json: () => import("shiki/langs/json.mjs"),
  python: () => import("shiki/langs/python.mjs"),
  rust: () => import("shiki/langs/rust.mjs"),
  sql: () => import("shiki/langs/sql.mjs"),
  toml: () => import("shiki/langs/toml.mjs"),
  tsx: () => import("shiki/langs/tsx.mjs"),
  yaml: () => import("shiki/langs/yaml.mjs"),
} satisfies Record<Language, LanguageInput>;

/** All of a block's code so far, ending with a line break. */
type Colour = { type: "colour"; block: number; language: Language; code: string };
export type TokenRequest = Colour | { type: "forget"; block: number };

/** `lines` replace those from `firstLine` on, after which `source` has been coloured. */
export type TokenReply = {
  block: number;
  source: string;
  firstLine: number;
  lines: ThemedToken[][];
};

type Progress = { source: string; lineCount: number; state?: GrammarState };

const START: Progress = { source: "", lineCount: 0 };
/** Its colours are the `--shiki-*` variables in `theme.css`. */
const THEME = "makelore";
/** A long block is answered in parts, so that the page never draws much of it at once. */
const LINES_PER_REPLY = 40;

function decode(dataUrl: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(dataUrl.slice(dataUrl.indexOf(",") + 1)), (byte) =>
    byte.charCodeAt(0),
  );
}

/** Answers requests in order, and goes on from where it left each block. */
export function createTokenizer(
  reply: (reply: TokenReply) => void,
): (request: TokenRequest) => void {
  const highlighter = createHighlighterCore({
    // The JavaScript engine is smaller, but gets grammars wrong in WebKit.
    engine: createOnigurumaEngine(decode(oniguruma)),
    themes: [createCssVariablesTheme({ name: THEME })],
  });
  const blocks = new Map<number, Progress>();
  let queue: Promise<unknown> = Promise.resolve();

  async function colour({ block, language, code }: Colour): Promise<void> {
    const shiki = await highlighter;
    if (!shiki.getLoadedLanguages().includes(language))
      await shiki.loadLanguage(grammars[language]);
    let done = blocks.get(block) ?? START;
    if (!code.startsWith(done.source)) done = START;
    while (done.source.length < code.length) {
      const next = code.slice(done.source.length, -1).split("\n", LINES_PER_REPLY).join("\n");
      const { tokens, grammarState } = shiki.codeToTokens(next, {
        lang: language,
        theme: THEME,
        grammarState: done.state,
        tokenizeMaxLineLength: 500,
        // A limit would cut the first line short on a slow computer, while patterns compile.
        tokenizeTimeLimit: 0,
      });
      const source = `${done.source}${next}\n`;
      reply({ block, source, firstLine: done.lineCount, lines: tokens });
      done = { source, lineCount: done.lineCount + tokens.length, state: grammarState };
      blocks.set(block, done);
    }
  }

  return (request) => {
    queue = queue
      .then<unknown>(() =>
        request.type === "colour" ? colour(request) : blocks.delete(request.block),
      )
      // Code without colour is still readable.
      .catch(console.warn);
  };
}
