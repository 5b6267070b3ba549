import { Clapperboard, Image, MessageSquare, Mic, Volume2 } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, Rows } from "../design";
import type { AbilityStatus } from "../host/bindings";
import { abilityNames } from "./names";

const icons = {
  chat: MessageSquare,
  image: Image,
  video: Clapperboard,
  transcription: Mic,
  speech: Volume2,
};

const states = {
  ready: { label: "可用", tone: "success" },
  missing: { label: "未开通", tone: "plain" },
  failing: { label: "有故障", tone: "warning" },
} as const;

type AbilityRowProps = { status: AbilityStatus; action?: ReactNode; children?: ReactNode };

export function AbilityRow({ status, action, children }: AbilityRowProps): ReactNode {
  const { ability, state, advice } = status;
  const Icon = icons[ability];
  return (
    <li aria-label={abilityNames[ability]} className="flex gap-3 px-4 py-3">
      <Icon className="mt-1.5 size-4 text-ink-muted" />
      <div className="min-w-0 flex-1">
        <div className="flex min-h-7 items-center gap-2">
          <h3 className="font-medium">{abilityNames[ability]}</h3>
          <Badge tone={states[state].tone}>{states[state].label}</Badge>
          <div className="ml-auto flex">{action}</div>
        </div>
        {advice && <p className="wrap-anywhere text-ink-muted text-sm">{advice}</p>}
        {children}
      </div>
    </li>
  );
}

/** What works now, and what each of the others is waiting for. */
export function AbilityList({ abilities }: { abilities: AbilityStatus[] }): ReactNode {
  return (
    <Rows>
      {abilities.map((status) => (
        <AbilityRow key={status.ability} status={status} />
      ))}
    </Rows>
  );
}
