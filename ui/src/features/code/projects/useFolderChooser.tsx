import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Button, Dialog, ErrorNotice, Field, TextInput, toast } from "../../../design";
import { call } from "../../../host";
import { useAppInfo } from "../../shell";

type FolderChooser = { choose: () => void; dialog: ReactNode };

/** Asks for a folder with the system's dialog, or where there is none, with one to type a path in. */
export function useFolderChooser(
  title: string,
  onChosen: (path: string) => Promise<void>,
): FolderChooser {
  const native = useAppInfo().data?.dialogs;
  const [open, setOpen] = useState(false);
  const [path, setPath] = useState("");
  const typed = useMutation({ mutationFn: onChosen, onSuccess: () => setOpen(false) });

  async function pick(): Promise<void> {
    const picked = await call("app.pickFolder", null);
    if (picked !== null) await onChosen(picked);
  }

  function reset(): void {
    if (typed.isSuccess) setPath("");
    typed.reset();
  }

  const dialog = (
    <Dialog
      open={open}
      onOpenChange={setOpen}
      onClosed={reset}
      title={title}
      onSubmit={() => typed.mutate(path.trim())}
      footer={
        <>
          <Button onClick={() => setOpen(false)}>取消</Button>
          <Button type="submit" variant="primary" disabled={!path.trim()} loading={typed.isPending}>
            打开
          </Button>
        </>
      }
    >
      <Field label="文件夹路径" hint="填写完整路径，可以从文件管理器里复制。">
        <TextInput value={path} onValueChange={setPath} />
      </Field>
      {typed.error && <ErrorNotice error={typed.error} className="mt-4" />}
    </Dialog>
  );
  return { choose: () => (native ? void pick().catch(toast.error) : setOpen(true)), dialog };
}
