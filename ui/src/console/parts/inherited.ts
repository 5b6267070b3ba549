// What a person or a class gets when it sets nothing of its own. The server decides; this explains.

import { moduleIds } from "../../features/shell/modules";
import type { Department, Module, Person, Role, Tenant } from "../contract";
import { describeCap } from "./allowance";

export type Switches = Department["switches"];

/** The server's own switches, as far as they show through someone who has none in their way. */
export function serverSwitches(person: Person | undefined, classes: Department[]): Switches {
  if (!person) return {};
  const ofClass = classes.find(({ id }) => id === person.departmentId)?.switches;
  const shown = moduleIds.filter((id) => (person.switches[id] ?? ofClass?.[id]) === undefined);
  return Object.fromEntries(shown.map((id) => [id, person.modules[id]]));
}

export function inheritedSwitch(module: Module, ofClass: Switches, ofServer: Switches): string {
  const source = ofClass[module] === undefined ? "默认" : "跟随班级";
  const open = ofClass[module] ?? ofServer[module];
  return open === undefined ? source : `${source}（${open ? "开通" : "关闭"}）`;
}

export function inheritedAllowance(
  role: Role,
  ofClass: Department | undefined,
  tenant: Tenant,
): string {
  const each = ofClass?.allowanceEach ?? null;
  if (each !== null) return `跟随班级（${describeCap(each)}）`;
  return `默认（${describeCap(role === "student" ? tenant.allowanceEach : null)}）`;
}
