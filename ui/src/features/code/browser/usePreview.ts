import { useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { toast } from "../../../design";
import { type BrowserState, type Commands, call, toHostError } from "../../../host";
import { type PreviewRequest, usePanel, usePanelState } from "./panel";

export type Plan = Commands["preview.plan"]["result"];

/** Why a preview did not open, when it is for the user to say what happens next. */
type Obstacle = { kind: "nothing" } | { kind: "script"; plan: Plan; path: string | null };

async function open(projectId: string, { path, mode }: PreviewRequest): Promise<Obstacle | null> {
  try {
    await call("preview.open", { projectId, path, mode });
    return null;
  } catch (thrown) {
    const { code } = toHostError(thrown);
    // The panel shows the one, and the user caused the other.
    if (code === "noBrowser" || code === "cancelled") return null;
    if (code === "notFound" && path === null) return { kind: "nothing" };
    const plan = code === "forbidden" && (await call("preview.plan", { projectId }));
    if (plan && plan.script !== null && !plan.approved) return { kind: "script", plan, path };
    throw thrown;
  }
}

export type Preview = { pending: boolean; obstacle: Obstacle | null; dismiss: () => void };

/** Carries out what the panel was asked to show, once `state` proves that it is connected. */
export function usePreview(state: BrowserState | undefined): Preview {
  const { projectId, store } = usePanel();
  const request = usePanelState(({ request }) => request);
  const opening = useMutation({
    mutationFn: (wanted: PreviewRequest) => open(projectId, wanted),
    onSuccess: (obstacle, { ifBlank }) => store.setState({ wantsKeyboard: !obstacle && !ifBlank }),
    onError: toast.error,
  });
  const { reset } = opening;

  const start = useEffectEvent((wanted: PreviewRequest) => {
    store.setState({ request: null });
    const inUse = state?.url !== "" || state.agentActive || state.preview.phase !== "off";
    if (!(wanted.ifBlank && inUse)) opening.mutate(wanted);
  });
  const connected = state !== undefined;
  useEffect(() => {
    if (connected && request) start(request);
  }, [connected, request]);

  // Once the user or an agent has gone to another page, the obstacle is in nobody's way.
  const onNewPage = useEffectEvent(() => opening.data && reset());
  const url = state?.url;
  useEffect(() => {
    if (url) onNewPage();
  }, [url]);

  return {
    pending: request !== null || opening.isPending,
    obstacle: opening.data ?? null,
    dismiss: reset,
  };
}
