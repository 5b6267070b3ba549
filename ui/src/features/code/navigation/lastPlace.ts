// Where the user last was. It is only a preference: the host's lists say what still exists.

import type { ConversationSummary, Project, ProjectSummary } from "../../../host";

const PROJECT_KEY = "makelore.code.project";

function conversationKey(projectId: string): string {
  return `makelore.code.conversation.${projectId}`;
}

function write(key: string, id: string): void {
  try {
    localStorage.setItem(key, id);
  } catch {
    // With storage full or switched off, Code reopens at the newest item instead.
  }
}

function pick<Item extends { id: string }>(key: string, newestFirst: Item[]): Item | undefined {
  try {
    const id = localStorage.getItem(key);
    return newestFirst.find((item) => item.id === id) ?? newestFirst[0];
  } catch {
    return newestFirst[0];
  }
}

export function rememberProject(projectId: string): void {
  write(PROJECT_KEY, projectId);
}

export function rememberConversation(projectId: string, conversationId: string): void {
  write(conversationKey(projectId), conversationId);
}

export function lastProject(projects: ProjectSummary[]): ProjectSummary | undefined {
  return pick(PROJECT_KEY, projects);
}

export function lastConversation(project: Project): ConversationSummary | undefined {
  return pick(
    conversationKey(project.id),
    project.conversations.filter(({ archived }) => !archived),
  );
}
