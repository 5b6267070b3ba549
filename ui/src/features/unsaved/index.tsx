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
import { ConfirmDialog } from "../../design";
import { holdUnsaved } from "../../host";

type Guard = (leave: () => void) => void;

const Unsaved = createContext<{ current: string | null }>({ current: null });
const GuardContext = createContext<Guard>((leave) => leave());

type LeaveGuardProps = { aroundNav?: AroundNavHandler; children: ReactNode };

const plainly: AroundNavHandler = (navigate, to, options) => navigate(to, options);

/** Asks before any link inside it leaves a page that has called `useLeaveWarning`. */
export function LeaveGuard({ aroundNav: inner = plainly, children }: LeaveGuardProps): ReactNode {
  const unsaved = useRef<string | null>(null);
  const [label, setLabel] = useState("");
  const [held, setHeld] = useState<{ leave: () => void } | null>(null);
  const guard = useCallback<Guard>((leave) => {
    if (unsaved.current === null) return leave();
    setLabel(unsaved.current);
    setHeld({ leave });
  }, []);
  const aroundNav = useCallback<AroundNavHandler>(
    (navigate, to, options) => {
      const leave = () => inner(navigate, to, options);
      if (location.hash === `#${to}`) leave();
      else guard(leave);
    },
    [guard, inner],
  );

  function discard(): void {
    // Leaving may itself navigate, which must not ask a second time.
    unsaved.current = null;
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
        title={`${label}还没有保存`}
        description="现在离开，刚才的修改会丢失。"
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

export function useLeaveWarning(label: string, active: boolean): void {
  const unsaved = use(Unsaved);
  // A layout effect ends before a redirect away from a page that is already gone.
  useLayoutEffect(() => {
    if (!active) return undefined;
    const warn = (event: Event) => event.preventDefault();
    unsaved.current = label;
    addEventListener("beforeunload", warn);
    const release = holdUnsaved(label);
    return () => {
      unsaved.current = null;
      removeEventListener("beforeunload", warn);
      release();
    };
  }, [label, active, unsaved]);
}
