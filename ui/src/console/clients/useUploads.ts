import { useMutation, useQueryClient } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { toast } from "../../design";
import { toHostError } from "../../errors";
import { type Sending, updatesApi } from "../client";
import { refusal } from "../parts/files";
import { useStayWarning } from "../parts/useStayWarning";
import { type Pair, pairUp, type Setback } from "./pairing";

async function send({ file, signature }: Pair, how: Sending): Promise<void> {
  const text = await signature.text().catch(() => {
    throw refusal(`读不了 ${signature.name}，请重新选择。`);
  });
  await updatesApi.upload(file, text.trim(), how);
}

type Uploads = {
  /** Sends what is complete among these and the files that were kept. */
  add: (files: File[]) => void;
  progress: { label: string; done: number; total: number } | null;
  setbacks: Setback[];
};

/** Uploads packages one after another. One that is refused costs only itself. */
export function useUploads(onAllSent: () => void): Uploads {
  const queries = useQueryClient();
  const stop = useRef<AbortController>(undefined);
  const [progress, setProgress] = useState<Uploads["progress"]>(null);
  const run = useMutation({
    async mutationFn(files: File[]) {
      stop.current = new AbortController();
      const { signal } = stop.current;
      const { pairs, setbacks } = pairUp(files);
      let sent = 0;
      for (const [index, pair] of pairs.entries()) {
        if (signal.aborted) break;
        const { name, size } = pair.file;
        const label = `正在上传 ${name}（${index + 1}/${pairs.length}）`;
        setProgress({ label, done: 0, total: size });
        try {
          await send(pair, { signal, onProgress: (bytes) => setProgress({ label, ...bytes }) });
          sent++;
        } catch (thrown) {
          const { code, message } = toHostError(thrown);
          const kept = code === "unreachable" ? [pair.file, pair.signature] : undefined;
          setbacks.push({ name, reason: message, kept });
        }
      }
      // Even after a failure: all of it may have arrived, and only the reply been lost.
      void queries.invalidateQueries({ queryKey: ["updates"] });
      if (sent > 0) toast.success(`已上传 ${sent} 个安装包`);
      if (setbacks.length === 0 && !signal.aborted) onAllSent();
      return setbacks;
    },
    onSettled: () => setProgress(null),
  });
  useEffect(() => () => stop.current?.abort(), []);
  useStayWarning(run.isPending);
  const setbacks = run.data ?? [];
  const add = (files: File[]) =>
    run.mutate([...setbacks.flatMap(({ kept = [] }) => kept), ...files]);
  return { add, progress, setbacks };
}
