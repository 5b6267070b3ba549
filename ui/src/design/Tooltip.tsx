import { Tooltip as Base } from "@base-ui/react/tooltip";
import type { ReactElement, ReactNode } from "react";

export type Side = "top" | "right" | "bottom" | "left";

type TooltipProps = {
  content: ReactNode;
  side?: Side;
  /** The trigger. It needs an accessible name of its own: a tooltip is only visual. */
  children: ReactElement;
};

export function Tooltip({ content, side = "top", children }: TooltipProps): ReactNode {
  return (
    // Esc must still reach the dialog around a button whose tooltip shows.
    <Base.Root disableHoverablePopup onOpenChange={(_, details) => details.allowPropagation()}>
      <Base.Trigger render={children} />
      <Base.Portal>
        <Base.Positioner side={side} sideOffset={6}>
          <Base.Popup className="wrap-anywhere max-w-xs rounded-md bg-ink px-2 py-1 text-canvas text-xs transition-opacity duration-100 data-ending-style:opacity-0 data-starting-style:opacity-0">
            {content}
          </Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}
