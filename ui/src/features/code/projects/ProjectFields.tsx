import { useQuery } from "@tanstack/react-query";
import { FolderOpen } from "lucide-react";
import type { ReactNode } from "react";
import { Field, IconButton, TextInput, toast } from "../../../design";
import { call } from "../../../host";
import { useAppInfo } from "../../shell";

/** A null `parent` is the default folder. */
export type NewFolder = { name: string; parent: string | null };

export function trimmed({ name, parent }: NewFolder): NewFolder {
  return { name: name.trim(), parent: parent?.trim() || null };
}

type ProjectFieldsProps = NewFolder & {
  onChange: (change: Partial<NewFolder>) => void;
  /** Not as a dialog opens: the palette, still closing, would then take the focus back. */
  autoFocus?: boolean;
};

/** The name and the place of a project that is yet to be made. */
export function ProjectFields({
  autoFocus,
  name,
  parent,
  onChange,
}: ProjectFieldsProps): ReactNode {
  const native = useAppInfo().data?.dialogs;
  const defaultFolder = useQuery({
    queryKey: ["projects.defaultFolder"],
    queryFn: () => call("projects.defaultFolder", null),
  }).data;

  async function pickParent(): Promise<void> {
    const picked = await call("app.pickFolder", null);
    if (picked !== null) onChange({ parent: picked });
  }

  return (
    <>
      <Field label="项目名称">
        <TextInput
          autoFocus={autoFocus}
          value={name}
          onValueChange={(name) => onChange({ name })}
          placeholder="例如：我的小游戏"
        />
      </Field>
      <Field label="位置" hint="会在这里新建一个与项目同名的文件夹。">
        <TextInput
          value={parent ?? defaultFolder ?? ""}
          onValueChange={(parent) => onChange({ parent })}
          placeholder={defaultFolder}
          trailing={
            native && (
              <IconButton
                icon={FolderOpen}
                label="选择文件夹"
                size="sm"
                onClick={() => pickParent().catch(toast.error)}
              />
            )
          }
        />
      </Field>
    </>
  );
}
