// One user's computer, with the services they use and the command line.

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { type HotspotDouble, startHotspotDouble } from "../../doubles/hotspot/index.ts";
import { type McpDouble, type McpDoubleOptions, startMcpDouble } from "../../doubles/mcp/index.ts";
import {
  type ModelDouble,
  type ModelDoubleOptions,
  startModelDouble,
} from "../../doubles/model/index.ts";
import { type NpmDouble, startNpmDouble } from "../../doubles/npm/index.ts";
import { type ProxyDouble, type ProxyLogin, startProxyDouble } from "../../doubles/proxy/index.ts";
import { type Relay, startRelay } from "../../doubles/relay/index.ts";
import { type Pages, type Site, startSite } from "../../doubles/site/index.ts";
import { type SmsDouble, startSmsDouble } from "../../doubles/sms/index.ts";
import { startVendorDouble, type VendorDouble } from "../../doubles/vendor/index.ts";
import { Computer, type ComputerOptions } from "../../e2e/support/computer.ts";
import type { Env, Program } from "../../e2e/support/processes.ts";
import { School, type SchoolConfig } from "../../e2e/support/school.ts";

export class User {
  readonly computer: Computer;
  readonly #services: { close(): Promise<void> }[] = [];

  constructor(options?: ComputerOptions) {
    this.computer = new Computer(options);
  }

  async startModel(options?: ModelDoubleOptions): Promise<ModelDouble> {
    return this.#own(await startModelDouble(options));
  }

  async startVendor(): Promise<VendorDouble> {
    return this.#own(await startVendorDouble());
  }

  async startProxy(login?: ProxyLogin): Promise<ProxyDouble> {
    return this.#own(await startProxyDouble(login));
  }

  async startRelay(target: string): Promise<Relay> {
    return this.#own(await startRelay(target));
  }

  async startSms(): Promise<SmsDouble> {
    return this.#own(await startSmsDouble());
  }

  async startSite(pages?: Pages): Promise<Site> {
    return this.#own(await startSite(pages));
  }

  async startMcp(options?: McpDoubleOptions): Promise<McpDouble> {
    return this.#own(await startMcpDouble(options));
  }

  /** For a host that starts afterwards. */
  async startHotspot(): Promise<HotspotDouble> {
    const hotspot = this.#own(await startHotspotDouble());
    this.computer.setEnv({ MAKELORE_HOTSPOT_URL: hotspot.url });
    return hotspot;
  }

  /** The only registry of a host that starts afterwards. */
  async startNpm(): Promise<NpmDouble> {
    const registry = this.#own(await startNpmDouble());
    this.computer.setEnv({ npm_config_registry: registry.url });
    return registry;
  }

  async startSchool(config?: SchoolConfig): Promise<School> {
    return this.#own(await School.start(config));
  }

  /** Creates it in the home folder. */
  folder(name: string): string {
    const path = join(this.computer.home, name);
    mkdirSync(path, { recursive: true });
    return path;
  }

  /** Starts `makelore-cli` with no terminal. */
  start(args: string[], env?: Env): Program {
    return this.computer.start(this.computer.program("makelore-cli"), args, env);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.computer.dispose();
    await Promise.all(this.#services.map((service) => service.close()));
  }

  #own<Service extends { close(): Promise<void> }>(service: Service): Service {
    this.#services.push(service);
    return service;
  }
}
