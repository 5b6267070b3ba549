// A computer's Wi-Fi: python-dbusmock's NetworkManager, on the computer's own system bus.

import { type Computer, PYTHON } from "./computer.ts";

export const HOME_NETWORK = "三年二班";

const NAME = "org.freedesktop.NetworkManager";
const ROOT = "/org/freedesktop";
const MANAGER = `${ROOT}/NetworkManager`;
const DEVICE = `${MANAGER}/Devices/wlan0`;
const MOCK = "org.freedesktop.DBus.Mock";
const WPA_PSK = 0x100;

const ACTIVE = `active = objects["${DEVICE}"].Get("${NAME}.Device", "ActiveConnection")`;

/** A real adapter is on one network at a time, which the template does not see to. */
const LEAVE = `${ACTIVE}
if active != "/": self.deactivate_connection(self, active)`;

/** One call, so that nothing changes between its parts. Hex survives gdbus's quoting. */
const DESCRIBE = `import json
${ACTIVE}
joined = None if active == "/" else objects[active].Get("${NAME}.Connection.Active", "Id")
saved = objects["${MANAGER}/Settings"].Get("${NAME}.Settings", "Connections")
profiles = [objects[path].settings["connection"]["id"] for path in saved]
ret = json.dumps({"joined": joined, "profiles": profiles}).encode().hex()`;

const METHODS = {
  join: ["AddAndActivateConnection", "a{sa{sv}}oo", "oo", "add_and_activate_connection"],
  return: ["ActivateConnection", "ooo", "o", "activate_connection"],
} as const;

export interface WifiState {
  joined: string | null;
  profiles: string[];
}

/** As the computer was found. */
export const AT_HOME: WifiState = { joined: HOME_NETWORK, profiles: [HOME_NETWORK] };

export class Wifi {
  readonly #computer: Computer;
  #networks = 0;

  /** NetworkManager with no adapter. */
  static async startWired(computer: Computer): Promise<Wifi> {
    await computer.startBus("SYSTEM");
    const args = ["-m", "dbusmock", "--system", "--template", "networkmanager"];
    const mock = computer.start(PYTHON, args);
    await mock.whileRunning(computer.run("gdbus", "wait", "--system", "--timeout=60", NAME));
    const wifi = new Wifi(computer);
    await wifi.#mock("AddEthernetDevice", "eth0", "eth0", 30);
    return wifi;
  }

  /** With an adapter that is on `HOME_NETWORK`. */
  static async start(computer: Computer): Promise<Wifi> {
    const wifi = await Wifi.startWired(computer);
    await wifi.#mock("AddWiFiDevice", "wlan0", "wlan0", 30);
    const point = await wifi.addNetwork(HOME_NETWORK, { locked: true });
    const profile = await wifi.#mock("AddWiFiConnection", DEVICE, "home", HOME_NETWORK, "wpa-psk");
    await wifi.#mock("AddActiveConnection", [DEVICE], profile, point, "home", 2);
    await wifi.#define("Describe", "", "s", DESCRIBE);
    for (const [name, takes, gives, work] of Object.values(METHODS)) {
      await wifi.#define(name, takes, gives, `${LEAVE}\nret = self.${work}(self, *args)`);
    }
    return wifi;
  }

  private constructor(computer: Computer) {
    this.#computer = computer;
  }

  /** Gives the access point's path. */
  addNetwork(ssid: string, { signal = 80, locked = false } = {}): Promise<string> {
    const number = ++this.#networks;
    const mac = `02:00:00:00:00:${String(number).padStart(2, "0")}`;
    const radio = [2, 2437, 54_000, signal, locked ? WPA_PSK : 0];
    return this.#mock("AddAccessPoint", DEVICE, `ap${number}`, ssid, mac, ...radio);
  }

  /** From now on, as when the user may not change networks. */
  async refuse(what: keyof typeof METHODS): Promise<void> {
    const [name, takes, gives] = METHODS[what];
    const refusal = `dbus.exceptions.DBusException("Not authorized", name="${NAME}.PermissionDenied")`;
    await this.#define(name, takes, gives, `raise ${refusal}`);
  }

  async state(): Promise<WifiState> {
    const hex = await this.#call(MANAGER, `${NAME}.Describe`, []);
    return JSON.parse(Buffer.from(hex, "hex").toString());
  }

  #define(name: string, takes: string, gives: string, code: string): Promise<string> {
    return this.#call(MANAGER, `${MOCK}.AddMethod`, [NAME, name, takes, gives, code]);
  }

  #mock(method: string, ...args: unknown[]): Promise<string> {
    return this.#call(ROOT, `${MOCK}.${method}`, args);
  }

  /** Gives the string in the answer, if there is one. */
  async #call(path: string, method: string, args: unknown[]): Promise<string> {
    const target = ["--system", `--dest=${NAME}`, `--object-path=${path}`, `--method=${method}`];
    const values = args.map((value) => JSON.stringify(value));
    const answer = await this.#computer.run("gdbus", "call", ...target, ...values);
    return /'(.*)'/.exec(answer)?.[1] ?? "";
  }
}
