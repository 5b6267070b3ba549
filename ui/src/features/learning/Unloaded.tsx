import { CloudOff } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { Button, EmptyState, ErrorDetail, LoadFailed } from "../../design";
import type { HostError } from "../../host";
import { useSignedIn } from "../account";

/** Stands in for a page that could not be fetched, and asks again when the server is back. */
export function Unloaded({ error, onRetry }: { error: HostError; onRetry: () => void }): ReactNode {
  const offline = Boolean(useSignedIn()?.offline);
  const wasOffline = useRef(offline);
  const retry = useEffectEvent(onRetry);
  useEffect(() => {
    if (wasOffline.current && !offline) retry();
    wasOffline.current = offline;
  }, [offline]);

  if (error.code !== "unreachable") return <LoadFailed error={error} onRetry={onRetry} />;
  return (
    <EmptyState
      icon={CloudOff}
      title="现在看不了学习项目"
      description={
        <>
          <p>{error.message}</p>
          {error.detail && <ErrorDetail detail={error.detail} />}
        </>
      }
      action={<Button onClick={() => onRetry()}>重试</Button>}
    />
  );
}
