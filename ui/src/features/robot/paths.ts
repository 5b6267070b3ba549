// Addresses within Robot.

import { modulePath, robotAgentPath } from "../shell";

export const paths = {
  home: `~${modulePath("robot")}`,
  start: "/new",
  agent: (id: string) => `~${robotAgentPath(id)}`,
};
