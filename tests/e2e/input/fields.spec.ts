// Each awkward string, in each text field of each of the server's operations.

import { readdirSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { AWKWARD, MARK, PRINTABLE } from "./awkward.ts";
import { ENGINES, enclose, expectUntroubled } from "./enclosure.ts";
import { METRICS_TOKEN, type Sample, Samples } from "./samples.ts";

type Place = string[];
type Parameter = { in: string; name: string };
type Document = { paths: Record<string, Record<string, { parameters?: Parameter[] }>> };

/** The server would call whatever address it were given there. */
const VENDORS_ADDRESS = "baseUrl";

for (const engine of ENGINES)
  test(`every field keeps text as it is or refuses it, on ${engine} @slow`, async () => {
    test.setTimeout(900_000);
    await using at = await enclose(engine, { WORKS_METRICS_TOKEN: METRICS_TOKEN });
    const samples = new Samples(at, at.admin);
    const { paths } = await at.admin.ask<Document>("GET", "/api/openapi.json");
    const faults: string[] = [];
    const seen = new Set<string>();
    const counts = { fields: 0, requests: 0, accepted: 0, echoed: 0 };

    for (const [path, methods] of Object.entries(paths))
      for (const [method, { parameters = [] }] of Object.entries(methods)) {
        const operation = `${method.toUpperCase()} ${path}`;
        const places = [
          ...parameters.map((it) => [it.in, it.name]),
          ...stringsIn((await samples.of(operation)).json, ["json"]).map(([place]) => place),
        ].filter((place) => !place.includes(VENDORS_ADDRESS));
        counts.fields += places.length;
        for (const place of places)
          for (const [kind, text] of Object.entries(AWKWARD)) {
            const note = (fault: unknown) =>
              void faults.push(`${operation} ${place.join(".")}=${kind}: ${fault}`);
            const sample = withText(await samples.of(operation), place, text);
            const response = await send(at.school.address, operation, sample).catch(({ cause }) =>
              note(cause),
            );
            if (!response) continue;
            const texts = stringsIn(await replyOf(response)).map(([, said]) => said);
            const fault = faultIn(response, texts);
            if (fault) note(fault);
            counts.requests++;
            if (!response.ok) continue;

            await samples.succeeded(operation);
            counts.accepted++;
            counts.echoed += Number(texts.includes(text));
            // A reply may also list what earlier requests have stored.
            const fresh = texts.filter((said) => said.includes(MARK) && !seen.has(said));
            for (const said of fresh) seen.add(said);
            const isKept = fresh.length === 0 || texts.some((said) => said.includes(text));
            if (kind in PRINTABLE && !isKept) note(`it became ${fresh.join(" ").slice(0, 200)}`);
          }
      }
    console.log(counts);
    expect.soft(faults).toEqual([]);
    expect.soft(counts.echoed).toBeGreaterThan(300);
    const files = readdirSync(at.school.computer.home, { recursive: true, encoding: "utf8" });
    expect.soft(files.filter((name) => name.includes(MARK))).toEqual([]);
    expectUntroubled(at);
  });

function faultIn({ status, ok, headers }: Response, texts: string[]): string | undefined {
  if (headers.has("x-injected")) return "it made a header";
  const isExplained = status < 500 && texts.some((text) => /\p{sc=Han}.*。/u.test(text));
  return ok || isExplained ? undefined : `${status} ${texts.join(" ").slice(0, 200)}`;
}

function stringsIn(value: unknown, place: Place = []): [Place, string][] {
  if (typeof value === "string") return [[place, value]];
  return Object.entries(value ?? {}).flatMap(([key, inner]) => stringsIn(inner, [...place, key]));
}

function withText<T>(value: T, [key, ...rest]: Place, text: string): T {
  if (key === undefined) return text as T;
  const inner = withText((value as Record<string, unknown> | undefined)?.[key], rest, text);
  return Object.assign(Array.isArray(value) ? [] : {}, value, { [key]: inner }) as T;
}

function send(address: string, operation: string, sample: Sample): Promise<Response> {
  const [method, template = ""] = operation.split(" ");
  const path = template.replace(/\{(\w+)\}/g, (_, name) =>
    encodeURIComponent(`${sample.path[name]}`),
  );
  const headers = new Headers({ authorization: `Bearer ${sample.token}` });
  let body: BodyInit | undefined = sample.bytes && new Uint8Array(sample.bytes);
  if (sample.form) {
    body = new FormData();
    body.append(sample.form.jsonPart, JSON.stringify(sample.json));
    for (const [name, file] of Object.entries(sample.form.files))
      body.append(name, new Blob([new Uint8Array(file)]));
  } else if (sample.json) {
    body = JSON.stringify(sample.json);
    headers.set("content-type", "application/json");
  }
  return fetch(`${address}${path}?${new URLSearchParams(sample.query)}`, { method, headers, body });
}

async function replyOf(response: Response): Promise<unknown> {
  if (response.headers.get("content-type")?.includes("json")) return response.json();
  await response.arrayBuffer();
  return undefined;
}
