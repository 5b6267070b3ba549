import { Check } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, ErrorDetail, formatWhen } from "../design";
import type { Services, Slot, SlotModel } from "../host/bindings";
import { AbilityRow } from "./Abilities";
import { formatContext } from "./context-size";
import { SlotDialog } from "./SlotDialog";
import type { Manager } from "./useServices";

type SlotRowProps = { manager: Manager; services: Services; slot: Slot };

function facts({ vendors }: Services, slot: Slot, { picked, capabilities }: SlotModel): string {
  return [
    vendors.length > 1 && vendors.find(({ id }) => id === picked.vendorId)?.name,
    `${slot.unit} ${picked.price ?? slot.defaultPrice} 点`,
    capabilities && `${formatContext(capabilities.context_window)} 上下文`,
    capabilities?.images && "可看图",
    capabilities?.web_search && "可联网",
  ]
    .filter(Boolean)
    .join(" · ");
}

function ModelRow({
  manager,
  services,
  slot,
  model,
}: SlotRowProps & { model: SlotModel }): ReactNode {
  const { ability, advice } = slot.status;
  const id = model.picked.model;
  const test = manager.testOf(ability, id);
  const running = test === "running";
  const failure = running ? undefined : test;
  const problem = failure?.message ?? model.problem;
  // These are too dear to try, so only their key is.
  const verdict = ability === "image" || ability === "video" ? "密钥有效" : "连接正常";
  return (
    <li aria-label={id} className="rounded-lg bg-surface py-1.5 pr-1.5 pl-3 text-sm">
      <div className="flex items-center gap-3">
        <p className="wrap-anywhere min-w-0 flex-1">
          <span className="mr-2">{id}</span>
          <span className="inline-block text-ink-muted text-xs">
            {facts(services, slot, model)}
          </span>
        </p>
        <span role="status" className="shrink-0 text-xs">
          {!running && problem && <span className="text-danger">连接失败</span>}
          {!running && !problem && model.checkedAt !== null && (
            <span
              title={formatWhen(model.checkedAt * 1000)}
              className="flex items-center gap-1 text-success"
            >
              <Check />
              {verdict}
            </span>
          )}
        </span>
        <Button
          size="sm"
          variant="ghost"
          loading={running}
          onClick={() => manager.test(ability, id)}
        >
          测试连接
        </Button>
      </div>
      {!running && problem && problem !== advice && <p className="text-danger">{problem}</p>}
      {failure?.detail && <ErrorDetail detail={failure.detail} />}
    </li>
  );
}

/** The server's own advice sends people to this very page. */
function howToOpen({ presets }: Services, { status }: Slot, canPick: boolean): string {
  if (canPick) return "点“选择模型”，就能开通。";
  const names = presets
    .filter(({ fills }) => fills.includes(status.ability))
    .map(({ name }) => name);
  return `添加密钥就能开通。可以用的服务商：${names.join("、")}。`;
}

/** One ability, with the models that serve it. */
export function SlotRow(props: SlotRowProps): ReactNode {
  const { manager, services, slot } = props;
  const [picking, setPicking] = useState(false);
  const vendors = services.vendors.filter(({ provider }) =>
    services.presets.some(
      (preset) => preset.provider === provider && preset.abilities.includes(slot.status.ability),
    ),
  );
  const { state, advice } = slot.status;
  return (
    <AbilityRow
      status={{
        ...slot.status,
        advice: state === "missing" ? howToOpen(services, slot, vendors.length > 0) : advice,
      }}
      action={
        vendors.length > 0 && (
          <Button size="sm" onClick={() => setPicking(true)}>
            选择模型
          </Button>
        )
      }
    >
      <ul className="mt-2 flex flex-col gap-1 empty:hidden">
        {slot.models.map((model) => (
          <ModelRow key={model.picked.model} {...props} model={model} />
        ))}
      </ul>
      {picking && (
        <SlotDialog
          manager={manager}
          slot={slot}
          vendors={vendors}
          onClose={() => setPicking(false)}
        />
      )}
    </AbilityRow>
  );
}
