import { type ReactNode, useId, useState } from "react";
import { Button, keyboardScroll, TextInput, toast } from "../../../../design";
import { type BrowserState, call } from "../../../../host";
import { usePanel } from "../panel";
import { useLentFocus } from "./useLentFocus";

type PageDialogProps = {
  dialog: NonNullable<BrowserState["dialog"]>;
  /** The page has asked before, and may never stop. */
  again: boolean;
  onAnswer: () => void;
};

/** A page's `alert`, `confirm` or `prompt`. It blocks only the page, not the app. */
export function PageDialog({ dialog, again, onAnswer }: PageDialogProps): ReactNode {
  const { projectId } = usePanel();
  const [text, setText] = useState(dialog.initial);
  const form = useLentFocus<HTMLFormElement>();
  const messageId = useId();
  const leaving = dialog.kind === "beforeunload";
  const title = leaving ? "要离开这个网页吗？" : "网页提示";

  function answer(accept: boolean): void {
    call("browser.answerDialog", { projectId, accept, text }).catch(toast.error);
    onAnswer();
    // The next question may be the same one again.
    setText(dialog.initial);
  }

  return (
    <div className="absolute inset-0 flex items-start justify-center bg-ink/25 p-6">
      <form
        ref={form}
        role="alertdialog"
        aria-label={title}
        aria-describedby={messageId}
        className="flex max-h-full w-full max-w-sm flex-col gap-3 rounded-2xl bg-canvas p-5 shadow-dialog"
        onSubmit={(event) => {
          event.preventDefault();
          answer(true);
        }}
        onKeyDown={(event) => {
          // A key that was held in a game must not dismiss its "game over" unread.
          if (event.repeat && (event.key === "Enter" || event.key === " ")) event.preventDefault();
          else if (event.key === "Escape") answer(false);
        }}
      >
        <h3 className="font-semibold">{title}</h3>
        <p
          ref={keyboardScroll}
          id={messageId}
          className="wrap-anywhere overflow-y-auto -outline-offset-2 whitespace-pre-wrap text-ink-soft"
        >
          {leaving ? "在网页里做的修改可能还没有保存。" : dialog.message}
        </p>
        {dialog.kind === "prompt" && (
          <TextInput
            aria-labelledby={messageId}
            value={text}
            onValueChange={setText}
            onFocus={(event) => event.target.select()}
          />
        )}
        <div className="mt-1 flex justify-end gap-2">
          {again && !leaving && (
            <Button
              variant="ghost"
              className="mr-auto -ml-2"
              onClick={() => call("browser.stop", { projectId }).catch(toast.error)}
            >
              停止脚本
            </Button>
          )}
          {dialog.kind !== "alert" && <Button onClick={() => answer(false)}>取消</Button>}
          <Button type="submit" variant="primary">
            {leaving ? "离开" : "确定"}
          </Button>
        </div>
      </form>
    </div>
  );
}
