// Where the user last was. It is only a preference: the host's lists say what still exists.

import type { ConversationSummary, Project, ProjectSummary } from "../../../host";

/** From `useAccountKey`: those who share a computer each have a place of their own. */
type Account = string | null;

function projectKey(account: Account): string {
  return `makelore.${account}.code.project`;
}

function conversationKey(account: Account, projectId: string): string {
  return `makelore.${account}.code.conversation.${projectId}`;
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

export function rememberProject(account: Account, projectId: string): void {
  write(projectKey(account), projectId);
}

export function rememberConversation(
  account: Account,
  projectId: string,
  conversationId: string,
): void {
  write(conversationKey(account, projectId), conversationId);
}

export function lastProject(
  account: Account,
  projects: ProjectSummary[],
): ProjectSummary | undefined {
  return pick(projectKey(account), projects);
}

export function lastConversation(
  account: Account,
  project: Project,
): ConversationSummary | undefined {
  return pick(
    conversationKey(account, project.id),
    project.conversations.filter(({ archived }) => !archived),
  );
}
