// Covers made of an entry's own words. They hold nothing but type and rules, so that none can be
// taken for what the prompt would generate. Sizes are shares of the cover's width.

import { clsx } from "clsx";
import type { ReactNode } from "react";
import type { Palette } from "../../../design";
import { type Layout, lookOf } from "./look";

type Words = { title: string; excerpt: string };
type LayoutProps = Words & Palette;

const small = "text-[5.4cqw] leading-[1.7]";
const sheet = "absolute inset-[9cqw] flex";
const heading = "wrap-anywhere line-clamp-3 text-balance";

/** Old books have none, and WebKitGTK has no upright forms of it. */
const PUNCTUATION = /[，。、：；！？“”《》（）]+/g;

/** A thread-bound book: the title on a slip, and the text in columns. */
function Slip({ title, excerpt, quiet, accent }: LayoutProps): ReactNode {
  return (
    <span className={clsx(sheet, "items-start justify-between")}>
      <span
        className={clsx(
          "h-full w-[50cqw] overflow-hidden text-[5.4cqw] leading-[10cqw] [writing-mode:vertical-rl]",
          quiet,
        )}
      >
        {excerpt.replace(PUNCTUATION, "\u3000")}
      </span>
      <span className={clsx("border-[1.4cqw] border-current border-double", accent)}>
        <span
          className={clsx(
            "flex flex-col bg-canvas px-[4cqw] py-[4cqw] font-semibold text-ink leading-[1.16]",
            title.length > 7 ? "text-[9cqw]" : "text-[11cqw]",
          )}
        >
          <span className="w-[1em] break-all">{title}</span>
        </span>
      </span>
    </span>
  );
}

const PAGES = [
  { count: 4, grid: "w-3/4 grid-cols-2 text-[20cqw]" },
  { count: 6, grid: "grid-cols-3 text-[17cqw]" },
  { count: 8, grid: "grid-cols-4 text-[13cqw]" },
  { count: 12, grid: "grid-cols-4 text-[13cqw]" },
] as const;

/** An exercise book: a square for each character. */
function Squares({ title, excerpt, quiet, accent }: LayoutProps): ReactNode {
  const characters = [...title];
  const { count, grid } = PAGES.find(({ count }) => count >= characters.length) ?? PAGES[3];
  const cells = Array.from({ length: count }, (_, place) => place);
  return (
    <span className={clsx(sheet, "flex-col justify-between")}>
      <span className={clsx("grid font-medium leading-none", grid)}>
        {cells.map((place) => (
          <span key={place} className="relative grid aspect-square place-items-center">
            <span className={clsx("absolute -inset-[0.5px] border border-current/55", accent)}>
              <span className="absolute inset-x-0 top-1/2 border-current/25 border-t border-dashed" />
              <span className="absolute inset-y-0 left-1/2 border-current/25 border-l border-dashed" />
            </span>
            <span className="relative">{characters[place]}</span>
          </span>
        ))}
      </span>
      <span className={clsx("line-clamp-4", small, quiet)}>{excerpt}</span>
    </span>
  );
}

/** The first character, too large for the page. */
function Initial({ title, excerpt, quiet }: LayoutProps): ReactNode {
  return (
    <>
      <span className="absolute -top-[10cqw] -right-[7cqw] font-black text-[80cqw] leading-none opacity-15">
        {[...title][0]}
      </span>
      <span className={clsx(sheet, "flex-col justify-end gap-[3cqw]")}>
        <span className={clsx(heading, "font-bold text-[10.5cqw] leading-[1.25]")}>{title}</span>
        <span className={clsx("line-clamp-3", small, quiet)}>{excerpt}</span>
      </span>
    </>
  );
}

/** A paperback with a band around it. */
function Band({ title, excerpt, quiet }: LayoutProps): ReactNode {
  return (
    <span className="absolute inset-0 flex flex-col">
      <span className={clsx("grid h-[28cqw] place-items-center", small, quiet)}>
        <span className="pl-[0.6em] tracking-[0.6em]">提示词</span>
      </span>
      <span className="grid h-[50cqw] place-items-center bg-canvas px-[9cqw] text-center text-ink">
        <span className={clsx(heading, "font-semibold text-[10cqw] leading-[1.3] tracking-wide")}>
          {title}
        </span>
      </span>
      <span className={clsx("m-auto line-clamp-3 px-[9cqw] text-center", small, quiet)}>
        {excerpt}
      </span>
    </span>
  );
}

/** The label beside a work in an exhibition. */
function Label({ title, excerpt, quiet, accent }: LayoutProps): ReactNode {
  return (
    <span className={clsx(sheet, "flex-col")}>
      <span className={clsx(heading, "font-light text-[14cqw] leading-[1.22]")}>{title}</span>
      <span className={clsx("mt-auto mb-[5cqw] h-[1.2cqw] w-[14cqw] bg-current", accent)} />
      <span className={clsx("line-clamp-4", small, quiet)}>{excerpt}</span>
    </span>
  );
}

/** The prompt first, between corner brackets, and the title as its source. */
function Quotation({ title, excerpt, quiet, accent }: LayoutProps): ReactNode {
  const bracket = clsx("absolute h-[14cqw] w-[8cqw] border-current", accent);
  return (
    <span className={clsx(sheet, "flex-col justify-between")}>
      <span className="relative px-[6cqw] py-[5cqw]">
        <span className={clsx(bracket, "top-0 left-0 border-t-2 border-l-2")} />
        <span className={clsx("line-clamp-5 text-[6.8cqw] leading-[1.7]", quiet)}>{excerpt}</span>
        <span className={clsx(bracket, "right-0 bottom-0 border-r-2 border-b-2")} />
      </span>
      <span className="wrap-anywhere line-clamp-2 text-balance font-bold text-[10.5cqw] leading-[1.25]">
        {title}
      </span>
    </span>
  );
}

const layouts: Record<Layout, (props: LayoutProps) => ReactNode> = {
  slip: Slip,
  squares: Squares,
  initial: Initial,
  band: Band,
  label: Label,
  quotation: Quotation,
};

/** Fills a box of 4 by 5. It is decoration: whatever holds it says its words. */
export function Cover({ title, excerpt }: Words): ReactNode {
  const { layout, palette } = lookOf(title);
  const Typeset = layouts[layout];
  return (
    <span aria-hidden className={clsx("@container absolute inset-0 text-left", palette.ground)}>
      <Typeset title={title} excerpt={excerpt} {...palette} />
    </span>
  );
}
