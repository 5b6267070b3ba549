import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button, ErrorNotice } from "../../../design";
import type { RobotAgent, RobotSettings } from "../../../host";
import { changeDraft, differing } from "../drafts";
import { useChangeSettings } from "../overview";
import { useEditing } from "./editing";

/** Stays in sight for as long as a setting is unsaved. */
export function SaveBar({ agent }: { agent: RobotAgent }): ReactNode {
  const { edits, problems } = useEditing(agent);
  const change = useChangeSettings(agent.id);
  const save = useMutation({
    mutationFn: (sent: Partial<RobotSettings>) => change(sent),
    // Whatever was typed while it was on its way is still unsaved.
    onSuccess: (_, sent) =>
      changeDraft(agent.id, ({ settings }) => ({ settings: differing(settings, sent) })),
  });
  if (Object.keys(edits).length === 0) return null;
  const problem = problems.name ? "名称" : problems.persona && "角色设定";

  function discard(): void {
    save.reset();
    changeDraft(agent.id, () => ({ settings: {} }));
  }

  return (
    <section aria-label="未保存的设置" className="flex flex-col gap-2 border-t px-6 py-2.5">
      {save.error && <ErrorNotice error={save.error} />}
      <div className="flex items-center gap-2">
        <p className="flex-1 text-ink-muted text-sm">
          {problem ? `请先改好${problem}。` : "保存后，试聊和机器人才会用上新的设置。"}
        </p>
        <Button variant="ghost" disabled={save.isPending} onClick={discard}>
          放弃修改
        </Button>
        <Button
          variant="primary"
          disabled={Boolean(problem)}
          loading={save.isPending}
          onClick={() => save.mutate(edits)}
        >
          保存
        </Button>
      </div>
    </section>
  );
}
