import { type ReactNode, useState } from "react";
import { Button, DialogBody, ErrorNotice, Field, TextInput, toast } from "../../../design";
import { call, type HostError } from "../../../host";
import { useAppInfo } from "../../shell";

type ZipChoiceProps = {
  /** Of the last one chosen. */
  path: string;
  refusal: HostError | null;
  reading: boolean;
  onChosen: (path: string) => void;
  onCancel: () => void;
};

/** Asks for a ZIP with the system's dialog, or where there is none, with a field for its path. */
export function ZipChoice({
  path,
  refusal,
  reading,
  onChosen,
  onCancel,
}: ZipChoiceProps): ReactNode {
  const native = useAppInfo().data?.dialogs;
  const [typed, setTyped] = useState(path);

  async function choose(): Promise<void> {
    // Windows' 复制文件地址 puts quotes around it.
    const chosen = native ? await call("app.pickZip", null) : typed.trim().replace(/^"|"$/g, "");
    if (chosen) onChosen(chosen);
  }

  return (
    <DialogBody
      onSubmit={() => !reading && choose().catch(toast.error)}
      footer={
        <>
          <Button onClick={onCancel}>取消</Button>
          <Button
            type="submit"
            variant="primary"
            autoFocus={native}
            disabled={!native && !typed.trim()}
            loading={reading}
          >
            {native ? "换一个 ZIP" : "下一步"}
          </Button>
        </>
      }
    >
      <div className="flex flex-col gap-4">
        {native ? (
          <p className="wrap-anywhere font-mono text-ink-soft text-sm">{path}</p>
        ) : (
          <Field label="ZIP 文件" hint="填写完整路径，可以从文件管理器里复制。">
            <TextInput autoFocus value={typed} onValueChange={setTyped} />
          </Field>
        )}
        {refusal && <ErrorNotice error={refusal} />}
      </div>
    </DialogBody>
  );
}
