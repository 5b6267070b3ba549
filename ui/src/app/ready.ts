import { useEffect } from "react";
import { afterPaint } from "../design";
import { useSession } from "../features/account";
import { call } from "../host";

/** Tells the host that the first frame is up. Only then does it restore the login and start to sync. */
export function useReady(): void {
  const connected = useSession().error === null;
  useEffect(() => {
    if (!connected) return undefined;
    // A host that cannot be reached ends the session's stream too, whose retry comes back here.
    return afterPaint(() => call("app.ready", null).catch(() => {}));
  }, [connected]);
}
