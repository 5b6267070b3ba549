import { Toast as Base } from "@base-ui/react/toast";
import { CircleAlert, CircleCheck, Info, X } from "lucide-react";
import type { ReactNode } from "react";
import { toHostError } from "../errors";
import { Button } from "./Button";
import { ErrorDetail } from "./ErrorDetail";

type NextStep = { label: string; run: () => void };
type ToastData = { detail?: string | null; next?: NextStep | undefined };

const manager = Base.createToastManager<ToastData>();

/** News that is already on show stays there longer, instead of stacking up. */
function show(type: "info" | "success" | "error", title: string, data: ToastData = {}): void {
  const timeout = type === "error" || data.next ? 10_000 : 4000;
  manager.add({ id: `${type}:${title}`, type, title, timeout, data });
}

/** Passing news. An error that belongs to a form or a panel goes there, in an `ErrorNotice`. */
export const toast = {
  info(title: string, next?: NextStep): void {
    show("info", title, { next });
  },
  success(title: string, next?: NextStep): void {
    show("success", title, { next });
  },
  error(thrown: unknown): void {
    const { message, detail } = toHostError(thrown);
    show("error", message, { detail });
  },
};

function ToastIcon({ type }: { type: string | undefined }): ReactNode {
  if (type === "error") return <CircleAlert className="mt-0.5 size-4 text-danger" />;
  if (type === "success") return <CircleCheck className="mt-0.5 size-4 text-success" />;
  return <Info className="mt-0.5 size-4 text-brand" />;
}

function ToastList(): ReactNode {
  return Base.useToastManager<ToastData>().toasts.map((item) => (
    <Base.Root
      key={item.id}
      toast={item}
      swipeDirection={[]}
      className="pointer-events-auto flex max-w-full items-start gap-2.5 rounded-xl border bg-canvas py-2.5 pr-2.5 pl-3.5 text-sm shadow-popup transition-opacity duration-150 data-limited:hidden data-ending-style:opacity-0 data-starting-style:opacity-0"
    >
      <ToastIcon type={item.type} />
      <div className="min-w-0 flex-1">
        <Base.Title render={<p />} className="wrap-anywhere whitespace-pre-line" />
        {item.data?.detail && <ErrorDetail detail={item.data.detail} />}
        {item.data?.next && (
          <Button
            size="sm"
            className="mt-2"
            onClick={() => {
              manager.close(item.id);
              item.data?.next?.run();
            }}
          >
            {item.data.next.label}
          </Button>
        )}
      </div>
      <Base.Close
        aria-label="关闭通知"
        className="grid size-5 shrink-0 place-items-center rounded-sm text-ink-muted hover:bg-hover"
      >
        <X />
      </Base.Close>
    </Base.Root>
  ));
}

/** Where toasts appear. Mounted once. */
export function Toaster(): ReactNode {
  return (
    <Base.Provider toastManager={manager}>
      <Base.Portal>
        <Base.Viewport
          aria-label="通知"
          className="pointer-events-none fixed inset-x-0 top-4 z-10 mx-auto flex max-w-md flex-col items-center gap-2 outline-none"
        >
          <ToastList />
        </Base.Viewport>
      </Base.Portal>
    </Base.Provider>
  );
}
