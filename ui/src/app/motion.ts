import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { call } from "../host";

/** With no graphics card, each frame of a spinner is drawn by the thread that takes the keys. See `theme.css`. */
export function useSparingMotion(): void {
  const { data } = useQuery({
    queryKey: ["app.rendering"],
    queryFn: () => call("app.rendering", null),
  });
  const inSoftware = data?.mode === "software";
  useEffect(() => {
    document.documentElement.toggleAttribute("data-software", inSoftware);
  }, [inSoftware]);
}
