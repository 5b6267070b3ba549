export { AddModelAccountDialog } from "./AddModelAccountDialog";
export { ModelAccountsPage, ModelAccountsSection } from "./ModelAccountsPage";
export { OutsideLink, openUrl } from "./OutsideLink";
export { useModelAccounts, usePresets } from "./queries";
export { VaultNotice } from "./VaultNotice";
