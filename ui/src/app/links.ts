import { useEffect, useEffectEvent, useState } from "react";
import { useLocation } from "wouter";
import { toast } from "../design";
import { useSession } from "../features/account";
import { linkedPath, moduleAt } from "../features/shell";
import { subscribe, unsavedEdits } from "../host";

/** Opens each `makelore://` link that the system hands over, after the login if it needs one. */
export function useLinks(): void {
  const [location, navigate] = useLocation();
  const state = useSession().data?.state;
  const [wanted, setWanted] = useState<{ path: string } | null>(null);

  useEffect(() => {
    function receive(link: string): void {
      const path = linkedPath(link);
      if (path) setWanted({ path });
      else toast.info("打不开这个链接。请确认它是完整的，或者把 Makelore 更新到最新版本。");
    }
    return subscribe("app.links", null, receive, () => {});
  }, []);

  const askToLogIn = useEffectEvent(() => {
    toast.info("登录后就会打开这个链接。");
    if (location !== "/login") navigate("/login");
  });
  useEffect(() => {
    if (wanted && state === "signedOut") askToLogIn();
  }, [wanted, state]);

  useEffect(() => {
    // The login page may still be showing a new account's recovery code.
    if (!wanted || state !== "signedIn" || location === "/login") return;
    setWanted(null);
    const open = () => navigate(wanted.path);
    const [unsaved] = unsavedEdits();
    if (unsaved && moduleAt(location) !== moduleAt(wanted.path)) {
      toast.info(`收到一个链接，但${unsaved}还没有保存。`, { label: "仍然打开", run: open });
    } else {
      open();
    }
  }, [wanted, state, location, navigate]);
}
