import { type ReactNode, useState } from "react";
import { Button, Field, Notice, Select } from "../../../design";
import type { ModelChoice } from "../../../host";
import { AddModelAccountDialog } from "../../models";
import { choose, findOffer, type Offer, offersOf, thinkingOptions } from "../models/choice";
import { useOffers } from "../models/offers";

type ModelFieldsProps = { value: ModelChoice | null; onValueChange: (value: ModelChoice) => void };

/** An agent's default model and thinking level. */
export function ModelFields({ value, onValueChange }: ModelFieldsProps): ReactNode {
  const [adding, setAdding] = useState(false);
  const offers = useOffers() ?? [];
  const none = offers.length === 0;
  const add = () => setAdding(true);
  const offer = findOffer(offers, value);
  const levels = offer ? thinkingOptions(offer.model) : [];

  function pick(picked: Offer | undefined): void {
    if (picked) onValueChange(choose(picked, value?.thinkingLevel));
  }

  function hint(): string {
    if (value && !offer) return `找不到原来选的 ${value.modelId}，或它所在的账号。请重新选择，或`;
    return "新对话从它开始，之后可以单独切换。";
  }

  return (
    <div className="grid grid-cols-[1fr_7rem] items-start gap-3">
      <Field
        label="默认模型"
        hint={
          !none && (
            <>
              {hint()}
              <button type="button" className="link" onClick={add}>
                添加模型账号
              </button>
            </>
          )
        }
      >
        <Select
          options={offers.map(({ key, account, model }) => ({
            value: key,
            label: model.settings.id,
            description: account.name,
          }))}
          value={offer?.key ?? null}
          onValueChange={(key) => pick(offers.find((offer) => offer.key === key))}
          placeholder="待配置"
          disabled={none}
        />
      </Field>
      <Field label="思考强度">
        <Select
          options={levels}
          value={levels.find((level) => level.value === value?.thinkingLevel)?.value ?? null}
          onValueChange={(level) => offer && onValueChange(choose(offer, level))}
          placeholder={levels.length > 0 ? "请选择" : offer ? "不可调" : "先选模型"}
          disabled={levels.length === 0}
        />
      </Field>
      {none && (
        <Notice
          className="col-span-2"
          action={
            <Button size="sm" onClick={add}>
              添加模型账号
            </Button>
          }
        >
          还没有可用的模型。现在添加，已填的内容不会丢。
        </Notice>
      )}
      <AddModelAccountDialog
        open={adding}
        onOpenChange={setAdding}
        onAdded={(account) => pick(offersOf([account])[0])}
      />
    </div>
  );
}
