import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef } from "react";
import { Button, ErrorNotice, FileInput } from "../../design";
import { call, upload } from "../../host";
import { UserAvatar } from "./profile";

const about = (file?: File | null) => (file ? `没能使用“${file.name}”：` : "");

/** Changes take effect at once. The host turns the picture upright and crops it. */
export function AvatarEditor({ hasPicture }: { hasPicture: boolean }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const choose = useRef<HTMLButtonElement>(null);
  const change = useMutation({
    async mutationFn(file: File | null) {
      await (file ? upload("profile.setAvatar", null, file) : call("profile.removeAvatar", null));
    },
  });

  function remove(): void {
    // The button that was pressed is about to go.
    choose.current?.focus();
    change.mutate(null);
  }

  return (
    <section aria-label="头像" className="flex flex-col gap-3">
      <div className="flex items-center gap-5">
        <UserAvatar size="xl" />
        <div>
          <div className="flex gap-2">
            <Button ref={choose} loading={change.isPending} onClick={() => input.current?.click()}>
              {hasPicture ? "更换头像" : "上传头像"}
            </Button>
            {hasPicture && (
              <Button variant="ghost" disabled={change.isPending} onClick={remove}>
                移除头像
              </Button>
            )}
          </div>
          <p className="mt-2 text-ink-muted text-xs">
            支持 PNG、JPEG、WebP 和 GIF，会自动居中裁剪。
          </p>
        </div>
      </div>
      {change.error && (
        <ErrorNotice
          error={{ ...change.error, message: about(change.variables) + change.error.message }}
        />
      )}
      <FileInput
        ref={input}
        aria-label="头像图片"
        accept="image/png,image/jpeg,image/webp,image/gif"
        onFiles={([file]) => change.mutate(file)}
      />
    </section>
  );
}
