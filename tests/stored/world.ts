// The people, secrets and services that saved sets know. Old sets hold these, so none may change.

import type { McpDouble } from "../doubles/mcp/index.ts";
import type { ModelDouble } from "../doubles/model/index.ts";
import type { ProxyDouble } from "../doubles/proxy/index.ts";
import type { VendorDouble } from "../doubles/vendor/index.ts";
import type { Env } from "../e2e/support/processes.ts";
import type { Pupil } from "../e2e/support/school.ts";
import type { User } from "../host/support/user.ts";

const PASSWORD = "test-only-口令";

/** The administrator of the app's own server. */
export const OWNER: Pupil = { name: "小明", password: PASSWORD };
export const PRINCIPAL: Pupil = { name: "王校长", password: PASSWORD, role: "admin" };
export const TEACHER: Pupil = { name: "李老师", password: PASSWORD, role: "teacher" };
export const PUPIL: Pupil = { name: "小红", password: PASSWORD, class: "七年级1班" };

/** The title of the school's own prompt, which no starter prompt has. */
export const EXHIBIT = "七年级的山";

export const PASSPHRASE = "test-only-备份口令";
export const MODEL_KEY = "test-only-model-key";
const VENDOR_KEY = "test-only-vendor-key";
export const MCP_HEADERS = { "x-token": "test-only-mcp-token" };

// A stored port would be somebody else's later. So sets hold names, which only the proxy knows.
export const SCHOOL_URL = "http://school.test";
export const MODEL_URL = "http://model.test/v1";
export const VENDOR_URL = "http://vendor.test/compatible-mode/v1";
export const MCP_URL = "http://mcp.test/mcp";

/** Each double refuses any key but the one that the sets have sealed. */
export interface World {
  proxy: ProxyDouble;
  model: ModelDouble;
  vendor: VendorDouble;
  mcp: McpDouble;
  /** For a program that is to reach them by name. */
  env: Env;
}

/** The programs that `user` starts from now on reach it. */
export async function startWorld(user: User): Promise<World> {
  const [proxy, model, vendor, mcp] = await Promise.all([
    user.startProxy(),
    user.startModel({ keys: [MODEL_KEY] }),
    user.startVendor(),
    user.startMcp({ headers: MCP_HEADERS }),
  ]);
  vendor.key = VENDOR_KEY;
  proxy.route("model.test", model.origin);
  proxy.route("vendor.test", vendor.origin);
  proxy.route("mcp.test", mcp.url);
  const env = { HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url };
  user.computer.setEnv(env);
  return { proxy, model, vendor, mcp, env };
}
