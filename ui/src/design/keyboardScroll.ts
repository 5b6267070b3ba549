const TAB_STOP =
  'a[href], summary, :is(button, input, select, textarea):enabled:not([tabindex="-1"]), [tabindex="0"]';

/**
 * A `ref` for a scrolling area. WebKit scrolls by keyboard only around the focus, so this makes the
 * area a tab stop while it overflows and holds no other, as Chromium does by itself.
 */
export function keyboardScroll(area: HTMLElement | null): (() => void) | undefined {
  if (!area) return;
  const sizes = new ResizeObserver(() => {
    const overflows = area.scrollHeight > area.clientHeight || area.scrollWidth > area.clientWidth;
    if (overflows && !area.querySelector(TAB_STOP)) area.tabIndex = 0;
    else if (area !== document.activeElement) area.removeAttribute("tabindex");
  });
  // Observing anew reports once after the next layout, so that streamed text never forces one.
  const observe = (): void => {
    sizes.disconnect();
    sizes.observe(area);
    if (area.lastElementChild) sizes.observe(area.lastElementChild);
  };
  const changes = new MutationObserver(observe);
  changes.observe(area, { childList: true, characterData: true, subtree: true });
  observe();
  return () => {
    changes.disconnect();
    sizes.disconnect();
  };
}
