import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useRef } from "react";
import { Button, EmptyState, FileInput } from "../../design";
import { DropZone } from "./DropZone";

type FileChooserProps = Omit<ComponentProps<typeof FileInput>, "ref"> & {
  icon: LucideIcon;
  invitation: string;
  hint: string;
};

/** A place to drop files, with a button to pick them instead. */
export function FileChooser({ icon, invitation, hint, ...field }: FileChooserProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <DropZone
      label={invitation}
      onDrop={({ files: [first, ...rest] }) => first && field.onFiles([first, ...rest])}
    >
      <EmptyState
        icon={icon}
        title={invitation}
        description={hint}
        action={
          <Button autoFocus variant="primary" onClick={() => input.current?.click()}>
            选择文件
          </Button>
        }
      />
      <FileInput ref={input} {...field} />
    </DropZone>
  );
}
