// The whole workspace against a fake host: one project, one agent and one conversation.

import { QueryClientProvider } from "@tanstack/react-query";
import { render, screen } from "@testing-library/react";
import { userEvent } from "@testing-library/user-event";
import { Router } from "wouter";
import { useHashLocation } from "wouter/use-hash-location";
import {
  type Agent,
  type ConversationSummary,
  createQueryClient,
  type ModelAccount,
  type Project,
} from "../../host";
import { type FakeHost, fakeHost, type Handlers, signedIn, type Values } from "../../test-host";
import { stubLayout } from "../../test-layout";
import { SessionProvider } from "../account";
import Code from ".";
import { snapshot } from "./conversation/test-data";

export const model = { accountId: "m", modelId: "chat", thinkingLevel: "off" } as const;
export const account: ModelAccount = {
  id: "m",
  name: "学校",
  provider: "custom",
  baseUrl: "",
  key: "none",
  models: [
    {
      settings: { id: "chat", vision: null, contextWindow: null },
      vision: false,
      webSearch: false,
      canSearch: true,
      contextWindow: 8000,
      thinkingLevels: ["off"],
      defaultThinkingLevel: "off",
    },
  ],
};
export const agent: Agent = {
  id: "a",
  name: "小码",
  role: "写网页",
  avatar: "cat",
  avatarImage: null,
  instructions: "",
  skillIds: [],
  model,
};
export const summary: ConversationSummary = {
  id: "c",
  agentId: "a",
  title: "贪吃蛇",
  updatedAt: 1,
  model,
  activity: "idle",
  archived: false,
  unread: false,
  usage: snapshot().state.usage,
};

const listed = { id: "p", name: "作业", path: "/作业" };
export const project: Project = {
  ...listed,
  kind: "custom",
  permission: "edit",
  allowedCommands: [],
  allowedTools: [],
  agents: [agent],
  conversations: [summary],
  problems: [],
};

export function startCode(
  changes: Partial<Project> = {},
  handlers: Handlers = {},
  streams: Values = {},
): FakeHost {
  history.replaceState(null, "", "/#/");
  stubLayout();
  const host = fakeHost(
    {
      "conversations.prepare": () => null,
      "conversations.setViewing": () => null,
      "deliverables.list": () => ({ items: [], truncated: false }),
      "skills.list": () => [],
      "mcp.assignments": () => ({}),
      "conversations.draft": () => "",
      "conversations.saveDraft": () => null,
      "conversations.send": () => null,
      "conversations.answer": () => null,
      "conversations.create": ({ conversationId }) => ({ ...summary, id: conversationId }),
      "projects.saveAgents": () => null,
      "account.logout": () => null,
      "app.work": () => [],
      ...handlers,
    },
    {
      "account.session": signedIn("小明"),
      "models.accounts": [account],
      "projects.list": [{ ...listed, missing: false }],
      "projects.watch": { ...project, ...changes },
      "conversations.watch": snapshot(),
      ...streams,
    },
  );
  render(
    <QueryClientProvider client={createQueryClient()}>
      <SessionProvider>
        <Router hook={useHashLocation}>
          <Code />
        </Router>
      </SessionProvider>
    </QueryClientProvider>,
  );
  return host;
}

export const composer = (): Promise<HTMLTextAreaElement> =>
  screen.findByLabelText<HTMLTextAreaElement>("消息");
export const press = async (name: string | RegExp, role = "button"): Promise<void> =>
  userEvent.click(await screen.findByRole(role, { name }));
