export { AddModelAccountDialog } from "./AddModelAccountDialog";
export { ModelAccountsPage } from "./ModelAccountsPage";
export { ProviderIcon } from "./ProviderIcon";
export { useModelAccounts, usePresets } from "./queries";
