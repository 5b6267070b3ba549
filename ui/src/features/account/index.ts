export { LoginPage } from "./LoginPage";
export { onSignOut, SessionProvider, useSession, useUser } from "./session";
