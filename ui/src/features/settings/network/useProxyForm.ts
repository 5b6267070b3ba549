import { type UseMutationResult, useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import {
  type Commands,
  call,
  type HostError,
  holdUnsaved,
  type Proxy as SavedProxy,
} from "../../../host";

export const proxyKey = ["network.proxy"];

type Draft = Commands["network.setProxy"]["params"];

export type ProxyForm = {
  saved: SavedProxy;
  draft: Draft;
  changed: boolean;
  edit: (change: Partial<Draft>) => void;
  discard: () => void;
  saving: UseMutationResult<SavedProxy, HostError, void>;
};

export function useProxyForm(saved: SavedProxy, onEdit: () => void): ProxyForm {
  const queries = useQueryClient();
  const [edits, setEdits] = useState<Partial<Draft>>({});
  const { mode, url, username, bypass } = saved;
  const unedited: Draft = { mode, url, username, password: null, bypass };
  const typed = { ...unedited, ...edits };
  // Fields that are out of sight must neither be saved nor stand in the way of saving.
  const draft = typed.mode === "manual" ? typed : { ...unedited, mode: typed.mode };
  const changed = JSON.stringify(draft) !== JSON.stringify(unedited);
  useEffect(() => (changed ? holdUnsaved("代理设置") : undefined), [changed]);

  const saving = useMutation({
    mutationFn: () => call("network.setProxy", draft),
    onSuccess(next) {
      queries.setQueryData(proxyKey, next);
      setEdits({});
    },
  });

  function replace(next: Partial<Draft>): void {
    setEdits(next);
    saving.reset();
    onEdit();
  }

  return {
    saved,
    draft,
    changed,
    edit: (change) => replace({ ...edits, ...change }),
    discard: () => replace({}),
    saving,
  };
}
