// Brings a field into view, even if the form is only about to appear.

import { type RefObject, useEffect, useRef } from "react";
import { create } from "zustand";
import type { DesignField } from "../../../host";

const useWanted = create<{ field: DesignField | null }>(() => ({ field: null }));

export function reveal(field: DesignField): void {
  useWanted.setState({ field });
}

/** For the form's scrolling area, whose rows name their field in `data-field`. */
export function useReveal(): RefObject<HTMLDivElement | null> {
  const area = useRef<HTMLDivElement>(null);
  const { field } = useWanted();
  useEffect(() => {
    if (!field) return;
    useWanted.setState({ field: null });
    const row = area.current?.querySelector(`[data-field=${field}]`);
    row?.scrollIntoView({ block: "center" });
    row?.animate?.([{ backgroundColor: "var(--color-brand-pale)", offset: 0 }], 1200);
  }, [field]);
  return area;
}
