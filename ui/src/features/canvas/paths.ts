// Addresses within Canvas.

export const paths = {
  start: "/new",
  museum: "/museum",
  workspace: (id: string) => `/workspaces/${id}`,
  works: (id: string) => `/workspaces/${id}/works`,
};
