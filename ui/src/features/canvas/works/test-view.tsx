import { QueryClientProvider } from "@tanstack/react-query";
import { act, render } from "@testing-library/react";
import type { ReactNode } from "react";
import { vi } from "vitest";
import { Toaster } from "../../../design";
import { createQueryClient } from "../../../host";
import { SessionProvider } from "../../account";

type Notify = (entries: { isIntersecting: boolean }[]) => void;

type View = {
  /** Says which elements are on screen. At first none is. */
  scroll: (inView: (element: Element) => boolean) => void;
  /** The object URLs that have not been revoked. */
  urls: Set<string>;
  unmount: () => void;
};

/** Renders `content`, with stand-ins for what jsdom lacks. */
export function view(content: ReactNode): View {
  const watched = new Map<Notify, Element>();
  class Observer {
    readonly #notify: Notify;
    constructor(notify: Notify) {
      this.#notify = notify;
    }
    observe = (element: Element) => watched.set(this.#notify, element);
    disconnect = () => watched.delete(this.#notify);
  }
  vi.stubGlobal("IntersectionObserver", Observer);
  vi.stubGlobal("ResizeObserver", Observer);

  const urls = new Set<string>();
  vi.spyOn(URL, "createObjectURL").mockImplementation(() => {
    const url = `blob:${crypto.randomUUID()}`;
    urls.add(url);
    return url;
  });
  vi.spyOn(URL, "revokeObjectURL").mockImplementation((url) => void urls.delete(url));

  const { unmount } = render(
    <QueryClientProvider client={createQueryClient()}>
      <SessionProvider>
        <Toaster />
        {content}
      </SessionProvider>
    </QueryClientProvider>,
  );
  function scroll(inView: (element: Element) => boolean): void {
    act(() => {
      for (const [notify, element] of watched) notify([{ isIntersecting: inView(element) }]);
    });
  }
  return { scroll, urls, unmount };
}
