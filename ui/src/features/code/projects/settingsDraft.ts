import type { Agent, PermissionMode, Project } from "../../../host";

/**
 * What was changed on the settings page. It holds changes rather than a copy, so saving leaves
 * alone whatever else changed in the project meanwhile.
 */
export type SettingsDraft = { save: Agent[]; remove: string[]; permission: PermissionMode | null };

type Settings = Pick<Project, "agents" | "permission">;

export const noChanges: SettingsDraft = { save: [], remove: [], permission: null };

function upsert(agents: Agent[], agent: Agent): Agent[] {
  const index = agents.findIndex(({ id }) => id === agent.id);
  return index < 0 ? [...agents, agent] : agents.with(index, agent);
}

export function withAgent(draft: SettingsDraft, agent: Agent): SettingsDraft {
  return { ...draft, save: upsert(draft.save, agent) };
}

export function withoutAgent(draft: SettingsDraft, agentId: string): SettingsDraft {
  const save = draft.save.filter(({ id }) => id !== agentId);
  return { ...draft, save, remove: [...draft.remove, agentId] };
}

/** The settings as they will be once the draft is saved. */
export function preview(saved: Settings, draft: SettingsDraft): Settings {
  return {
    agents: draft.save.reduce(upsert, saved.agents).filter(({ id }) => !draft.remove.includes(id)),
    permission: draft.permission ?? saved.permission,
  };
}

/** The part of the draft that differs from what is saved; null when nothing does. */
export function changes(saved: Settings, draft: SettingsDraft): SettingsDraft | null {
  const known = new Map(saved.agents.map((agent) => [agent.id, JSON.stringify(agent)]));
  const save = draft.save.filter((agent) => known.get(agent.id) !== JSON.stringify(agent));
  const remove = draft.remove.filter((id) => known.has(id));
  const permission = draft.permission === saved.permission ? null : draft.permission;
  return save.length > 0 || remove.length > 0 || permission ? { save, remove, permission } : null;
}
