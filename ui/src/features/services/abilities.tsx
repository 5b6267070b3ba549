// What the server can do for a module, and the next step when it cannot.

import { useMutation } from "@tanstack/react-query";
import { createContext, type ReactNode, use, useEffect } from "react";
import { Button, Notice, toast } from "../../design";
import {
  type Ability,
  type AbilityStatus,
  call,
  type HostError,
  type Offer,
  useStream,
} from "../../host";
import { abilityNames } from "../../services";
import { useUser } from "../account";
import { OpenServicesButton, useManagesServices } from "./OpenServicesButton";

/** Which vendor's key is wanted is nothing that a student can act on. */
const TELL_A_TEACHER = "请告诉老师或管理员。";

const Abilities = createContext<Offer | undefined>(undefined);

export function AbilitiesProvider({ children }: { children: ReactNode }): ReactNode {
  return <Abilities value={useStream("services.offer", null).data}>{children}</Abilities>;
}

export function useOffer(): Offer | undefined {
  return use(Abilities);
}

/** Its status, if the server has said that it has no model for this. */
export function useMissing(wanted: Ability): AbilityStatus | undefined {
  return useOffer()?.abilities.find(
    ({ ability, state }) => ability === wanted && state === "missing",
  );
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

/** Says which keys add those of `needs` that are missing. Each value says what that means here. */
export function MissingAbilities({
  needs,
  whenNone,
}: {
  needs: Partial<Record<Ability, string>>;
  /** Is said instead when all of them are missing. Students are spared the remedy. */
  whenNone?: { problem: string; remedy: string };
}): ReactNode {
  const missing = useOffer()?.abilities.filter(
    ({ ability, state }) => ability in needs && state === "missing",
  );
  const manages = useManagesServices();
  const isStaff = useUser()?.permissions.includes("class.manage");
  const check = useMutation({
    mutationFn: () => call("account.check", null),
    onError: toast.error,
  });
  if (!missing?.length) return null;
  const again = (
    <Button size="sm" loading={check.isPending} onClick={() => check.mutate()}>
      重新检查
    </Button>
  );
  return (
    <Notice action={!isStaff && again}>
      {whenNone && missing.length === Object.keys(needs).length ? (
        <p>
          {whenNone.problem}
          {isStaff ? whenNone.remedy : TELL_A_TEACHER}
        </p>
      ) : (
        missing.map(({ ability, advice }) => (
          <p key={ability} className="not-first:mt-1">
            {isStaff ? advice : `还没有${abilityNames[ability]}模型，${TELL_A_TEACHER}`}
            {needs[ability]}
          </p>
        ))
      )}
      {isStaff && (
        <div className="mt-2">
          {manages ? <OpenServicesButton>去粘贴密钥</OpenServicesButton> : again}
        </div>
      )}
    </Notice>
  );
}

/** The same for one ability. `children` says what still works. */
export function MissingAbility({
  ability,
  children,
}: {
  ability: Ability;
  children?: string;
}): ReactNode {
  return <MissingAbilities needs={{ [ability]: children }} />;
}

/** For the code of a host's error, or of a problem that the server recorded. */
export function NextStep({ code }: { code: string }): ReactNode {
  const manages = useManagesServices();
  if (code === "outOfPoints") return <OpenServicesButton>查看用量</OpenServicesButton>;
  const aboutServices = ["unavailable", "service", "vendorRefused"].includes(code);
  return aboutServices && manages && <OpenServicesButton>打开模型与服务</OpenServicesButton>;
}
