import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { createContext, use } from "react";
import {
  type Commands,
  call,
  type MemoryCard,
  type MemoryState,
  type Project,
} from "../../../host";
import type { Place } from "./place";

export type Memory = {
  project: Project;
  projectId: string;
  state: MemoryState;
  place: Place;
  /** The address of the current place with some of it changed. */
  href: (change: Partial<Place>) => string;
  go: (change: Partial<Place>, options?: { replace: boolean }) => void;
  /** Opens the editor; with no card, for a new one. */
  edit: (card?: MemoryCard) => void;
  chooseScan: () => void;
  /** `path` is relative to the project. */
  showFile: (path: string) => void;
};

export const MemoryContext = createContext<Memory | null>(null);

export function useMemory(): Memory {
  const memory = use(MemoryContext);
  if (!memory) throw new Error("No memory is open");
  return memory;
}

type Read = `memory.${"list" | "card" | "graph" | "impact" | "problems" | "preview"}`;

/** Reads again whenever memory changes, and shows the last answer meanwhile. */
export function useRead<Name extends Read>(
  name: Name,
  rest: Omit<Commands[Name]["params"], "projectId">,
): UseQueryResult<Commands[Name]["result"]> {
  const { projectId, state } = useMemory();
  const params = { ...rest, projectId } as Commands[Name]["params"];
  return useQuery({
    queryKey: [name, params, state.revision],
    queryFn: () => call(name, params),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
