// A module at a blob: address has no folder to be relative to, so its imports are made absolute.
// Modules stay apart, which keeps their order, their laziness and imports named at run time.

import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { pathOf } from "./build.ts";
import { Refusal } from "./losses.ts";

/** Where the exported page keeps its `Files`. */
export const GLOBAL = "__makelore";
/** Before a path, it makes a name in the exported page's import map. */
export const MODULE_PREFIX = "makelore/";

type Syntax = {
  type: string;
  start: number;
  end: number;
  name?: string;
  value?: unknown;
  source?: Syntax | null;
  meta?: Syntax;
  callee?: Syntax;
  arguments?: Syntax[];
};
type Parse = (code: string) => Syntax;

export type Script = {
  /** Undefined if its bytes can stay as they are. */
  code: string | undefined;
  imports: string[];
  startsWorkerFile: boolean;
};

/** The project's own parser reads whatever its build can write. */
export async function loadParser(project: string): Promise<Parse> {
  try {
    const folder = pathToFileURL(join(project, "package.json"));
    const manifest = pathToFileURL(createRequire(folder).resolve("vite/package.json"));
    const { parseAst } = await import(new URL("dist/node/index.js", manifest).href);
    parseAst("");
    return parseAst;
  } catch {
    throw new Refusal("导出需要 Vite 5 或更新的版本。请让智能体升级项目里的 Vite，再导出。");
  }
}

export function relink(path: string, code: string, parse: Parse): Script {
  const script: Script = { code: undefined, imports: [], startsWorkerFile: false };
  const edits: [start: number, end: number, text: string][] = [];
  const self = JSON.stringify(path);
  for (const node of nodesOf(code, parse)) {
    const { type, source } = node;
    if (type === "ImportExpression" && source) {
      edits.push([source.start, source.start, `${GLOBAL}.locate((`]);
      edits.push([source.end, source.end, `),${self})`]);
    } else if (typeof source?.value === "string") {
      script.imports.push(source.value);
      const target = source.value.startsWith(".") ? pathOf(source.value, path) : null;
      if (target) edits.push([source.start, source.end, JSON.stringify(MODULE_PREFIX + target)]);
    } else if (type === "MetaProperty" && node.meta?.name === "import") {
      edits.push([node.start, node.end, `${GLOBAL}.meta(${self})`]);
    } else if (type === "NewExpression" && node.callee?.name?.match(/^(Shared)?Worker$/)) {
      const [address] = node.arguments ?? [];
      script.startsWorkerFile ||= /\.m?js\b/.test(code.slice(address?.start, address?.end ?? 0));
    }
  }
  if (edits.length === 0) return script;
  let done = 0;
  script.code = "";
  for (const [start, end, text] of edits.sort((a, b) => a[0] - b[0] || a[1] - b[1])) {
    script.code += code.slice(done, start) + text;
    done = end;
  }
  script.code += code.slice(done);
  return script;
}

function* nodesOf(code: string, parse: Parse): Generator<Syntax> {
  const pending: object[] = [];
  try {
    pending.push(parse(code));
  } catch {
    // Not a module: an old library in public/, which needs no change.
  }
  for (let next = pending.pop(); next; next = pending.pop()) {
    if ("type" in next) yield next as Syntax;
    for (const child of Object.values(next))
      if (typeof child === "object" && child !== null) pending.push(child);
  }
}
