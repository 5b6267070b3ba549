import { useEffect } from "react";
import { useRendering } from "../features/shell";

/** Tells `theme.css` when the page is drawn in software, which needs other animations and scrollbars. */
export function useDrawingMode(): void {
  const inSoftware = useRendering()?.mode === "software";
  useEffect(() => {
    document.documentElement.toggleAttribute("data-software", inSoftware);
  }, [inSoftware]);
}
