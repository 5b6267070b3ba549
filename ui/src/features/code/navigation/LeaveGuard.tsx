import {
  createContext,
  type ReactNode,
  use,
  useCallback,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { type AroundNavHandler, Router } from "wouter";
import { ConfirmDialog } from "../../../design";
import { holdUnsaved } from "../../../host";

type Guard = (leave: () => void) => void;

const Unsaved = createContext({ current: false });
const GuardContext = createContext<Guard>((leave) => leave());

/** Asks before any link inside it leaves a page that has called `useLeaveWarning`. */
export function LeaveGuard({ children }: { children: ReactNode }): ReactNode {
  const unsaved = useRef(false);
  const [held, setHeld] = useState<{ leave: () => void } | null>(null);
  const guard = useCallback<Guard>((leave) => (unsaved.current ? setHeld({ leave }) : leave()), []);
  const aroundNav = useCallback<AroundNavHandler>(
    (navigate, to, options) => {
      const leave = () => navigate(to, options);
      if (location.hash === `#${to}`) leave();
      else guard(leave);
    },
    [guard],
  );

  function discard(): void {
    // Leaving may itself navigate, which must not ask a second time.
    unsaved.current = false;
    held?.leave();
  }

  return (
    <Unsaved value={unsaved}>
      <GuardContext value={guard}>
        <Router aroundNav={aroundNav}>{children}</Router>
      </GuardContext>
      <ConfirmDialog
        open={held !== null}
        onOpenChange={() => setHeld(null)}
        title="项目配置还没有保存"
        description="现在离开，刚才对智能体和权限的修改会丢失。"
        confirmLabel="放弃修改并离开"
        danger
        onConfirm={discard}
      />
    </Unsaved>
  );
}

/** For a way out that does more than navigate. */
export function useLeaveGuard(): Guard {
  return use(GuardContext);
}

export function useLeaveWarning(active: boolean): void {
  const unsaved = use(Unsaved);
  // A layout effect ends before a redirect away from a page that is already gone.
  useLayoutEffect(() => {
    if (!active) return undefined;
    const warn = (event: Event) => event.preventDefault();
    unsaved.current = true;
    addEventListener("beforeunload", warn);
    const release = holdUnsaved("项目配置");
    return () => {
      unsaved.current = false;
      removeEventListener("beforeunload", warn);
      release();
    };
  }, [active, unsaved]);
}
