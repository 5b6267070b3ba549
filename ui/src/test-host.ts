import { act } from "@testing-library/react";
import { vi } from "vitest";
import type {
  Commands,
  Downloads,
  ErrorCode,
  HostError,
  Session,
  Streams,
  Uploads,
  User,
} from "./host";
import * as client from "./host/client";

type Answer<Result> = Result | Promise<Result>;

export type Handlers = {
  [Name in keyof Commands]?: (params: Commands[Name]["params"]) => Answer<Commands[Name]["result"]>;
} & {
  [Name in keyof Uploads]?: (
    params: Uploads[Name]["params"],
    bytes: Blob,
  ) => Answer<Uploads[Name]["result"]>;
} & {
  [Name in keyof Downloads]?: (params: Downloads[Name]["params"]) => Answer<ArrayBuffer>;
};

type Requests = Commands & Uploads & Downloads;

export type Values = { [Name in keyof Streams]?: Streams[Name]["event"] };

export type FakeHost = {
  /** The parameters of each call to a command, upload or download so far. */
  calls<Name extends keyof Requests>(name: Name): Requests[Name]["params"][];
  emit<Name extends keyof Streams>(name: Name, event: Streams[Name]["event"]): void;
  /** Ends the stream for everyone who listens to it. */
  end(name: keyof Streams, error?: HostError): void;
  /** The parameters of those who listen to a stream now. */
  listening<Name extends keyof Streams>(name: Name): Streams[Name]["params"][];
};

type Listener = {
  name: keyof Streams;
  params: unknown;
  onEvent: (event: never) => void;
  onEnd: (error: HostError | null) => void;
};

export function refuse(code: ErrorCode, message: string): Promise<never> {
  return Promise.reject({ code, message, detail: null } satisfies HostError);
}

/** An answer that the test gives when it chooses to. */
export function deferred<Value = void>(): {
  promise: Promise<Value>;
  resolve: (value: Value) => void;
} {
  let resolve: (value: Value) => void = () => {};
  const promise = new Promise<Value>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

type SignedIn = Extract<Session, { state: "signedIn" }>;

export const allOpen: User["modules"] = { code: true, canvas: true, robot: true, learning: true };

/** An ordinary user's session on this computer's own server. */
export function signedIn(username: string, user: Partial<User> = {}): SignedIn {
  return {
    state: "signedIn",
    user: {
      id: username,
      username,
      tenantId: "t",
      departmentId: null,
      permissions: [],
      modules: allOpen,
      ...user,
    },
    server: { id: "local", address: null, insecure: false },
    offline: null,
  };
}

/** The same on a school's server. */
export function atSchool(username: string, user: Partial<User> = {}): SignedIn {
  return {
    ...signedIn(username, user),
    server: { id: "school", address: "https://school.test", insecure: false },
  };
}

export const administrator = { permissions: ["server.manage", "tenant.manage", "class.manage"] };

/** Stands in for the host until the end of a test. Streams start with the given values. */
export function fakeHost(handlers: Handlers, initial: Values = {}): FakeHost {
  const values: Values = {
    "sync.watch": { entries: [], problem: null, retryAt: null },
    ...initial,
  };
  const listeners = new Set<Listener>();
  const listenersOf = (name: keyof Streams) => [...listeners].filter((each) => each.name === name);

  const requests: { name: keyof Requests; params: unknown }[] = [];

  async function answer(name: keyof Requests, params: unknown, bytes?: Blob): Promise<never> {
    requests.push({ name, params });
    const handler = handlers[name];
    if (!handler) return refuse("internal", `unexpected call to ${name}`);
    return handler(params as never, bytes as Blob) as never;
  }

  for (const way of ["call", "upload", "download"] as const) {
    vi.spyOn(client, way).mockImplementation(answer);
  }
  vi.spyOn(client, "subscribe").mockImplementation((name, params, onEvent, onEnd) => {
    const listener = { name, params, onEvent, onEnd };
    listeners.add(listener);
    if (values[name] !== undefined) onEvent(values[name]);
    return () => listeners.delete(listener);
  });

  return {
    calls: (name) =>
      requests.filter((each) => each.name === name).map(({ params }) => params as never),
    emit(name, event) {
      // A job or a recording has no latest value for the next listener to start with.
      if (!/^(backup\.|school\.|voice\.|robot\.|app\.links|projects\.importZip)/.test(name))
        values[name] = event as never;
      act(() => {
        for (const listener of listenersOf(name)) listener.onEvent(event as never);
      });
    },
    end(name, error) {
      act(() => {
        for (const listener of listenersOf(name)) {
          listeners.delete(listener);
          listener.onEnd(error ?? null);
        }
      });
    },
    listening: (name) => listenersOf(name).map(({ params }) => params as never),
  };
}
