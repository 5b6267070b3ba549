import { vi } from "vitest";

export class SilentObserver {
  observe() {}
  unobserve() {}
  disconnect() {}
}

/** The test environment lays nothing out. */
export function stubLayout(): void {
  Element.prototype.scrollIntoView = vi.fn();
  vi.stubGlobal("IntersectionObserver", SilentObserver);
}
