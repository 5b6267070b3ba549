import type { DesignRun, GenerationTask } from "../../../host";

/** Both lists are oldest first. Within one second a run comes first, since talk leads to a task. */
export function interleave(
  runs: DesignRun[],
  tasks: GenerationTask[],
): (DesignRun | GenerationTask)[] {
  return [...runs, ...tasks].sort((one, other) => one.at - other.at);
}
