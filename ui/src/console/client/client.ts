// The only module that talks to the server, and the only one that sees a token.

import { describe } from "../../errors";
import type { HostError } from "../../host";
import { newId } from "../../services";
import type { Refresh, ServerInfo, Ticket, Tokens } from "../contract";
import { type Sent, upload } from "./upload";

const STORAGE_KEY = "works-square.session";

/**
 * A duplicated tab has a copy of this. Both tabs refresh with the one operation id, so the server
 * takes the slower one for a repeat and gives it the same tokens, instead of ending the session.
 */
type Login = { tokens: Tokens; operationId: string; refreshes: number };

export type Request = {
  method?: "GET" | "POST" | "PUT" | "DELETE";
  /** Empty values are left out. */
  query?: Record<string, string | number | null | undefined>;
  /** A `Blob` goes as it is, and anything else as JSON. */
  body?: unknown;
  signal?: AbortSignal;
  /** Hears how much of a `Blob` has gone. */
  onProgress?: (sent: Sent) => void;
};

export type Surroundings = {
  /** The server's address, ending in a slash. */
  root: URL;
  storage: Pick<Storage, "getItem" | "setItem" | "removeItem">;
  /** Reaches the other tabs. */
  tabs: Pick<BroadcastChannel, "postMessage" | "onmessage">;
};

const signedOut: HostError = {
  code: "signedOut",
  message: "登录已经失效了。请重新登录。",
  detail: null,
};

function unreachable(detail: string): HostError {
  const message = "连不上服务器。请检查网络，并确认 Works Square 仍在运行，然后重试。";
  return { code: "unreachable", message, detail };
}

function lost(cause: unknown): never {
  throw unreachable(describe(cause));
}

async function failureOf(response: Response): Promise<HostError> {
  const problem = await response.json().catch(() => null);
  // Not the server's own answer, but that of a proxy or of a network's login page.
  if (typeof problem?.code !== "string" || typeof problem.message !== "string") {
    return unreachable(`HTTP ${response.status}`);
  }
  if (problem.code === "unauthenticated") return signedOut;
  return { code: problem.code, message: problem.message, detail: problem.detail ?? null };
}

function readLogin(stored: string | null): Login | null {
  try {
    const login = JSON.parse(stored ?? "null");
    return login?.tokens?.refreshToken && login.operationId ? login : null;
  } catch {
    return null;
  }
}

/** Every call rejects with a `HostError`, which is what the shared components show. */
export class Client {
  readonly #surroundings: Surroundings;
  readonly #listeners = new Set<() => void>();
  #login: Login | null;
  #refreshing: { of: Login; done: Promise<void> } | null = null;
  /** Whether the server, rather than the user, ended the last session. */
  expired = false;

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
    this.#login = readLogin(surroundings.storage.getItem(STORAGE_KEY));
    // Only the latest refresh can be repeated, so a tab that is left alone must keep up.
    surroundings.tabs.onmessage = ({ data }: MessageEvent<Login>) => this.#advance(data);
  }

  /** Differs for each sign-in, and is null while signed out. */
  readonly sessionId = (): string | null => this.#login?.operationId ?? null;

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  async signIn(how: { username: string; password: string } | Ticket): Promise<void> {
    const path = "ticket" in how ? "auth/ticket/login" : "auth/login";
    const response = await this.#send(path, { method: "POST", body: how });
    const tokens: Tokens = await response.json().catch(lost);
    this.expired = false;
    this.#keep({ tokens, operationId: newId(), refreshes: 0 });
  }

  /** The tokens are forgotten at once, whether or not the server can be told. */
  async signOut(): Promise<void> {
    const refreshToken = this.#login?.tokens.refreshToken;
    if (!refreshToken) return;
    this.#keep(null);
    await this.#send("auth/logout", { method: "POST", body: { refreshToken } }).catch(() => {});
  }

  async json<Reply = void>(path: string, request: Request = {}): Promise<Reply> {
    const response = await this.#authorized(path, request);
    return response.status === 204 ? (undefined as Reply) : response.json().catch(lost);
  }

  /** What the server tells anyone. */
  async about(): Promise<ServerInfo> {
    return (await this.#send("server", {})).json().catch(lost);
  }

  async blob(path: string, request: Request = {}): Promise<Blob> {
    return (await this.#authorized(path, request)).blob().catch(lost);
  }

  async #authorized(path: string, request: Request): Promise<Response> {
    const login = this.#login;
    if (!login) throw signedOut;
    try {
      return await this.#send(path, request, login);
    } catch (failure) {
      if (failure !== signedOut) throw failure;
    }
    if (this.#login === login) await this.#refresh(login);
    // What one user asked for must never be done in the name of the next.
    if (this.#login?.operationId !== login.operationId) throw signedOut;
    return this.#send(path, request, this.#login);
  }

  #refresh(login: Login): Promise<void> {
    if (this.#refreshing?.of !== login) {
      const done = this.#rotate(login).finally(() => {
        if (this.#refreshing?.of === login) this.#refreshing = null;
      });
      this.#refreshing = { of: login, done };
    }
    return this.#refreshing.done;
  }

  async #rotate(login: Login): Promise<void> {
    const { operationId, tokens, refreshes } = login;
    // The console asks for nothing in the background, so its user has just been active.
    const body: Refresh = { refreshToken: tokens.refreshToken, operationId, idleSeconds: 0 };
    try {
      const response = await this.#send("auth/refresh", { method: "POST", body });
      const renewed: Tokens = await response.json().catch(lost);
      const next = { tokens: renewed, operationId, refreshes: refreshes + 1 };
      this.#advance(next);
      this.#surroundings.tabs.postMessage(next);
    } catch (failure) {
      if (failure === signedOut && this.#login === login) {
        this.expired = true;
        this.#keep(null);
      }
      throw failure;
    }
  }

  #advance(next: Login): void {
    const login = this.#login;
    if (login?.operationId !== next.operationId) return;
    if (next.refreshes > login.refreshes) this.#keep(next);
  }

  #keep(login: Login | null): void {
    const { storage } = this.#surroundings;
    this.#login = login;
    if (login) storage.setItem(STORAGE_KEY, JSON.stringify(login));
    else storage.removeItem(STORAGE_KEY);
    for (const listener of this.#listeners) listener();
  }

  async #send(path: string, request: Request, login?: Login): Promise<Response> {
    const { method = "GET", query = {}, body, signal, onProgress } = request;
    const url = new URL(`api/${path}`, this.#surroundings.root);
    for (const [name, value] of Object.entries(query)) {
      if (value) url.searchParams.set(name, String(value));
    }
    const isFile = body instanceof Blob;
    const headers = new Headers();
    if (login) headers.set("authorization", `Bearer ${login.tokens.accessToken}`);
    if (body) headers.set("content-type", `application/${isFile ? "octet-stream" : "json"}`);
    const sending =
      isFile && onProgress
        ? upload(url, { method, headers, body, signal, onProgress })
        : fetch(url, {
            method,
            headers,
            signal,
            body: isFile ? body : JSON.stringify(body),
            // The next user of this browser must not find students' records in its cache.
            cache: "no-store",
          });
    const response = await sending.catch(lost);
    if (!response.ok) throw await failureOf(response);
    return response;
  }
}
