import { type UseMutationResult, useMutation, useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { toHostError } from "../../errors";
import type { HostError } from "../../host";
import { learningApi } from "../client";
import type { LessonRecord } from "../contract";
import { changeOf, clashes, differing, type Words, wordsOf } from "./words";

export type Draft = {
  words: Words;
  edit: (change: Partial<Words>) => void;
  /** Null removes it, and undefined keeps it. */
  cover: File | null | undefined;
  setCover: (cover: File | null) => void;
  unsaved: boolean;
  /** After a conflict, what the next save would replace of someone else's. */
  theirs: Partial<Words>;
  /** True also publishes. */
  save: UseMutationResult<void, HostError, boolean>;
};

const CHANGED_MEANWHILE =
  "这个项目刚刚有了别的改动。你改过的地方还在，其余已换成最新的内容。请看一遍，再保存。";

/** A curator's changes to `latest`, which may itself change under them. */
export function useDraft(latest: LessonRecord): Draft {
  const { id } = latest;
  const queries = useQueryClient();
  // Stays put while there are edits, so that the server can tell when they were made to an old text.
  const [base, setBase] = useState(latest);
  const [edits, setEdits] = useState<Partial<Words>>({});
  const [cover, setCover] = useState<File | null>();
  const [theirs, setTheirs] = useState<Partial<Words>>({});
  const edited = Object.keys(edits).length > 0;
  if (!edited && latest.revision > base.revision) setBase(latest);
  const words = { ...wordsOf(base), ...edits };

  async function step(request: Promise<LessonRecord>): Promise<LessonRecord> {
    const record = await request;
    queries.setQueryData(["lesson", id], record);
    return record;
  }

  async function saveWords(): Promise<void> {
    try {
      setBase(await step(learningApi.save(id, changeOf(words, base.revision))));
      // Whatever was typed during the request is still to be saved.
      setEdits((now) => differing(now, words));
      setTheirs({});
    } catch (thrown) {
      const error = toHostError(thrown);
      if (error.code !== "conflict") throw error;
      const record = await step(learningApi.read(id));
      setTheirs({ ...theirs, ...clashes(edits, wordsOf(base), wordsOf(record)) });
      setBase(record);
      throw { ...error, message: CHANGED_MEANWHILE };
    }
  }

  const save = useMutation({
    async mutationFn(publish: boolean) {
      if (edited) await saveWords();
      if (cover !== undefined) {
        await step(cover ? learningApi.setCover(id, cover) : learningApi.removeCover(id));
        setCover((now) => (now === cover ? undefined : now));
      }
      if (publish) await step(learningApi.release(id, true));
    },
    // The steps before this one went through.
    onError: () => void queries.invalidateQueries({ queryKey: ["lessons"] }),
  });

  return {
    words,
    edit: (change) => setEdits((now) => differing({ ...now, ...change }, wordsOf(base))),
    cover,
    setCover,
    unsaved: edited || cover !== undefined,
    theirs,
    save,
  };
}
