import { useQuery } from "@tanstack/react-query";
import { call, type Rendering } from "../../host";

/** How this start draws, once the host has said. */
export function useRendering(): Rendering | undefined {
  return useQuery({ queryKey: ["app.rendering"], queryFn: () => call("app.rendering", null) }).data;
}
