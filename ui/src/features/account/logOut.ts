import { call, savesSettled } from "../../host";

/** Drafts can only be saved while there is still an account, so they go first. */
export async function logOut(): Promise<void> {
  await savesSettled();
  await call("account.logout", null);
}
