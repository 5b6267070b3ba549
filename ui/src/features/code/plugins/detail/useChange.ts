import { useMutation } from "@tanstack/react-query";
import { type Commands, call, type HostError } from "../../../../host";

type Change<Name extends keyof Commands> = {
  run: (params: Commands[Name]["params"]) => void;
  pending: boolean;
  error: HostError | null;
};

/** One command, whose outcome arrives through the board. */
export function useChange<Name extends keyof Commands>(name: Name): Change<Name> {
  const { mutate, isPending, error } = useMutation({
    mutationFn: (params: Commands[Name]["params"]) => call(name, params),
  });
  return { run: (params) => mutate(params), pending: isPending, error };
}
