// A slot's models as their fields hold them.

import type { PickedModel } from "../host/bindings";
import { newId } from "./api";
import { parseContext } from "./context-size";

type Choice = "auto" | "yes" | "no";

export type ModelPick = {
  /** Tells rows apart while their models are being typed. */
  key: string;
  vendorId: string;
  model: string;
  price: string;
  inputPrice: string;
  contextWindow: string;
  voice: string;
  images: Choice;
  webSearch: Choice;
};

export type PickProblems = Partial<Record<keyof ModelPick, string>>;

const toChoice = (value?: boolean | null): Choice =>
  value ? "yes" : value === false ? "no" : "auto";
const fromChoice = (choice: Choice) => (choice === "auto" ? null : choice === "yes");

export function toPick(picked: Partial<PickedModel> & { vendorId: string }): ModelPick {
  return {
    key: newId(),
    vendorId: picked.vendorId,
    model: picked.model ?? "",
    price: String(picked.price ?? ""),
    inputPrice: String(picked.inputPrice ?? ""),
    contextWindow: String(picked.contextWindow ?? ""),
    voice: picked.voice ?? "",
    images: toChoice(picked.images),
    webSearch: toChoice(picked.webSearch),
  };
}

/** A Chinese keyboard may type full-width digits, and 。 for the point. */
function parsePrice(typed: string): number | null | "invalid" {
  const text = typed.normalize("NFKC").replace("。", ".").trim();
  if (!text) return null;
  return /^\d*\.?\d+$/.test(text) ? Number(text) : "invalid";
}

export function findProblems(pick: ModelPick, all: ModelPick[]): PickProblems {
  const problems: PickProblems = {};
  const model = pick.model.trim();
  if (!model) problems.model = "请选择或输入模型 ID。";
  else if (all.find((other) => other.model.trim() === model) !== pick)
    problems.model = "上面已经有这个模型了。";
  for (const name of ["price", "inputPrice"] as const) {
    if (parsePrice(pick[name]) === "invalid") problems[name] = "请填 0 或更大的数字。";
  }
  if (parseContext(pick.contextWindow) === "invalid")
    problems.contextWindow = "请填 128K 这样的数字。";
  return problems;
}

const valid = (value: number | null | "invalid") => (value === "invalid" ? null : value);

export function toPicked(pick: ModelPick): PickedModel {
  return {
    vendorId: pick.vendorId,
    model: pick.model.trim(),
    price: valid(parsePrice(pick.price)),
    inputPrice: valid(parsePrice(pick.inputPrice)),
    contextWindow: valid(parseContext(pick.contextWindow)),
    voice: pick.voice.trim() || null,
    images: fromChoice(pick.images),
    webSearch: fromChoice(pick.webSearch),
  };
}
