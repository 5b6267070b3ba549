import { expect, test, vi } from "vitest";
import { Client, type Surroundings } from "./client";
import { takeTicket } from "./ticket";

const ROOT = new URL("http://school.test/works/");
const TEACHER = { username: "王老师", password: "right" };

function refusal(code: string, status: number): Response {
  return Response.json({ code, message: "不行。" }, { status });
}

/** The server's rules for one session: only the latest refresh can be repeated, and any other reuse ends it. */
class Server {
  readonly calls: string[] = [];
  /** Runs once a refresh has taken effect, before its reply. */
  beforeReply = async () => {};
  #issued = 0;
  #lastUse = "";
  #isOver = false;
  #isExpired = false;

  constructor() {
    vi.stubGlobal("fetch", (url: URL, init: RequestInit) => this.#answer(url, init));
  }

  expire(): void {
    this.#isExpired = true;
  }

  end(): void {
    this.#isOver = true;
  }

  #tokens(): Response {
    const number = this.#issued;
    return Response.json({ accessToken: `a${number}`, refreshToken: `r${number}`, expiresIn: 900 });
  }

  async #answer(url: URL, init: RequestInit): Promise<Response> {
    const path = url.href.slice(`${ROOT}api/`.length);
    const body = JSON.parse(String(init.body ?? "{}"));
    this.calls.push(path);
    if (path === "auth/login") {
      return body.password === "right" ? this.#tokens() : refusal("wrongCredentials", 401);
    }
    if (path === "auth/logout") return new Response(null, { status: 204 });
    if (path === "auth/refresh") return this.#refresh(body.refreshToken, body.operationId);
    const isCurrent = new Headers(init.headers).get("authorization") === `Bearer a${this.#issued}`;
    if (!isCurrent || this.#isExpired || this.#isOver) return refusal("unauthenticated", 401);
    return path === "auth/password" ? refusal("wrongCredentials", 401) : Response.json(path);
  }

  async #refresh(token: string, operationId: string): Promise<Response> {
    const use = `${token} ${operationId}`;
    if (token === `r${this.#issued}`) this.#issued++;
    else if (use !== this.#lastUse) this.end();
    if (this.#isOver) return refusal("unauthenticated", 401);
    this.#lastUse = use;
    this.#isExpired = false;
    const reply = this.#tokens();
    await this.beforeReply();
    return reply;
  }
}

type Tab = { client: Client; stored: Map<string, string> };

/** `peers` are the tabs that hear each other. */
function openTab(copied = new Map<string, string>(), peers: Surroundings["tabs"][] = []): Tab {
  const stored = new Map(copied);
  const tabs: Surroundings["tabs"] = {
    onmessage: null,
    postMessage(data) {
      for (const peer of peers.filter((other) => other !== tabs)) {
        peer.onmessage?.call(peer as BroadcastChannel, new MessageEvent("message", { data }));
      }
    },
  };
  peers.push(tabs);
  const storage = {
    getItem: (key: string) => stored.get(key) ?? null,
    setItem: (key: string, value: string) => void stored.set(key, value),
    removeItem: (key: string) => void stored.delete(key),
  };
  return { client: new Client({ root: ROOT, storage, tabs }), stored };
}

async function signedIn(peers?: Surroundings["tabs"][]): Promise<Tab & { server: Server }> {
  const server = new Server();
  const tab = openTab(undefined, peers);
  await tab.client.signIn(TEACHER);
  server.calls.length = 0;
  return { ...tab, server };
}

test("a query leaves out what is empty, under the prefix of a proxy", async () => {
  const { client } = await signedIn();
  const query = { search: "a&b", role: undefined, cursor: null, userId: "", days: 7 };
  expect(await client.json("people", { query })).toBe("people?search=a%26b&days=7");
});

test("a reloaded tab is still signed in, and damaged storage is only signed out", async () => {
  const { stored } = await signedIn();
  expect(await openTab(stored).client.json("one")).toBe("one");
  for (const damage of ["{", "7", '{"tokens":{}}']) {
    const damaged = new Map([...stored.keys()].map((key) => [key, damage]));
    expect(openTab(damaged).client.sessionId()).toBeNull();
  }
});

test("calls that find the token expired share one refresh", async () => {
  const { client, server } = await signedIn();
  server.expire();
  expect(await Promise.all([client.json("one"), client.json("two")])).toEqual(["one", "two"]);
  expect(server.calls).toEqual(["one", "two", "auth/refresh", "one", "two"]);
});

test("a refresh whose reply was lost is repeated, even after a reload", async () => {
  const { client, server, stored } = await signedIn();
  server.expire();
  server.beforeReply = () => Promise.reject(new TypeError("Failed to fetch"));
  await expect(client.json("one")).rejects.toMatchObject({ code: "unreachable" });
  server.beforeReply = async () => {};
  expect(await openTab(stored).client.json("one")).toBe("one");
});

test("a duplicated tab that missed a refresh catches up without ending the session", async () => {
  const { client, server, stored } = await signedIn();
  const twin = openTab(stored).client;
  for (const [first, second] of [
    [client, twin],
    [twin, client],
  ] as const) {
    server.expire();
    expect([await first.json("one"), await second.json("two")]).toEqual(["one", "two"]);
  }
});

test("a duplicated tab that is left alone hears of every refresh, and a stranger's does not", async () => {
  const peers: Surroundings["tabs"][] = [];
  const { client, server, stored } = await signedIn(peers);
  const [twin, stranger] = [openTab(stored, peers), openTab(undefined, peers)];
  for (const _ of [1, 2, 3]) {
    server.expire();
    await client.json("one");
  }
  expect(await twin.client.json("two")).toBe("two");
  expect(stranger.stored.size).toBe(0);
});

test("a refused refresh signs out, and leaves no token", async () => {
  const { client, server, stored } = await signedIn();
  server.end();
  await expect(client.json("one")).rejects.toMatchObject({ code: "signedOut" });
  expect([client.sessionId(), client.expired, stored.size]).toEqual([null, true, 0]);
});

test("a wrong current password is not taken for an expired token", async () => {
  const { client, server } = await signedIn();
  const wrong = { code: "wrongCredentials", message: "不行。", detail: null };
  await expect(client.json("auth/password")).rejects.toEqual(wrong);
  expect(server.calls).toEqual(["auth/password"]);
});

test("a call is not finished in the name of whoever signs in next", async () => {
  const { client, server } = await signedIn();
  server.expire();
  server.beforeReply = async () => {
    await client.signOut();
    await client.signIn(TEACHER);
  };
  await expect(client.json("one")).rejects.toMatchObject({ code: "signedOut" });
  expect(server.calls).toEqual(["one", "auth/refresh", "auth/logout", "auth/login"]);
});

test.each([200, 401, 502])("a proxy's page with status %i ends no session", async (status) => {
  const { client } = await signedIn();
  vi.stubGlobal("fetch", async () => new Response("<html>", { status }));
  await expect(client.json("one")).rejects.toMatchObject({ code: "unreachable" });
  expect(client.sessionId()).not.toBeNull();
});

test("signing out works with no network", async () => {
  const { client, stored } = await signedIn();
  vi.stubGlobal("fetch", () => Promise.reject(new TypeError("Failed to fetch")));
  await client.signOut();
  expect([client.sessionId(), client.expired, stored.size]).toEqual([null, false, 0]);
});

test("a ticket is taken out of the address, and a page is left in it", () => {
  location.hash = "ticket=wst_1";
  expect([takeTicket(), location.hash]).toEqual(["wst_1", "#/"]);
  location.hash = "/people";
  expect([takeTicket(), location.hash]).toEqual([null, "#/people"]);
});
