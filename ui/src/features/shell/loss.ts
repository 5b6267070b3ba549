import { type Commands, call } from "../../host";

type Projects = Commands["school.unsaved"]["result"];

/** What leaving now would cost, as Chinese labels. */
export type Loss = {
  work: string[];
  unsaved: string[];
  /** Conversations whose questions and answers wait to be sent. */
  unsent: number;
  /** Those with changes that the school does not have. */
  projects: Projects;
  /** How many talk through this computer. Only quitting stops them. */
  robots?: number;
};

/** Never fails: not knowing must not keep anyone from leaving. */
export function unsavedProjects(): Promise<Projects> {
  return call("school.unsaved", null).catch(() => []);
}

/** Never fails either. */
export async function servedRobots(): Promise<number> {
  try {
    const { isEmbedded, isListening } = await call("robot.address", null);
    return isEmbedded && isListening ? (await call("robot.overview", null)).devices.length : 0;
  } catch {
    return 0;
  }
}

export function isAnything({ work, unsaved, unsent, projects, robots = 0 }: Loss): boolean {
  return work.length + unsaved.length + unsent + projects.length + robots > 0;
}

function list(labels: string[]): string {
  return [...new Set(labels)]
    .map((label) => {
      const count = labels.filter((other) => other === label).length;
      return count > 1 ? `${label}（${count} 项）` : label;
    })
    .join("、");
}

export function describeLoss({ work, unsaved, unsent, robots }: Loss): string {
  return [
    work.length > 0 && `这些任务会停止：${list(work)}。`,
    unsaved.length > 0 && `${list(unsaved)}还没有保存，退出后会丢失。`,
    robots && `${robots} 台机器人靠这台电脑对话，退出后它们就不能回答了。`,
    unsent && `${unsent} 个对话的问答还没有发到服务器，下次在这台电脑上登录后会继续发送。`,
  ]
    .filter(Boolean)
    .join("");
}
