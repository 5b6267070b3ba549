import { clsx } from "clsx";
import type { ReactNode } from "react";
import { Button, keyboardScroll, Section, toast } from "../../../design";
import { call, type Project } from "../../../host";

type GrantProps = { text: string; code?: boolean; revoke: () => Promise<unknown> };

function Grant({ text, code, revoke }: GrantProps): ReactNode {
  return (
    <li className="flex items-center gap-3 py-2 pr-2 pl-3.5">
      <span
        ref={keyboardScroll}
        className={clsx(
          "wrap-anywhere max-h-32 min-w-0 flex-1 overflow-y-auto -outline-offset-2 whitespace-pre-wrap text-sm",
          code && "font-mono",
        )}
      >
        {text}
      </span>
      <Button
        size="sm"
        variant="ghost"
        aria-label={`撤销 ${text}`}
        onClick={() => revoke().catch(toast.error)}
      >
        撤销
      </Button>
    </li>
  );
}

/** Not part of the draft: taking a permission back should not wait for a save. */
export function AlwaysAllowed({ project }: { project: Project }): ReactNode {
  const { id: projectId, allowedCommands, allowedTools } = project;
  const any = allowedCommands.length + allowedTools.length > 0;
  return (
    <Section
      title="始终允许的操作"
      description={
        any
          ? "这些命令、MCP 工具和网站不再问你。撤销会立即生效。"
          : "还没有。你选择了“始终允许”的命令、MCP 工具和网站会列在这里。"
      }
    >
      {any && (
        <ul className="divide-y rounded-xl border">
          {allowedCommands.map((command) => (
            <Grant
              key={command}
              code
              text={command}
              revoke={() => call("projects.revokeCommand", { projectId, command })}
            />
          ))}
          {allowedTools.map((tool) => (
            <Grant
              key={tool}
              text={tool}
              revoke={() => call("projects.revokeTool", { projectId, tool })}
            />
          ))}
        </ul>
      )}
    </Section>
  );
}
