// What the signed-in user's server can do for them, and what it costs.

export {
  AbilitiesProvider,
  MissingAbilities,
  MissingAbility,
  NextStep,
  useExplained,
  useMissing,
  useOffer,
} from "./abilities";
export { OpenServicesButton, useManagesServices } from "./OpenServicesButton";
export { Points } from "./Points";
export { ServerServices } from "./ServerServices";
export { Trouble } from "./Trouble";
export { useBalance } from "./useBalance";
