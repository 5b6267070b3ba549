import { vi } from "vitest";

/** The test environment lays nothing out. */
export function stubLayout(): void {
  Element.prototype.scrollIntoView = vi.fn();
  vi.stubGlobal(
    "ResizeObserver",
    class {
      observe() {}
      unobserve() {}
      disconnect() {}
    },
  );
}
