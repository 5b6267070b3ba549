import { lazy } from "react";

export { ProfileSettings } from "./ProfileSettings";
export { ProfileProvider, UserAvatar, useDisplayName, useProfile } from "./profile";

export const FirstLogin = lazy(() => import("./FirstLogin"));
