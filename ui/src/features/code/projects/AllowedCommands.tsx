import type { ReactNode } from "react";
import { Button, Section, toast } from "../../../design";
import { call, type Project } from "../../../host";

/** Not part of the draft: taking a permission back should not wait for a save. */
export function AllowedCommands({ project }: { project: Project }): ReactNode {
  const { id: projectId, allowedCommands } = project;
  return (
    <Section
      title="始终允许的命令"
      description={
        allowedCommands.length > 0
          ? "运行完全相同的命令时不再问你。撤销会立即生效。"
          : "还没有。智能体请求运行命令时选择“始终允许”，那条命令就会列在这里。"
      }
    >
      {allowedCommands.length > 0 && (
        <ul className="divide-y rounded-xl border">
          {allowedCommands.map((command) => (
            <li key={command} className="flex items-center gap-3 py-2 pr-2 pl-3.5">
              <code className="wrap-anywhere max-h-32 min-w-0 flex-1 overflow-y-auto whitespace-pre-wrap font-mono text-sm">
                {command}
              </code>
              <Button
                size="sm"
                variant="ghost"
                aria-label={`撤销 ${command}`}
                onClick={() =>
                  call("projects.revokeCommand", { projectId, command }).catch(toast.error)
                }
              >
                撤销
              </Button>
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
