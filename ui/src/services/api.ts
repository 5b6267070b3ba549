import type { Ability, PickedModel, Services, VendorDraft } from "../host/bindings";

/** An administrator's calls, over whichever transport. Each rejects with a `HostError`. */
export type ServicesApi = {
  overview(): Promise<Services>;
  saveVendor(id: string, draft: VendorDraft): Promise<Services>;
  removeVendor(id: string): Promise<Services>;
  setSlot(ability: Ability, models: PickedModel[]): Promise<Services>;
  vendorModels(id: string): Promise<string[]>;
  test(ability: Ability, model: string): Promise<unknown>;
  openUrl(url: string): void;
};

/** Browsers keep `crypto.randomUUID` from pages on plain HTTP. */
export function newId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
