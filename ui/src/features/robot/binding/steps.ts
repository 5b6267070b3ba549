// Which step of the dialog follows which. It knows nothing of React or the host's calls.

import type { HostError, RobotAddress, VisitEvent } from "../../../host";

export type Purpose = "guided" | "code" | "restore";

export type Step =
  | { name: "choose" }
  | { name: "listen"; address: RobotAddress }
  | { name: "find"; error: HostError | null }
  | { name: "phone" }
  | { name: "joining" }
  | { name: "waiting"; error: HostError | null }
  | { name: "consent"; current: string }
  | { name: "oldFirmware" }
  | { name: "wifi" }
  | { name: "returning"; isSet: boolean }
  | { name: "code"; returnError: HostError | null }
  | { name: "bound" }
  | { name: "known" }
  | { name: "restored" };

export type Flow = {
  purpose: Purpose;
  step: Step;
  /** Kept from before the visit: on the hotspot, this computer has another address. */
  address: RobotAddress | null;
  /** The computer is on the hotspot for as long as this is set. A null `ssid` is joined by hand. */
  visit: { ssid: string | null } | null;
};

export type Action =
  | { type: "restart" }
  | { type: "addressed"; purpose: Purpose; address: RobotAddress }
  | { type: "restore" }
  | { type: "find" }
  | { type: "phone" }
  | { type: "join"; ssid: string | null }
  | { type: "visited"; event: VisitEvent }
  | { type: "visitOver"; error: HostError | null }
  | { type: "useUrl"; url: string }
  | { type: "redirected" }
  | { type: "configured" }
  | { type: "known" }
  | { type: "bound" };

export const START: Flow = {
  purpose: "guided",
  step: { name: "choose" },
  address: null,
  visit: null,
};

const LOST: HostError = {
  code: "unreachable",
  message: "还没设置完，机器人的热点就断开了。请让它重新进入配网模式，再连一次。",
  detail: null,
};

export function advance(flow: Flow, action: Action): Flow {
  switch (action.type) {
    case "restart":
      return START;
    case "addressed": {
      const { purpose, address } = action;
      return { purpose, address, visit: null, step: firstStep(purpose, address) };
    }
    case "restore":
      return { ...START, purpose: "restore", step: { name: "find", error: null } };
    case "find":
      return leave(flow, { name: "find", error: null });
    case "phone":
      return leave(flow, { name: "phone" });
    case "join": {
      const { ssid } = action;
      const step: Step = ssid === null ? { name: "waiting", error: null } : { name: "joining" };
      return { ...flow, visit: { ssid }, step };
    }
    case "visited":
      return flow.visit ? follow(flow, action.event) : flow;
    case "visitOver":
      return flow.visit ? comeBack(flow, action.error) : flow;
    case "useUrl":
      return { ...flow, address: flow.address && preferring(flow.address, action.url) };
    case "redirected":
      if (flow.step.name !== "consent") return flow;
      if (flow.purpose === "restore") return leave(flow, { name: "restored" });
      return { ...flow, step: { name: "wifi" } };
    case "configured":
      return leave(flow, { name: "code", returnError: null });
    case "known":
      return leave(flow, { name: "known" });
    case "bound":
      return leave(flow, { name: "bound" });
  }
}

/** What the robot is to be told. Empty gives it back to its vendor. */
export function wantedUrl({ purpose, address }: Flow): string {
  return purpose === "restore" ? "" : (address?.otaUrl ?? "");
}

function preferring(address: RobotAddress, otaUrl: string): RobotAddress {
  const otherUrls = address.otherUrls.map((url) => (url === otaUrl && address.otaUrl) || url);
  return { ...address, otaUrl, otherUrls };
}

function firstStep(purpose: Purpose, address: RobotAddress): Step {
  if (!address.isListening) return { name: "listen", address };
  // A robot that shows a code has found the server, even if we cannot say at which address.
  if (purpose === "code") return { name: "code", returnError: null };
  return address.otaUrl === null ? { name: "listen", address } : { name: "find", error: null };
}

function leave(flow: Flow, step: Step): Flow {
  return { ...flow, step, visit: null };
}

function isSet(step: Step): boolean {
  return step.name === "wifi" || (step.name === "returning" && step.isSet);
}

function follow(flow: Flow, event: VisitEvent): Flow {
  const isLooking = flow.step.name === "joining" || flow.step.name === "waiting";
  switch (event.type) {
    case "joining":
      return flow;
    case "waiting":
      return isLooking ? { ...flow, step: { name: "waiting", error: event.error } } : flow;
    case "connected":
      return isLooking ? arrive(flow, event.canRedirect, event.otaUrl) : flow;
    case "returning":
      return { ...flow, step: { name: "returning", isSet: isSet(flow.step) } };
    case "ended":
      return comeBack(flow, event.error);
  }
}

function arrive(flow: Flow, canRedirect: boolean, current: string): Flow {
  // Such firmware has never left its vendor, so there is nothing to restore either.
  if (!canRedirect && flow.purpose !== "restore") return leave(flow, { name: "oldFirmware" });
  const asking: Flow = { ...flow, step: { name: "consent", current } };
  return current === wantedUrl(flow) ? advance(asking, { type: "redirected" }) : asking;
}

function comeBack(flow: Flow, error: HostError | null): Flow {
  if (isSet(flow.step)) return leave(flow, { name: "code", returnError: error });
  return leave(flow, { name: "find", error: error ?? LOST });
}

/** The six digits in what was typed or pasted, if it has just those. */
export function readCode(text: string): string | null {
  const digits = text.normalize("NFKC").replace(/\D/g, "");
  return digits.length === 6 ? digits : null;
}
