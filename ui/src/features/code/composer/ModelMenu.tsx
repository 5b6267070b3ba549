import { Brain, ChevronDown } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";
import {
  Button,
  Menu,
  MenuGroup,
  MenuItem,
  MenuRadioGroup,
  MenuRadioItem,
  MenuSeparator,
  Submenu,
  toast,
} from "../../../design";
import { call, type ModelChoice } from "../../../host";
import { useConversation } from "../conversation/context";
import { choose, findOffer, type Offer, thinkingOptions } from "../models/choice";
import { useOffers, useUnconfigured } from "../models/offers";
import { paths } from "../navigation/paths";

/** Changes the model of this conversation alone. */
export function useSetModel(): (model: ModelChoice) => void {
  const { ref } = useConversation();
  return (model) => void call("conversations.setModel", { ...ref, model }).catch(toast.error);
}

type ModelItemsProps = { offers: Offer[]; choice: ModelChoice | null };

export function ModelItems({ offers, choice }: ModelItemsProps): ReactNode {
  const setModel = useSetModel();
  const accounts = [...new Set(offers.map((offer) => offer.account))];

  function pick(key: string): void {
    const offer = offers.find((offer) => offer.key === key);
    if (offer) setModel(choose(offer, choice?.thinkingLevel));
  }

  return (
    <MenuRadioGroup value={findOffer(offers, choice)?.key ?? null} onValueChange={pick}>
      {accounts.map((account) => (
        <MenuGroup key={account.id} label={account.name}>
          {offers
            .filter((offer) => offer.account === account)
            .map(({ key, model }) => (
              <MenuRadioItem key={key} value={key}>
                {model.settings.id}
              </MenuRadioItem>
            ))}
        </MenuGroup>
      ))}
    </MenuRadioGroup>
  );
}

export function ModelMenu({ choice }: { choice: ModelChoice | null }): ReactNode {
  const [, navigate] = useLocation();
  const setModel = useSetModel();
  const offers = useOffers() ?? [];
  const unconfigured = useUnconfigured(choice);
  const offer = findOffer(offers, choice);
  const levels = offer ? thinkingOptions(offer.model) : [];
  const level = levels.find(({ value }) => value === choice?.thinkingLevel);
  const name = unconfigured ? "待配置" : choice?.modelId;

  const trigger = (
    <Button variant="ghost" size="sm" className="font-normal">
      <span className="sr-only">模型：</span>
      <span className={unconfigured ? "text-warning" : "max-w-32 truncate @2xl:max-w-56"}>
        {name}
      </span>
      {level && (
        <span className="ml-1 flex items-center gap-1 text-ink-muted">
          <Brain />
          <span className="sr-only">思考强度：</span>
          <span className="@max-lg:sr-only">{level.label}</span>
        </span>
      )}
      <ChevronDown className="text-ink-muted" />
    </Button>
  );

  return (
    <Menu side="top" align="end" className="min-w-56" trigger={trigger}>
      {offers.length > 0 && (
        <Submenu label="模型" value={name}>
          <ModelItems offers={offers} choice={choice} />
        </Submenu>
      )}
      {offer && levels.length > 0 && (
        <Submenu label="思考强度" value={level?.label}>
          <MenuRadioGroup
            value={level?.value ?? null}
            onValueChange={(next) => setModel(choose(offer, next))}
          >
            {levels.map(({ value, label }) => (
              <MenuRadioItem key={value} value={value}>
                {label}
              </MenuRadioItem>
            ))}
          </MenuRadioGroup>
        </Submenu>
      )}
      {offer && levels.length === 0 && (
        <MenuItem disabled onClick={() => {}}>
          <span className="flex justify-between">
            思考强度 <span>不可调</span>
          </span>
        </MenuItem>
      )}
      {offers.length > 0 && <MenuSeparator />}
      <MenuItem onClick={() => navigate(paths.models)}>管理模型账号</MenuItem>
    </Menu>
  );
}
