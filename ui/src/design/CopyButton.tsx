import { Check, Copy, X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { IconButton } from "./Button";
import { copyText } from "./clipboard";

type CopyButtonProps = { text: string; label?: string; className?: string };

export function CopyButton({ text, label = "复制", className }: CopyButtonProps): ReactNode {
  const [state, setState] = useState<"idle" | "copied" | "failed">("idle");

  useEffect(() => {
    if (state === "idle") return undefined;
    const timer = setTimeout(() => setState("idle"), 2000);
    return () => clearTimeout(timer);
  }, [state]);

  async function copy(): Promise<void> {
    try {
      await copyText(text);
      setState("copied");
    } catch {
      setState("failed");
    }
  }

  const look = {
    idle: { icon: Copy, label },
    copied: { icon: Check, label: "已复制" },
    failed: { icon: X, label: "没能复制，请选中文字后手动复制" },
  }[state];
  return <IconButton {...look} size="sm" className={className} onClick={copy} />;
}
