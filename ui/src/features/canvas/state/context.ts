import { createContext, use } from "react";
import { useStore } from "zustand";
import type { StudioState } from "./state";
import type { Studio } from "./studio";

export const StudioContext = createContext<Studio | null>(null);

export function useStudio(): Studio {
  const studio = use(StudioContext);
  if (!studio) throw new Error("useStudio needs a StudioContext");
  return studio;
}

export function useView<Part>(select: (state: StudioState) => Part): Part {
  return useStore(useStudio().store, select);
}
