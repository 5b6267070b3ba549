import { useMutation } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLocation } from "wouter";
import { Button, ErrorNotice, Loaded } from "../../design";
import { call, type RobotAgent } from "../../host";
import { newSettings, type Template } from "./agents";
import { Face } from "./Face";
import { useOptions, useWrite } from "./overview";
import { paths } from "./paths";

/** Wraps after a comma. WebKit's `keep-all` sees no place to break there. */
function Clauses({ text }: { text: string }): ReactNode {
  return (
    <span className="flex flex-wrap text-ink-muted text-sm">
      {text.split(/(?<=，)/).map((clause) => (
        <span key={clause}>{clause}</span>
      ))}
    </span>
  );
}

/** One press makes an agent from a template. */
export function StartPage({ agents }: { agents: RobotAgent[] }): ReactNode {
  const [, navigate] = useLocation();
  const options = useOptions();
  const write = useWrite();
  // One id for every attempt, so that a lost answer cannot make two agents.
  const [agentId] = useState(() => crypto.randomUUID());
  const create = useMutation({
    mutationFn(template: Template | null) {
      const taken = agents.filter(({ id }) => id !== agentId).map(({ settings }) => settings.name);
      return write(call("robot.saveAgent", { agentId, settings: newSettings(template, taken) }));
    },
  });

  function start(template: Template | null): void {
    create.mutate(template, { onSuccess: () => navigate(paths.agent(agentId), { replace: true }) });
  }

  return (
    <div className="@container flex flex-1 overflow-y-auto p-8">
      <div className="m-auto flex w-full max-w-4xl flex-col gap-3 text-center">
        <Face emotion="happy" className="mx-auto w-32" />
        <h1 className="font-semibold text-2xl">想让机器人扮演谁？</h1>
        <p className="-mt-1 mb-3 text-ink-muted">
          选一个角色，它的性格和声音随时都能改。手边没有机器人，也可以先在电脑上试聊。
        </p>
        {create.error && <ErrorNotice error={create.error} />}
        <Loaded query={options}>
          {({ personas }) => (
            <div className="grid @3xl:grid-cols-4 grid-cols-2 gap-3">
              {personas.map((template) => (
                <button
                  key={template.name}
                  type="button"
                  disabled={create.isPending}
                  onClick={() => start(template)}
                  className="flex flex-col gap-1 rounded-xl border p-4 text-left shadow-control transition hover:border-brand-mid hover:shadow-raised disabled:opacity-60"
                >
                  <span className="font-medium">{template.name}</span>
                  <Clauses text={template.summary} />
                </button>
              ))}
            </div>
          )}
        </Loaded>
        <Button
          variant="ghost"
          icon={Plus}
          disabled={create.isPending}
          className="mx-auto mt-1"
          onClick={() => start(null)}
        >
          从空白开始
        </Button>
      </div>
    </div>
  );
}
