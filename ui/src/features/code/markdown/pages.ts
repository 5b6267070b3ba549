// Finds the local HTML pages that a reply names, however it writes them.

import type { ExtraProps } from "streamdown/core";
import { rewriteProse } from "./prose";

type Element = NonNullable<ExtraProps["node"]>;
type Child = Element["children"][number];

const FULL = /^(?:file:|\/(?!\/)|[A-Za-z]:[\\/])/i;
/** Another scheme, or another computer. */
const ELSEWHERE = /^(?:(?!file:)[a-z][a-z\d+.-]+:|[\\/]{2})/i;
const PAGE = /[^\\/.\s]\.html?$/i;
const PATH_LIKE = /[\p{L}\p{N}_.~%:\\/-]+/gu;
/** Chinese runs straight into a path, as in 打开index.html看看. */
const WORDS_BEFORE = /^\P{ASCII}+:?(?=[A-Za-z]|\.\/|\/(?:home|Users)\/)/u;

function isPage(path: string): boolean {
  return PAGE.test(path) && !ELSEWHERE.test(path) && !/[*<>"|\n]/.test(path);
}

/** With a space in it, code such as `open index.html` is more likely a command. */
function isPageInCode(code: string): boolean {
  return isPage(code) && (FULL.test(code) || !code.includes(" "));
}

function barePages(text: string): { path: string; index: number }[] {
  return [...text.matchAll(PATH_LIKE)].flatMap(({ 0: run, index }) => {
    const start = WORDS_BEFORE.exec(run)?.[0].length ?? 0;
    const path = /^.+?\.html?(?![\w/]|\.\w)/i.exec(run.slice(start))?.[0];
    return path && isPage(path) ? [{ path, index: index + start }] : [];
  });
}

function decoded(address: string): string {
  try {
    return decodeURIComponent(address);
  } catch {
    return address;
  }
}

/** The page that a link's address names, as the host takes it: a path or a `file:` URL. */
export function pageAt(href: string): string | undefined {
  const address = href.replace(/[?#].*/, "");
  const path = /^file:/i.test(address) ? address : decoded(address);
  return isPage(path) ? path : undefined;
}

export function fullPagePaths(source: string): string[] {
  if (!/\.htm/i.test(source)) return [];
  const quoted = [...source.matchAll(/`([^`\n]+)`|\]\(<([^<>\n]+)>\)/g)].map(
    ([, code, address]) => code ?? address ?? "",
  );
  const paths = [...quoted, ...barePages(source).map(({ path }) => path)];
  return paths.filter((path) => FULL.test(path) && isPage(path));
}

/** A relative path means the first full path in the reply that ends with it, if there is one. */
export function resolvePage(path: string, fullPaths: string[]): string {
  if (FULL.test(path)) return path;
  const plain = (text: string) => decoded(text).replaceAll("\\", "/");
  const ending = `/${plain(path).replace(/^\.\//, "")}`;
  return fullPaths.find((full) => plain(full).endsWith(ending)) ?? path;
}

/** Markdown takes a space or a backslash in an address only when told to, and models do not tell. */
export function bracketPageLinks(source: string): string {
  return rewriteProse(source, (prose) =>
    prose.replace(/\]\(([^<>[\]\n]{1,300}?\.html?)\)/gi, (whole, address: string) =>
      isPage(address) && !/^[^(]*\)/.test(address)
        ? `](<${address.replaceAll("\\", "/")}>)`
        : whole,
    ),
  );
}

function anchor(path: string, child: Child): Child {
  const href = /^file:/i.test(path) ? path : path.replace(/[%#?\\]/g, encodeURIComponent);
  return { type: "element", tagName: "a", properties: { href }, children: [child] };
}

function linkText(value: string): Child[] {
  const parts: Child[] = [];
  let end = 0;
  for (const { path, index } of barePages(value)) {
    parts.push({ type: "text", value: value.slice(end, index) });
    parts.push(anchor(path, { type: "text", value: path }));
    end = index + path.length;
  }
  return [...parts, { type: "text", value: value.slice(end) }];
}

function linkChild(child: Child): Child[] {
  if (child.type === "text") return /\.htm/i.test(child.value) ? linkText(child.value) : [child];
  if (child.type !== "element" || child.tagName === "a" || child.tagName === "pre") return [child];
  if (child.tagName !== "code") return [{ ...child, children: child.children.flatMap(linkChild) }];
  const [code] = child.children;
  return [code?.type === "text" && isPageInCode(code.value) ? anchor(code.value, child) : child];
}

/** A rehype plug-in that makes links of the pages named in text and in inline code. */
export function linkPages(): (tree: { children: Child[] }) => void {
  return (tree) => {
    tree.children = tree.children.flatMap(linkChild);
  };
}
