// Changes that take the server several requests.

import { toHostError } from "../../errors";
import type { HostError } from "../../host";
import type { ExhibitFields, museumApi } from "../client";
import type { ExhibitRecord } from "../contract";
import { differs } from "./fields";

type Api = Pick<typeof museumApi, "save" | "setPicture" | "removePicture" | "review">;

export type Change = {
  id: string;
  /** What the change was made to. Null creates. */
  base: ExhibitRecord | null;
  fields: ExhibitFields;
  /** Null removes it, and leaving it out keeps it. */
  picture?: Blob | null;
  publish: boolean;
};

/**
 * Sends only what differs, since any change takes a published exhibit down. `onStep` gets each new
 * revision, which is the base for trying again if a later step fails.
 */
export async function apply(
  api: Api,
  { id, base, fields, picture, publish }: Change,
  onStep: (record: ExhibitRecord) => void = () => {},
): Promise<ExhibitRecord> {
  async function step(request: Promise<ExhibitRecord>): Promise<ExhibitRecord> {
    const next = await request;
    onStep(next);
    return next;
  }
  let record =
    base && !differs(fields, base) ? base : await step(api.save(id, base?.revision ?? 0, fields));
  if (picture) record = await step(api.setPicture(id, picture));
  else if (picture === null && record.hasPicture) record = await step(api.removePicture(id));
  return publish && record.status !== "published" ? step(api.review(record, true)) : record;
}

type Failure = { record: ExhibitRecord; error: HostError };
export type Outcome = { done: number; failures: Failure[] };

/** The rest would fail in the same way. */
const HOPELESS: HostError["code"][] = ["unreachable", "signedOut", "throttled"];

/** One at a time. A refusal costs only its own exhibit. */
export async function each(
  records: ExhibitRecord[],
  act: (record: ExhibitRecord) => Promise<unknown>,
  signal: AbortSignal,
  onProgress: (outcome: Outcome) => void,
): Promise<Outcome> {
  let outcome: Outcome = { done: 0, failures: [] };
  for (const record of records) {
    const error = await act(record).then(() => null, toHostError);
    outcome = error
      ? { ...outcome, failures: [...outcome.failures, { record, error }] }
      : { ...outcome, done: outcome.done + 1 };
    onProgress(outcome);
    if (signal.aborted || (error && HOPELESS.includes(error.code))) break;
  }
  return outcome;
}
