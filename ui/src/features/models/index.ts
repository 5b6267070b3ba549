export { AddModelAccountDialog } from "./AddModelAccountDialog";
export { ModelAccountsPage, ModelAccountsSection } from "./ModelAccountsPage";
export { ProviderIcon } from "./ProviderIcon";
export { useModelAccounts, usePresets } from "./queries";
export { VaultNotice } from "./VaultNotice";
