import { useEffect } from "react";

/** Has the browser ask before the tab is closed or reloaded. */
export function useStayWarning(active: boolean): void {
  useEffect(() => {
    if (!active) return undefined;
    const warn = (event: Event) => event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [active]);
}
