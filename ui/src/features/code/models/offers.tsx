import { createContext, type ReactNode, use, useMemo } from "react";
import { type Ability, type AbilityStatus, type ModelChoice, useStream } from "../../../host";
import { useModelAccounts } from "../../models";
import { findOffer, type Offer, offersOf } from "./choice";

const Offers = createContext<Offer[] | undefined>(undefined);
const Abilities = createContext<AbilityStatus[] | undefined>(undefined);

/** Follows the model accounts, and what the server can do, once for the whole workspace. */
export function OffersProvider({ children }: { children: ReactNode }): ReactNode {
  const { data } = useModelAccounts();
  const offers = useMemo(() => data && offersOf(data), [data]);
  const abilities = useStream("services.offer", null).data?.abilities;
  return (
    <Offers value={offers}>
      <Abilities value={abilities}>{children}</Abilities>
    </Offers>
  );
}

/** Undefined until the server has said. */
export function useAbility(wanted: Ability): AbilityStatus | undefined {
  return use(Abilities)?.find(({ ability }) => ability === wanted);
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
