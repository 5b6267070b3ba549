export { LoginPage } from "./LoginPage";
export { SessionProvider, useSession, useUser } from "./session";
