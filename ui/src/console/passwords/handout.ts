// New passwords, which the server gives once. They are kept outside every page and only in memory,
// so that neither the back button nor an expired login loses them, and no disk ever holds them.

import { create } from "zustand";
import { toHostError } from "../../errors";
import type { HostError } from "../../host";
import type { FirstPassword } from "../contract";

/** Each password costs the server a slow hash, and a lost reply loses no more than these. */
const BATCH = 20;

export type Handout = {
  /** What is being done, such as 导入名单. */
  task: string;
  accounts: FirstPassword[];
  done: number;
  total: number;
  state: "working" | "stopping" | "ended";
  error: HostError | null;
  /** Whether they have been exported. */
  kept: boolean;
};

/** By the id of the user who asked for them. */
export const useHandouts = create<Record<string, Handout | undefined>>(() => ({}));

export function changeHandout(userId: string, change: Partial<Handout> | null): void {
  useHandouts.setState((all) => {
    const handout = all[userId];
    return { [userId]: handout && change ? { ...handout, ...change } : undefined };
  });
}

/** Works through `items` in batches, keeping what it has if it fails or is stopped. */
export async function handOut<Item>(
  userId: string,
  task: string,
  items: Item[],
  make: (batch: Item[]) => Promise<FirstPassword[]>,
): Promise<void> {
  const total = items.length;
  let accounts: FirstPassword[] = [];
  useHandouts.setState({
    [userId]: { task, accounts, done: 0, total, state: "working", error: null, kept: false },
  });
  try {
    for (
      let at = 0;
      at < total && useHandouts.getState()[userId]?.state === "working";
      at += BATCH
    ) {
      accounts = [...accounts, ...(await make(items.slice(at, at + BATCH)))];
      changeHandout(userId, { accounts, done: Math.min(at + BATCH, total) });
    }
  } catch (thrown) {
    changeHandout(userId, { error: toHostError(thrown) });
  }
  changeHandout(userId, { state: "ended" });
}

/** For a password that has been made already. */
export function handOver(userId: string, task: string, account: FirstPassword): void {
  useHandouts.setState({
    [userId]: {
      task,
      accounts: [account],
      done: 1,
      total: 1,
      state: "ended",
      error: null,
      kept: false,
    },
  });
}

addEventListener("beforeunload", (event) => {
  const handouts = Object.values(useHandouts.getState());
  if (handouts.some((handout) => handout && !handout.kept)) event.preventDefault();
});
