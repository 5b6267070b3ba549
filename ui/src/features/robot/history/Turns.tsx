import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Trash2, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton, Loaded, Rows } from "../../../design";
import { call, type RobotDay, type RobotTurn } from "../../../host";
import { Face } from "../Face";
import { TurnFacts } from "../TurnFacts";

function TurnRow({ turn, onDelete }: { turn: RobotTurn; onDelete: () => void }): ReactNode {
  const at = new Date(turn.at * 1000);
  return (
    <li className="wrap-anywhere grid grid-cols-[1.75rem_1fr_auto] items-start gap-x-3 gap-y-1.5 py-3 pr-3 pl-4">
      <UserRound className="mx-auto mt-0.5 size-4.5 text-ink-muted" />
      <p className="whitespace-pre-wrap font-medium">{turn.heard || "（没有听清）"}</p>
      <div className="-my-1 flex items-center gap-1">
        <time dateTime={at.toISOString()} className="text-ink-muted text-xs tabular-nums">
          {at.toLocaleTimeString("zh-CN", { hour: "2-digit", minute: "2-digit" })}
        </time>
        <IconButton icon={Trash2} label="删除这一轮" size="sm" onClick={onDelete} />
      </div>
      <Face emotion={turn.emotion} className="w-7" />
      <div className="col-span-2 flex flex-col gap-2">
        <p className="text-ink-soft">{turn.reply || "（没有出声）"}</p>
        <TurnFacts turn={turn} />
      </div>
    </li>
  );
}

type TurnsProps = { agentId: string; of: RobotDay; onDelete: (turnId: string) => void };

export function Turns({ agentId, of: { deviceId, day, turns }, onDelete }: TurnsProps): ReactNode {
  const query = useQuery({
    // Only the days are polled. A new count fetches the turns again.
    queryKey: ["robot.history", agentId, deviceId, day, turns],
    queryFn: () => call("robot.turns", { agentId, deviceId, day }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return (
    <Loaded query={query}>
      {(all) => (
        <Rows>
          {all.map((turn) => (
            <TurnRow key={turn.id} turn={turn} onDelete={() => onDelete(turn.id)} />
          ))}
        </Rows>
      )}
    </Loaded>
  );
}
