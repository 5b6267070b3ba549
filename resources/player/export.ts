// Makes one HTML file of a built work:
//   node export.ts <project, with node_modules> <built folder> <output.html> <title>
// Prints what the file loses, a line each. Exits with 1 and the reason on stderr if it cannot be made.

import { readFileSync, writeFileSync } from "node:fs";
import { readBuild } from "./export/build.ts";
import { openFiles, type Packed } from "./export/files.ts";
import { intercept } from "./export/intercept.ts";
import { lossesOf, Refusal } from "./export/losses.ts";
import { GLOBAL, loadParser, MODULE_PREFIX, relink } from "./export/modules.ts";
import { mapAttribute, mapCss, mapHtml } from "./export/references.ts";

/** As at a link, nothing outside the work can be reached: not even a file beside this one. */
const POLICY = "default-src data: blob: 'unsafe-inline' 'unsafe-eval'; form-action 'none'";

async function exportWork(project: string, built: string, output: string, title: string) {
  const files = readBuild(built);
  const parse = await loadParser(project);
  const scripts = new Map(
    [...files]
      .filter(([, { type }]) => type === "text/javascript")
      .map(([path, { bytes }]) => [path, relink(path, bytes.toString(), parse)]),
  );
  const losses = lossesOf(files, scripts);
  const packed: Packed = [...files].map(([path, { type, bytes }]) => {
    const code = scripts.get(path)?.code;
    return [path, type, (code === undefined ? bytes : Buffer.from(code)).toString("base64")];
  });
  const hasDoctype = /<!doctype/i.test(files.get("index.html")?.bytes.toString() ?? "");
  writeFileSync(output, (hasDoctype ? "<!doctype html>\n" : "") + pageOf(title, packed));
  for (const loss of losses) console.log(loss);
}

function pageOf(title: string, packed: Packed): string {
  const name = title.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const storage = readFileSync(new URL("storage.js", import.meta.url), "utf8");
  // Node has blanked these functions' types, so their text is plain JavaScript.
  const start = `
    const mapCss = ${mapCss};
    const mapHtml = ${mapHtml};
    const mapAttribute = ${mapAttribute};
    const packed = document.currentScript.previousElementSibling;
    packed.remove();
    const files = (${openFiles})(JSON.parse(packed.text), "${MODULE_PREFIX}");
    window.${GLOBAL} = files;
    (${intercept})(files);
    document.write(files.page());`;
  return `<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${name}</title>
<script data-exported="${name}">${storage}</script>
<script type="application/json">${JSON.stringify(packed).replaceAll("<", "\\u003c")}</script>
<script>{${start}}</script>
<noscript>这个作品需要 JavaScript。请把文件保存下来，再用浏览器打开。</noscript>
`;
}

try {
  const [project, built, output, title] = process.argv.slice(2);
  if (!project || !built || !output || title === undefined)
    throw new Refusal("用法：node export.ts <项目> <构建结果> <输出.html> <标题>");
  await exportWork(project, built, output, title);
} catch (error) {
  console.error(error instanceof Refusal ? error.message : `导出没有成功，请重试。（${error}）`);
  process.exitCode = 1;
}
