import { useEffect } from "react";

const LATER_EVENTS = ["mouseup", "click", "dblclick"] as const;

/**
 * Many children double-click everything. The first click puts something else under the pointer,
 * such as 停止回答 for 发送, so the second only counts on the same control.
 */
export function useSingleClicks(): void {
  useEffect(() => {
    let pressed: Element | undefined;
    let stray = false;

    function drop(event: MouseEvent): void {
      if (!stray || event.detail < 2) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    }

    function onPress(event: MouseEvent): void {
      const { target, detail } = event;
      if (!(target instanceof Element)) return;
      if (detail < 2) pressed = target.closest("button, a, [role=radio]") ?? target;
      stray = !pressed?.contains(target);
      drop(event);
    }

    window.addEventListener("mousedown", onPress, true);
    for (const name of LATER_EVENTS) window.addEventListener(name, drop, true);
    return () => {
      window.removeEventListener("mousedown", onPress, true);
      for (const name of LATER_EVENTS) window.removeEventListener(name, drop, true);
    };
  }, []);
}
