import { lazy } from "react";

export { logOut } from "./logOut";
export { SecuritySettings } from "./SecuritySettings";
export { serverName } from "./server";
export {
  onSignOut,
  SessionProvider,
  useAccountKey,
  useSession,
  useSignedIn,
  useUser,
} from "./session";

export const LoginPage = lazy(() => import("./LoginPage"));
