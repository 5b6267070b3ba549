export { AddModelAccountDialog } from "./AddModelAccountDialog";
export { ModelAccountsPage } from "./ModelAccountsPage";
export { useModelAccounts } from "./queries";
