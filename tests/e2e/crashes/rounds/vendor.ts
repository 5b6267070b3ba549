// The vendor double behind a relay of its own, with a model that can be asked again at any point.

import type { ServerResponse } from "node:http";
import { type Call, lastUserText, type Step } from "../../../doubles/model/index.ts";
import { type Relay, startRelay } from "../../../doubles/relay/index.ts";
import { VendorDouble } from "../../../doubles/vendor/index.ts";
import { SCHOOL_MODEL } from "../../../host/support/services.ts";

export class RelayedVendor extends VendorDouble {
  #relay: Relay | undefined;
  readonly #tasks = new Map<string, () => Step[]>();

  /** Every address that it gives out is the relay's from then on. */
  async startRelay(): Promise<Relay> {
    await this.listening;
    this.#relay = await startRelay(super.origin);
    return this.#relay;
  }

  constructor() {
    super({ models: [SCHOOL_MODEL] });
  }

  override get origin(): string {
    return this.#relay?.address ?? super.origin;
  }

  /** Answers messages that hold `mark`. A fixed script would not do, as a fault can use up a reply. */
  teach(mark: string, nextSteps: () => Step[]): void {
    this.#tasks.set(mark, nextSteps);
  }

  override async close(): Promise<void> {
    await Promise.all([this.#relay?.close(), super.close()]);
  }

  protected override answer(call: Call, response: ServerResponse): Promise<void> {
    const said = call.body?.messages ? lastUserText(call.body) : "";
    for (const [mark, nextSteps] of this.#tasks)
      if (said.includes(mark)) this.script([{ when: mark, steps: nextSteps() }]);
    return super.answer(call, response);
  }
}
