import { act } from "@testing-library/react";
import { vi } from "vitest";
import type { Commands, ErrorCode, HostError, Streams } from "./host";
import * as client from "./host/client";

export type Handlers = {
  [Name in keyof Commands]?: (
    params: Commands[Name]["params"],
  ) => Commands[Name]["result"] | Promise<Commands[Name]["result"]>;
};

type Values = { [Name in keyof Streams]?: Streams[Name]["event"] };

export type FakeHost = {
  /** The parameters of each call to a command so far. */
  calls<Name extends keyof Commands>(name: Name): Commands[Name]["params"][];
  emit<Name extends keyof Streams>(name: Name, event: Streams[Name]["event"]): void;
};

export function refuse(code: ErrorCode, message: string): Promise<never> {
  return Promise.reject({ code, message, detail: null } satisfies HostError);
}

/** Stands in for the host until the end of a test. Streams start with the given values. */
export function fakeHost(handlers: Handlers, initial: Values = {}): FakeHost {
  const values = { ...initial };
  const listeners = new Set<{ name: keyof Streams; onEvent: (event: never) => void }>();

  const call = vi.spyOn(client, "call").mockImplementation(async (name, params) => {
    const handler = handlers[name];
    return handler ? handler(params as never) : refuse("internal", `unexpected call to ${name}`);
  });
  vi.spyOn(client, "subscribe").mockImplementation((name, _params, onEvent) => {
    const listener = { name, onEvent };
    listeners.add(listener);
    if (values[name] !== undefined) onEvent(values[name]);
    return () => listeners.delete(listener);
  });

  return {
    calls: (name) =>
      call.mock.calls.filter(([called]) => called === name).map(([, params]) => params as never),
    emit(name, event) {
      values[name] = event as never;
      act(() => {
        for (const listener of listeners) {
          if (listener.name === name) listener.onEvent(event as never);
        }
      });
    },
  };
}
