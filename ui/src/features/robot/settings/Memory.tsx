import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import {
  Button,
  ConfirmDialog,
  ErrorNotice,
  Field,
  Notice,
  RowText,
  Section,
  Switch,
  TextArea,
  toast,
} from "../../../design";
import { call, type RobotAgent } from "../../../host";
import { excess, LONGEST } from "../agents";
import { changeDraft, useDraft } from "../drafts";
import { useChangeSettings, useWrite } from "../overview";

export function Memory({ agent }: { agent: RobotAgent }): ReactNode {
  const { id: agentId, memory, memoryRevision } = agent;
  const draft = useDraft(agentId, (all) => all.memory);
  const [clearing, setClearing] = useState(false);
  const write = useWrite();
  const toggle = useMutation({ mutationFn: useChangeSettings(agentId), onError: toast.error });
  const store = (text: string) =>
    write(call("robot.setMemory", { agentId, text, revision: memoryRevision }));
  const save = useMutation({
    mutationFn: store,
    // Whatever was typed while it was on its way is still unsaved, and follows from this save.
    onSuccess: (_, sent) =>
      changeDraft(agentId, ({ memory: now }) => ({
        memory: now && now.text !== sent ? { text: now.text, revision: memoryRevision + 1 } : null,
      })),
  });
  const text = draft?.text ?? memory;
  const problem = excess(text, LONGEST.memory);
  const overtaken = draft !== null && draft.revision !== memoryRevision && !save.isPending;

  function type(next: string): void {
    const revision = draft?.revision ?? memoryRevision;
    changeDraft(agentId, () => ({ memory: next === memory ? null : { text: next, revision } }));
  }

  function discard(): void {
    save.reset();
    type(memory);
  }

  return (
    <Section title="记忆">
      <Switch
        checked={toggle.isPending ? !!toggle.variables.remembers : agent.settings.remembers}
        onCheckedChange={(remembers) => toggle.mutate({ remembers })}
      >
        <RowText
          label="记住聊过的事"
          description="每次对话结束后，把要点整理在下面。它的所有设备和试聊共用这一份。"
        />
      </Switch>
      <Field
        label="它记得的事"
        error={problem}
        hint={agent.settings.remembers ? undefined : "记忆关着，对话时不会用到这里的内容。"}
      >
        <TextArea
          minRows={3}
          placeholder="还没有记下什么。你也可以直接写，比如：我们班正在学分数。"
          value={text}
          onValueChange={type}
        />
      </Field>
      {overtaken && (
        <Notice tone="warning">
          <p>你修改的时候，记忆有了更新。你写的还在上面，最新的记忆是：</p>
          <p className="mt-1 whitespace-pre-wrap text-ink-soft">{memory || "（空）"}</p>
        </Notice>
      )}
      {save.error && save.error.code !== "conflict" && <ErrorNotice error={save.error} />}
      <div className="flex justify-end gap-2">
        {draft ? (
          <>
            <Button size="sm" variant="ghost" disabled={save.isPending} onClick={discard}>
              {overtaken ? "用最新的记忆" : "还原"}
            </Button>
            <Button
              size="sm"
              variant="primary"
              disabled={problem !== undefined}
              loading={save.isPending}
              onClick={() => save.mutate(text)}
            >
              {overtaken ? "仍然保存我写的" : "保存记忆"}
            </Button>
          </>
        ) : (
          <Button size="sm" disabled={memory === ""} onClick={() => setClearing(true)}>
            清空记忆
          </Button>
        )}
      </div>
      <ConfirmDialog
        danger
        open={clearing}
        onOpenChange={setClearing}
        title="清空记忆？"
        description="它会忘掉记下的所有事，无法恢复。角色设定和聊天记录不受影响。"
        confirmLabel="清空"
        onConfirm={() => store("")}
      />
    </Section>
  );
}
