// The robot's own MCP server.

import { insist, isObject, type Json } from "./fault.ts";

const PAGE_BYTES = 8000;
const LEVEL = { type: "integer", minimum: 0, maximum: 100 } as const;
const TEXT = { type: "string" } as const;

export interface DeviceTool {
  name: string;
  description?: string;
  /** All are required. */
  properties?: Record<string, { type: string; minimum?: number; maximum?: number }>;
  isForUser?: boolean;
  /** A call of it is never answered. */
  isStuck?: boolean;
}

const USUAL: DeviceTool[] = [
  { name: "self.get_device_status" },
  { name: "self.audio_speaker.set_volume", properties: { volume: LEVEL } },
  // So long that the list always has a second page.
  { name: "self.camera.take_photo", description: "Take a photo. ".repeat(530) },
  { name: "self.screen.set_brightness", properties: { brightness: LEVEL } },
  { name: "self.screen.set_theme", properties: { theme: TEXT } },
  // Some boards list these two like any other.
  { name: "self.system.reconfigure_wifi" },
  { name: "self.disp.network" },
  { name: "self.reboot", isForUser: true },
  { name: "self.upgrade_firmware", properties: { url: TEXT }, isForUser: true },
  { name: "self.assets.set_download_url", properties: { url: TEXT }, isForUser: true },
  { name: "self.get_system_info", isForUser: true },
];

class ToolError extends Error {}

export class Tools {
  volume = 70;
  brightness = 75;
  theme = "light";
  /** Every `tools/call` that arrived, even one that failed. */
  readonly calls: { name: string; arguments: Json }[] = [];
  readonly #tools: DeviceTool[];

  constructor(extra: DeviceTool[] = []) {
    this.#tools = [...USUAL, ...extra];
  }

  /** Undefined for a notification, and from a tool that is stuck. */
  answer({ jsonrpc, id, method, params }: Json): Json | undefined {
    insist(jsonrpc === "2.0" && typeof method === "string", "not JSON-RPC, so it gets no answer");
    if (method.startsWith("notifications")) return undefined;
    insist(typeof id === "number" && (id | 0) === id, "only a 32-bit integer id gets an answer");
    insist(params === undefined || isObject(params), "params that are no object get no answer");
    try {
      const result = this.#result(method, params ?? {});
      const isStuck = this.#tools.some((tool) => tool.isStuck && tool.name === params?.name);
      return isStuck ? undefined : { jsonrpc, id, result };
    } catch (error) {
      if (!(error instanceof ToolError)) throw error;
      // The firmware gives no code.
      return { jsonrpc, id, error: { message: error.message } };
    }
  }

  #result(method: string, params: Json): Json {
    switch (method) {
      case "initialize": {
        const serverInfo = { name: "bread-compact-wifi", version: "2.4.2" };
        return { protocolVersion: "2024-11-05", capabilities: { tools: {} }, serverInfo };
      }
      case "tools/list":
        return this.#page(params);
      case "tools/call": {
        const text = this.#call(
          `${params.name}`,
          isObject(params.arguments) ? params.arguments : {},
        );
        return { content: [{ type: "text", text }], isError: false };
      }
      default:
        throw new ToolError(`Method not implemented: ${method}`);
    }
  }

  #page({ cursor, withUserTools }: Json): Json {
    const listed = this.#tools.filter(({ isForUser }) => withUserTools === true || !isForUser);
    const first = cursor ? listed.findIndex(({ name }) => name === cursor) : 0;
    const tools: Json[] = [];
    for (const tool of first < 0 ? [] : listed.slice(first)) {
      if (Buffer.byteLength(JSON.stringify([...tools, describe(tool)])) > PAGE_BYTES)
        return { tools, nextCursor: tool.name };
      tools.push(describe(tool));
    }
    return { tools };
  }

  /** Runs a tool whether or not it was listed, as the firmware does. */
  #call(name: string, given: Json): string {
    this.calls.push({ name, arguments: given });
    const tool = this.#tools.find((known) => known.name === name);
    if (!tool) throw new ToolError(`Unknown tool: ${name}`);
    for (const [key, { type, minimum, maximum }] of Object.entries(tool.properties ?? {})) {
      const value = given[key];
      if (typeof value !== (type === "integer" ? "number" : type))
        throw new ToolError(`Missing valid argument: ${key}`);
      if (Number(value) < Number(minimum) || Number(value) > Number(maximum))
        throw new ToolError(`Value is outside the allowed range: ${minimum} to ${maximum}`);
    }
    if (name === "self.audio_speaker.set_volume") this.volume = Number(given.volume);
    if (name === "self.screen.set_brightness") this.brightness = Number(given.brightness);
    if (name === "self.screen.set_theme") this.theme = `${given.theme}`;
    if (name !== "self.get_device_status") return "true";
    const { volume, brightness, theme } = this;
    return JSON.stringify({ audio_speaker: { volume }, screen: { brightness, theme } });
  }
}

function describe({ name, description = name, properties = {}, isForUser }: DeviceTool): Json {
  const required = Object.keys(properties);
  return {
    name,
    description,
    inputSchema: { type: "object", properties, ...(required.length > 0 && { required }) },
    ...(isForUser && { annotations: { audience: ["user"] } }),
  };
}
