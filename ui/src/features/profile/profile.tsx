import { useQuery } from "@tanstack/react-query";
import { createContext, type ReactNode, use } from "react";
import { Avatar, type AvatarProps, useObjectUrl } from "../../design";
import { download, type Profile, type StreamState, useStream } from "../../host";
import { useAccountKey, useUser } from "../account";

const ProfileContext = createContext<StreamState<Profile>>({
  data: undefined,
  error: null,
  retry() {},
});
const PictureContext = createContext<string | undefined>(undefined);

/** Follows the profile once for the whole app, so that moving between screens loads nothing. */
export function ProfileProvider({ children }: { children: ReactNode }): ReactNode {
  const account = useAccountKey();
  const profile = useStream("profile.watch", null, account);
  const version = profile.data?.avatar ?? null;
  const picture = useQuery({
    queryKey: ["profile.avatar", account, version],
    queryFn: async () => new Blob([await download("profile.avatar", null)], { type: "image/webp" }),
    enabled: version !== null,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
  return (
    <ProfileContext value={profile}>
      <PictureContext value={useObjectUrl(picture.data)}>{children}</PictureContext>
    </ProfileContext>
  );
}

/** `data` is undefined while nobody is signed in. */
export function useProfile(): StreamState<Profile> {
  return use(ProfileContext);
}

/** What to call the user: their name, or their user name until they have given one. */
export function useDisplayName(): string {
  const username = useUser()?.username ?? "";
  return useProfile().data?.name || username;
}

export function UserAvatar({ size }: Pick<AvatarProps, "size">): ReactNode {
  return <Avatar name={useDisplayName()} src={use(PictureContext)} size={size} />;
}
