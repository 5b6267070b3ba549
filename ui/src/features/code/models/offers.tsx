import { createContext, type ReactNode, use, useMemo } from "react";
import type { ModelChoice } from "../../../host";
import { useModelAccounts } from "../../models";
import { findOffer, type Offer, offersOf } from "./choice";

const Offers = createContext<Offer[] | undefined>(undefined);

/** Follows the model accounts once for the whole workspace. */
export function OffersProvider({ children }: { children: ReactNode }): ReactNode {
  const { data } = useModelAccounts();
  const offers = useMemo(() => data && offersOf(data), [data]);
  return <Offers value={offers}>{children}</Offers>;
}

/** Every model that can be chosen; undefined until the accounts are known. */
export function useOffers(): Offer[] | undefined {
  return use(Offers);
}

/** Whether a choice is known to name no usable model. */
export function useUnconfigured(choice: ModelChoice | null): boolean {
  const offers = useOffers();
  return choice === null || (offers !== undefined && !findOffer(offers, choice));
}
