import { clsx } from "clsx";
import { Laptop, Link2, type LucideIcon, Server } from "lucide-react";
import type { ReactNode } from "react";
import type { Provider } from "../host/bindings";

/** Letters rather than logos, which are their owners' trademarks. */
const marks: Record<Provider, string | LucideIcon> = {
  deepseek: "D",
  dashscope: "百",
  zhipu: "智",
  kimi: "K",
  ark: "舟",
  siliconflow: "硅",
  openrouter: "R",
  openai: "O",
  anthropic: "A",
  ollama: Laptop,
  lmstudio: Laptop,
  school: Server,
  custom: Link2,
};

export function ProviderIcon({
  provider,
  large,
}: {
  provider: Provider;
  large?: boolean;
}): ReactNode {
  const Mark = marks[provider];
  return (
    <span
      aria-hidden
      className={clsx(
        "grid shrink-0 select-none place-items-center bg-brand-soft font-semibold text-brand",
        large ? "size-10 rounded-lg text-lg" : "size-7 rounded-md text-sm",
      )}
    >
      {typeof Mark === "string" ? Mark : <Mark />}
    </span>
  );
}
