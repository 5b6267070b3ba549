// What is suggested to someone who does not know yet what to type. Model-written.

import type { Agent, ProjectKind } from "../../../host";

export type AgentSuggestion = Pick<Agent, "name" | "role" | "avatar">;

type Starter = {
  agent: AgentSuggestion;
  /** First messages. A template may have been replaced long ago, so none names what is in it. */
  ideas: string[];
};

export const starters: Record<ProjectKind, Starter> = {
  game: {
    agent: { name: "游戏小助手", role: "帮我做小游戏，并用简单的话讲解代码", avatar: "gamepad" },
    ideas: ["把游戏改简单一点", "给游戏加一种道具", "讲讲这个游戏是怎么做的"],
  },
  app: {
    agent: { name: "程序小助手", role: "帮我做小程序，并用简单的话讲解代码", avatar: "rocket" },
    ideas: ["换一套更活泼的颜色", "改成课堂随机点名器", "讲讲这个程序是怎么做的"],
  },
  custom: {
    agent: { name: "编程小助手", role: "帮我写程序，并用简单的话讲解代码", avatar: "robot" },
    ideas: ["做一个课堂随机点名器", "写一个打砖块小游戏", "讲讲这个项目里有什么"],
  },
};
