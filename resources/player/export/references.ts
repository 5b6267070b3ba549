// Finds the addresses in HTML and CSS. These also run in the exported page, as their own text, so
// they use nothing else from this module and spell out no comment opener or script end tag.

/** Gives what to write instead. `tag` is the element's name, or "css". */
export type Replace = (address: string, tag: string) => string;

export function mapCss(css: string, replace: Replace): string {
  // Comments and other strings are matched only to be passed over.
  const token =
    /\/\*[\s\S]*?\*\/|(\burl\(\s*|@import\s*)?(?:"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)')|\burl\(\s*((?:\\.|[^)\\"'])*)\)/gi;
  return css.replace(token, (whole, opener, double, single, bare) => {
    if (opener === undefined && bare === undefined) return whole;
    const address = String(double ?? single ?? bare)
      .trim()
      .replace(/\\(?:([\da-f]{1,5})\s?|(.))/gi, (_, code, plain) =>
        code ? String.fromCodePoint(Number.parseInt(code, 16)) : plain,
      );
    const replaced = replace(address, "css");
    if (replaced === address) return whole;
    return opener === undefined ? `url("${replaced}")` : `${opener}"${replaced}"`;
  });
}

export function mapHtml(html: string, replace: Replace): string {
  const token =
    /<!-{2}[\s\S]*?-->|<(script|style|textarea|title)(?=[\s>])((?:"[^"]*"|'[^']*'|[^"'>])*)>([\s\S]*?)(?=<\/\1)|<([a-z][\w-]*)(\s(?:"[^"]*"|'[^']*'|[^"'>])*)>/gi;
  const attribute = /([^\s=/]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+))/g;
  const entities: Record<string, string> = { amp: "&", quot: '"', apos: "'", "#39": "'" };

  return html.replace(token, (whole, rawTag, rawAttributes, content, plainTag, plainAttributes) => {
    const written: string | undefined = rawTag ?? plainTag;
    if (written === undefined) return whole;
    const tag = written.toLowerCase();
    const attributes = String(rawAttributes ?? plainAttributes).replace(
      attribute,
      (pair, name, double, single, bare) => {
        const value = String(double ?? single ?? bare).replace(
          /&(#?\w+);/g,
          (entity, key) => entities[key] ?? entity,
        );
        const replaced = mapAttribute(tag, name, value, replace);
        if (replaced === value) return pair;
        return `${name}="${replaced.replaceAll("&", "&amp;").replaceAll('"', "&quot;")}"`;
      },
    );
    return `<${written}${attributes}>${tag === "style" ? mapCss(content ?? "", replace) : (content ?? "")}`;
  });
}

export function mapAttribute(tag: string, name: string, value: string, replace: Replace): string {
  if (/^style$/i.test(name)) return mapCss(value, replace);
  if (/^srcset$/i.test(name))
    return value.replace(/data:\S+|[^\s,]+\.[a-z][^\s,]*/gi, (address) => replace(address, tag));
  const isAddress =
    /^(src|poster|(xlink:)?href)$/i.test(name) || (tag === "object" && name === "data");
  return isAddress && tag !== "base" ? replace(value, tag) : value;
}
