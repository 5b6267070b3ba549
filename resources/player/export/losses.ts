// What a work has that one file cannot hold.

import { type Build, pathOf } from "./build.ts";
import type { Script } from "./modules.ts";
import { mapCss, mapHtml } from "./references.ts";

/** Its message is for the author. */
export class Refusal extends Error {}

const NAMES_SHOWN = 5;

/** Sentences for the author. Throws if code is missing, since then nothing would play. */
export function lossesOf(build: Build, scripts: Map<string, Script>): string[] {
  if (!build.has("index.html"))
    throw new Refusal("构建结果里没有 index.html。请让智能体检查 Vite 的配置，再导出。");
  const isAbsent = (address: string, from: string) =>
    !/^(#|data:|blob:|about:|$)/i.test(address) && !build.has(pathOf(address, from) ?? "");

  const absent = new Set<string>();
  const needed = new Set<string>();
  for (const [path, { type, bytes }] of build) {
    const map = { "text/html": mapHtml, "text/css": mapCss }[type];
    map?.(bytes.toString(), (address, tag) => {
      if (tag === "a" || !isAbsent(address, path)) return address;
      (tag === "script" && path === "index.html" ? needed : absent).add(address);
      return address;
    });
  }
  for (const [path, { imports }] of scripts)
    for (const address of imports)
      if (/^(https?:)?\/\//.test(address)) needed.add(address);
      else if (isAbsent(address, path)) absent.add(address);
  if (needed.size > 0)
    throw new Refusal(
      `作品要用的脚本不在作品里，没法导出成一个文件：${listed([...needed])}。请让智能体把它们放进项目，用相对路径引用，再导出。`,
    );

  const pages = [...build.keys()].filter((path) => /\.html?$/i.test(path) && path !== "index.html");
  const hasWorker = [...scripts.values()].some((script) => script.startsWorkerFile);
  return [
    absent.size > 0 &&
      `这些文件不在作品里，导出后不会显示：${listed([...absent])}。需要的话，请把它们放进项目，用相对路径引用。`,
    pages.length > 0 &&
      `导出后，这些页面只能通过链接打开，用脚本跳转或放在 iframe 里会打不开：${listed(pages)}。`,
    hasWorker && "单独成文件的 Worker 在导出后不能运行。请让智能体改用 ?worker&inline 引入它。",
  ].filter((loss) => loss !== false);
}

function listed(names: string[]): string {
  const shown = names.slice(0, NAMES_SHOWN).map((name) => name.replace(/\s+/g, " ").slice(0, 200));
  return shown.join("、") + (names.length > NAMES_SHOWN ? ` 等 ${names.length} 个` : "");
}
