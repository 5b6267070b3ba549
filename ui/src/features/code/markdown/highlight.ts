import type { GrammarState, HighlighterCore, LanguageInput, ThemedToken } from "shiki/core";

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
} satisfies Record<string, LanguageInput>;

export type Language = keyof typeof grammars;

const aliases: Partial<Record<Language, string[]>> = {
  bash: ["sh", "shell", "zsh"],
  cpp: ["c++", "arduino", "ino"],
  html: ["vue", "svg", "xml"],
  javascript: ["js", "mjs", "jsx"],
  json: ["jsonc"],
  python: ["py", "micropython"],
  rust: ["rs"],
  tsx: ["ts", "typescript"],
  yaml: ["yml"],
};

/** The grammar for a code fence's tag, if it is one that we ship. */
export function languageOf(tag: string): Language | undefined {
  const name = tag.toLowerCase();
  return (Object.keys(grammars) as Language[]).find(
    (language) => language === name || aliases[language]?.includes(name),
  );
}

/** Its colours are the `--shiki-*` variables in `markdown.css`. */
const THEME = "makelore";
const LINES_PER_STEP = 40;

async function createHighlighter(): Promise<HighlighterCore> {
  // The default engine is WebAssembly, which the content security policy forbids.
  const [core, { createJavaScriptRegexEngine }] = await Promise.all([
    import("shiki/core"),
    import("shiki/engine/javascript"),
  ]);
  return core.createHighlighterCore({
    engine: createJavaScriptRegexEngine({ forgiving: true }),
    themes: [core.createCssVariablesTheme({ name: THEME })],
  });
}

let highlighter: Promise<HighlighterCore> | undefined;

/** The coloured start of a code block: whole lines, and the state to go on from. */
export type Highlighted = { source: string; lines: ThemedToken[][]; state?: GrammarState };

/** Colours the next few lines of `code`, so neither a long block nor a stream holds up a frame. */
export async function highlightMore(
  done: Highlighted,
  code: string,
  lang: Language,
): Promise<Highlighted> {
  highlighter ??= createHighlighter();
  const shiki = await highlighter;
  if (!shiki.getLoadedLanguages().includes(lang)) await shiki.loadLanguage(grammars[lang]);
  const next = code.slice(done.source.length, -1).split("\n", LINES_PER_STEP).join("\n");
  const { tokens, grammarState } = shiki.codeToTokens(next, {
    lang,
    theme: THEME,
    grammarState: done.state,
    tokenizeMaxLineLength: 500,
  });
  return {
    source: `${done.source}${next}\n`,
    lines: [...done.lines, ...tokens],
    state: grammarState,
  };
}
