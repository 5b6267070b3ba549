// What the server can do for Canvas, and the next step when it cannot.

import { useMutation } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useEffect } from "react";
import { Button, Notice, toast } from "../../design";
import { type Ability, type AbilityStatus, call, type HostError, useStream } from "../../host";
import { OpenServicesButton, useManagesServices } from "../services";

const Abilities = createContext<AbilityStatus[] | undefined>(undefined);

export function AbilitiesProvider({ children }: { children: ReactNode }): ReactNode {
  return (
    <Abilities value={useStream("services.offer", null).data?.abilities}>{children}</Abilities>
  );
}

/** Its status, if the server has said that it has no model for this. */
export function useMissing(wanted: Ability): AbilityStatus | undefined {
  return use(Abilities)?.find(({ ability, state }) => ability === wanted && state === "missing");
}

/** A refusal for want of a model is already explained, and must not show once there is one. */
export function useExplained(
  ability: Ability,
  error: HostError | null,
  dismiss: () => void,
): boolean {
  const explained = useMissing(ability) !== undefined && error?.code === "unavailable";
  useEffect(() => {
    if (explained) dismiss();
  }, [explained, dismiss]);
  return explained;
}

/** Says which key adds an ability that is missing. `children` says what still works. */
export function MissingAbility({
  ability,
  children,
}: {
  ability: Ability;
  children?: string;
}): ReactNode {
  const missing = useMissing(ability);
  const manages = useManagesServices();
  const check = useMutation({
    mutationFn: () => call("account.check", null),
    onError: toast.error,
  });
  if (!missing) return null;
  return (
    <Notice>
      <p>
        {missing.advice}
        {children}
      </p>
      {manages ? (
        <OpenServicesButton className="mt-2">去粘贴密钥</OpenServicesButton>
      ) : (
        <Button size="sm" className="mt-2" loading={check.isPending} onClick={() => check.mutate()}>
          重新检查
        </Button>
      )}
    </Notice>
  );
}

/** For the code of a host's error, or of a problem that the server recorded. */
export function NextStep({ code }: { code: string }): ReactNode {
  const manages = useManagesServices();
  if (code === "outOfPoints") return <OpenServicesButton>查看用量</OpenServicesButton>;
  const aboutServices = ["unavailable", "service", "vendorRefused"].includes(code);
  return aboutServices && manages && <OpenServicesButton>打开模型与服务</OpenServicesButton>;
}
