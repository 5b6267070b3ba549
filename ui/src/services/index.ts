// Vendors, models and points, as both the app and the console show them. Nothing here does I/O.

export { AbilityList } from "./Abilities";
export { newId, type ServicesApi } from "./api";
export { formatContext, parseContext } from "./context-size";
export { abilityNames, formatPoints, periodNames } from "./names";
export { ProviderIcon } from "./ProviderIcon";
export { ServicesPanel } from "./ServicesPanel";
export { UsageChart } from "./UsageChart";
