/** Addresses inside the Code workspace. Given `:names`, they are also its route patterns. */
export const paths = {
  models: "/models",
  plugins: "/plugins",
  /** Leads to those of the current project. */
  currentDeliverables: "/deliverables",
  project: (projectId: string) => `/projects/${projectId}`,
  settings: (projectId: string) => `/projects/${projectId}/settings`,
  publishing: (projectId: string): string => `${paths.settings(projectId)}?at=publishing`,
  deliverables: (projectId: string) => `/projects/${projectId}/deliverables`,
  memory: (projectId: string) => `/projects/${projectId}/memory`,
  conversation: (projectId: string, conversationId: string) =>
    `/projects/${projectId}/conversations/${conversationId}`,
  turn: (projectId: string, conversationId: string, turnId: string): string =>
    `${paths.conversation(projectId, conversationId)}?turn=${encodeURIComponent(turnId)}`,
};
