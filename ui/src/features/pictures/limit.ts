type Limited = <Result>(job: () => Promise<Result>, signal: AbortSignal) => Promise<Result>;

/** Runs at most `most` jobs at once, in order. One that is aborted while it waits never starts. */
export function limit(most: number): Limited {
  let running = 0;
  const waiting: (() => void)[] = [];
  return async (job, signal) => {
    if (running < most) running += 1;
    else await new Promise<void>((start) => waiting.push(start));
    try {
      signal.throwIfAborted();
      return await job();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else running -= 1;
    }
  };
}
