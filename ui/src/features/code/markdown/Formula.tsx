import { type ReactNode, useLayoutEffect, useRef } from "react";

let loaded: typeof import("./typeset") | undefined;

/** Shows its source until it can be typeset, and for good if it is not valid TeX. */
export function Formula({ tex, display }: { tex: string; display: boolean }): ReactNode {
  const box = useRef<HTMLElement & HTMLDivElement>(null);

  useLayoutEffect(() => {
    let element = box.current;
    function draw(): void {
      if (element && !loaded?.typeset(tex, element, display)) element.textContent = tex;
    }
    draw();
    if (!loaded) {
      import("./typeset").then((module) => {
        loaded = module;
        draw();
      }, console.warn);
    }
    return () => {
      element = null;
    };
  }, [tex, display]);

  if (!display) return <span ref={box} />;
  return <div ref={box} className="relative overflow-x-auto overflow-y-hidden py-1 text-center" />;
}
