import type { ComponentProps, ReactNode } from "react";

type FileInputProps = Pick<
  ComponentProps<"input">,
  "ref" | "accept" | "multiple" | "aria-label"
> & {
  onFiles: (files: [File, ...File[]]) => void;
};

/** Unseen: a button clicks it through `ref`. It is mounted because WebKitGTK ignores a detached one. */
export function FileInput({ onFiles, ...input }: FileInputProps): ReactNode {
  return (
    <input
      {...input}
      type="file"
      hidden
      onChange={({ currentTarget }) => {
        const [first, ...rest] = currentTarget.files ?? [];
        // Or choosing the same file again would not count as a change.
        currentTarget.value = "";
        if (first) onFiles([first, ...rest]);
      }}
    />
  );
}
