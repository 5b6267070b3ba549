import type { ReactNode } from "react";
import { Field, FormDialog, TextInput, useFields } from "../../../design";

type PathDialogProps = { last: string; onChosen: (path: string) => void; onClose: () => void };

/** Stands in for the system's save dialog, which a browser does not have. */
export function PathDialog({ last, onChosen, onClose }: PathDialogProps): ReactNode {
  const { values, problems, bind, check } = useFields({ path: last }, ({ path }) =>
    path.trim() ? {} : { path: "请填写文件的完整路径。" },
  );
  return (
    <FormDialog
      title="下载项目"
      submitLabel="开始下载"
      request={{ isPending: false, error: null }}
      onSubmit={() => check() && onChosen(values.path.trim())}
      onClose={onClose}
    >
      <Field label="保存到" hint="填写完整路径，包括文件名，以 .zip 结尾。" error={problems.path}>
        <TextInput autoFocus {...bind("path")} />
      </Field>
    </FormDialog>
  );
}
