import { ChevronRight, KeyRound, Wifi } from "lucide-react";
import type { ReactNode } from "react";
import { Button, DialogBody, ErrorNotice, Spinner } from "../../../design";
import { readAddress, useAddressCommand } from "./address";
import type { StepProps } from "./parts";
import type { Purpose } from "./steps";

const ways = [
  {
    purpose: "guided",
    icon: Wifi,
    name: "引导配网",
    summary: "新机器人，或换了网络。一步步带你连好。",
  },
  {
    purpose: "code",
    icon: KeyRound,
    name: "已有激活码",
    summary: "机器人已连上这台服务器，正在报六位数字。",
  },
] as const;

export function ChooseStep({ dispatch }: StepProps): ReactNode {
  const read = useAddressCommand<Purpose>(readAddress);

  function choose(purpose: Purpose): void {
    read.mutate(purpose, {
      onSuccess: (address) => dispatch({ type: "addressed", purpose, address }),
    });
  }

  return (
    <DialogBody>
      <div className="flex flex-col gap-2.5">
        {ways.map(({ purpose, icon: Icon, name, summary }) => (
          <button
            key={purpose}
            type="button"
            className="flex items-center gap-4 rounded-xl border p-4 text-left transition-colors hover:border-line-strong hover:bg-surface"
            onClick={() => choose(purpose)}
          >
            <span className="grid size-10 place-items-center rounded-lg bg-brand-soft text-brand">
              <Icon className="size-5" />
            </span>
            <span className="flex-1">
              <span className="block font-medium">{name}</span>
              <span className="block text-ink-muted text-sm">{summary}</span>
            </span>
            {read.isPending && read.variables === purpose ? (
              <Spinner />
            ) : (
              <ChevronRight className="text-ink-faint" />
            )}
          </button>
        ))}
        {read.error && <ErrorNotice error={read.error} />}
        <div className="mt-1 -mb-2 flex items-center justify-between text-ink-muted text-sm">
          适用于小智（Xiaozhi）机器人，不用刷固件。
          <Button variant="ghost" size="sm" onClick={() => dispatch({ type: "restore" })}>
            恢复为厂商服务
          </Button>
        </div>
      </div>
    </DialogBody>
  );
}
