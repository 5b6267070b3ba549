/** The languages that we colour, and the other tags that a code fence may give them. */
const aliases = {
  bash: ["sh", "shell", "zsh"],
  c: [],
  cpp: ["c++", "arduino", "ino"],
  css: [],
  diff: [],
  go: [],
  html: ["vue", "svg", "xml"],
  java: [],
  javascript: ["js", "mjs", "jsx"],
  json: ["jsonc"],
  python: ["py", "micropython"],
  rust: ["rs"],
  sql: [],
  toml: [],
  tsx: ["ts", "typescript"],
  yaml: ["yml"],
} satisfies Record<string, string[]>;

export type Language = keyof typeof aliases;

export function languageOf(tag: string): Language | undefined {
  const name = tag.toLowerCase();
  return (Object.keys(aliases) as Language[]).find((language) =>
    [language, ...aliases[language]].includes(name),
  );
}
