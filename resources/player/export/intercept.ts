// Sends every way that a script can name a file to the exported page's own copy.
// This runs as its own text, with only references.ts in scope.

import type { Files } from "./files.ts";
import { mapAttribute, mapCss, mapHtml } from "./references.ts";

export function intercept(files: Files): void {
  const html = (text: string) => mapHtml(text, files.locateFor);
  const css = (text: string) => mapCss(text, files.locateFor);
  const attribute = (element: Element, name: unknown, value: string) =>
    mapAttribute(element.localName, String(name), value, files.locateFor);
  const isText = (value: unknown) => typeof value === "string" || value instanceof URL;

  /** Changes one argument of a method or a constructor. */
  function onArgument(
    owner: object,
    name: string,
    index: number,
    change: (text: string, self: Element, all: unknown[]) => string,
  ): void {
    const changed = (all: unknown[], self?: unknown) =>
      all.map((value, at) =>
        at === index && isText(value) ? change(String(value), self as Element, all) : value,
      );
    const real = Reflect.get(owner, name);
    if (typeof real !== "function") return;
    const proxy = new Proxy(real, {
      apply: (target, self, all) => Reflect.apply(target, self, changed(all, self)),
      construct: (target, all, newTarget) => Reflect.construct(target, changed(all), newTarget),
    });
    Reflect.set(owner, name, proxy);
  }

  function onProperty(
    { prototype }: { prototype: object },
    name: string,
    change: (text: string, self: Element) => string,
  ): void {
    const real = Object.getOwnPropertyDescriptor(prototype, name);
    Object.defineProperty(prototype, name, {
      get() {
        return files.original(real?.get?.call(this));
      },
      set(value) {
        real?.set?.call(this, isText(value) ? change(String(value), this) : value);
      },
    });
  }

  const addresses = {
    src: [
      HTMLImageElement,
      HTMLMediaElement,
      HTMLSourceElement,
      HTMLTrackElement,
      HTMLScriptElement,
      HTMLInputElement,
      HTMLEmbedElement,
    ],
    srcset: [HTMLImageElement, HTMLSourceElement],
    href: [HTMLLinkElement, HTMLAnchorElement],
    poster: [HTMLVideoElement],
    data: [HTMLObjectElement],
  };
  for (const [name, kinds] of Object.entries(addresses))
    for (const kind of kinds) onProperty(kind, name, (text, self) => attribute(self, name, text));
  onProperty(Element, "innerHTML", html);
  onProperty(Element, "outerHTML", html);
  onProperty(ShadowRoot, "innerHTML", html);

  const element = Element.prototype;
  onArgument(element, "setAttribute", 1, (text, self, all) => attribute(self, all[0], text));
  onArgument(element, "setAttributeNS", 2, (text, self, all) => attribute(self, all[1], text));
  onArgument(element, "insertAdjacentHTML", 1, html);
  onArgument(XMLHttpRequest.prototype, "open", 1, (text) => files.locate(text));
  onArgument(window, "Audio", 0, (text) => files.locate(text));
  onArgument(window, "FontFace", 1, css);
  onArgument(CSSStyleDeclaration.prototype, "setProperty", 1, css);
  for (const name of ["insertRule", "replace", "replaceSync"])
    onArgument(CSSStyleSheet.prototype, name, 0, css);

  const realFetch = fetch;
  window.fetch = async (input, options) => {
    const path = files.pathOf(input instanceof Request ? input.url : String(input));
    if (path === null) return realFetch(input, options);
    options?.signal?.throwIfAborted();
    const blob = files.blobOf(path);
    if (!blob) return new Response(null, { status: 404 });
    return new Response(blob, { headers: { "content-length": String(blob.size) } });
  };

  // Chromium's style properties have no setters to wrap, but styles load only after observers run.
  function restyle(node: Node | null): void {
    if (!(node instanceof Element)) return;
    const inline = node.getAttribute("style") ?? "";
    if (inline.includes("url(") && css(inline) !== inline) node.setAttribute("style", inline);
    const sheet = node.localName === "style" ? (node.textContent ?? "") : "";
    if (css(sheet) !== sheet) node.textContent = css(sheet);
  }
  new MutationObserver((records) => {
    for (const { target, addedNodes } of records) {
      restyle(target);
      for (const node of addedNodes)
        if (node instanceof Element)
          [node, ...node.querySelectorAll("style, [style]")].forEach(restyle);
    }
  }).observe(document, { subtree: true, childList: true, attributeFilter: ["style"] });
}
