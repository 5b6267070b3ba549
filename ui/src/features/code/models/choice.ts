import type { Model, ModelAccount, ModelChoice, ThinkingLevel } from "../../../host";

/** One model of one account, as a menu lists it. */
export type Offer = { key: string; account: ModelAccount; model: Model };

export function offersOf(accounts: ModelAccount[]): Offer[] {
  return accounts.flatMap((account) =>
    account.models.map((model) => ({ key: `${account.id}/${model.settings.id}`, account, model })),
  );
}

/** Exactly the chosen model of the chosen account. Without it the choice is 待配置. */
export function findOffer(offers: Offer[], choice: ModelChoice | null): Offer | undefined {
  return offers.find(
    ({ account, model }) =>
      account.id === choice?.accountId && model.settings.id === choice.modelId,
  );
}

/** Picks a model, with the `wanted` thinking level if the model has it. */
export function choose({ account, model }: Offer, wanted?: ThinkingLevel): ModelChoice {
  return {
    accountId: account.id,
    modelId: model.settings.id,
    thinkingLevel:
      wanted && model.thinkingLevels.includes(wanted) ? wanted : model.defaultThinkingLevel,
  };
}

const levelNames = { off: "不思考", low: "低", medium: "中", high: "高", max: "最高" };

/** The levels to offer: none when thinking cannot be adjusted. */
export function thinkingOptions(model: Model): { value: ThinkingLevel; label: string }[] {
  const levels = model.thinkingLevels;
  if (levels.length < 2) return [];
  const isSwitch = levels.length === 2 && levels.includes("off");
  return levels.map((value) => ({
    value,
    label: isSwitch && value !== "off" ? "思考" : levelNames[value],
  }));
}
