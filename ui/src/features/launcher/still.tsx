import { renderToStaticMarkup } from "react-dom/server";
import { Router } from "wouter";
import { Frame, MOTTO } from "./Frame";

/**
 * The launcher as the page is built with it. Its cards are plain links, so they work before any script has run:
 * the app starts at whatever address it finds.
 */
export function still(): string {
  return renderToStaticMarkup(
    <div data-still className="h-full font-system">
      <Router ssrPath="/" hrefs={(href) => `#${href}`}>
        <Frame greeting={MOTTO} accessOf={() => "open"} />
      </Router>
    </div>,
  );
}
