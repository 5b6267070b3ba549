import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import {
  Button,
  Dialog,
  ErrorNotice,
  Field,
  Fold,
  Loaded,
  TextArea,
  TextInput,
} from "../../../design";
import { type Agent, upload } from "../../../host";
import { ServerPicker } from "../../mcp";
import { choose } from "../models/choice";
import { useOffers } from "../models/offers";
import type { AgentSuggestion } from "../projects/starters";
import { SkillPicker } from "../skills/SkillPicker";
import { useSkills } from "../skills/useSkills";
import { avatars } from "./AgentAvatar";
import { AvatarPicker } from "./AvatarPicker";
import { useAssignments } from "./assignments";
import { ModelFields } from "./ModelFields";

type AgentDialogProps = {
  projectId: string;
  open: boolean;
  onOpenChange: (open: boolean) => void;
  /** The agent to edit. Without one, the dialog makes a new agent. */
  agent?: Agent;
  /** What a new agent's form starts with. */
  suggestion?: AgentSuggestion;
  /** The MCP servers that it has. They are kept apart from it, outside the project folder. */
  serverIds?: string[];
  submitLabel: string;
  /**
   * Gets servers only if they were chosen anew. The dialog waits for a returned promise: it closes
   * on success and shows a failure.
   */
  onSubmit: (agent: Agent, serverIds?: string[]) => unknown;
};

function blankAgent(): Agent {
  const id = crypto.randomUUID();
  return {
    id,
    name: "",
    role: "",
    avatar: avatars[0].name,
    avatarImage: null,
    instructions: "",
    skillIds: [],
    model: null,
  };
}

export function AgentDialog({
  projectId,
  agent,
  suggestion,
  serverIds = [],
  submitLabel,
  onSubmit,
  ...dialog
}: AgentDialogProps): ReactNode {
  const [blank, setBlank] = useState(blankAgent);
  const [edits, setEdits] = useState<Partial<Agent>>({});
  const [chosenServers, setChosenServers] = useState<string[]>();
  const assignments = useAssignments(projectId);
  const [checked, setChecked] = useState(false);
  const nameInput = useRef<HTMLInputElement>(null);
  const roleInput = useRef<HTMLTextAreaElement>(null);
  const [suggested] = useOffers() ?? [];
  const skillIds = useSkills().data?.flatMap(({ id, byDefault }) => (byDefault ? [id] : [])) ?? [];
  const avatar = useMutation({
    mutationFn: (file: File) => upload("attachments.uploadAvatar", { projectId }, file),
    onSuccess: (avatarImage) => edit({ avatarImage }),
  });
  const save = useMutation({
    mutationFn: async (result: Agent) => onSubmit(result, chosenServers),
    onSuccess: () => dialog.onOpenChange(false),
  });

  const form = {
    ...(agent ?? {
      ...blank,
      ...suggestion,
      skillIds,
      model: suggested ? choose(suggested) : null,
    }),
    ...edits,
  };
  const name = form.name.trim();
  const role = form.role.trim();
  const edit = (change: Partial<Agent>) => setEdits((all) => ({ ...all, ...change }));

  function submit(): void {
    setChecked(true);
    if (!name) nameInput.current?.focus();
    else if (!role) roleInput.current?.focus();
    else if (!save.isPending && !avatar.isPending) save.mutate({ ...form, name, role });
  }

  function reset(): void {
    // A new agent that was only dismissed is still there the next time.
    if (agent || save.isSuccess) {
      setEdits({});
      setChosenServers(undefined);
      setBlank(blankAgent());
    }
    setChecked(false);
    save.reset();
    avatar.reset();
  }

  return (
    <Dialog
      {...dialog}
      size="md"
      title={agent ? "编辑智能体" : "新建智能体"}
      onSubmit={submit}
      onClosed={reset}
      footer={
        <>
          <Button onClick={() => dialog.onOpenChange(false)}>取消</Button>
          <Button
            type="submit"
            variant="primary"
            disabled={avatar.isPending}
            loading={save.isPending}
          >
            {submitLabel}
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-4">
        {save.error && <ErrorNotice error={save.error} />}
        <Field label="名称" error={checked && !name ? "给智能体起个名字吧。" : null}>
          <TextInput
            ref={nameInput}
            value={form.name}
            onValueChange={(name) => edit({ name })}
            maxLength={40}
            placeholder="例如：网页小助手"
          />
        </Field>
        <AvatarPicker projectId={projectId} value={form} onValueChange={edit} upload={avatar} />
        <Field label="职责说明" error={checked && !role ? "用一句话说说它负责什么。" : null}>
          <TextArea
            ref={roleInput}
            value={form.role}
            onValueChange={(role) => edit({ role })}
            maxRows={4}
            placeholder="例如：帮我做网页和小游戏，并用简单的话讲解代码"
          />
        </Field>
        <ModelFields value={form.model} onValueChange={(model) => edit({ model })} />
        <Fold open={Boolean(agent?.instructions) || serverIds.length > 0}>
          <Field label="系统指令" hint="它在每个对话里都会遵守这些要求。" className="mt-3">
            <TextArea
              value={form.instructions}
              onValueChange={(instructions) => edit({ instructions })}
              minRows={3}
              placeholder="例如：只用原生 HTML、CSS 和 JavaScript，关键的地方写上注释"
            />
          </Field>
          <SkillPicker
            projectId={projectId}
            value={form.skillIds}
            kept={agent?.skillIds ?? []}
            onValueChange={(skillIds) => edit({ skillIds })}
          />
          {/* A choice made without knowing the saved one would silently replace it. */}
          <Loaded query={assignments}>
            {() => (
              <ServerPicker value={chosenServers ?? serverIds} onValueChange={setChosenServers} />
            )}
          </Loaded>
        </Fold>
      </div>
    </Dialog>
  );
}
