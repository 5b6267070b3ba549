import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { flushSync } from "react-dom";
import {
  Button,
  ConfirmDialog,
  Dialog,
  ErrorNotice,
  Field,
  focusInvalid,
  Select,
  TextArea,
  TextInput,
  toast,
} from "../../../../design";
import { call, type HostError, toHostError } from "../../../../host";
import { useLeaveWarning } from "../../../unsaved";
import { useMemory } from "../context";
import { kindOf, kindOptions, statuses } from "../names";
import { Conflict } from "./Conflict";
import { type Draft, type Fields, fieldsOf, isChanged, rebase, toSave } from "./draft";
import { LinksField } from "./LinksField";

type EditorProps = { draft: Draft; onChange: (draft: Draft | undefined) => void };

export function Editor({ draft, onChange }: EditorProps): ReactNode {
  const { projectId, go } = useMemory();
  const { base, kind, fields } = draft;
  const [checked, setChecked] = useState(false);
  const [leaving, setLeaving] = useState(false);
  const [clashes, setClashes] = useState<(keyof Fields)[]>();
  useLeaveWarning("记忆卡片", isChanged(draft));

  const save = useMutation<string | null, HostError, Draft>({
    async mutationFn(sent) {
      try {
        return await call("memory.save", { projectId, draft: toSave(sent) });
      } catch (thrown) {
        if (!sent.base || toHostError(thrown).code !== "conflict") throw thrown;
        const moved = rebase(sent, await call("memory.card", { projectId, id: sent.base.id }));
        onChange(moved.draft);
        setClashes(moved.clashes);
        return null;
      }
    },
    onSuccess(id, sent) {
      if (id === null) return;
      // The warning against leaving must be gone before the address changes.
      flushSync(() => onChange(undefined));
      toast.success("卡片已保存");
      go({ view: "cards", card: id, ...(!sent.base && { shelf: "all", query: "", kind: "" }) });
    },
  });

  function submit(sent: Draft): void {
    if (!fields.title.trim()) focusInvalid(() => setChecked(true));
    else if (!save.isPending) save.mutate(sent);
  }

  function close(): void {
    if (save.isPending) return;
    if (isChanged(draft)) setLeaving(true);
    else onChange(undefined);
  }

  const set = (change: Partial<Fields>) => onChange({ ...draft, fields: { ...fields, ...change } });
  const bind = (name: Exclude<keyof Fields, "links">) => ({
    value: fields[name],
    onValueChange: (value: string) => set({ [name]: value }),
  });
  const saveAsNew = base && (
    <Button size="sm" onClick={() => submit({ ...draft, base: null })}>
      另存为新卡片
    </Button>
  );

  return (
    <Dialog
      open
      size="lg"
      title={base ? "编辑卡片" : "新建卡片"}
      onOpenChange={close}
      onSubmit={() => submit(draft)}
      footer={
        <>
          <Button disabled={save.isPending} onClick={close}>
            取消
          </Button>
          <Button type="submit" variant="primary" loading={save.isPending}>
            {clashes?.length ? "用我的版本保存" : "保存"}
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-4">
        {(save.error || clashes) && (
          <div key={save.submittedAt} ref={reveal}>
            {save.error ? (
              <ErrorNotice
                error={save.error}
                action={save.error.code === "notFound" && saveAsNew}
              />
            ) : (
              <Conflict theirs={fieldsOf(base)} clashes={clashes ?? []} action={saveAsNew} />
            )}
          </div>
        )}
        {/* What is typed while saving would be in neither the card nor the draft. */}
        <div inert={save.isPending} className="grid grid-cols-[1fr_15rem] items-start gap-x-6">
          <div className="flex min-w-0 flex-col gap-4">
            <Field label="标题" error={checked && !fields.title.trim() ? "请写一个标题。" : null}>
              <TextInput autoFocus placeholder="例如：最高分存在浏览器里" {...bind("title")} />
            </Field>
            <Field label="内容">
              <TextArea
                minRows={7}
                maxRows={12}
                placeholder="写清楚是什么、为什么。可以用 Markdown。"
                {...bind("body")}
              />
            </Field>
            <LinksField self={base?.id} links={fields.links} onChange={(links) => set({ links })} />
          </div>
          <div className="flex min-w-0 flex-col gap-4">
            <div className="grid grid-cols-2 gap-2">
              <Field label="类型">
                <Select
                  options={base ? [{ value: kind, label: kindOf(kind).label }] : kindOptions}
                  disabled={base !== null}
                  value={kind}
                  onValueChange={(kind) => onChange({ ...draft, kind })}
                />
              </Field>
              <Field label="状态">
                <Select options={statuses.options(fieldsOf(base).status)} {...bind("status")} />
              </Field>
            </div>
            <Field label="标签">
              <TextInput placeholder="用逗号隔开" {...bind("tags")} />
            </Field>
            <Field label="别名">
              <TextInput placeholder="它的其他叫法，用逗号隔开" {...bind("aliases")} />
            </Field>
            <Field label="相关文件" hint="一行一个。智能体改了这些文件，会提醒你核对这张卡片。">
              <TextArea maxRows={5} placeholder="例如：src/main.js" {...bind("files")} />
            </Field>
          </div>
        </div>
      </div>
      <ConfirmDialog
        open={leaving}
        onOpenChange={setLeaving}
        title="卡片还没有保存"
        description="现在关闭，刚才写的内容会丢失。"
        confirmLabel="放弃修改"
        danger
        onConfirm={() => onChange(undefined)}
      />
    </Dialog>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
