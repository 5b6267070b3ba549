// The user's agents and robots, as the server last gave them.

import { type UseQueryResult, useQuery, useQueryClient } from "@tanstack/react-query";
import { call, type RobotOptions, type RobotOverview, type RobotSettings } from "../../host";

/** Robots talk, and teachers lend them, without this computer hearing of it. */
export const POLL_MS = 3000;
const queryKey = ["robot.overview"];

export function useOverview(): UseQueryResult<RobotOverview> {
  return useQuery({
    queryKey,
    queryFn: () => call("robot.overview", null),
    refetchInterval: POLL_MS,
    refetchOnWindowFocus: true,
  });
}

export function useOptions(): UseQueryResult<RobotOptions> {
  return useQuery({ queryKey: ["robot.options"], queryFn: () => call("robot.options", null) });
}

/** Gives a way to show the overview that a write answers with. */
export function useWrite(): (write: Promise<RobotOverview>) => Promise<void> {
  const queries = useQueryClient();
  return async (write) => {
    try {
      const overview = await write;
      // An older answer may still be on its way.
      await queries.cancelQueries({ queryKey });
      queries.setQueryData(queryKey, overview);
    } catch (error) {
      // A refusal often means that what is on screen is out of date.
      void queries.invalidateQueries({ queryKey });
      throw error;
    }
  };
}

let lastChange: Promise<unknown> = Promise.resolve();

/** The server takes an agent's settings whole, so changes go one at a time, each onto the last. */
export function useChangeSettings(
  agentId: string,
): (changes: Partial<RobotSettings>) => Promise<void> {
  const queries = useQueryClient();
  const write = useWrite();
  return (changes) => {
    const change = lastChange.then(async () => {
      const agents = queries.getQueryData<RobotOverview>(queryKey)?.agents;
      const saved = agents?.find(({ id }) => id === agentId)?.settings;
      if (!saved) return;
      await write(call("robot.saveAgent", { agentId, settings: { ...saved, ...changes } }));
    });
    lastChange = change.catch(() => {});
    return change;
  };
}
