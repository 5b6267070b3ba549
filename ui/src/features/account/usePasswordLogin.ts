import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { type Fields, useFields } from "../../design";
import { call, type HostError, type ServerStatus } from "../../host";
import { rememberParam } from "./Remember";

export type PasswordLogin = {
  fields: Fields<{ username: string; password: string }>;
  /** Whether the host has this user's password, so that the field may stay empty. */
  remembered: boolean;
  remember: boolean;
  setRemember: (remember: boolean) => void;
  busy: boolean;
  error: HostError | null;
  submit: () => void;
  /** Starts again with a user whose password has just been reset. */
  restart: (username: string) => void;
};

export function usePasswordLogin(server: ServerStatus): PasswordLogin {
  const [stale, setStale] = useState(false);
  const [ticked, setRemember] = useState<boolean>();
  const isKnown = (username: string) => username.trim() === server.rememberedUsername;
  const fields = useFields(
    { username: server.rememberedUsername ?? "", password: "" },
    ({ username, password }) => ({
      username: username.trim() ? undefined : "请输入用户名。",
      password: password || (isKnown(username) && !stale) ? undefined : "请输入密码。",
    }),
  );
  const { username, password } = fields.values;
  // The next person at a shared computer must not inherit the last one's tick.
  const remember = ticked ?? isKnown(username);
  const login = useMutation({
    mutationFn: (typed: string | null) =>
      call("account.login", {
        username: username.trim(),
        password: typed,
        ...rememberParam(server.remembering, remember),
      }),
    onError({ code }, typed) {
      if (code === "wrongCredentials" && typed === null) setStale(true);
    },
  });

  function explain(error: HostError | null): HostError | null {
    if (error?.code !== "wrongCredentials" || login.variables !== null) return error;
    return { ...error, message: "记住的密码已失效，请输入新密码。" };
  }

  // After success the page leaves as soon as the session arrives.
  const busy = login.isPending || login.isSuccess;

  return {
    fields,
    remembered: isKnown(username) && !stale,
    remember,
    setRemember,
    busy,
    error: explain(login.error),
    submit: () => !busy && fields.check() && login.mutate(password || null),
    restart(recovered) {
      login.reset();
      fields.reset();
      fields.bind("username").onValueChange(recovered);
      if (isKnown(recovered)) setStale(true);
    },
  };
}
